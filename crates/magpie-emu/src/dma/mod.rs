//! The DMA unit: two fill units, and one engine for display transfers and texture copies.
//!
//! A write to a control register [decodes](Job::started_by) the unit's registers into a [`Job`], which then runs to
//! its end. Pixel conversion is Magpie's extension of the unit.

mod copy;
mod fill;
pub mod image;
mod job;
#[cfg(test)]
mod tests;
mod transfer;

use std::ops::Range;

use fearless_simd::Level;
pub use job::Job;
use magpie_cmdlist::{ConvertPixels, Error, PixelStore};

use crate::base::memory::{Memory, span};
use crate::base::threads::Crew;

impl Job {
    /// Does the work, unless it leaves memory. What a console would make of it is for the hazards to say.
    pub fn run(&self, level: Level, crew: Crew<'_>, memory: &mut Memory) {
        let footprint = self.shape().footprint();
        // Memory that a host lends can be shorter than the console's, which is all that a footprint knows.
        let exists = |range: &Range<u32>| memory.get(range.start, range.len()).is_some();
        if footprint.written.is_empty() || !exists(&footprint.read) || !exists(&footprint.written) {
            return;
        }
        match self {
            Self::Fill(fill) => fill::run(fill, &footprint, crew, memory),
            Self::Transfer(transfer) => transfer::run(transfer, &footprint, level, crew, memory),
            Self::Copy(copy) => copy::run(copy, &footprint, memory),
        }
    }
}

/// Converts pixels under `store`, or changes nothing. Returns the memory that is read and that is written.
pub fn convert_pixels(
    command: &ConvertPixels,
    store: &PixelStore,
    memory: &mut Memory,
) -> Result<[Range<u32>; 2], Error> {
    let conversion = command.validate(store)?;
    if conversion.target_size() == 0 {
        return Ok(Default::default());
    }
    let read = span(command.source, conversion.source_size() as u64);
    let written = span(command.target, conversion.target_size() as u64);
    let outcome = read_and_write(memory, &read, &written, |source, target| conversion.run(source, target));
    outcome.ok_or_else(|| Error::InvalidValue.because("the conversion passes the end of lent memory"))??;
    Ok([read, written])
}

/// Lends `work` two ranges, if both exist. Where they overlap, it reads the source as it was before (assumed).
fn read_and_write<Outcome>(
    memory: &mut Memory,
    read: &Range<u32>,
    written: &Range<u32>,
    work: impl FnOnce(&[u8], &mut [u8]) -> Outcome,
) -> Option<Outcome> {
    memory.get(read.start, read.len()).and(memory.get(written.start, written.len()))?;
    if let Some((source, target)) = memory.source_and_target(read, written) {
        return Some(work(source, target));
    }
    let before = memory.get(read.start, read.len())?.to_vec();
    Some(work(&before, memory.get_mut(written.start, written.len())?))
}
