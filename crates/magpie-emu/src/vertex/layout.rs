//! The 12 attribute loaders (documented: 3dbrew, GPU/Internal Registers).

use arrayvec::ArrayVec;
use magpie_pica::register::*;

use crate::fault::{Fault, Faults};
use crate::lanes::*;
use crate::memory::Memory;
use crate::registers::Registers;
use crate::shader::{Machine, Shader};

const ATTRIBUTES: usize = 12;

/// The values of attributes that have no array.
pub type FixedAttributes = [[f32; 4]; ATTRIBUTES];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    I8,
    U8,
    I16,
    F32,
}

impl Element {
    pub fn bytes(self) -> u32 {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 => 2,
            Self::F32 => 4,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Attribute {
    Fixed([f32; 4]),
    Array { address: u32, stride: u32, element: Element, components: u32 },
}

impl Attribute {
    /// Reads the vertices with these numbers. One that is outside memory reads as zero, and the result is false.
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, memory: &Memory, numbers: &[u32], input: &mut [Lanes; 4]) -> bool {
        let (address, stride, element, components) = match *self {
            Self::Fixed(value) => {
                *input = value.map(Lanes::filled);
                return true;
            }
            Self::Array { address, stride, element, components } => (address, stride, element, components),
        };
        let read = match components * element.bytes() {
            1 => read_words::<1>,
            2 => read_words::<2>,
            3 => read_words::<3>,
            4 => read_words::<4>,
            6 => read_words::<6>,
            8 => read_words::<8>,
            12 => read_words::<12>,
            _ => read_words::<16>,
        };
        let is_inside = read(memory.from(address), stride as u8, numbers, input);
        // From the last component back, so that no word is overwritten before it is unpacked.
        for at in (0..4).rev() {
            let (word, shift) = (at * element.bytes() / 4, at * element.bytes() % 4 * 8);
            let packed = input[word as usize].words(simd);
            input[at as usize] = match element {
                _ if at >= components => Lanes::filled(if at == 3 { 1.0 } else { 0.0 }),
                Element::I8 => Lanes::of(to_floats(signed_bits(packed, shift, 8))),
                Element::U8 => Lanes::of(to_floats(packed >> shift & 0xFF)),
                Element::I16 => Lanes::of(to_floats(signed_bits(packed, shift, 16))),
                Element::F32 => continue,
            };
        }
        is_inside
    }
}

/// Spreads the `SIZE` bytes of each vertex over its lane of `words`.
fn read_words<const SIZE: usize>(array: &[u8], stride: u8, numbers: &[u32], words: &mut [Lanes; 4]) -> bool {
    let mut is_inside = true;
    for (lane, &number) in (0..LANES).zip(numbers) {
        let start = (number as usize).saturating_mul(stride.into());
        let found = array.get(start..start.saturating_add(SIZE)).unwrap_or_else(|| {
            is_inside = false;
            &[0; SIZE]
        });
        for (word, bytes) in words.iter_mut().zip(found.chunks(4)) {
            let mut whole = [0; 4];
            whole[..bytes.len()].copy_from_slice(bytes);
            word.0[lane] = u32::from_le_bytes(whole);
        }
    }
    is_inside
}

/// Where each attribute of a vertex comes from.
#[derive(Clone, Debug)]
pub struct Layout {
    attributes: [Attribute; ATTRIBUTES],
    count: usize,
    /// Each loader in use whose stride is not the size of its entries, with that size.
    pub wrong_strides: ArrayVec<(u8, u8), ATTRIBUTES>,
}

impl Layout {
    /// An attribute with an array ignores its fixed value (measured: citra-emu/citra issue 735).
    pub fn new(registers: &Registers, fixed: &FixedAttributes) -> Self {
        let mut attributes = fixed.map(Attribute::Fixed);
        let formats = u64::from(registers.word(attribbuffers_format_high::ID)) << 32
            | u64::from(registers.word(attribbuffers_format_low::ID));
        let count = (registers.get(attribbuffers_format_high::COUNT_MINUS_1) as usize + 1).min(ATTRIBUTES);
        let mut wrong_strides = ArrayVec::new();
        for (index, loader) in (0..ATTRIBUTES).map(|index| (index as u8, registers.instance(index))) {
            let entries = u64::from(loader.word(attribbuffer_config2::IDS)) << 32
                | u64::from(loader.word(attribbuffer_config1::IDS));
            let start = base_address(registers).wrapping_add(loader.get(attribbuffer_offset::OFFSET));
            let stride = loader.get(attribbuffer_config2::STRIDE);
            let (mut offset, mut gaps, mut widest, mut is_used) = (0u32, 0, 1, false);
            for nth in 0..loader.get(attribbuffer_config2::COUNT).min(ATTRIBUTES as u32) {
                let entry = (entries >> (nth * 4) & 15) as u32;
                let Some(attribute) = attributes.get_mut(entry as usize) else {
                    offset = offset.next_multiple_of(4) + (entry - 11) * 4;
                    continue;
                };
                let format = (formats >> (entry * 4) & 15) as u32;
                let element = [Element::I8, Element::U8, Element::I16, Element::F32][format as usize % 4];
                let components = format / 4 + 1;
                let gap = offset.next_multiple_of(element.bytes()) - offset;
                (offset, gaps, widest) = (offset + gap, gaps + gap, widest.max(element.bytes()));
                is_used |= (entry as usize) < count;
                *attribute = Attribute::Array { address: start.wrapping_add(offset), stride, element, components };
                offset += components * element.bytes();
            }
            // 3dbrew leaves open whether alignment counts towards the size, so every reading of it passes.
            if is_used && stride != offset && stride != offset - gaps && stride != offset.next_multiple_of(widest) {
                wrong_strides.push((index, offset as u8));
            }
        }
        Self { attributes, count, wrong_strides }
    }

    /// Puts up to 16 vertices in the shader's inputs.
    pub fn load(
        &self,
        level: Level,
        memory: &Memory,
        numbers: &[u32],
        shader: &Shader,
        machine: &mut Machine,
        faults: &mut Faults,
    ) {
        dispatch!(level, simd => for (index, attribute) in self.attributes().iter().enumerate().take(shader.input_count) {
            if !attribute.load(simd, memory, numbers, machine.input(shader.input_register(index))) {
                faults.note(Fault::ArrayOutsideMemory { attribute: index as u8 }, None);
            }
        });
    }

    pub fn attributes(&self) -> &[Attribute] {
        &self.attributes[..self.count]
    }
}

/// The address that vertex and index arrays are relative to.
pub fn base_address(registers: &Registers) -> u32 {
    registers.address(attribbuffers_loc::ADDRESS) & !15
}
