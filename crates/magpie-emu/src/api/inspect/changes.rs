//! The pixels of a colour buffer that have changed since it was last looked at.

use magpie_pica::tiling::{TILE, morton};

use super::DrawView;
use crate::render::target::{Format, Target};

const TILE_PIXELS: usize = (TILE * TILE) as usize;

/// A copy of one colour buffer. Comparing its bytes costs a small part of making a picture.
#[derive(Debug, Default)]
pub struct ColorChanges {
    bytes: Vec<u8>,
}

/// An 8×8 tile that differs.
struct Tile {
    left: u32,
    colors: [u32; TILE_PIXELS],
    is_changed: [bool; TILE_PIXELS],
}

impl ColorChanges {
    /// Brings the copy up to date with a draw's colour buffer, and gives `changed` the column, row and colour of each
    /// pixel that differed: column by column, as [`DrawView::buffer`] shows them. At first, every pixel differs.
    pub fn update(&mut self, draw: &DrawView<'_>, mut changed: impl FnMut([u32; 2], [u8; 4])) {
        let target = &draw.target;
        let Some(buffer) = target.color else { return };
        let Some(bytes) = draw.memory.get(buffer.address, target.range(buffer).len()) else { return };
        if self.bytes.len() != bytes.len() {
            self.bytes = bytes.iter().map(|byte| !byte).collect();
        } else if self.bytes == bytes {
            return;
        }
        let mut tiles = Vec::new();
        for top in (0..target.height).step_by(TILE as usize) {
            let lefts = (0..target.width.div_ceil(TILE)).rev().map(|column| column * TILE);
            tiles.clear();
            tiles.extend(lefts.filter_map(|left| self.take_tile(target, buffer.format, bytes, [left, top])));
            for y in top..target.height.min(top + TILE) {
                for tile in &tiles {
                    for x in (tile.left..target.width.min(tile.left + TILE)).rev() {
                        let at = morton(x % TILE, y % TILE) as usize;
                        if tile.is_changed[at] {
                            changed([y, target.width - 1 - x], tile.colors[at].to_be_bytes());
                        }
                    }
                }
            }
        }
    }

    #[inline]
    fn take_tile(&mut self, target: &Target, format: impl Format, bytes: &[u8], [left, top]: [u32; 2]) -> Option<Tile> {
        let (start, size) = (target.pixel_index(left, top) * format.bytes(), TILE_PIXELS * format.bytes());
        let (known, stored) = (&mut self.bytes[start..][..size], &bytes[start..][..size]);
        if known == stored {
            return None;
        }
        let (mut before, mut colors) = ([0; TILE_PIXELS], [0; TILE_PIXELS]);
        format.unpack(known, &mut before);
        format.unpack(stored, &mut colors);
        known.copy_from_slice(stored);
        Some(Tile { left, colors, is_changed: std::array::from_fn(|at| before[at] != colors[at]) })
    }
}
