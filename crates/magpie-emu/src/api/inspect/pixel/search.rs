//! Follows a pixel of a screen back through the writes that brought it there.

use std::ops::Range;

use magpie_cmdlist::{BlockCopy, Command, Downscale, Lines, Transfer};

use super::{PixelHistory, PixelOrigin, PixelWriter, Placed, color_image};
use crate::api::emulator::Emulator;
use crate::api::inspect::BufferKind;
use crate::base::finding::Place;
use crate::base::memory::{Access, span};
use crate::base::picture::{Picture, Screen};
use crate::dma::Job;
use crate::screen::Framebuffer;

/// Each move can make four pixels of one, and buffers can feed each other for ever.
const MAX_MOVES: usize = 4;

/// A log of the writes that replace pixels, which gives the outline of any pixel's [`PixelHistory`].
#[derive(Debug, Default)]
pub struct PixelSearch {
    writes: Vec<(Place, Write)>,
}

#[derive(Debug)]
enum Write {
    Plain(PixelWriter, Range<u32>),
    Transfer(Transfer),
    Copy(BlockCopy),
}

impl PixelSearch {
    /// Notes a command that `emulator` is about to run.
    pub fn note(&mut self, emulator: &Emulator, command: &Command) {
        self.writes.extend(Write::of(emulator, command).map(|write| (emulator.findings.place, write)));
    }

    /// The history, as yet without fragments, of what a screen shows now in column `x` of row `y`. With no screen in
    /// use, the top one shows the last colour buffer, as in [`Emulator::top_screen`].
    pub fn history(&self, emulator: &Emulator, screen: Screen, [x, y]: [u32; 2]) -> Option<PixelHistory> {
        // The screens are mounted on their side: a row of memory is a column, from the bottom up.
        let stored = |picture: Picture| picture.pixel(x, y).map(|_| [picture.height() - 1 - y, x]);
        let address = match Framebuffer::selected(&emulator.external, screen) {
            Some(framebuffer) => {
                let [column, row] = stored(emulator.screen(screen)?)?;
                framebuffer
                    .row_extent(row as usize)
                    .0
                    .wrapping_add(column * framebuffer.format.bytes_per_pixel() as u32)
            }
            None if screen == Screen::Top && emulator.screen(Screen::Bottom).is_none() => {
                color_image(&emulator.engine.pass.target)?.address_of(stored(emulator.buffer(BufferKind::Color)?)?)
            }
            None => return None,
        };
        Some(trace(&self.writes, address, emulator.findings.place.command, MAX_MOVES))
    }
}

/// The history of `address` until the command `end`, which follows all of `writes`.
fn trace(writes: &[(Place, Write)], address: u32, end: u64, moves: usize) -> PixelHistory {
    let origin = writes.iter().enumerate().rev().find_map(|(index, (place, write))| {
        let (writer, sources) = write.sources(address)?;
        let followed = sources.into_iter().filter(|_| moves > 0);
        let sources = followed.map(|source| trace(&writes[..index], source, place.command, moves - 1)).collect();
        Some(PixelOrigin { writer, place: *place, sources })
    });
    let start = origin.as_ref().map_or(0, |origin| origin.place.command);
    PixelHistory::new(address, origin, start..end)
}

impl Write {
    fn of(emulator: &Emulator, command: &Command) -> Option<Self> {
        let job = match command {
            Command::Load { address, bytes } => {
                let is_new = emulator.read_memory(*address, bytes.len())? != &bytes[..];
                return is_new.then(|| Self::Plain(PixelWriter::Load, span(*address, bytes.len() as u64)));
            }
            Command::ConvertPixels(_) => {
                let (Access::Reads(target) | Access::Replaces(target)) = emulator.accesses(command).pop()?;
                return Some(Self::Plain(PixelWriter::Conversion, target));
            }
            &Command::Fill(fill) => Job::Fill(fill),
            &Command::Transfer(transfer) => Job::Transfer(transfer),
            &Command::BlockCopy(copy) => Job::Copy(copy),
            &Command::WriteRegister { address, value } => emulator.job_started_by(address, value)?,
            _ => return None,
        };
        let written = Some(job.shape().footprint().written).filter(|written| !written.is_empty())?;
        Some(match job {
            Job::Fill(_) => Self::Plain(PixelWriter::Fill, written),
            Job::Transfer(transfer) => Self::Transfer(transfer),
            Job::Copy(copy) => Self::Copy(copy),
        })
    }

    /// If it wrote `address`: what it is, and the addresses that it read for that.
    fn sources(&self, address: u32) -> Option<(PixelWriter, Vec<u32>)> {
        match self {
            Self::Plain(writer, range) => range.contains(&address).then(|| (*writer, Vec::new())),
            Self::Transfer(transfer) => Some((PixelWriter::Transfer, transferred_from(transfer, address)?)),
            Self::Copy(copy) => Some((PixelWriter::Copy, vec![copied_from(copy, address)?])),
        }
    }
}

fn transferred_from(transfer: &Transfer, address: u32) -> Option<Vec<u32>> {
    let [input, output] = [transfer.input(), transfer.output()].map(Placed);
    let [x, y] = output.locate(address)?;
    let y = if transfer.flip { output.0.height - 1 - y } else { y };
    let (columns, rows) = match transfer.downscale {
        Downscale::None => (1, 1),
        Downscale::X => (2, 1),
        Downscale::Xy => (2, 2),
    };
    let samples = (0..columns * rows).map(|nth| [x * columns + nth % columns, y * rows + nth / columns]);
    Some(samples.map(|sample| input.address_of(sample)).collect())
}

fn copied_from(copy: &BlockCopy, address: u32) -> Option<u32> {
    let line = |side: Lines| if side.interval == 0 { (u32::MAX, 0) } else { (side.unit as u32, side.interval as u32) };
    let (offset, (unit, gap)) = (address.checked_sub(copy.target.address)?, line(copy.target));
    let within = Some(offset % (unit + gap)).filter(|&within| within < unit)?;
    let moved = Some(offset / (unit + gap) * unit + within).filter(|&moved| moved < copy.total as u32)?;
    let (unit, gap) = line(copy.source);
    Some(copy.source.address + moved + moved / unit * gap)
}
