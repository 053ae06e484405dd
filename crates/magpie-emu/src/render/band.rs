//! A band: 32 rows of the render buffers, which one thread draws while they stay in its cache.
//!
//! A band holds a word for each pixel whatever the buffers' formats, in the chip's own order: rows of 8×8 tiles, and
//! Z order within a tile. That makes each 4×4 block 16 consecutive words, or one vector, so the rasteriser never
//! gathers or scatters a pixel. These are the indices of the blocks in a band that is 16 pixels wide:
//!
//! ```text
//!  0  1 │  4  5     A block's index is the sum of one term for its row, such as 0, 2, 8 or 10,
//!  2  3 │  6  7     and one for its column, such as 0, 1, 4 or 5.
//! ──────┼──────
//!  8  9 │ 12 13
//! 10 11 │ 14 15
//! ```

use bytemuck::{Pod, Zeroable};

use crate::base::simd::*;

/// The height of a band: a whole number of the chip's 32×32 blocks, and few enough rows to stay in the cache.
pub const BAND_ROWS: usize = 32;

/// The pixels of one 4×4 block that belong to one triangle.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Block {
    /// Its place in the band.
    pub index: u16,
    /// A bit for each pixel.
    pub covered: u16,
    /// Its triangle's place among the surfaces.
    pub surface: u32,
}

/// A buffer that the draws do not use is empty.
pub struct Band<'a> {
    /// The band's place from the top of the target.
    pub index: usize,
    pub width: usize,
    pub is_flipped: bool,
    /// Red is the top byte, and alpha the lowest.
    pub color: &'a mut [Lanes],
    /// Stencil is the top byte, above the depth.
    pub depth: &'a mut [Lanes],
    pub early_depth: &'a mut [Lanes],
    /// The fragments that a logic operation other than a copy has merged. Programs hardly ever use one, so `why` can
    /// count fragments this way at no cost to ordinary draws.
    pub merged: u64,
}

impl Band<'_> {
    /// The band's first row.
    #[inline(always)]
    pub fn top(&self) -> i32 {
        (self.index * BAND_ROWS) as i32
    }

    /// The blocks in a row of tiles: four for every eight columns.
    #[inline(always)]
    pub fn tile_row_blocks(&self) -> u32 {
        self.width as u32 / 2
    }

    /// The row term of the blocks that hold row `y` of the band.
    #[inline(always)]
    pub fn row_term<S: Simd>(&self, y: Ints<S>) -> Ints<S> {
        let (tile_row, lower_half) = (y >> 3, y >> 2 & 1);
        tile_row * self.tile_row_blocks().cast_signed() + (lower_half << 1)
    }

    /// The row term of the next blocks down.
    #[inline(always)]
    pub fn next_row_term(row: u32, tile_row_blocks: u32) -> u32 {
        // The half of the tile alternates, and after the lower one comes the next row of tiles.
        let lower_half = row >> 1 & 1;
        (row ^ 2) + lower_half * tile_row_blocks
    }

    /// The column term of the blocks that hold column `x`.
    #[inline(always)]
    pub fn column_term<S: Simd>(x: Ints<S>) -> Ints<S> {
        let (tile, right_half) = (x >> 3, x >> 2 & 1);
        tile << 2 | right_half
    }

    /// The same for the `nth` block of a row.
    #[inline(always)]
    pub fn column_term_of_block(nth: u32) -> u32 {
        nth + (nth & !1)
    }

    /// The column term of the next blocks to the right.
    #[inline(always)]
    pub fn next_column_term(column: u32) -> u32 {
        // This counts 0, 1, 4, 5, 8: adding 2 as well carries over the bit that belongs to the row.
        (column + 3) & !2
    }
}
