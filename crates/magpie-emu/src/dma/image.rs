//! Reads and writes the rows of an image in one of the chip's colour formats, tiled or not.

use std::ops::Range;

use crate::base::simd::dispatch;
use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd::{Level, u8x16};
use magpie_pica::tiling::{block32_index, morton, tiled_index};
use magpie_pixel::ColorFormat;

/// Row buffers hold a multiple of this many pixels: whole vectors, tiles and blocks.
const ROW_GRAIN: usize = 32;
/// A tile's row is four pairs of pixels, at these places from the first.
const PAIRS: [usize; 4] = [0, morton(2, 0) as usize, morton(4, 0) as usize, morton(6, 0) as usize];
/// The pixels from the first of those to the last.
const TILE_ROW_SPAN: usize = PAIRS[3] + 2;

/// The order of an image's pixels in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Linear,
    Tiles,
    Blocks32,
}

impl Order {
    pub fn tiled(block32: bool) -> Self {
        if block32 { Self::Blocks32 } else { Self::Tiles }
    }
}

/// The shape of an image in memory. A tile that it covers in part counts as whole.
#[derive(Clone, Copy, Debug)]
pub struct Image {
    pub format: ColorFormat,
    pub order: Order,
    /// The pixels from one row to the next.
    pub pitch: u32,
    pub width: u32,
    pub height: u32,
}

impl Image {
    /// The bytes from the first pixel to the last.
    pub fn size(&self) -> usize {
        let (Some(x), Some(y)) = (self.width.checked_sub(1), self.height.checked_sub(1)) else { return 0 };
        let bound = u64::from(y + 32) * u64::from(self.pitch.max(self.width) + 32);
        if bound > u64::from(u32::MAX / 4) {
            return u32::MAX as usize;
        }
        let last = match self.order {
            Order::Linear => self.index(x, y),
            Order::Tiles => self.index(x | 7, y | 7),
            Order::Blocks32 => self.index(x | 31, y | 31),
        };
        (last + 1) * self.format.bytes_per_pixel()
    }

    /// A buffer that holds one row.
    pub fn row_buffer(&self) -> Vec<u32> {
        vec![0; (self.width as usize).next_multiple_of(ROW_GRAIN)]
    }

    #[inline(always)]
    pub fn index(&self, x: u32, y: u32) -> usize {
        match self.order {
            Order::Linear => y as usize * self.pitch as usize + x as usize,
            Order::Tiles => tiled_index(x, y, self.pitch),
            Order::Blocks32 => block32_index(x, y, self.pitch),
        }
    }

    fn linear_row(&self, y: u32) -> Range<usize> {
        let size = self.format.bytes_per_pixel();
        self.index(0, y) * size..self.index(self.width, y) * size
    }

    /// The runs of tiles that lie side by side in memory: for each, its columns, and the index of row `y` in it.
    #[inline(always)]
    fn runs(self, y: u32) -> impl Iterator<Item = (Range<usize>, usize)> {
        let width = self.width.next_multiple_of(8);
        let run = if self.order == Order::Blocks32 { 32 } else { width.max(1) };
        (0..width).step_by(run as usize).map(move |x| (x as usize..width.min(x + run) as usize, self.index(x, y)))
    }

    fn untile<const SIZE: usize>(&self, bytes: &[u8], y: u32, row: &mut [u8]) {
        let (pixels, row) = (bytes.as_chunks::<SIZE>().0, row.as_chunks_mut::<SIZE>().0);
        for (columns, start) in self.runs(y) {
            for (tile, eight) in row[columns].as_chunks_mut::<8>().0.iter_mut().enumerate() {
                let stored = &pixels[start + tile * 64..][..TILE_ROW_SPAN];
                for (pair, place) in eight.as_chunks_mut::<2>().0.iter_mut().zip(PAIRS) {
                    pair.copy_from_slice(&stored[place..][..2]);
                }
            }
        }
    }

    fn tile<const SIZE: usize>(&self, row: &[u8], y: u32, bytes: &mut [u8]) {
        let (pixels, row) = (bytes.as_chunks_mut::<SIZE>().0, row.as_chunks::<SIZE>().0);
        for (columns, start) in self.runs(y) {
            for (tile, eight) in row[columns].as_chunks::<8>().0.iter().enumerate() {
                let stored = &mut pixels[start + tile * 64..][..TILE_ROW_SPAN];
                for (pair, place) in eight.as_chunks::<2>().0.iter().zip(PAIRS) {
                    stored[place..][..2].copy_from_slice(pair);
                }
            }
        }
    }
}

/// An image's shape, with what it takes to move its rows to and from RGBA8.
pub struct Rows {
    image: Image,
    level: Level,
    /// A row between its tiles and its decoding.
    untiled: Vec<u32>,
}

impl Rows {
    pub fn new(image: Image, level: Level) -> Self {
        Self { image, level, untiled: image.row_buffer() }
    }

    /// Decodes row `y` of `bytes` into a [row buffer](Image::row_buffer).
    pub fn read(&mut self, bytes: &[u8], y: u32, row: &mut [u32]) {
        let (image, untiled) = (&self.image, cast_slice_mut(&mut self.untiled));
        match (image.order, image.format.bytes_per_pixel()) {
            (Order::Linear, _) => return decode_row(self.level, image.format, &bytes[image.linear_row(y)], row),
            (_, 4) => return image.untile::<4>(bytes, y, cast_slice_mut(row)),
            (_, 3) => image.untile::<3>(bytes, y, untiled),
            _ => image.untile::<2>(bytes, y, untiled),
        }
        decode_row(self.level, image.format, untiled, row);
    }

    /// Encodes a [row buffer](Image::row_buffer) as row `y` of `bytes`.
    pub fn write(&mut self, row: &[u32], y: u32, bytes: &mut [u8]) {
        let (image, untiled) = (&self.image, cast_slice_mut(&mut self.untiled));
        if image.order == Order::Linear {
            return encode_row(self.level, image.format, row, &mut bytes[image.linear_row(y)]);
        }
        encode_row(self.level, image.format, row, untiled);
        match image.format.bytes_per_pixel() {
            4 => image.tile::<4>(untiled, y, bytes),
            3 => image.tile::<3>(untiled, y, bytes),
            _ => image.tile::<2>(untiled, y, bytes),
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
