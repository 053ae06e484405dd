//! Work for the DMA unit. What the chip has becomes writes to its external registers.

mod block_copy;
mod convert;
mod cut;
mod fill;
mod refusal;
#[cfg(test)]
mod tests;
mod transfer;

pub use block_copy::BlockCopy;
pub use convert::ConvertPixels;
pub use cut::{Cut, Region, TiledImage};
pub use fill::{Fill, FillUnit};
pub use magpie_pica::dma::Lines;
use magpie_pica::map::external_address;
use magpie_pica::register::Field;
pub use magpie_pica::register::choices::{Downscale, FillWidth};
pub use transfer::{Tiling, Transfer};

/// A register's address, and the value to write to it.
pub type RegisterWrite = (u32, u32);

/// The write that gives `fields`, which share a register, their values in the `instance`th unit.
fn write<const COUNT: usize>(instance: usize, fields: [(Field, u32); COUNT]) -> RegisterWrite {
    let word = fields.iter().fold(0, |word, (field, value)| word | field.encode(*value));
    (external_address(fields[0].0.ids[instance]), word)
}
