//! The 12 attribute loaders (documented: 3dbrew, GPU/Internal Registers).

use arrayvec::ArrayVec;
use magpie_pica::register::choices::{AttributeFormat, Choice};
use magpie_pica::register::*;

use crate::base::registers::Registers;

const ATTRIBUTES: usize = 12;
const LOADERS: usize = attribbuffer_offset::IDS.len();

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
    /// The type and the number of a format's components.
    fn of(format: AttributeFormat) -> (Self, u32) {
        let code = format as u32;
        ([Self::I8, Self::U8, Self::I16, Self::F32][code as usize % 4], code / 4 + 1)
    }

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

/// One of the entries that make up a loader's vertex.
enum Entry {
    Attribute(usize),
    Padding { bytes: u32 },
}

impl Entry {
    fn from_code(code: u32) -> Self {
        match code.checked_sub(ATTRIBUTES as u32) {
            None => Self::Attribute(code as usize),
            Some(words_minus_1) => Self::Padding { bytes: (words_minus_1 + 1) * 4 },
        }
    }
}

/// The `nth` of the fields of four bits that fill the register `low` and go on in `high`.
fn nibble(low: u32, high: u32, nth: usize) -> u32 {
    if nth < 8 { low >> (nth * 4) & 15 } else { high >> ((nth - 8) * 4) & 15 }
}

/// A loader in use whose stride is not the size of its entries.
#[derive(Clone, Copy, Debug)]
pub struct WrongStride {
    pub loader: u8,
    /// The bytes of its entries.
    pub size: u8,
}

/// Where each attribute of a vertex comes from.
#[derive(Clone, Debug)]
pub struct Layout {
    attributes: [Attribute; ATTRIBUTES],
    count: usize,
    pub wrong_strides: ArrayVec<WrongStride, LOADERS>,
}

impl Layout {
    /// An attribute with an array ignores its fixed value (measured: citra-emu/citra issue 735).
    pub fn new(registers: &Registers, fixed: &FixedAttributes) -> Self {
        let count = (registers.get(attribbuffers_format_high::COUNT_MINUS_1) as usize + 1).min(ATTRIBUTES);
        let mut layout = Self { attributes: fixed.map(Attribute::Fixed), count, wrong_strides: ArrayVec::new() };
        for loader in 0..LOADERS {
            layout.add_loader(registers, loader);
        }
        layout
    }

    /// An attribute is aligned to its elements, and padding to four bytes (documented: 3dbrew, GPU/Pitfalls).
    fn add_loader(&mut self, registers: &Registers, loader: usize) {
        let own = registers.instance(loader);
        let start = base_address(registers).wrapping_add(own.get(attribbuffer_offset::OFFSET));
        let stride = own.get(attribbuffer_config2::STRIDE);
        let (mut size, mut gaps, mut widest, mut is_used) = (0u32, 0, 1, false);
        for nth in 0..(own.get(attribbuffer_config2::COUNT) as usize).min(ATTRIBUTES) {
            let code = nibble(own.word(attribbuffer_config1::IDS), own.word(attribbuffer_config2::IDS), nth);
            match Entry::from_code(code) {
                Entry::Padding { bytes } => size = size.next_multiple_of(4) + bytes,
                Entry::Attribute(index) => {
                    let (element, components) = Element::of(format(registers, index));
                    let offset = size.next_multiple_of(element.bytes());
                    let address = start.wrapping_add(offset);
                    self.attributes[index] = Attribute::Array { address, stride, element, components };
                    gaps += offset - size;
                    widest = widest.max(element.bytes());
                    is_used |= index < self.count;
                    size = offset + components * element.bytes();
                }
            }
        }
        // 3dbrew leaves open whether alignment counts towards the size, so every reading of it passes.
        if is_used && ![size, size - gaps, size.next_multiple_of(widest)].contains(&stride) {
            self.wrong_strides.push(WrongStride { loader: loader as u8, size: size as u8 });
        }
    }

    pub fn attributes(&self) -> &[Attribute] {
        &self.attributes[..self.count]
    }
}

fn format(registers: &Registers, attribute: usize) -> AttributeFormat {
    let (low, high) = (registers.word(attribbuffers_format_low::ID), registers.word(attribbuffers_format_high::ID));
    AttributeFormat::from_code(nibble(low, high, attribute)).expect("every code of four bits is a format")
}

/// The address that vertex and index arrays are relative to.
pub fn base_address(registers: &Registers) -> u32 {
    registers.address(attribbuffers_loc::ADDRESS) & !15
}
