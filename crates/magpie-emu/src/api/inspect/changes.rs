//! The pixels of a render buffer that have changed since it was last looked at.

use magpie_pica::tiling::{TILE, morton};

use super::BufferKind;
use crate::engine::DrawView;
use crate::render::target::{Buffer, Format, Target};

pub const TILE_PIXELS: usize = (TILE * TILE) as usize;

/// A copy of one render buffer. Comparing its bytes costs a small part of making a picture.
#[derive(Debug, Default)]
pub struct BufferCopy {
    bytes: Vec<u8>,
    pixels: Vec<u32>,
}

impl BufferCopy {
    /// Brings the copy up to date with a buffer of a draw's target, and returns the places in [`pixels`](Self::pixels)
    /// that differed, in order. At first, all do.
    pub fn update(&mut self, draw: &DrawView<'_>, kind: BufferKind) -> Vec<u32> {
        match kind {
            BufferKind::Color => draw.target.color.map(|buffer| self.compare(draw, buffer)),
            BufferKind::Depth | BufferKind::Stencil => draw.target.depth.map(|buffer| self.compare(draw, buffer)),
        }
        .unwrap_or_default()
    }

    /// The pixels, in the rows that they have in memory. Each is `0xRRGGBBAA`, or a stencil value above 24 bits of depth.
    pub fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    fn compare(&mut self, draw: &DrawView<'_>, buffer: Buffer<impl Format>) -> Vec<u32> {
        let target = &draw.target;
        let bytes = draw.memory.get(buffer.address, target.range(buffer).len()).unwrap_or_default();
        if self.bytes == bytes {
            return Vec::new();
        }
        let pixel_count = (target.width * target.height) as usize;
        let is_first = self.bytes.len() != bytes.len() || self.pixels.len() != pixel_count;
        self.pixels.resize(pixel_count, 0);
        let (mut changed, size) = (Vec::new(), TILE_PIXELS * buffer.format.bytes());
        for top in (0..target.height).step_by(TILE as usize) {
            let mut tiles = Vec::new();
            for left in (0..target.width).step_by(TILE as usize) {
                let start = target.pixel_index(left, top) * buffer.format.bytes();
                if is_first || self.bytes[start..][..size] != bytes[start..][..size] {
                    let mut words = [0; TILE_PIXELS];
                    buffer.format.unpack(&bytes[start..][..size], &mut words);
                    tiles.push((left, words));
                }
            }
            for_each_in_rows(target, top, &tiles, |pixel, word| {
                if std::mem::replace(&mut self.pixels[pixel as usize], word) != word || is_first {
                    changed.push(pixel);
                }
            });
        }
        bytes.clone_into(&mut self.bytes);
        changed
    }
}

/// Visits some tiles that lie side by side, row after row, with each pixel's place in an untiled picture of `target`.
/// Each tile comes with its first column.
#[inline]
pub fn for_each_in_rows<Value: Copy>(
    target: &Target,
    top: u32,
    tiles: &[(u32, [Value; TILE_PIXELS])],
    mut visit: impl FnMut(u32, Value),
) {
    for y in top..target.height.min(top + TILE) {
        for (left, values) in tiles {
            for x in *left..target.width.min(left + TILE) {
                visit(y * target.width + x, values[morton(x % TILE, y % TILE) as usize]);
            }
        }
    }
}
