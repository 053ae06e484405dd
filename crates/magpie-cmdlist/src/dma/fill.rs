//! Memory fills.

use magpie_pica::dma::Shape;
use magpie_pica::map::external_address;
use magpie_pica::register::choices::FillWidth;
use magpie_pica::register::external::{fill_control, fill_end, fill_start, fill_value};

use super::refusal::refusal;
use super::{RegisterWrite, write};
use crate::Error;
use crate::check::require;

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
        require!(self.size != 0, "the fill's size is 0, and must be at least 16");
        self.shape().flaws().first().map_or(Ok(()), |&flaw| Err(refusal(self.shape(), flaw)))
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
