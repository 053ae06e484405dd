//! Block copies, which the chip runs as texture copies.

use magpie_pica::dma::{Flaw, Shape};
use magpie_pica::placement::Alignment;
use magpie_pica::register::Field;
use magpie_pica::register::external::{
    copy_input_line, copy_output_line, copy_size, transfer_control, transfer_flags, transfer_input, transfer_output,
};

use super::{Lines, RegisterWrite, write};
use crate::Error;

/// Units and intervals are below this.
const LINE_LIMIT: i32 = 0x10_0000;

fn has_valid_lines(lines: &Lines) -> bool {
    let is_in_range = |bytes: i32| (0..LINE_LIMIT).contains(&bytes) && Alignment::DMA.allows(bytes as u32);
    is_in_range(lines.unit) && is_in_range(lines.interval) && !lines.is_endless()
}

fn write_lines(lines: Lines, width: Field, gap: Field) -> RegisterWrite {
    let step = Alignment::DMA.bytes();
    write(0, [(width, lines.unit as u32 / step), (gap, lines.interval as u32 / step)])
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

    /// The memory that it names, which gives its footprint and its flaws.
    pub const fn shape(&self) -> Shape {
        Shape::Copy { source: self.source, target: self.target, total: self.total as u32 }
    }

    /// Checks that a console would do the copy.
    ///
    /// # Errors
    /// Those of [`Self::validate_arguments`], and then `GL_INVALID_VALUE` for a copy with gaps of under 192 bytes, which
    /// would hang.
    pub fn validate(&self) -> Result<(), Error> {
        self.validate_arguments()?;
        Error::InvalidValue.unless(self.total == 0 || self.shape().flaws().is_empty())
    }

    /// Checks what an emulator needs to run the copy. It reports any other flaw as a finding.
    ///
    /// # Errors
    /// In this order: `GL_ERROR_8075_DMP` for an address, `GL_ERROR_8076_DMP` for the total, `GL_ERROR_8077_DMP` for a
    /// unit or an interval, and `GL_INVALID_VALUE` for a side that leaves memory.
    pub fn validate_arguments(&self) -> Result<(), Error> {
        let flaws = self.shape().flaws();
        Error::Misaligned.unless(!flaws.iter().any(|flaw| matches!(flaw, Flaw::Misaligned(_))))?;
        Error::InvalidTotal.unless(self.total >= 0 && Alignment::DMA.allows(self.total as u32))?;
        Error::InvalidUnit.unless(has_valid_lines(&self.source) && has_valid_lines(&self.target))?;
        Error::InvalidValue.unless(self.total == 0 || !flaws.iter().any(|flaw| matches!(flaw, Flaw::OutsideMemory(_))))
    }

    /// The writes that do the copy. The last one starts it. A total of 0 would hang a console, so it has none.
    pub fn register_writes(&self) -> impl Iterator<Item = RegisterWrite> + use<> {
        let writes = [
            write(0, [(transfer_input::ADDRESS, self.source.address >> 3)]),
            write(0, [(transfer_output::ADDRESS, self.target.address >> 3)]),
            write(0, [(copy_size::BYTES, self.total as u32)]),
            write_lines(self.source, copy_input_line::WIDTH_DIV_16, copy_input_line::GAP_DIV_16),
            write_lines(self.target, copy_output_line::WIDTH_DIV_16, copy_output_line::GAP_DIV_16),
            write(0, [(transfer_flags::TEXTURE_COPY, 1), (transfer_flags::CROP, self.has_gaps().into())]),
            write(0, [(transfer_control::BUSY, 1)]),
        ];
        (self.total != 0).then_some(writes).into_iter().flatten()
    }
}
