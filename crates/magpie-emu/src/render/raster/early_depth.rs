//! The coarse depth test in the rasteriser.
//!
//! Only its registers are documented. Assumed: it keeps the top 12 bits of each pixel's depth, lets ties through, and
//! stores the depth of a fragment that passes the full test before it is shaded.

use magpie_pica::register::choices::EarlyComparison;
use magpie_pica::register::{earlydepth_data, earlydepth_func, earlydepth_test1, earlydepth_test2};

use crate::base::registers::Registers;
use crate::base::simd::*;

const DROPPED_BITS: u32 = 12;

#[derive(Clone, Copy, Debug)]
pub struct EarlyDepth {
    keeps_greater: bool,
}

impl EarlyDepth {
    pub fn new(registers: &Registers) -> Option<Self> {
        let comparison = registers.chosen(earlydepth_func::FUNCTION);
        let keeps_greater = matches!(comparison, EarlyComparison::Greater | EarlyComparison::GreaterEqual);
        (registers.flag(earlydepth_test1::ENABLE) && registers.flag(earlydepth_test2::ENABLE))
            .then_some(Self { keeps_greater })
    }

    #[inline(always)]
    pub fn coarse<S: Simd>(depth: Floats<S>) -> Words<S> {
        truncate(depth * 0xFF_FFFF as f32) >> DROPPED_BITS
    }

    #[inline(always)]
    pub fn passes<S: Simd>(self, depth: Floats<S>, stored: &Lanes) -> Mask<S> {
        let (own, stored) = (Self::coarse(depth), stored.words(depth.token()));
        if self.keeps_greater { own.simd_ge(stored) } else { own.simd_le(stored) }
    }
}

/// The early depth buffer, in the order of bands. It is on the chip, and no command can read it.
#[derive(Clone, Default)]
pub struct EarlyDepthBuffer {
    /// They grow as they are used.
    pub blocks: Vec<Lanes>,
    /// The value of the last clear, which every pixel past those blocks holds.
    pub cleared: u32,
}

impl EarlyDepthBuffer {
    /// What a clear leaves.
    pub fn cleared(registers: &Registers) -> Self {
        Self { blocks: Vec::new(), cleared: registers.get(earlydepth_data::DEPTH) >> DROPPED_BITS }
    }

    pub fn grow_to(&mut self, blocks: usize) {
        self.blocks.resize(blocks.max(self.blocks.len()), Lanes([self.cleared; LANES]));
    }

    pub fn block(&self, index: usize) -> Lanes {
        self.blocks.get(index).copied().unwrap_or(Lanes([self.cleared; LANES]))
    }

    pub fn get(&self, pixel: usize) -> u32 {
        self.block(pixel / LANES).0[pixel % LANES]
    }
}
