//! What a job of the DMA unit does to memory, and whether a console would do it.
//!
//! A fill, a display transfer and a texture copy each have a [`Shape`]: the job without its data. The shape gives the
//! job's [`Footprint`] and its [`Flaw`]s, so that the builder refuses just what the emulator would report.
//!
//! ```
//! use magpie_pica::dma::{Flaw, Lines, Shape};
//!
//! let source = Lines { address: 0x2000_0000, unit: 32, interval: 32 };
//! let copy = Shape::Copy { source, target: Lines::contiguous(0x1800_0000), total: 128 };
//! assert_eq!(copy.footprint().read, 0x2000_0000..0x2000_00E0);
//! assert_eq!(copy.flaws(), [Flaw::CopyTooSmall]);
//! ```

mod flaws;
mod sides;
#[cfg(test)]
mod tests;

use core::ops::Range;

pub use self::flaws::{Flaw, Side};
pub use self::sides::{Image, Lines, Order};
use crate::map::{VRAM, is_memory};
use crate::placement::Alignment;

/// The memory that a job names. Its addresses are as the program gave them, with any low bits that the chip drops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A fill.
    Fill {
        /// Its first byte.
        start: u32,
        /// The byte after its last.
        end: u32,
    },
    /// A display transfer.
    Transfer {
        /// What it reads.
        input: Image,
        /// What it writes, after any downscale.
        output: Image,
    },
    /// A texture copy.
    Copy {
        /// What it reads.
        source: Lines,
        /// What it writes.
        target: Lines,
        /// The bytes that it moves. Gaps do not count.
        total: u32,
    },
}

/// The memory that a job reads and writes. A job that cannot run has two empty ranges.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    /// From the first byte that is read to the last.
    pub read: Range<u32>,
    /// From the first byte that is written to the last.
    pub written: Range<u32>,
    /// Whether every byte of `written` is replaced. Gaps and partly covered tiles keep what they held.
    pub replaces_all: bool,
}

/// Bytes that may reach past the end of memory, or of all addresses.
#[derive(Clone, Copy)]
struct Extent {
    start: u32,
    size: u64,
}

impl Extent {
    fn in_memory(self) -> Option<Range<u32>> {
        is_memory(self.start, self.size).then(|| self.start..self.start + self.size as u32)
    }
}

impl Shape {
    /// The memory that the job reads and writes.
    ///
    /// A transfer or a copy that leaves memory does nothing. One that would hang a console for its size or its formats
    /// is taken to finish, since the picture that the program meant is the most useful one to show.
    pub fn footprint(&self) -> Footprint {
        match *self {
            Self::Fill { start, end } => fill_footprint(start, end),
            Self::Transfer { input, output } => move_footprint(input.extent(), output.extent(), output.is_dense()),
            Self::Copy { source, target, .. } if source.is_endless() || target.is_endless() => Footprint::default(),
            Self::Copy { source, target, total } => {
                let total = Alignment::DMA.round_down(total);
                move_footprint(source.extent(total), target.extent(total), target.span(total) == u64::from(total))
            }
        }
    }
}

/// Only VRAM is written: a fill of FCRAM finishes and changes nothing (measured: Hackerman501/ios3ds).
fn fill_footprint(start: u32, end: u32) -> Footprint {
    let written = Alignment::DMA.round_down(start)..Alignment::DMA.round_down(end).min(VRAM.end);
    if written.is_empty() || !VRAM.contains(&written.start) {
        return Footprint::default();
    }
    Footprint { read: 0..0, written, replaces_all: true }
}

fn move_footprint(input: Extent, output: Extent, replaces_all: bool) -> Footprint {
    match (input.in_memory(), output.in_memory()) {
        (Some(read), Some(written)) if !written.is_empty() => Footprint { read, written, replaces_all },
        _ => Footprint::default(),
    }
}
