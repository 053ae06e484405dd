//! A strip of the render buffers, at one word a pixel whatever their formats.

use bytemuck::{Pod, Zeroable};

use crate::base::simd::*;

/// The height of a band: a whole number of 32×32 blocks, and few enough rows to stay in the cache.
pub const BAND_ROWS: usize = 32;

/// The pixels of one block that belong to one triangle.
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

/// The pixels are in 8×8 tiles of Z order, so each 4×4 block is one vector.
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
    /// The fragments that have passed every test in the general form of the merge, which a logic operation takes.
    pub merged: u64,
}

impl Band<'_> {
    #[inline(always)]
    pub fn top(&self) -> i32 {
        (self.index * BAND_ROWS) as i32
    }

    /// The blocks in a row of tiles.
    #[inline(always)]
    pub fn tile_row_blocks(&self) -> u32 {
        self.width as u32 / 2
    }

    /// What the block that holds row `y` of the band adds to a block's index.
    #[inline(always)]
    pub fn row_of_block<S: Simd>(&self, y: Ints<S>) -> Ints<S> {
        (y >> 3) * self.tile_row_blocks().cast_signed() + (y >> 1 & 2)
    }

    /// What the next block down adds.
    #[inline(always)]
    pub fn next_row(row: u32, tile_row_blocks: u32) -> u32 {
        (row ^ 2) + (row >> 1 & 1) * tile_row_blocks
    }

    /// What the block that holds column `x` adds.
    #[inline(always)]
    pub fn column_of_block<S: Simd>(x: Ints<S>) -> Ints<S> {
        x >> 3 << 2 | x >> 2 & 1
    }

    /// What the next block to the right adds.
    #[inline(always)]
    pub fn next_column(column: u32) -> u32 {
        (column + 3) & !2
    }
}
