//! Fragments from many small triangles, packed so that no lane is idle.

use std::ops::{Index, IndexMut, Range};

use bytemuck::{Pod, Zeroable};

use crate::lanes::*;
use crate::primitive::VertexId;
use crate::raster::Gradients;

/// A queue's capacity in vectors. A dozen columns of this length fit the fastest cache.
const VECTORS: usize = 16;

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
    /// Adds the `covered` pixels of a block.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, block: usize, positions: Words<S>, covered: Mask<S>) {
        let bits = covered.to_bitmask() as u16;
        self.positions.set_at(self.length, positions.compress(covered));
        self.blocks[self.block_count % (VECTORS * LANES)] = Block { index: block as u16, covered: bits };
        self.block_count += usize::from(bits != 0);
        self.length += bits.count_ones() as usize;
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
