//! The 12 attribute loaders (documented: 3dbrew, GPU/Internal Registers).

use arrayvec::ArrayVec;
use magpie_pica::register::*;

use crate::lanes::{LANES, Lanes};
use crate::memory::Memory;
use crate::registers::Registers;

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
    pub fn load(&self, memory: &Memory, numbers: &[u32], input: &mut [Lanes; 4]) -> bool {
        let (address, stride, element, components) = match *self {
            Self::Fixed(value) => {
                *input = value.map(Lanes::filled);
                return true;
            }
            Self::Array { address, stride, element, components } => (address, stride, element, components as usize),
        };
        for (at, missing) in input.iter_mut().enumerate().skip(components) {
            *missing = Lanes::filled(if at == 3 { 1.0 } else { 0.0 });
        }
        let array = Array { bytes: memory.from(address), stride, numbers, components };
        match element {
            Element::I8 => array.read(input, |bytes| i8::from_le_bytes(bytes).into()),
            Element::U8 => array.read(input, |bytes| u8::from_le_bytes(bytes).into()),
            Element::I16 => array.read(input, |bytes| i16::from_le_bytes(bytes).into()),
            Element::F32 => array.read(input, f32::from_le_bytes),
        }
    }
}

struct Array<'a> {
    bytes: &'a [u8],
    stride: u32,
    numbers: &'a [u32],
    components: usize,
}

impl Array<'_> {
    #[inline(always)]
    fn read<const SIZE: usize>(&self, input: &mut [Lanes; 4], decode: impl Fn([u8; SIZE]) -> f32) -> bool {
        match self.components {
            1 => self.read_components::<SIZE, 1>(input, decode),
            2 => self.read_components::<SIZE, 2>(input, decode),
            3 => self.read_components::<SIZE, 3>(input, decode),
            _ => self.read_components::<SIZE, 4>(input, decode),
        }
    }

    #[inline(always)]
    fn read_components<const SIZE: usize, const COMPONENTS: usize>(
        &self,
        input: &mut [Lanes; 4],
        decode: impl Fn([u8; SIZE]) -> f32,
    ) -> bool {
        let mut is_inside = true;
        for (lane, &number) in (0..LANES).zip(self.numbers) {
            let start = usize::try_from(u64::from(number) * u64::from(self.stride)).unwrap_or(usize::MAX);
            let found = self.bytes.get(start..).and_then(|rest| rest.get(..SIZE * COMPONENTS));
            is_inside &= found.is_some();
            let elements = found.unwrap_or(&[0; 16][..SIZE * COMPONENTS]).as_chunks::<SIZE>().0;
            for at in 0..COMPONENTS {
                input[at].0[lane] = decode(elements[at]).to_bits();
            }
        }
        is_inside
    }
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

    pub fn attributes(&self) -> &[Attribute] {
        &self.attributes[..self.count]
    }
}

/// The address that vertex and index arrays are relative to.
pub fn base_address(registers: &Registers) -> u32 {
    registers.address(attribbuffers_loc::ADDRESS) & !15
}
