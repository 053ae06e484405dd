//! The rules that a job can break (documented: 3dbrew, GPU/External Registers, unless a rule names another source).

use alloc::vec::Vec;

use super::{Extent, Image, Lines, Order, Shape};
use crate::map::VRAM;
use crate::placement::Alignment;

/// The least width of a transfer, in pixels.
const LEAST_WIDTH: u32 = 64;
/// The least bytes of a copy that has a gap.
const LEAST_COPY_WITH_GAP: u32 = 192;
/// The sizes of pixels. The formats of one size all convert alike.
const RGBA8: u32 = 4;
const RGB8: u32 = 3;
const BITS16: u32 = 2;

/// One of a job's two addresses. A fill's start counts as its input, and its end as its output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// What is read.
    Input,
    /// What is written.
    Output,
}

const SIDES: [Side; 2] = [Side::Input, Side::Output];

/// A reason why a console would not do a job as it is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// An address is not aligned to 16 bytes.
    Misaligned(Side),
    /// A side of a transfer or a copy lies wholly or partly outside memory.
    OutsideMemory(Side),
    /// A fill lies wholly or partly outside VRAM.
    FillOutsideVram,
    /// A fill's end lies before its start (documented: 3dbrew, GSP Shared Memory).
    FillEndsBeforeStart,
    /// No source lets a transfer convert between its formats.
    Formats,
    /// From rows to tiles, one source lets a transfer convert between its formats and another does not.
    DisputedFormats,
    /// A transfer is narrower than 64 pixels.
    TooNarrow,
    /// A transfer has under 16 rows from tiles to rows, or under 32 from tiles to tiles.
    TooFewRows,
    /// A width of a transfer is not aligned.
    WidthAlignment {
        /// That width, in pixels.
        width: u32,
        /// What it must be a multiple of.
        multiple: u32,
    },
    /// A transfer in 32×32 blocks has no whole number of them.
    PartialBlocks,
    /// A transfer reads more columns than its input has.
    WiderThanInput,
    /// From tiles to rows, a transfer both crops and downscales, which is said to garble its output.
    CropsAndShrinks,
    /// A copy moves under 16 bytes, or under 192 with a gap (measured for 0 bytes: citra-emu/citra pull 2809).
    CopyTooSmall,
    /// A side of a copy has a gap, and a line width of 0 (measured: citra-emu/citra pull 2809).
    GapWithoutWidth(Side),
}

impl Shape {
    /// Every rule that the job breaks. A console does a job that has no flaw.
    pub fn flaws(&self) -> Vec<Flaw> {
        let mut flaws = Vec::new();
        match *self {
            Self::Fill { start, end } => {
                flaws.extend(misaligned([start, end]));
                flaws.extend(fill_flaw(start, end));
            }
            Self::Transfer { input, output } => {
                flaws.extend(misaligned([input.address, output.address]));
                flaws.extend(outside_memory([input.extent(), output.extent()]));
                flaws.extend(size_flaw(&input, &output));
                flaws.extend((input.width > input.pitch).then_some(Flaw::WiderThanInput));
                flaws.extend(crops_and_shrinks(&input, &output).then_some(Flaw::CropsAndShrinks));
                flaws.extend(format_flaw(&input, &output));
            }
            Self::Copy { source, target, total } => {
                let moved = Alignment::DMA.round_down(total);
                flaws.extend(misaligned([source.address, target.address]));
                flaws.extend(outside_memory([source.extent(moved), target.extent(moved)]));
                flaws.extend(sides_where([source, target], |lines| lines.is_endless()).map(Flaw::GapWithoutWidth));
                flaws.extend((total < least_total([source, target])).then_some(Flaw::CopyTooSmall));
            }
        }
        flaws
    }
}

fn sides_where<T>(values: [T; 2], is_wrong: impl Fn(T) -> bool) -> impl Iterator<Item = Side> {
    SIDES.into_iter().zip(values).filter_map(move |(side, value)| is_wrong(value).then_some(side))
}

fn misaligned(addresses: [u32; 2]) -> impl Iterator<Item = Flaw> {
    sides_where(addresses, |address| !Alignment::DMA.allows(address)).map(Flaw::Misaligned)
}

fn outside_memory(extents: [Extent; 2]) -> impl Iterator<Item = Flaw> {
    sides_where(extents, |extent| extent.in_memory().is_none()).map(Flaw::OutsideMemory)
}

fn fill_flaw(start: u32, end: u32) -> Option<Flaw> {
    if end < start {
        return Some(Flaw::FillEndsBeforeStart);
    }
    let is_in_vram = VRAM.contains(&start) && Alignment::DMA.round_down(end) <= VRAM.end;
    (start < end && !is_in_vram).then_some(Flaw::FillOutsideVram)
}

fn least_total(sides: [Lines; 2]) -> u32 {
    if sides.iter().any(|lines| lines.interval != 0) { LEAST_COPY_WITH_GAP } else { Alignment::DMA.bytes() }
}

/// Widths count pixels, and go by the input's format (documented: kynex7510/KYGX, `DisplayTransfer.h`; GBATEK).
fn size_flaw(input: &Image, output: &Image) -> Option<Flaw> {
    // The last width is the output's. Only from tiles to rows must it be aligned after a downscale.
    let (least_rows, multiple, last_width) = match (input.order, output.order) {
        (Order::Linear, _) => (1, 1, input.width),
        (_, Order::Linear) => (16, if input.pixel_bytes == RGB8 { 16 } else { 8 }, output.width),
        _ => (32, if input.pixel_bytes == BITS16 { 128 } else { 64 }, input.width),
    };
    let block = Order::Blocks32.side();
    let has_blocks = input.order == Order::Blocks32 || output.order == Order::Blocks32;
    if input.width < LEAST_WIDTH {
        Some(Flaw::TooNarrow)
    } else if input.height < least_rows {
        Some(Flaw::TooFewRows)
    } else if has_blocks && !(input.width.is_multiple_of(block) && input.height.is_multiple_of(block)) {
        Some(Flaw::PartialBlocks)
    } else {
        let width = [input.width, input.pitch, last_width].into_iter().find(|width| !width.is_multiple_of(multiple))?;
        Some(Flaw::WidthAlignment { width, multiple })
    }
}

fn crops_and_shrinks(input: &Image, output: &Image) -> bool {
    output.order == Order::Linear && input.width < input.pitch && output.width < input.width
}

/// From tiles, RGBA8 converts to any format, and the others to those of their own size. GBATEK gives that table for
/// rows to tiles too, where KYGX instead lets formats of 16 bits widen to RGBA8, and none narrow.
fn format_flaw(input: &Image, output: &Image) -> Option<Flaw> {
    let is_from_rows = input.order == Order::Linear;
    match (input.pixel_bytes, output.pixel_bytes) {
        (from, to) if from == to => None,
        (RGBA8, _) | (BITS16, RGBA8) if is_from_rows => Some(Flaw::DisputedFormats),
        (RGBA8, _) => None,
        _ => Some(Flaw::Formats),
    }
}
