//! The 4×4 blocks of a band that triangles cover, in the order that they were drawn.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::base::simd::*;
use crate::render::band::{BAND_ROWS, Band, Block};
use crate::render::target::MAX_SIDE;

/// The blocks in a band of the widest buffer.
const BAND_BLOCKS: usize = MAX_SIDE as usize * BAND_ROWS / LANES;
/// Twice what a batch of the largest triangles adds.
pub const MAX_BLOCKS: usize = 2 * LANES * BAND_BLOCKS;

/// The column and row of each pixel of a block, in Z order.
pub const COLUMNS: Lanes = Lanes([0, 1, 0, 1, 2, 3, 2, 3, 0, 1, 0, 1, 2, 3, 2, 3]);
pub const ROWS: Lanes = Lanes([0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 3, 3, 2, 2, 3, 3]);

/// The pixels of a block at the origin: the column in the low half, and the row above it.
#[inline(always)]
pub fn block_positions<S: Simd>(simd: S) -> Words<S> {
    COLUMNS.words(simd) | ROWS.words(simd) << 16
}

/// The position of the first pixel of each block of a band.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Positions([u32; BAND_BLOCKS]);

impl Positions {
    #[inline(always)]
    pub fn of(&self, block: Block) -> u32 {
        self.0[usize::from(block.index) % BAND_BLOCKS]
    }
}

#[derive(Zeroable)]
pub struct Blocks {
    pub(super) list: [Block; MAX_BLOCKS],
    pub(super) length: usize,
    pub(super) positions: Positions,
    /// For each block of the band, the pixels that a later triangle replaces.
    replaced: [u16; BAND_BLOCKS],
}

impl Blocks {
    pub fn begin(&mut self, band: &Band<'_>) {
        let tile_rows = self.positions.0.chunks_exact_mut(band.tile_row_blocks() as usize).take(BAND_ROWS / 8);
        for (top, tiles) in (band.top().cast_unsigned()..).step_by(8).zip(tile_rows) {
            for (left, tile) in (0..).step_by(8).zip(tiles.as_chunks_mut().0) {
                *tile = [0, 4, 4 << 16, 4 << 16 | 4].map(|corner| corner + (left | top << 16));
            }
        }
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn truncate(&mut self, length: usize) {
        self.length = length;
    }

    pub fn get(&self, range: Range<usize>) -> &[Block] {
        &self.list[range]
    }

    pub fn positions(&self) -> &Positions {
        &self.positions
    }

    /// Takes out the pixels whose colour a later block replaces. `layers` come in order, each with whether it does so.
    pub fn remove_overdraw(&mut self, band: &Band<'_>, layers: impl DoubleEndedIterator<Item = (Range<usize>, bool)>) {
        let Self { list, replaced, .. } = self;
        let mut layers = layers.rev().skip_while(|(_, is_opaque)| !is_opaque).peekable();
        if layers.peek().is_some() {
            replaced[..band.width * BAND_ROWS / LANES].fill(0);
        }
        for (range, is_opaque) in layers {
            for block in list[range].iter_mut().rev() {
                let replaced = &mut replaced[usize::from(block.index) % BAND_BLOCKS];
                block.covered &= !*replaced;
                if is_opaque {
                    *replaced |= block.covered;
                }
            }
        }
    }
}
