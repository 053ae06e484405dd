//! The tests that need no colour, which take hidden pixels out of blocks before they are shaded.

use super::blocks::Positions;
use super::{DepthMode, EarlyDepth, RasterPlan, Rasterizer, Surface, block_positions};
use crate::base::simd::*;
use crate::render::band::{Band, Block};
use crate::render::output::Timing;

/// What the tests made of one block, for whoever counts work.
#[derive(Clone, Copy)]
pub struct TestedBlock {
    pub surface: u32,
    pub position: u32,
    /// A bit for each pixel that gets past the early depth test.
    pub fragments: u16,
    /// Those that also pass the tests that run before shading.
    pub passing: u16,
}

impl Rasterizer {
    /// Tests the blocks from `first` on, and adds each to the `log` if there is one.
    pub fn test(
        &mut self,
        level: Level,
        plan: &RasterPlan,
        first: usize,
        band: &mut Band<'_>,
        mut log: Option<&mut Vec<TestedBlock>>,
    ) {
        let (surfaces, positions) = (&self.surfaces[..], &self.blocks.positions);
        let blocks = &mut self.blocks.list[first..self.blocks.length];
        // Most draws need no test, or only that of depth, whose loop is much shorter than the general one.
        let is_plain = plan.early_depth.is_none() && log.is_none();
        match plan.tests.timing {
            Timing::Never if is_plain => {}
            Timing::Early if is_plain && plan.depth_mode == DepthMode::Z && !plan.tests.has_stencil() => {
                dispatch!(level, simd => test_depth(simd, plan, surfaces, positions, blocks, band.depth));
            }
            _ => dispatch!(level, simd => for block in blocks {
                let depth = depths(simd, surfaces, positions, *block, plan.depth_mode);
                let tested = test_block(plan, *block, positions, depth, band);
                block.covered = tested.passing;
                if let Some(log) = &mut log {
                    log.push(tested);
                }
            }),
        }
    }
}

#[inline(always)]
fn test_depth<S: Simd>(
    simd: S,
    plan: &RasterPlan,
    surfaces: &[Surface],
    positions: &Positions,
    blocks: &mut [Block],
    stored: &mut [Lanes],
) {
    // A local copy stays in registers, where the original would be loaded again after each store.
    let tests = plan.tests;
    for block in blocks {
        let depth = depths(simd, surfaces, positions, *block, DepthMode::Z);
        let covered = Mask::from_bitmask(simd, block.covered.into());
        block.covered = bits(tests.apply_depth(depth, covered, &mut stored[usize::from(block.index)]));
    }
}

#[inline(always)]
fn depths<S: Simd>(simd: S, surfaces: &[Surface], positions: &Positions, block: Block, mode: DepthMode) -> Floats<S> {
    let gradients = &surfaces[block.surface as usize].gradients;
    let offsets = gradients.block_offsets(block_positions(simd), positions.of(block));
    gradients.depth(offsets, mode)
}

#[inline(always)]
fn test_block<S: Simd>(
    plan: &RasterPlan,
    block: Block,
    positions: &Positions,
    depth: Floats<S>,
    band: &mut Band<'_>,
) -> TestedBlock {
    let (tests, index) = (&plan.tests, usize::from(block.index));
    let mut passing = Mask::from_bitmask(depth.token(), block.covered.into());
    if let Some(early_depth) = plan.early_depth {
        passing &= early_depth.passes(depth, &band.early_depth[index]);
    }
    let fragments = passing;
    match tests.timing {
        Timing::Early => passing = tests.apply(depth, passing, &mut band.depth[index]),
        Timing::Both => passing &= tests.depth_passes(depth, &band.depth[index]),
        Timing::Never | Timing::Late => {}
    }
    if plan.early_depth.is_some() && tests.timing == Timing::Early {
        let stored = &mut band.early_depth[index];
        *stored = Lanes::of(passing.select(EarlyDepth::coarse(depth), stored.words(depth.token())));
    }
    TestedBlock {
        surface: block.surface,
        position: positions.of(block),
        fragments: bits(fragments),
        passing: bits(passing),
    }
}
