//! What the screens show. The panels are mounted sideways: a row in memory is a column of the picture, from its foot.

#[cfg(test)]
mod tests;

use bytemuck::cast_slice_mut;
use fearless_simd::prelude::*;
use fearless_simd::{Level, u8x16, u8x64, u32x16};
use magpie_pica::register::external::{
    screen_format, screen_left_a, screen_left_b, screen_right_a, screen_right_b, screen_select, screen_size,
    screen_stride,
};
use magpie_pica::screen::{Panel, ROW_PIXELS, WIDE_ROWS};
use magpie_pixel::ColorFormat;

use crate::base::memory::Memory;
use crate::base::picture::{Picture, Screen};
use crate::base::registers::ExternalRegisters;
use crate::base::simd::dispatch;
use crate::dma::image::decode_row;

/// The side of the squares that are turned at once.
const SQUARE: usize = 16;

/// What a screen's registers select.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Framebuffer {
    pub address: u32,
    /// The id of the register that holds the address.
    pub register: u16,
    pub format: ColorFormat,
    /// The bytes from one row to the next: 0 repeats a row, and less than 0 mirrors (documented: 3dbrew).
    pub stride: i32,
    pub rows: usize,
}

impl Framebuffer {
    /// The framebuffer that `screen` shows, unless the screen is not in use.
    pub fn selected(registers: &ExternalRegisters, screen: Screen) -> Option<Self> {
        let instance = usize::from(screen == Screen::Bottom);
        let registers = registers.instance(instance);
        let [is_stereo, doubles_lines] =
            [screen_format::STEREO, screen_format::DOUBLE_LINES].map(|flag| registers.flag(flag));
        let addresses = match screen {
            Screen::TopRight if !is_stereo => return None,
            Screen::TopRight => [screen_right_a::IDS, screen_right_b::IDS],
            _ => [screen_left_a::IDS, screen_left_b::IDS],
        };
        // Citra starts the top screen with neither flag, and only its size says that it is not wide.
        let is_wide = !is_stereo && !doubles_lines && registers.get(screen_size::HEIGHT) != Panel::Top.rows();
        let ids = addresses[usize::from(registers.flag(screen_select::SECOND))];
        let framebuffer = Self {
            address: registers.word(ids),
            register: ids[instance],
            // The reserved codes read RGBA8 (documented: 3dbrew). A console also doubles each pixel, which this does not.
            format: ColorFormat::from_transfer_code(registers.get(screen_format::FORMAT)).unwrap_or_default(),
            stride: registers.signed(screen_stride::BYTES),
            rows: match screen {
                Screen::Bottom => Panel::Bottom.rows() as usize,
                _ if is_wide => WIDE_ROWS as usize,
                _ => Panel::Top.rows() as usize,
            },
        };
        (framebuffer.address != 0).then_some(framebuffer)
    }

    /// The bytes of a row, if they are in memory.
    pub fn row<'a>(&self, memory: &'a Memory, row: usize) -> Option<&'a [u8]> {
        let (address, size) = self.row_extent(row);
        memory.get(address, size)
    }

    /// A row's address and size.
    pub fn row_extent(&self, row: usize) -> (u32, usize) {
        let address = self.address.wrapping_add_signed(self.stride.wrapping_mul(row as i32));
        (address, ROW_PIXELS as usize * self.format.bytes_per_pixel())
    }

    /// The upright picture. Rows outside memory are black.
    pub fn picture(&self, memory: &Memory, level: Level) -> Option<Picture> {
        upright(level, ROW_PIXELS as usize, self.rows, |y, row| match self.row(memory, y) {
            Some(bytes) => decode_row(level, self.format, bytes, row),
            None => row.fill(0),
        })
    }
}

/// Turns `rows` rows of `length` pixels a quarter to the left, and makes them opaque.
fn upright(level: Level, length: usize, rows: usize, mut read: impl FnMut(usize, &mut [u32])) -> Option<Picture> {
    let mut pixels = vec![[0; 4]; length * rows];
    let pitch = length.next_multiple_of(SQUARE);
    let mut band = vec![0; pitch * SQUARE];
    for first in (0..rows).step_by(SQUARE) {
        for (y, row) in (first..rows).zip(band.chunks_exact_mut(pitch)) {
            read(y, &mut row[..length]);
        }
        dispatch!(level, simd => turn_band(simd, &band, &mut pixels, rows, first));
    }
    Picture::new(rows as u32, length as u32, pixels)
}

/// Writes a band of rows as the columns from `first` on of a picture that is `width` wide.
#[inline(always)]
fn turn_band<S: Simd>(simd: S, band: &[u32], pixels: &mut [[u8; 4]], width: usize, first: usize) {
    let reverse_bytes = u8x64::block_splat(u8x16::from_fn(simd, |byte| byte as u8 ^ 3));
    let pitch = band.len() / SQUARE;
    let mut lines = pixels.chunks_exact_mut(width).rev();
    for start in (0..pitch).step_by(SQUARE) {
        let mut square = [u32x16::splat(simd, 0); SQUARE];
        for (index, row) in square.iter_mut().enumerate() {
            *row = u32x16::from_slice(simd, &band[index * pitch + start..][..SQUARE]);
        }
        for (column, line) in shuffle(shuffle(shuffle(shuffle(square)))).into_iter().zip(&mut lines) {
            let column = (column | 0xFF).swizzle_dyn_within_blocks(reverse_bytes).to_bytes();
            let rest: &mut [u8] = cast_slice_mut(&mut line[first..]);
            match rest.first_chunk_mut() {
                Some(whole) => column.store_array(whole),
                None => rest.copy_from_slice(&column.as_slice()[..rest.len()]),
            }
        }
    }
}

/// Interleaves the two halves of a square. Four times over, that transposes it.
#[inline(always)]
fn shuffle<S: Simd>(square: [u32x16<S>; SQUARE]) -> [u32x16<S>; SQUARE] {
    let mut shuffled = square;
    for index in 0..SQUARE / 2 {
        (shuffled[2 * index], shuffled[2 * index + 1]) = square[index].interleave(square[index + SQUARE / 2]);
    }
    shuffled
}
