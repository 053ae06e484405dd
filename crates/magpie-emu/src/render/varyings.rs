//! The parts of a vertex that a draw's fragments read.

use arrayvec::ArrayVec;

use crate::base::simd::set_bits;
use crate::render::semantic;

#[derive(Clone, Debug, Default)]
pub struct Varyings {
    /// In rising order, so a quaternion comes first and a colour next.
    semantics: ArrayVec<u8, { semantic::COUNT }>,
    pub places: Places,
    plain_pairs: u16,
    sloped_pairs: u16,
}

impl Varyings {
    /// `read` has a bit for each semantic that is read, and `sloped` for each whose slopes are.
    pub fn new(read: u32, sloped: u32) -> Self {
        let places = Places(read);
        let pairs_of = |semantics: u32| {
            set_bits(semantics.into()).fold(0, |pairs, meaning| pairs | 1 << (places.of(meaning as u8) / 2))
        };
        Self {
            semantics: set_bits(read.into()).map(|meaning| meaning as u8).collect(),
            places,
            plain_pairs: pairs_of(read & !(0b1111 << semantic::COLOR)),
            sloped_pairs: pairs_of(sloped),
        }
    }

    #[inline(always)]
    pub fn semantics(&self) -> &[u8] {
        &self.semantics
    }

    /// A bit for each pair of places whose values are wanted as floats, which is all but the colour's.
    #[inline(always)]
    pub fn plain_pairs(&self) -> u64 {
        self.plain_pairs.into()
    }

    /// A bit for each pair whose slopes are wanted too.
    #[inline(always)]
    pub fn sloped_pairs(&self) -> u64 {
        self.sloped_pairs.into()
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
