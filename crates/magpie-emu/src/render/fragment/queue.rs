//! Fragments from many small triangles, packed so that no lane is idle.

use fearless_simd::u32x8;
use magpie_pica::tiling::unmorton;

use crate::base::simd::*;
use crate::render::band::Block;
use crate::render::column::{CAPACITY, Column, Span};
use crate::render::geometry::primitive::VertexId;
use crate::render::raster::{Positions, Surface};

/// For each set of pixels in two rows of a block, their positions with no gaps.
static PACKED_POSITIONS: [[u32; LANES / 2]; 256] = {
    let mut table = [[0; LANES / 2]; 256];
    let mut set = 1;
    while set < table.len() {
        let last = set.ilog2();
        let (x, y) = unmorton(last);
        table[set] = table[set ^ 1 << last];
        table[set][set.count_ones() as usize - 1] = x | y << 16;
        set += 1;
    }
    table
};

/// The fragments that came from one triangle.
#[derive(Clone, Copy, Default)]
pub struct Run {
    first: u16,
    last: u16,
    pub vertices: [VertexId; 3],
    pub surface: u32,
}

impl Run {
    /// The first fragment and the last.
    #[inline(always)]
    pub fn ends(&self) -> (usize, usize) {
        (usize::from(self.first) % CAPACITY, usize::from(self.last) % CAPACITY)
    }
}

pub struct Queue {
    /// Each fragment's column in the low half, and its row above that.
    pub positions: Column,
    length: usize,
    runs: [Run; CAPACITY],
    run_count: usize,
}

impl Default for Queue {
    fn default() -> Self {
        Self { positions: Column::default(), length: 0, runs: [Run::default(); _], run_count: 0 }
    }
}

impl Queue {
    /// Starts again with the pixels of as many `blocks` as fit, and returns how many that is.
    pub fn fill(&mut self, level: Level, blocks: &[Block], positions: &Positions, surfaces: &[Surface]) -> usize {
        dispatch!(level, simd => self.pack(simd, blocks, positions, surfaces))
    }

    #[inline(always)]
    fn pack<S: Simd>(&mut self, simd: S, blocks: &[Block], positions: &Positions, surfaces: &[Surface]) -> usize {
        let (mut length, mut count, mut surface, mut rest) = (0, 0, u32::MAX, blocks.iter());
        while length <= CAPACITY - LANES
            && let Some(block) = rest.next()
        {
            if block.covered == 0 {
                continue;
            }
            if block.surface != surface {
                // The first run ends none, and what it writes here is overwritten or unused.
                self.runs[(count + CAPACITY - 1) % CAPACITY].last = (length as u16).wrapping_sub(1);
                surface = block.surface;
                let vertices = surfaces[surface as usize].vertices;
                self.runs[count % CAPACITY] = Run { first: length as u16, last: 0, vertices, surface };
                count += 1;
            }
            let first = u32x8::splat(simd, positions.of(*block));
            each!(half in [0, 1] => {
                let covered = usize::from(block.covered.to_le_bytes()[half]);
                let packed = u32x8::load_array_ref(simd, &PACKED_POSITIONS[covered]) + first + ((half as u32) << 17);
                packed.store_slice(&mut self.positions.words_mut()[length..][..LANES / 2]);
                length += covered.count_ones() as usize;
            });
        }
        self.runs[(count + CAPACITY - 1) % CAPACITY].last = (length as u16).wrapping_sub(1);
        (self.length, self.run_count) = (length, count);
        blocks.len() - rest.len()
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    pub fn span(&self) -> Span {
        Span::of(self.length)
    }

    #[inline(always)]
    pub fn runs(&self) -> &[Run] {
        &self.runs[..self.run_count]
    }
}
