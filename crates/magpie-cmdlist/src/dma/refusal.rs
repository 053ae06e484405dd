//! The words for a job's flaws.

use alloc::{format, string::String};

use magpie_pica::dma::{Flaw, Shape, Side};
use magpie_pica::map::VRAM;
use magpie_pica::placement::Alignment;

use crate::Error;
use crate::check::outside_memory;

/// What the job is called, and the address and size of one of its sides.
fn side_of(shape: Shape, side: Side) -> (&'static str, u32, u64) {
    match (shape, side) {
        (Shape::Fill { start, end }, Side::Input) => ("the fill's start", start, end.wrapping_sub(start).into()),
        (Shape::Fill { end, .. }, Side::Output) => ("the fill's end", end, 0),
        (Shape::Transfer { input, .. }, Side::Input) => ("the transfer's source", input.address, input.size()),
        (Shape::Transfer { output, .. }, Side::Output) => {
            ("the transfer's target", output.address, u64::from(output.offset) + output.size())
        }
        (Shape::Copy { source, total, .. }, Side::Input) => ("the copy's source", source.address, source.span(total)),
        (Shape::Copy { target, total, .. }, Side::Output) => ("the copy's target", target.address, target.span(total)),
    }
}

/// `GL_INVALID_VALUE`, with what is wrong and the rule.
pub(super) fn refusal(shape: Shape, flaw: Flaw) -> Error {
    Error::InvalidValue.because(reason(shape, flaw))
}

pub(super) fn reason(shape: Shape, flaw: Flaw) -> String {
    match (flaw, shape) {
        (Flaw::Misaligned(side), _) => {
            let (name, address, _) = side_of(shape, side);
            format!("{name} is at {address:#010x}, and must be aligned to {} bytes", Alignment::DMA.bytes())
        }
        (Flaw::OutsideMemory(side), _) => {
            let (name, address, size) = side_of(shape, side);
            outside_memory(name, address, size)
        }
        (Flaw::FillOutsideVram | Flaw::FillEndsBeforeStart, _) => {
            let (_, address, size) = side_of(shape, Side::Input);
            format!("the fill has {size} bytes at {address:#010x}, and must lie in VRAM ({VRAM:#010x?})")
        }
        (Flaw::TooNarrow, Shape::Transfer { input, .. }) => {
            format!("the transfer's width is {}, and must be at least 64", input.width)
        }
        (Flaw::TooFewRows, Shape::Transfer { input, .. }) => format!(
            "the transfer's height is {}, and must be at least 16 from tiles to rows, or 32 from tiles to tiles",
            input.height
        ),
        (Flaw::WidthAlignment { width, multiple }, _) => {
            format!("the transfer has rows of {width} pixels, and its format and tiling need a multiple of {multiple}")
        }
        (Flaw::PartialBlocks, Shape::Transfer { input, .. }) => {
            format!("the transfer is {}×{}, and `block32` needs multiples of 32", input.width, input.height)
        }
        (Flaw::WiderThanInput, Shape::Transfer { input, .. }) => {
            format!("the transfer's width is {}, and must be at most its source's, {}", input.width, input.pitch)
        }
        (Flaw::CropsAndShrinks, Shape::Transfer { input, .. }) => format!(
            "the transfer's width is {}, and must equal its source's, {}, when it downscales from tiles to rows",
            input.width, input.pitch
        ),
        (Flaw::CopyTooSmall, Shape::Copy { total, .. }) => {
            format!("the copy's total is {total}, and must be at least 16, or 192 if it has gaps")
        }
        _ => format!("a console cannot do this job: {flaw:?}"),
    }
}
