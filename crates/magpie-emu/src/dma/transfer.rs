//! Display transfers, a row at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, u32x16};
use magpie_cmdlist::{Downscale, Tiling, Transfer};

use super::image::{Image, Order, Rows};
use super::read_and_write;
use crate::base::memory::Memory;
use crate::base::simd::dispatch;

/// Formats that hang a console are converted too: the picture that the program meant is the most useful one to show.
pub fn run(transfer: &Transfer, level: Level, memory: &mut Memory) {
    let [input, output] = images(transfer);
    let (source, target) = ((transfer.source, input.size()), (transfer.output_address(), output.size()));
    if output.size() != 0 {
        read_and_write(memory, source, target, |source, target| move_rows(transfer, level, source, target));
    }
}

/// What a transfer reads and what it writes.
pub fn images(transfer: &Transfer) -> [Image; 2] {
    let order = |linear_in| if transfer.tiling == linear_in { Order::Linear } else { Order::tiled(transfer.block32) };
    let (width, height) = transfer.target_dimensions();
    [
        Image {
            format: transfer.source_format,
            order: order(Tiling::LinearToTiled),
            pitch: transfer.source_width.into(),
            width: transfer.width.into(),
            height: transfer.height.into(),
        },
        Image {
            format: transfer.target_format,
            order: order(Tiling::TiledToLinear),
            pitch: width.into(),
            width: width.into(),
            height: height.into(),
        },
    ]
}

fn move_rows(transfer: &Transfer, level: Level, source: &[u8], target: &mut [u8]) {
    let [input, output] = images(transfer);
    let (mut reader, mut writer) = (Rows::new(input, level), Rows::new(output, level));
    let (mut upper, mut lower, mut row) = (input.row_buffer(), input.row_buffer(), input.row_buffer());
    for y in 0..output.height {
        match transfer.downscale {
            Downscale::None => reader.read(source, y, &mut row),
            Downscale::X => {
                reader.read(source, y, &mut upper);
                dispatch!(level, simd => average(simd, &upper, &upper, &mut row));
            }
            Downscale::Xy => {
                reader.read(source, 2 * y, &mut upper);
                reader.read(source, 2 * y + 1, &mut lower);
                dispatch!(level, simd => average(simd, &upper, &lower, &mut row));
            }
        }
        writer.write(&row, if transfer.flip { output.height - 1 - y } else { y }, target);
    }
}

/// Averages each square of four pixels in every channel, rounding down (measured: citra-emu/hwtests).
#[inline(always)]
fn average<S: Simd>(simd: S, upper: &[u32], lower: &[u32], row: &mut [u32]) {
    const ALTERNATE_BYTES: u32 = 0x00FF_00FF;
    let inputs = upper.as_chunks::<32>().0.iter().zip(lower.as_chunks::<32>().0);
    for ((upper, lower), out) in inputs.zip(row.as_chunks_mut::<16>().0) {
        let (mut low, mut high) = (u32x16::splat(simd, 0), u32x16::splat(simd, 0));
        for pixels in [upper, lower] {
            let (left, right) =
                u32x16::from_slice(simd, &pixels[..16]).deinterleave(u32x16::from_slice(simd, &pixels[16..]));
            low += (left & ALTERNATE_BYTES) + (right & ALTERNATE_BYTES);
            high += ((left >> 8) & ALTERNATE_BYTES) + ((right >> 8) & ALTERNATE_BYTES);
        }
        (((low >> 2) & ALTERNATE_BYTES) | ((high << 6) & !ALTERNATE_BYTES)).store_slice(out);
    }
}
