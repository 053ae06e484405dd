//! One value for each fragment of a queue, which is how the steps of shading hand on their work.

use std::ops::{Index, IndexMut, Range};

use bytemuck::{Pod, Zeroable};

use crate::base::simd::*;

/// A queue's capacity in vectors. A longer queue pays for each step's set-up less often, but at this length a dozen
/// columns already fill the fastest cache.
const VECTORS: usize = 32;
pub const CAPACITY: usize = VECTORS * LANES;

/// A spare vector lets a whole one be written at any fragment.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Column([Lanes; VECTORS + 1]);

impl Default for Column {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl Column {
    pub const fn filled(value: f32) -> Self {
        Self([Lanes::filled(value); VECTORS + 1])
    }

    /// The 16 values from `fragment` on.
    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, fragment: usize) -> Words<S> {
        Words::from_slice(simd, &self.words()[fragment..][..LANES])
    }

    #[inline(always)]
    pub fn set_at<S: Simd>(&mut self, fragment: usize, values: Words<S>) {
        values.store_slice(&mut self.words_mut()[fragment..][..LANES]);
    }

    /// The values from `fragment` on, [spread] over the lanes that have a bit in `covered`.
    #[inline(always)]
    pub fn spread<S: Simd>(&self, simd: S, fragment: usize, covered: u16) -> (Words<S>, Mask<S>) {
        // The remainder changes nothing, and saves a bounds check.
        spread(simd, &self.words()[fragment % CAPACITY..][..LANES].as_chunks().0[0], covered)
    }

    #[inline(always)]
    fn words(&self) -> &[u32; (VECTORS + 1) * LANES] {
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
    pub fn of(fragments: usize) -> Self {
        Self(fragments.div_ceil(LANES))
    }

    #[inline(always)]
    pub fn vectors(self) -> Range<usize> {
        // The limit changes nothing, and shows the compiler that no column needs a bounds check.
        0..self.0.min(VECTORS)
    }
}
