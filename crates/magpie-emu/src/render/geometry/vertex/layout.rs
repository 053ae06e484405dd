//! The 12 attribute loaders (documented: 3dbrew, GPU/Internal Registers).

use arrayvec::ArrayVec;
use magpie_pica::register::*;

use crate::base::memory::Memory;
use crate::base::registers::Registers;
use crate::base::simd::*;
use crate::render::geometry::fault::{Fault, Faults};
use crate::render::geometry::shader::{Machine, Shader};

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
    fn load<S: Simd>(&self, simd: S, memory: &Memory, numbers: &Numbers, input: &mut [Lanes; 4]) -> bool {
        let (address, stride, element, components) = match *self {
            Self::Fixed(value) => {
                *input = value.map(Lanes::filled);
                return true;
            }
            Self::Array { address, stride, element, components } => (address, stride, element, components),
        };
        let (array, size) = (memory.from(address), (components * element.bytes()) as usize);
        let start = |number: u32| usize::try_from(u64::from(number) * u64::from(stride as u8)).unwrap_or(usize::MAX);
        // Only near the end of memory are there not 16 bytes to read.
        let (words, is_inside) = if start(numbers.greatest).saturating_add(16) <= array.len() {
            let read = |start: usize| quad(&array[start..start + 16]);
            (gathered!(gather_quads, simd, lane => read(start(numbers.padded.0[lane]))), true)
        } else {
            let (quads, is_inside) = read_what_exists(array, numbers.padded.0.map(start), size);
            (gathered!(gather_quads, simd, lane => quads[lane]), is_inside)
        };
        let values = match element {
            Element::I8 => each!(at => to_floats(signed_bits(words[0], at as u32 * 8, 8))),
            Element::U8 => each!(at => to_floats(words[0] >> (at as u32 * 8) & 0xFF)),
            Element::I16 => each!(at => to_floats(signed_bits(words[at / 2], at as u32 % 2 * 16, 16))),
            Element::F32 => each!(at => words[at].bitcast()),
        };
        *input = each!(at => Lanes::of(values[at]));
        each!(at in [1, 2, 3] => if at >= components as usize {
            input[at] = Lanes::filled(if at == 3 { 1.0 } else { 0.0 });
        });
        is_inside
    }
}

/// The numbers of up to 16 vertices. Lanes past the last repeat the first.
struct Numbers {
    padded: Lanes,
    greatest: u32,
}

/// Up to 16 bytes as words.
#[inline(always)]
fn quad(bytes: &[u8]) -> Quad {
    let mut whole = [[0; 4]; 4];
    whole.as_flattened_mut()[..bytes.len()].copy_from_slice(bytes);
    whole.map(u32::from_le_bytes)
}

/// The `size` bytes at each start or, if they are not all there, zeros and false.
#[cold]
fn read_what_exists(array: &[u8], starts: [usize; LANES], size: usize) -> ([Quad; LANES], bool) {
    let found = starts.map(|start| array.get(start..).and_then(|rest| rest.get(..size)));
    (found.map(|bytes| quad(bytes.unwrap_or_default())), found.iter().all(Option::is_some))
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

    /// Puts from 1 to 16 vertices in the shader's inputs.
    pub fn load(
        &self,
        level: Level,
        memory: &Memory,
        numbers: &[u32],
        shader: &Shader,
        machine: &mut Machine,
        faults: &mut Faults,
    ) {
        let mut padded = Lanes([numbers[0]; LANES]);
        padded.0[..numbers.len()].copy_from_slice(numbers);
        dispatch!(level, simd => {
            let numbers = Numbers { padded, greatest: padded.words(simd).reduce_max() };
            for (index, attribute) in self.attributes().iter().enumerate().take(shader.input_count) {
                if !attribute.load(simd, memory, &numbers, machine.input(shader.input_register(index))) {
                    faults.note(Fault::ArrayOutsideMemory { attribute: index as u8 }, None);
                }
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
