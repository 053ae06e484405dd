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
pub use fill::written_size as filled_size;
pub use job::Job;
use magpie_cmdlist::{ConvertPixels, Error, PixelStore};
pub use transfer::images as transfer_images;

use crate::base::memory::{Memory, span};

impl Job {
    /// Does the work, unless it leaves memory. What a console would make of it is for the hazards to say.
    pub fn run(&self, level: Level, memory: &mut Memory) {
        match self {
            Self::Fill(fill) => fill::run(fill, memory),
            Self::Transfer(transfer) => transfer::run(transfer, level, memory),
            Self::Copy(copy) => copy::run(copy, memory),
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
    let (source, target) = ((command.source, conversion.source_size()), (command.target, conversion.target_size()));
    let outcome = read_and_write(memory, source, target, |source, target| conversion.run(source, target));
    outcome.ok_or(Error::InvalidValue)??;
    Ok([source, target].map(|(address, size)| span(address, size as u64)))
}

/// Lends `work` two ranges, if both exist. Where they overlap, it reads the source as it was before (assumed).
fn read_and_write<Outcome>(
    memory: &mut Memory,
    source: (u32, usize),
    target: (u32, usize),
    work: impl FnOnce(&[u8], &mut [u8]) -> Outcome,
) -> Option<Outcome> {
    memory.get(source.0, source.1).and(memory.get(target.0, target.1))?;
    if let Some((source, target)) = memory.source_and_target(source, target) {
        return Some(work(source, target));
    }
    let before = memory.get(source.0, source.1)?.to_vec();
    Some(work(&before, memory.get_mut(target.0, target.1)?))
}
