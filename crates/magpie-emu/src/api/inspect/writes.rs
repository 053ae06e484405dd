//! The writes that replace pixels without drawing them, and where each takes its bytes from.

use std::ops::Range;

use magpie_cmdlist::{BlockCopy, Command, Downscale, Lines, Transfer};
use magpie_pica::dma::{Footprint, Image, Order};

use crate::api::emulator::Emulator;
use crate::base::memory::{Access, span};
use crate::dma::Job;
use crate::render::target::Target;

/// Something that replaces pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PixelWriter {
    /// The CPU.
    Load,
    /// A memory fill.
    Fill,
    /// A display transfer.
    Transfer,
    /// A texture copy.
    Copy,
    /// A pixel conversion.
    Conversion,
}

impl PixelWriter {
    /// `load`, `fill`, `transfer`, `copy` or `conversion`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Load => "load",
            Self::Fill => "fill",
            Self::Transfer => "transfer",
            Self::Copy => "copy",
            Self::Conversion => "conversion",
        }
    }
}

#[derive(Debug)]
pub struct Write {
    pub writer: PixelWriter,
    pub read: Range<u32>,
    pub written: Range<u32>,
    job: Option<Job>,
}

/// Some bytes that a write makes out of others: a pixel of a transfer, or a stretch of a copy.
pub struct Move {
    pub source: Range<u32>,
    pub target: Range<u32>,
}

impl Write {
    /// What `command` would write if it ran now. A load of the bytes that are there already replaces nothing.
    pub fn of(emulator: &Emulator, command: &Command) -> Option<Self> {
        let job = match command {
            Command::Load { address, bytes } => {
                let is_new = emulator.read_memory(*address, bytes.len())? != &bytes[..];
                let written = span(*address, bytes.len() as u64);
                return is_new.then_some(Self { writer: PixelWriter::Load, read: 0..0, written, job: None });
            }
            Command::ConvertPixels(_) => {
                let ranges =
                    emulator.accesses(command).into_iter().map(|(Access::Reads(it) | Access::Replaces(it))| it);
                let [read, written] = <[_; 2]>::try_from(ranges.collect::<Vec<_>>()).ok()?;
                let exists = |range: &Range<u32>| emulator.read_memory(range.start, range.len()).is_some();
                let is_done = exists(&read) && exists(&written) && !written.is_empty();
                return is_done.then_some(Self { writer: PixelWriter::Conversion, read, written, job: None });
            }
            &Command::Fill(fill) => Job::Fill(fill),
            &Command::Transfer(transfer) => Job::Transfer(transfer),
            &Command::BlockCopy(copy) => Job::Copy(copy),
            &Command::WriteRegister { address, value } => emulator.job_started_by(address, value)?,
            _ => return None,
        };
        let writer = match job {
            Job::Fill(_) => PixelWriter::Fill,
            Job::Transfer(_) => PixelWriter::Transfer,
            Job::Copy(_) => PixelWriter::Copy,
        };
        let Footprint { read, written, .. } = job.shape().footprint();
        (!written.is_empty()).then_some(Self { writer, read, written, job: Some(job) })
    }

    /// Whether it is a transfer or a copy, whose bytes can be followed one by one.
    pub fn moves_pixels(&self) -> bool {
        matches!(self.job, Some(Job::Transfer(_) | Job::Copy(_)))
    }

    /// Whether it untiles a buffer, as one must for a screen.
    pub fn untiles(&self) -> bool {
        matches!(&self.job, Some(Job::Transfer(transfer)) if transfer.output().order == Order::Linear)
    }

    /// Visits each part of a transfer or a copy. A pixel that is the mean of several comes once for each.
    pub fn for_each_move(&self, visit: impl FnMut(Move)) {
        match &self.job {
            Some(Job::Transfer(transfer)) => transfer_moves(transfer, visit),
            Some(Job::Copy(copy)) => copy_moves(copy, visit),
            Some(Job::Fill(_)) | None => {}
        }
    }
}

impl Move {
    /// The byte that the one at `address` of the target comes from. Between formats, that is its pixel's first.
    pub fn source_of(&self, address: u32) -> u32 {
        let is_bytewise = self.source.len() == self.target.len();
        self.source.start + if is_bytewise { address - self.target.start } else { 0 }
    }
}

fn transfer_moves(transfer: &Transfer, mut visit: impl FnMut(Move)) {
    let [input, output] = [transfer.input(), transfer.output()].map(Placed);
    let (columns, rows) = match transfer.downscale {
        Downscale::None => (1, 1),
        Downscale::X => (2, 1),
        Downscale::Xy => (2, 2),
    };
    for y in 0..output.0.height {
        let output_row = if transfer.flip { output.0.height - 1 - y } else { y };
        for x in 0..output.0.width {
            for sample in 0..columns * rows {
                let source = input.bytes_of([x * columns + sample % columns, y * rows + sample / columns]);
                visit(Move { source, target: output.bytes_of([x, output_row]) });
            }
        }
    }
}

fn copy_moves(copy: &BlockCopy, mut visit: impl FnMut(Move)) {
    let (total, mut moved) = (copy.total.unsigned_abs(), 0);
    // The bytes of one side from the `moved`th up to its next gap.
    let stretch = |side: Lines, moved: u32| {
        let unit = side.unit.unsigned_abs();
        let length = if side.interval == 0 { total - moved } else { unit - moved % unit };
        span(span(side.address, side.span(moved + 1) - 1).end, length.into())
    };
    while moved < total {
        let [source, target] = [copy.source, copy.target].map(|side| stretch(side, moved));
        let length = source.len().min(target.len()).clamp(1, (total - moved) as usize) as u64;
        visit(Move { source: span(source.start, length), target: span(target.start, length) });
        moved += length as u32;
    }
}

/// An image at an address.
#[derive(Clone, Copy, Debug)]
pub struct Placed(pub Image);

impl Placed {
    /// The colour buffer of `target`.
    pub fn color_of(target: &Target) -> Option<Self> {
        let (&Target { width, height, .. }, buffer) = (target, target.color?);
        let (order, pitch) = (Order::tiled(target.is_block32), target.stored_size()[0] as u32);
        let pixel_bytes = buffer.format.bytes_per_pixel() as u32;
        Some(Self(Image { address: buffer.address, offset: 0, pixel_bytes, order, pitch, width, height }))
    }

    #[inline]
    pub fn bytes_of(&self, [x, y]: [u32; 2]) -> Range<u32> {
        let offset = self.0.order.index(x, y, self.0.pitch) as u32 * self.0.pixel_bytes;
        span(self.0.start().wrapping_add(offset), self.0.pixel_bytes.into())
    }

    pub fn range(&self) -> Range<u32> {
        span(self.0.start(), self.0.size())
    }

    /// Each pixel's column and row, row by row.
    pub fn positions(&self) -> impl Iterator<Item = [u32; 2]> + use<> {
        let Image { width, height, .. } = self.0;
        (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
    }

    /// The column and row of the pixel that holds the byte at `address`.
    pub fn locate(&self, address: u32) -> Option<[u32; 2]> {
        self.range().contains(&address).then(|| self.positions().find(|&it| self.bytes_of(it).contains(&address)))?
    }
}

impl Emulator {
    /// Where the buffer begins that `command` would untile for a screen, if it starts such a display transfer.
    pub fn untiled_by(&self, command: &Command) -> Option<u32> {
        Write::of(self, command).filter(Write::untiles).map(|write| write.read.start)
    }
}
