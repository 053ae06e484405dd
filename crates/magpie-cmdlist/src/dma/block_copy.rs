//! Block copies, which the chip runs as texture copies.

use alloc::{vec, vec::Vec};

use magpie_pica::dma::{Flaw, Shape};
use magpie_pica::placement::Alignment;
use magpie_pica::register::Field;
use magpie_pica::register::external::{
    copy_input_line, copy_output_line, copy_size, transfer_control, transfer_flags, transfer_input, transfer_output,
};

use super::refusal::{reason, refusal};
use super::{Lines, RegisterWrite, write};
use crate::Error;
use crate::check::require;

/// Units and intervals are below this.
const LINE_LIMIT: i32 = 0x10_0000;

fn validate_lines(side: &str, lines: Lines) -> Result<(), Error> {
    for (name, bytes) in [("unit", lines.unit), ("interval", lines.interval)] {
        Error::InvalidUnit.unless(
            (0..LINE_LIMIT).contains(&bytes) && Alignment::DMA.allows(bytes as u32),
            format_args!(
                "the {side}'s {name} is {bytes}, and must be a multiple of 16 from 0 to {:#x}",
                LINE_LIMIT - 16
            ),
        )?;
    }
    let reason = format_args!("the {side}'s unit is 0, and must not be when its interval is {}", lines.interval);
    Error::InvalidUnit.unless(!lines.is_endless(), reason)
}

/// The address of the byte that a side uses after `done` others, and how many follow it before a gap.
fn next_run(lines: Lines, done: i32) -> (u32, i32) {
    if lines.interval == 0 {
        return (lines.address + done as u32, i32::MAX);
    }
    (lines.address + (done + done / lines.unit * lines.interval) as u32, lines.unit - done % lines.unit)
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
        let flaw = self.shape().flaws().into_iter().find(|_| self.total != 0);
        flaw.map_or(Ok(()), |flaw| Err(refusal(self.shape(), flaw)))
    }

    /// The copies that do this one's work on a console: itself, or one for each piece between its gaps if it is too
    /// short to have any. Its arguments are valid.
    pub(crate) fn for_console(self) -> Result<Vec<Self>, Error> {
        if self.validate().is_ok() {
            return Ok(vec![self]);
        }
        let (mut pieces, mut done) = (Vec::<Self>::new(), 0);
        while done < self.total {
            let [(source, readable), (target, writable)] = [self.source, self.target].map(|side| next_run(side, done));
            let total = readable.min(writable).min(self.total - done);
            // A copy reads its source as it was before, which pieces do only while none reads what another wrote.
            let is_written = |earlier: &Self| {
                earlier.target.address < source + total as u32 && source < earlier.target.address + earlier.total as u32
            };
            require!(
                !pieces.iter().any(is_written),
                "the copy has gaps and overlaps itself, so its total must be at least 192, and is {}",
                self.total
            );
            pieces.push(Self { source: Lines::contiguous(source), target: Lines::contiguous(target), total });
            done += total;
        }
        Ok(pieces)
    }

    /// Checks what an emulator needs to run the copy. It reports any other flaw as a finding.
    ///
    /// # Errors
    /// In this order: `GL_ERROR_8075_DMP` for an address, `GL_ERROR_8076_DMP` for the total, `GL_ERROR_8077_DMP` for a
    /// unit or an interval, and `GL_INVALID_VALUE` for a side that leaves memory.
    pub fn validate_arguments(&self) -> Result<(), Error> {
        let (shape, total) = (self.shape(), self.total);
        let flaws = shape.flaws();
        if let Some(&flaw) = flaws.iter().find(|flaw| matches!(flaw, Flaw::Misaligned(_))) {
            return Err(Error::Misaligned.because(reason(shape, flaw)));
        }
        Error::InvalidTotal.unless(
            total >= 0 && Alignment::DMA.allows(total as u32),
            format_args!("the copy's total is {total}, and must be a multiple of 16 that is not negative"),
        )?;
        validate_lines("source", self.source)?;
        validate_lines("target", self.target)?;
        let outside = flaws.into_iter().find(|flaw| total != 0 && matches!(flaw, Flaw::OutsideMemory(_)));
        outside.map_or(Ok(()), |flaw| Err(refusal(shape, flaw)))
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
