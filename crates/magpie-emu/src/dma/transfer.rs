//! Display transfers, a row at a time.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, u32x16};
use magpie_cmdlist::{Downscale, Transfer};
use magpie_pica::dma::{Footprint, Order};

use super::image::{RowReader, RowWriter, row_length};
use super::read_and_write;
use crate::base::memory::Memory;
use crate::base::simd::dispatch;
use crate::base::threads::Crew;

pub fn run(transfer: &Transfer, footprint: &Footprint, level: Level, crew: Crew<'_>, memory: &mut Memory) {
    let output = transfer.output();
    read_and_write(memory, &footprint.read, &footprint.written, |source, target| {
        // Only in a linear image are the rows sure to lie apart, so that threads can divide them.
        if output.order != Order::Linear {
            return move_rows(transfer, level, source, 0..output.height, target);
        }
        let rows_each = (output.height as usize).div_ceil(crew.size());
        let parts = target.chunks_mut(rows_each * (output.pitch * output.pixel_bytes) as usize);
        crew.run((0..).step_by(rows_each).zip(parts), |_, (first, part)| {
            move_rows(transfer, level, source, first..output.height.min(first + rows_each as u32), part);
        });
    });
}

/// Writes some `rows` of the output to `target`, which begins with the first of them.
fn move_rows(transfer: &Transfer, level: Level, source: &[u8], rows: Range<u32>, target: &mut [u8]) {
    let output = transfer.output();
    let mut reader = RowReader::new(transfer.input(), transfer.source_format, level, source);
    let mut writer = RowWriter::new(output, transfer.target_format, level, target);
    let [mut upper, mut lower, mut row] = std::array::from_fn(|_| vec![0; row_length(&transfer.input())]);
    let unflipped = if transfer.flip { output.height - rows.end..output.height - rows.start } else { rows.clone() };
    for y in unflipped {
        match transfer.downscale {
            Downscale::None => reader.read(y, &mut row),
            Downscale::X => {
                reader.read(y, &mut upper);
                dispatch!(level, simd => average(simd, &upper, &upper, &mut row));
            }
            Downscale::Xy => {
                reader.read(2 * y, &mut upper);
                reader.read(2 * y + 1, &mut lower);
                dispatch!(level, simd => average(simd, &upper, &lower, &mut row));
            }
        }
        let flipped = if transfer.flip { output.height - 1 - y } else { y };
        writer.write(flipped - rows.start, &row);
    }
}

/// Averages each square of four pixels in every channel, rounding down (measured: citra-emu/hwtests).
#[inline(always)]
fn average<S: Simd>(simd: S, upper: &[u32], lower: &[u32], row: &mut [u32]) {
    // With every other byte masked out, two channels are summed in one word and each has room for its carries.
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
