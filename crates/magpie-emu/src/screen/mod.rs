//! What the screens show. The panels are mounted sideways: a row in memory is a column of the picture, from its foot.

#[cfg(test)]
mod tests;

use fearless_simd::{u8x16, u8x64};
use magpie_pica::register::external::{
    screen_format, screen_left_a, screen_left_b, screen_right_a, screen_right_b, screen_select, screen_size,
    screen_stride,
};
use magpie_pica::screen::{Panel, ROW_PIXELS, WIDE_ROWS};
use magpie_pixel::ColorFormat;

use crate::base::memory::Memory;
use crate::base::picture::{Picture, Screen};
use crate::base::registers::ExternalRegisters;
use crate::base::simd::*;
use crate::dma::image::decode_row;

const ROW: usize = ROW_PIXELS as usize;
/// Rows are turned 16 at a time, one in each lane. Every screen has a multiple of that.
type Strip = [[u32; ROW]; LANES];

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
        let mut pixels = vec![[0; 4]; ROW * self.rows];
        let mut strip: Strip = [[0; ROW]; LANES];
        // Nearly every screen is RGB8, which is decoded for free by the shuffle that orders a pixel's channels.
        let is_packed = self.format == ColorFormat::Rgb8;
        for first in (0..self.rows).step_by(LANES) {
            for (y, row) in (first..).zip(&mut strip) {
                match self.row(memory, y) {
                    Some(bytes) if is_packed => bytemuck::cast_slice_mut(row)[..bytes.len()].copy_from_slice(bytes),
                    Some(bytes) => decode_row(level, self.format, bytes, row),
                    None => row.fill(0),
                }
            }
            let lines = pixels.chunks_exact_mut(self.rows).rev().filter_map(|line| line[first..].first_chunk_mut());
            if is_packed {
                dispatch!(level, simd => turn::<_, 3>(simd, &strip, lines));
            } else {
                dispatch!(level, simd => turn::<_, 4>(simd, &strip, lines));
            }
        }
        Picture::new(self.rows as u32, ROW_PIXELS, pixels)
    }
}

/// Writes each column of `strip` to one of the `lines`, as opaque RGBA. A pixel has `SIZE` bytes, with red last.
#[inline(always)]
fn turn<'a, S: Simd, const SIZE: usize>(
    simd: S,
    strip: &Strip,
    mut lines: impl Iterator<Item = &'a mut [[u8; 4]; LANES]>,
) {
    const OPAQUE: u32 = u32::from_ne_bytes([0, 0, 0, 0xFF]);
    // Four pixels are read at once. Alpha takes any byte, and is then overwritten.
    let source_byte = |byte: usize| (byte / 4 * SIZE + SIZE - 1 - (byte % 4).min(2)) as u8;
    let to_rgba = u8x64::block_splat(u8x16::from_fn(simd, source_byte));
    for start in (0..ROW / 4).map(|quad| quad * 4 * SIZE) {
        let stored = gathered!(gather_records, simd, row => {
            bytemuck::pod_read_unaligned(&bytemuck::bytes_of(&strip[row])[start..start + size_of::<Quad>()])
        });
        let columns = transpose(each!(nth => stored[nth].swizzle_dyn_within_blocks(to_rgba) | OPAQUE));
        each!(nth => if let Some(line) = lines.next() {
            *line = bytemuck::cast(columns[nth].to_array());
        });
    }
}
