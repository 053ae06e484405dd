//! Puts shaded fragments back in their blocks, in the order that they came.

use super::blend::CommonBlend;
use super::{AlphaTest, Operation, Output};
use crate::base::simd::*;
use crate::render::band::{Band, Block};
use crate::render::column::{CAPACITY, Column};

/// The fragments of some blocks, shaded, and packed with no gaps.
#[derive(Clone, Copy)]
pub struct Shaded<'a> {
    pub colors: &'a Column,
    /// From 0 to 1, if the output [needs them](Output::needs_depth).
    pub depths: &'a Column,
}

impl Output {
    pub fn merge(&self, level: Level, blocks: &[Block], shaded: Shaded<'_>, band: &mut Band<'_>) {
        let is_plain = !self.needs_depth() && self.narrowing.is_none() && self.write_mask == u32::MAX;
        match self.operation {
            Operation::Common(blend) if is_plain => {
                dispatch!(level, simd => self.merge_plainly(simd, blend, blocks, shaded.colors, band.color));
            }
            _ => dispatch!(level, simd => self.merge_generally(simd, blocks, shaded, band)),
        }
    }

    /// Each arm passes constants, and so compiles to a loop of its own that has no choice left to make.
    #[inline(always)]
    fn merge_plainly<S: Simd>(
        &self,
        simd: S,
        blend: CommonBlend,
        blocks: &[Block],
        colors: &Column,
        pixels: &mut [Lanes],
    ) {
        use CommonBlend::*;
        match (blend, self.alpha_test) {
            (Replace, None) => blend_blocks(simd, Replace, None, blocks, colors, pixels),
            (Replace, Some(test)) => blend_blocks(simd, Replace, Some(test), blocks, colors, pixels),
            (Over, None) => blend_blocks(simd, Over, None, blocks, colors, pixels),
            (Over, Some(test)) => blend_blocks(simd, Over, Some(test), blocks, colors, pixels),
            (Additive, None) => blend_blocks(simd, Additive, None, blocks, colors, pixels),
            (Additive, Some(test)) => blend_blocks(simd, Additive, Some(test), blocks, colors, pixels),
        }
    }

    #[inline(always)]
    fn merge_generally<S: Simd>(&self, simd: S, blocks: &[Block], shaded: Shaded<'_>, band: &mut Band<'_>) {
        let mut next = 0;
        for block in blocks.iter().filter(|block| block.covered != 0) {
            let index = usize::from(block.index);
            let (source, mut passing) = shaded.colors.spread(simd, next, block.covered);
            let mut depth = Floats::splat(simd, 0.0);
            if self.needs_depth() {
                depth = shaded.depths.spread(simd, next, block.covered).0.bitcast();
            }
            next += block.covered.count_ones() as usize;

            if let Some(test) = self.alpha_test {
                passing &= test.passes(source);
            }
            if self.depth_stencil.is_late() {
                passing = self.depth_stencil.apply(depth, passing, &mut band.depth[index]);
            }
            let Some(pixels) = band.color.get_mut(index) else { continue };
            let destination = pixels.words(simd);
            let result = match &self.operation {
                Operation::Common(blend) => blend.apply(source, destination),
                Operation::Blend(blend) => blend.apply(source, destination),
                Operation::Logic(logic) => {
                    band.merged += u64::from(bits(passing).count_ones());
                    logic.apply(source, destination)
                }
                Operation::Shadow(shadow) => shadow.apply(source, depth, destination),
                Operation::Gas(gas) => gas.apply(source, depth, destination, band.depth.get(index)),
            };
            *pixels = Lanes::of(passing.select(self.restrict(result, destination), destination));
        }
    }

    /// What the buffer's format and the write mask leave of a result.
    #[inline(always)]
    fn restrict<S: Simd>(&self, result: Words<S>, destination: Words<S>) -> Words<S> {
        let narrowed = match &self.narrowing {
            Some(narrowing) => narrowing.apply(result),
            None => result,
        };
        merge_bits(self.write_mask, narrowed, destination)
    }
}

#[inline(always)]
fn blend_blocks<S: Simd>(
    simd: S,
    blend: CommonBlend,
    alpha_test: Option<AlphaTest>,
    blocks: &[Block],
    colors: &Column,
    pixels: &mut [Lanes],
) {
    let mut next = 0;
    // A whole block that is replaced need not be read, which spares a wait for memory. Testing for that pays only where
    // the answer is nearly always yes, and a queue has this few blocks when they are nearly all whole.
    let only_replaces = blend == CommonBlend::Replace && alpha_test.is_none();
    let looks_for_whole = only_replaces && blocks.len() <= CAPACITY / LANES * 5 / 4;
    for block in blocks.iter().filter(|block| block.covered != 0) {
        if looks_for_whole && block.covered == u16::MAX {
            pixels[usize::from(block.index)] = Lanes::of(colors.at(simd, next));
            next += LANES;
            continue;
        }
        let (source, mut passing) = colors.spread(simd, next, block.covered);
        next += block.covered.count_ones() as usize;
        if let Some(test) = alpha_test {
            passing &= test.passes(source);
        }
        let stored = &mut pixels[usize::from(block.index)];
        let destination = stored.words(simd);
        *stored = Lanes::of(passing.select(blend.apply(source, destination), destination));
    }
}
