//! The parts of a vertex that a draw's fragments read.

use arrayvec::ArrayVec;

use crate::base::simd::set_bits;
use crate::render::semantic;

#[derive(Clone, Debug, Default)]
pub struct Varyings {
    /// In rising order, so a quaternion comes first and a colour next.
    semantics: ArrayVec<u8, { semantic::COUNT }>,
    pub places: Places,
    /// A bit for each place whose slopes are read too.
    pub sloped: u32,
}

impl Varyings {
    /// Each has a bit for each semantic.
    pub fn new(read: u32, sloped: u32) -> Self {
        let (semantics, places) = (set_bits(read.into()).map(|meaning| meaning as u8).collect(), Places(read));
        Self { semantics, places, sloped: set_bits(sloped.into()).map(|meaning| 1 << places.of(meaning as u8)).sum() }
    }

    #[inline(always)]
    pub fn semantics(&self) -> &[u8] {
        &self.semantics
    }
}

/// Where each semantic is among those that are read.
#[derive(Clone, Copy, Debug, Default, bytemuck::Zeroable)]
pub struct Places(u32);

impl Places {
    #[inline(always)]
    pub fn of(self, semantic: u8) -> usize {
        (self.0 & ((1 << semantic) - 1)).count_ones() as usize
    }
}
