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
    sloped: u32,
}

impl Varyings {
    /// `read` has a bit for each semantic that is read, and `sloped` for each whose slopes are.
    pub fn new(read: u32, sloped: u32) -> Self {
        let places = Places(read);
        Self {
            semantics: set_bits(read.into()).map(|meaning| meaning as u8).collect(),
            places,
            sloped: set_bits(sloped.into()).map(|meaning| 1 << places.of(meaning as u8)).sum(),
        }
    }

    #[inline(always)]
    pub fn semantics(&self) -> &[u8] {
        &self.semantics
    }

    #[inline(always)]
    pub fn has_slopes(&self) -> bool {
        self.sloped != 0
    }

    /// Whether the slopes of either varying of the `nth` pair are read.
    pub fn pair_has_slopes(&self, nth: usize) -> bool {
        self.sloped >> (2 * nth) & 0b11 != 0
    }
}

/// Where each semantic is among those that are read. It has a bit for each of them.
#[derive(Clone, Copy, Debug, Default, bytemuck::Zeroable)]
pub struct Places(u32);

impl Places {
    #[inline(always)]
    pub fn of(self, semantic: u8) -> usize {
        let before = self.0 & ((1 << semantic) - 1);
        before.count_ones() as usize
    }
}
