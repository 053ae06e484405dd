//! Reads and writes the rows of an image in one of the chip's colour formats, tiled or not.

use std::ops::Range;

use crate::base::simd::{dispatch, each};
use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd::{Level, u8x16};
use magpie_pica::dma::{Image, Order};
use magpie_pica::tiling::{TILE, morton};
use magpie_pixel::ColorFormat;

/// Row buffers hold a multiple of this many pixels: whole vectors, tiles and blocks.
const ROW_GRAIN: usize = 32;
/// A tile's row is four pairs of pixels, at these places from the first.
const PAIRS: [usize; 4] = [0, morton(2, 0) as usize, morton(4, 0) as usize, morton(6, 0) as usize];
/// The pixels from the first of those to the last.
const TILE_ROW_SPAN: usize = PAIRS[3] + 2;

/// The pixels of a buffer that holds one row of `image`.
pub fn row_length(image: &Image) -> usize {
    (image.width as usize).next_multiple_of(ROW_GRAIN)
}

/// Decodes the rows of an image to RGBA8.
pub struct RowReader<'a> {
    image: Image,
    format: ColorFormat,
    level: Level,
    bytes: &'a [u8],
    /// The rows of the latest strip of tiles, a [`row_length`] apart and not yet decoded.
    untiled: Vec<u32>,
    strip: Option<u32>,
}

impl<'a> RowReader<'a> {
    pub fn new(image: Image, format: ColorFormat, level: Level, bytes: &'a [u8]) -> Self {
        Self { image, format, level, bytes, untiled: vec![0; row_length(&image) * TILE as usize], strip: None }
    }

    pub fn read(&mut self, y: u32, row: &mut [u32]) {
        let Self { ref image, format, level, bytes, .. } = *self;
        if image.order == Order::Linear {
            return decode_row(level, format, &bytes[linear_row(image, y)], row);
        }
        let (top, untiled) = (y - y % TILE, cast_slice_mut(&mut self.untiled));
        if self.strip.replace(top) != Some(top) {
            match format {
                ColorFormat::Rgba8 => dispatch!(level, _simd => untile::<8>(image, bytes, top, untiled)),
                ColorFormat::Rgb8 => untile::<6>(image, bytes, top, untiled),
                ColorFormat::Rgba5551 | ColorFormat::Rgb565 | ColorFormat::Rgba4 => {
                    untile::<4>(image, bytes, top, untiled)
                }
            }
        }
        let row_bytes = row_length(image) * format.bytes_per_pixel();
        decode_row(level, format, &untiled[(y - top) as usize * row_bytes..][..row_bytes], row);
    }
}

/// Encodes rows of RGBA8 into an image.
pub struct RowWriter<'a> {
    image: Image,
    format: ColorFormat,
    level: Level,
    bytes: &'a mut [u8],
    /// A row between its encoding and its tiles.
    untiled: Vec<u32>,
}

impl<'a> RowWriter<'a> {
    pub fn new(image: Image, format: ColorFormat, level: Level, bytes: &'a mut [u8]) -> Self {
        Self { image, format, level, bytes, untiled: vec![0; row_length(&image)] }
    }

    pub fn write(&mut self, y: u32, row: &[u32]) {
        let (image, bytes, untiled) = (&self.image, &mut *self.bytes, cast_slice_mut(&mut self.untiled));
        if image.order == Order::Linear {
            return encode_row(self.level, self.format, row, &mut bytes[linear_row(image, y)]);
        }
        encode_row(self.level, self.format, row, untiled);
        match self.format {
            ColorFormat::Rgba8 => tile::<4>(image, untiled, y, bytes),
            ColorFormat::Rgb8 => tile::<3>(image, untiled, y, bytes),
            ColorFormat::Rgba5551 | ColorFormat::Rgb565 | ColorFormat::Rgba4 => tile::<2>(image, untiled, y, bytes),
        }
    }
}

/// The bytes of row `y` of a linear image.
fn linear_row(image: &Image, y: u32) -> Range<usize> {
    let (first, size) = (image.order.index(0, y, image.pitch), image.pixel_bytes as usize);
    first * size..(first + image.width as usize) * size
}

/// The part of a row that crosses tiles which lie side by side in memory.
struct Run {
    columns: Range<usize>,
    /// The index in memory of its first pixel.
    start: usize,
}

/// Row `y` is one run in an image of tiles, and one run for each block in an image of blocks.
#[inline(always)]
fn runs(&Image { order, pitch, width, .. }: &Image, y: u32) -> impl Iterator<Item = Run> {
    let width = width.next_multiple_of(8);
    let length = if order == Order::Blocks32 { order.side() } else { width.max(1) };
    (0..width)
        .step_by(length as usize)
        .map(move |x| Run { columns: x as usize..width.min(x + length) as usize, start: order.index(x, y, pitch) })
}

