//! The 4×4 blocks of a band that triangles cover, in the order that they were drawn.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::base::simd::LANES;
use crate::render::band::{BAND_ROWS, Band, Block};
use crate::render::position::Position;
use crate::render::target::MAX_SIDE;

/// The blocks in a band of the widest buffer. Indices are taken modulo this, which is cheaper than a bounds check.
const BAND_BLOCKS: usize = MAX_SIDE as usize * BAND_ROWS / LANES;
/// Twice what a batch of the largest triangles adds.
pub const MAX_BLOCKS: usize = 2 * LANES * BAND_BLOCKS;

/// The position of the first pixel of each block of a band.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct BlockOrigins([Position; BAND_BLOCKS]);

impl BlockOrigins {
    #[inline(always)]
    pub fn of(&self, block: Block) -> Position {
        self.0[usize::from(block.index) % BAND_BLOCKS]
    }
}

/// Consecutive blocks that one plan draws.
pub struct Coat {
    pub blocks: Range<usize>,
    /// Whether each of their pixels replaces the colour beneath it.
    pub is_opaque: bool,
}

#[derive(Zeroable)]
pub struct Blocks {
    pub(super) list: [Block; MAX_BLOCKS],
    pub(super) length: usize,
    pub(super) origins: BlockOrigins,
    /// For each block of the band, the pixels that a later triangle replaces.
    replaced: [u16; BAND_BLOCKS],
}

impl Blocks {
    /// Works out where the blocks of `band` lie.
    pub fn begin(&mut self, band: &Band<'_>) {
        let tile_rows = self.origins.0.chunks_exact_mut(band.tile_row_blocks() as usize).take(BAND_ROWS / 8);
        for (top, tiles) in (band.top().cast_unsigned()..).step_by(8).zip(tile_rows) {
            for (left, tile) in (0..).step_by(8).zip(tiles.as_chunks_mut().0) {
                let first = Position::new(left, top);
                *tile = [first, first.plus(4, 0), first.plus(0, 4), first.plus(4, 4)];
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

    pub fn origins(&self) -> &BlockOrigins {
        &self.origins
    }

    /// Takes out the pixels whose colour a later block replaces. `coats` come in the order that they were drawn.
    pub fn remove_overdraw(&mut self, band: &Band<'_>, coats: impl DoubleEndedIterator<Item = Coat>) {
        let Self { list, replaced, .. } = self;
        // Nothing hides what comes after the last opaque coat.
        let mut coats = coats.rev().skip_while(|coat| !coat.is_opaque).peekable();
        if coats.peek().is_some() {
            replaced[..band.width * BAND_ROWS / LANES].fill(0);
        }
        for Coat { blocks, is_opaque } in coats {
            for block in list[blocks].iter_mut().rev() {
                let replaced = &mut replaced[usize::from(block.index) % BAND_BLOCKS];
                block.covered &= !*replaced;
                if is_opaque {
                    *replaced |= block.covered;
                }
            }
        }
    }
}
