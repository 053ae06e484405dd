//! Memory fills.

use magpie_pica::dma::Shape;
use magpie_pica::map::external_address;
use magpie_pica::register::external::{fill_control, fill_end, fill_start, fill_value};

use super::{RegisterWrite, write};
use crate::Error;

/// How much of its value a fill repeats. The value is the chip's code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FillWidth {
    /// The low 16 bits.
    Bits16,
    /// The low 24 bits.
    Bits24,
    /// All 32 bits.
    #[default]
    Bits32,
}

impl FillWidth {
    /// The width in bytes.
    pub const fn bytes(self) -> usize {
        self as usize + 2
    }

    /// The width that is this many bytes.
    pub fn from_bytes(bytes: usize) -> Option<Self> {
        [Self::Bits16, Self::Bits24, Self::Bits32].into_iter().find(|width| width.bytes() == bytes)
    }
}

/// One of the two fill units, which a console runs side by side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FillUnit {
    /// PSC0.
    #[default]
    First,
    /// PSC1.
    Second,
}

/// Repeats a value through a range of VRAM, lowest byte first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fill {
    /// Where the range begins.
    pub address: u32,
    /// Its size in bytes.
    pub size: u32,
    /// What to repeat.
    pub value: u32,
    /// How much of it.
    pub width: FillWidth,
    /// The unit that does it.
    pub unit: FillUnit,
}

impl Fill {
    /// The memory that it names, which gives its footprint and its flaws.
    pub const fn shape(&self) -> Shape {
        Shape::Fill { start: self.address, end: self.address.wrapping_add(self.size) }
    }

    /// Checks that a console would do the fill.
    ///
    /// # Errors
    /// `GL_INVALID_VALUE` unless the range lies in VRAM, begins and ends on 16 bytes, and is not empty.
    pub fn validate(&self) -> Result<(), Error> {
        Error::InvalidValue.unless(self.size != 0 && self.shape().flaws().is_empty())
    }

    /// The writes that do the fill. The last one starts it.
    pub fn register_writes(&self) -> impl Iterator<Item = RegisterWrite> + use<> {
        let unit = self.unit as usize;
        [
            write(unit, [(fill_start::ADDRESS, self.address >> 3)]),
            write(unit, [(fill_end::ADDRESS, self.address.wrapping_add(self.size) >> 3)]),
            (external_address(fill_value::IDS[unit]), self.value),
            write(unit, [(fill_control::BUSY, 1), (fill_control::WIDTH, self.width as u32)]),
        ]
        .into_iter()
    }
}
