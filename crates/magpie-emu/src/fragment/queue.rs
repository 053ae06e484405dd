//! Fragments from many small triangles, packed so that no lane is idle.

use std::ops::{Index, IndexMut, Range};

use bytemuck::{Pod, Zeroable};
use fearless_simd::u32x8;
use magpie_pica::tiling::unmorton;

use crate::lanes::*;
use crate::primitive::VertexId;
use crate::raster::Gradients;

/// A queue's capacity in vectors. A dozen columns of this length fit the fastest cache.
pub const VECTORS: usize = 16;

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

/// One value for each fragment of a queue. A spare vector lets a whole one be written at any fragment.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(transparent)]
pub struct Column([Lanes; VECTORS + 1]);

impl Column {
    /// The 16 values from `fragment` on.
    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, fragment: usize) -> Words<S> {
        Words::from_slice(simd, &self.words()[fragment % (VECTORS * LANES)..][..LANES])
    }

    /// The values from `fragment` on, each in the next lane that has a bit in `covered`.
    #[inline(always)]
    pub fn spread<S: Simd>(&self, simd: S, fragment: usize, covered: Mask<S>) -> Words<S> {
        let (upper, lower) = simd.split_mask32x16(covered);
        let starts = [fragment, fragment + upper.to_bitmask().count_ones() as usize];
        let [first, second] = each!(half in [0, 1] => {
            u32x8::from_slice(simd, &self.words()[starts[half] % (VECTORS * LANES)..][..LANES / 2])
        });
        first.expand(upper).combine(second.expand(lower))
    }

    #[inline(always)]
    pub fn set_at<S: Simd>(&mut self, fragment: usize, values: Words<S>) {
        values.store_slice(&mut self.words_mut()[fragment % (VECTORS * LANES)..][..LANES]);
    }

    #[inline(always)]
    pub fn words(&self) -> &[u32; (VECTORS + 1) * LANES] {
        bytemuck::cast_ref(&self.0)
    }

    #[inline(always)]
    pub fn words_mut(&mut self) -> &mut [u32; (VECTORS + 1) * LANES] {
        bytemuck::cast_mut(&mut self.0)
    }

    #[inline(always)]
    pub fn fill(&mut self, span: Span, value: u32) {
        self.0[span.vectors()].fill(Lanes([value; LANES]));
    }
}

impl Index<usize> for Column {
    type Output = Lanes;

    #[inline(always)]
    fn index(&self, vector: usize) -> &Lanes {
        &self.0[vector]
    }
}

impl IndexMut<usize> for Column {
    #[inline(always)]
    fn index_mut(&mut self, vector: usize) -> &mut Lanes {
        &mut self.0[vector]
    }
}

/// The vectors of a column that hold fragments. Lanes past the last fragment hold anything, and reach no pixel.
#[derive(Clone, Copy)]
pub struct Span(usize);

impl Span {
    #[inline(always)]
    pub fn vectors(self) -> Range<usize> {
        0..self.0.min(VECTORS)
    }
}

/// The fragments that came from one 4×4 block.
#[derive(Clone, Copy, Default)]
pub struct Block {
    pub index: u16,
    /// A bit for each pixel.
    pub covered: u16,
}

/// The fragments that came from one triangle.
pub struct Run {
    pub fragments: Range<usize>,
    pub vertices: [VertexId; 3],
    pub gradients: Gradients,
}

pub struct Queue {
    length: usize,
    /// Each fragment's column in the low half, and its row above that.
    pub positions: Column,
    blocks: [Block; VECTORS * LANES],
    block_count: usize,
    pub runs: Vec<Run>,
    run_start: usize,
}

impl Default for Queue {
    fn default() -> Self {
        let blocks = [Block::default(); VECTORS * LANES];
        Self { length: 0, positions: Column::default(), blocks, block_count: 0, runs: Vec::new(), run_start: 0 }
    }
}

impl Queue {
    /// Adds the `covered` pixels of the block whose first pixel is at `position`.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, block: usize, position: u32, covered: u16) {
        let mut length = self.length;
        for (half, rows_above) in covered.to_le_bytes().into_iter().zip([0, 2]) {
            let positions = u32x8::load_array_ref(simd, &PACKED_POSITIONS[usize::from(half)]);
            let room = &mut self.positions.words_mut()[length % (VECTORS * LANES)..][..LANES / 2];
            (positions + (position + (rows_above << 16))).store_slice(room);
            length += half.count_ones() as usize;
        }
        self.blocks[self.block_count % (VECTORS * LANES)] = Block { index: block as u16, covered };
        self.block_count += usize::from(covered != 0);
        self.length = length;
    }

    /// Names the triangle of the fragments that were pushed since the last call.
    #[inline(always)]
    pub fn end_run(&mut self, vertices: [VertexId; 3], gradients: &Gradients) {
        if self.length > self.run_start {
            self.runs.push(Run { fragments: self.run_start..self.length, vertices, gradients: *gradients });
            self.run_start = self.length;
        }
    }

    /// Whether another block might not fit.
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.length > (VECTORS - 1) * LANES
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    pub fn span(&self) -> Span {
        Span(self.length.div_ceil(LANES))
    }

    #[inline(always)]
    pub fn blocks(&self) -> &[Block] {
        &self.blocks[..self.block_count]
    }

    pub fn clear(&mut self) {
        (self.length, self.block_count, self.run_start) = (0, 0, 0);
        self.runs.clear();
    }
}