/// Takes apart the tiles that begin at row `top`. Whole tiles are read in the order of memory, which is the quickest.
#[inline(always)]
fn untile<const PAIR_BYTES: usize>(image: &Image, bytes: &[u8], top: u32, rows: &mut [u8]) {
    const TILE_PAIRS: usize = 8 * PAIRS.len();
    let pairs = bytes.as_chunks::<PAIR_BYTES>().0;
    let tile_rows: &mut [[_; PAIRS.len()]] = rows.as_chunks_mut::<PAIR_BYTES>().0.as_chunks_mut().0;
    let tiles_across = row_length(image) / 8;
    for Run { columns, start } in runs(image, top) {
        let tiles = &pairs[start / 2..].as_chunks::<TILE_PAIRS>().0[..columns.len() / 8];
        for (column, tile) in (columns.start / 8..).zip(tiles) {
            each!(y in [0, 1, 2, 3, 4, 5, 6, 7] => {
                let first = morton(0, y as u32) as usize;
                tile_rows[y * tiles_across + column] = each!(nth => tile[(first + PAIRS[nth]) / 2]);
            });
        }
    }
}

fn tile<const SIZE: usize>(image: &Image, row: &[u8], y: u32, bytes: &mut [u8]) {
    let (pixels, row) = (bytes.as_chunks_mut::<SIZE>().0, row.as_chunks::<SIZE>().0);
    for Run { columns, start } in runs(image, y) {
        for (tile, eight) in row[columns].as_chunks::<8>().0.iter().enumerate() {
            let stored = &mut pixels[start + tile * 64..][..TILE_ROW_SPAN];
            for (pair, place) in eight.as_chunks::<2>().0.iter().zip(PAIRS) {
                stored[place..][..2].copy_from_slice(pair);
            }
        }
    }
}

/// [`ColorFormat::decode_row`] at `level`.
pub fn decode_row(level: Level, format: ColorFormat, bytes: &[u8], row: &mut [u32]) {
    dispatch!(level, simd => {
        let done = if format == ColorFormat::Rgb8 { spread_rgb8(simd, bytes, cast_slice_mut(row)) } else { 0 };
        format.decode_row(&bytes[done * 3..], &mut row[done..]);
    });
}

fn encode_row(level: Level, format: ColorFormat, row: &[u32], bytes: &mut [u8]) {
    dispatch!(level, simd => {
        let done = if format == ColorFormat::Rgb8 { pack_rgb8(simd, cast_slice(row), bytes) } else { 0 };
        format.encode_row(&row[done..], &mut bytes[done * 3..]);
    });
}

// Compilers do not find the shuffles for pixels of three bytes, and nearly every frame passes through them twice.

/// Decodes the leading whole groups of 16 pixels, and returns how many pixels that is.
#[inline(always)]
fn spread_rgb8<S: Simd>(simd: S, bytes: &[u8], row: &mut [u8]) -> usize {
    let alpha = u8x16::from_fn(simd, |byte| if byte % 4 == 0 { 255 } else { 0 });
    let [first, last] =
        [0, 4].map(|skip| u8x16::from_fn(simd, |byte| (skip + byte / 4 * 3 + (byte % 4).max(1) - 1) as u8));
    let groups = bytes.as_chunks::<48>().0.iter().zip(row.as_chunks_mut::<64>().0);
    let done = groups.len() * 16;
    for (stored, pixels) in groups {
        for (quarter, (start, order)) in [(0, first), (12, first), (24, first), (32, last)].into_iter().enumerate() {
            let spread = u8x16::from_slice(simd, &stored[start..][..16]).swizzle_dyn_within_blocks(order);
            (spread | alpha).store_slice(&mut pixels[quarter * 16..][..16]);
        }
    }
    done
}

/// Encodes the leading whole groups of 16 pixels, and returns how many pixels that is.
#[inline(always)]
fn pack_rgb8<S: Simd>(simd: S, row: &[u8], bytes: &mut [u8]) -> usize {
    let order = u8x16::from_fn(simd, |byte| ((byte / 3 * 4 + byte % 3 + 1) % 16) as u8);
    let groups = row.as_chunks::<64>().0.iter().zip(bytes.as_chunks_mut::<48>().0);
    let done = groups.len() * 16;
    for (pixels, stored) in groups {
        for quarter in 0..4 {
            let packed = u8x16::from_slice(simd, &pixels[quarter * 16..][..16]).swizzle_dyn_within_blocks(order);
            // Whole vectors are the quickest to store, and the next one covers the four spare bytes.
            let length = if quarter == 3 { 12 } else { 16 };
            stored[quarter * 12..][..length].copy_from_slice(&packed.as_slice()[..length]);
        }
    }
    done
}
