//! Reads and writes an image of any encoding as rows of uncompressed pixels.

use alloc::vec;
use alloc::vec::Vec;

use bitvec::order::{BitOrder, Lsb0, Msb0};
use bitvec::view::BitView;
use bytemuck::cast_slice_mut;

use super::placement::{BLOCK, Placement};
use super::recode::recode;
use crate::format::{Encoding, Layout};
use crate::texture::{decode_texture, encode_tile_row};

/// One line of an image, uncompressed and unswapped.
pub struct Rows {
    placement: Placement,
    width: usize,
    height: usize,
    /// The format of the rows.
    pub layout: Layout,
    words: Vec<u32>,
}

impl Rows {
    pub fn new(placement: Placement, width: usize, height: usize) -> Self {
        let layout = match placement.encoding {
            Encoding::Linear(layout) => layout,
            Encoding::Bitmap => const { Layout::packed("L1") },
            Encoding::Dxt(_) | Encoding::Tiled(_) => Layout::RGBA8,
        };
        let bytes = width * placement.line_height * usize::from(layout.pixel_bytes);
        Self { placement, width, height, layout, words: vec![0; bytes.div_ceil(4)] }
    }

    /// Row `y` of `image`. Rows must be asked for in order.
    pub fn read<'a>(&'a mut self, image: &'a [u8], y: usize) -> &'a [u8] {
        let Placement { encoding, swap_bytes, lsb_first, first_bit, line_height, .. } = self.placement;
        let line = &image[self.placement.line(y)];
        match encoding {
            Encoding::Linear(_) if !swap_bytes => return line,
            Encoding::Linear(layout) => {
                self.row(y).copy_from_slice(line);
                swap_elements(layout, self.row(y));
            }
            Encoding::Bitmap if lsb_first => read_bits::<Lsb0>(line, first_bit, self.row(y)),
            Encoding::Bitmap => read_bits::<Msb0>(line, first_bit, self.row(y)),
            _ if !y.is_multiple_of(line_height) => {}
            Encoding::Dxt(format) => self.decompress(format, line),
            Encoding::Tiled(format) => {
                decode_texture(format, line, self.width, line_height, &mut self.words, self.width)
            }
        }
        self.row(y)
    }

    /// Makes `pixels`, which have the layout `from`, row `y` of `image`. Rows must be given in order.
    pub fn write(&mut self, from: Layout, pixels: &[u8], image: &mut [u8], y: usize) {
        let Placement { encoding, swap_bytes, lsb_first, first_bit, line_height, .. } = self.placement;
        let line = &mut image[self.placement.line(y)];
        let layout = self.layout;
        recode(from, pixels, layout, if let Encoding::Linear(_) = encoding { line } else { self.row(y) });
        match encoding {
            Encoding::Linear(_) if swap_bytes => swap_elements(layout, line),
            Encoding::Linear(_) => {}
            Encoding::Bitmap if lsb_first => write_bits::<Lsb0>(self.row(y), line, first_bit),
            Encoding::Bitmap => write_bits::<Msb0>(self.row(y), line, first_bit),
            _ if !(y + 1).is_multiple_of(line_height) && y + 1 != self.height => {}
            Encoding::Dxt(format) => self.compress(format, y % BLOCK + 1, line),
            Encoding::Tiled(format) => encode_tile_row(format, &self.words, self.width, line),
        }
    }

    fn row(&mut self, y: usize) -> &mut [u8] {
        let size = self.width * usize::from(self.layout.pixel_bytes);
        &mut cast_slice_mut(&mut self.words)[y % self.placement.line_height * size..][..size]
    }

    fn decompress(&mut self, format: texpresso::Format, line: &[u8]) {
        for (column, block) in line.chunks_exact(format.block_size()).enumerate() {
            let decoded = format.decompress_block(block).map(u32::from_be_bytes);
            for (row, decoded) in self.words.chunks_exact_mut(self.width).zip(decoded.chunks_exact(BLOCK)) {
                row[column * BLOCK..].iter_mut().zip(decoded).for_each(|(pixel, decoded)| *pixel = *decoded);
            }
        }
    }

    fn compress(&self, format: texpresso::Format, rows: usize, line: &mut [u8]) {
        for (column, block) in line.chunks_exact_mut(format.block_size()).enumerate() {
            let (mut pixels, mut present) = ([[0; 4]; BLOCK * BLOCK], 0);
            for (y, row) in self.words.chunks_exact(self.width).take(rows).enumerate() {
                for (x, pixel) in row[column * BLOCK..].iter().take(BLOCK).enumerate() {
                    pixels[y * BLOCK + x] = pixel.to_be_bytes();
                    present |= 1 << (y * BLOCK + x);
                }
            }
            vary_brightness(format, &mut pixels, present);
            format.compress_block_masked(pixels, present, texpresso::Params::default(), block);
        }
    }
}

/// texpresso 2.0 flattens a block whose colours differ but have one sum of channels, such as pure red beside pure
/// green: its search for their axis starts from grey and finds none. A change below the format's precision avoids that.
fn vary_brightness(format: texpresso::Format, pixels: &mut [[u8; 4]; BLOCK * BLOCK], present: u32) {
    let colors = pixels.map(|[red, green, blue, _]| [red, green, blue].map(u32::from));
    let is_fitted =
        |&index: &usize| present >> index & 1 == 1 && (format != texpresso::Format::Bc1 || pixels[index][3] >= 128);
    let fitted = || (0..pixels.len()).filter(is_fitted);
    let Some(first) = fitted().next() else { return };
    let sum = |index: usize| colors[index].iter().sum::<u32>();
    if fitted().all(|index| sum(index) == sum(first)) && fitted().any(|index| colors[index] != colors[first]) {
        pixels[first][2] ^= 1;
    }
}

fn swap_elements(layout: Layout, row: &mut [u8]) {
    row.chunks_exact_mut(layout.element_bytes.into()).for_each(<[u8]>::reverse);
}

fn read_bits<Order: BitOrder>(line: &[u8], first_bit: usize, row: &mut [u8]) {
    for (pixel, bit) in row.iter_mut().zip(line.view_bits::<Order>()[first_bit..].iter().by_vals()) {
        *pixel = bit.into();
    }
}

fn write_bits<Order: BitOrder>(row: &[u8], line: &mut [u8], first_bit: usize) {
    line.view_bits_mut::<Order>()[first_bit..][..row.len()].fill_with(|x| row[x] != 0);
}
