//! Block copies, which the chip runs as texture copies.

use magpie_pica::map::is_memory;
use magpie_pica::register::Field;
use magpie_pica::register::external::{
    copy_input_line, copy_output_line, copy_size, transfer_control, transfer_flags, transfer_input, transfer_output,
};

use super::{ALIGNMENT, RegisterWrite, is_aligned, write};
use crate::Error;

/// Units and intervals are below this.
const LINE_LIMIT: i32 = 0x10_0000;

/// One side of a block copy: `unit` bytes are used, `interval` bytes are skipped, and so on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lines {
    /// Where the first unit begins.
    pub address: u32,
    /// The bytes in a unit.
    pub unit: i32,
    /// The bytes between two units. With 0, the side is contiguous whatever the unit.
    pub interval: i32,
}

impl Lines {
    /// A side without gaps.
    pub const fn contiguous(address: u32) -> Self {
        Self { address, unit: 0, interval: 0 }
    }

    /// The bytes from the address to the end of the `total`th byte that is used.
    pub fn span(&self, total: u32) -> u64 {
        let gaps = total.saturating_sub(1).checked_div(self.unit.unsigned_abs()).unwrap_or(0);
        u64::from(total) + u64::from(gaps) * u64::from(self.interval.unsigned_abs())
    }

    fn is_valid(&self) -> bool {
        let is_in_range = |bytes: i32| (0..LINE_LIMIT).contains(&bytes) && is_aligned(bytes as u32);
        is_in_range(self.unit) && is_in_range(self.interval) && (self.unit != 0 || self.interval == 0)
    }

    fn register_write(&self, width: Field, gap: Field) -> RegisterWrite {
        write(0, [(width, self.unit as u32 / ALIGNMENT), (gap, self.interval as u32 / ALIGNMENT)])
    }
}

/// Copies bytes, with gaps on either side: the arguments of `nngxAddBlockImageCopyCommand`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BlockCopy {
    /// What is read.
    pub source: Lines,
    /// What is written.
    pub target: Lines,
    /// The bytes to copy. Gaps do not count.
    pub total: i32,
}

impl BlockCopy {
    /// Whether either side skips bytes.
    pub const fn has_gaps(&self) -> bool {
        self.source.interval != 0 || self.target.interval != 0
    }

    /// Checks the arguments.
    ///
    /// # Errors
    /// In this order: `GL_ERROR_8075_DMP` for an address, `GL_ERROR_8076_DMP` for the total, `GL_ERROR_8077_DMP` for a
    /// unit or an interval, and `GL_INVALID_VALUE` for a side that leaves memory.
    pub fn validate(&self) -> Result<(), Error> {
        let (sides, total) = ([self.source, self.target], self.total as u32);
        Error::Misaligned.unless(sides.iter().all(|side| is_aligned(side.address)))?;
        Error::InvalidTotal.unless(self.total >= 0 && is_aligned(total))?;
        Error::InvalidUnit.unless(sides.iter().all(Lines::is_valid))?;
        Error::InvalidValue.unless(total == 0 || sides.iter().all(|side| is_memory(side.address, side.span(total))))
    }

    /// The writes that do the copy. The last one starts it. A total of 0 would hang a console, so it has none.
    pub fn register_writes(&self) -> impl Iterator<Item = RegisterWrite> + use<> {
        let writes = [
            write(0, [(transfer_input::ADDRESS, self.source.address >> 3)]),
            write(0, [(transfer_output::ADDRESS, self.target.address >> 3)]),
            write(0, [(copy_size::BYTES, self.total as u32)]),
            self.source.register_write(copy_input_line::WIDTH_DIV_16, copy_input_line::GAP_DIV_16),
            self.target.register_write(copy_output_line::WIDTH_DIV_16, copy_output_line::GAP_DIV_16),
            write(0, [(transfer_flags::TEXTURE_COPY, 1), (transfer_flags::CROP, self.has_gaps().into())]),
            write(0, [(transfer_control::BUSY, 1)]),
        ];
        (self.total != 0).then_some(writes).into_iter().flatten()
    }
}
