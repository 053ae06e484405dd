//! The tests that need no colour, which take hidden pixels out of blocks before they are shaded.

use super::blocks::Positions;
use super::{Blocks, EarlyDepth, Surface, block_positions};
use crate::base::simd::*;
use crate::render::band::{Band, Block};
use crate::render::geometry::primitive::Mesh;
use crate::render::output::Timing;
use crate::render::plan::Plan;

/// Tests the blocks from `first` on. Most draws need no test, or only that of depth, whose loop is much shorter.
pub fn test(
    level: Level,
    mesh: &Mesh,
    plan: &Plan,
    surfaces: &[Surface],
    blocks: &mut Blocks,
    first: usize,
    band: &mut Band<'_>,
) {
    let Blocks { list, length, positions, .. } = blocks;
    let (blocks, tests) = (&mut list[first..*length], plan.output.depth_stencil);
    let is_plain = plan.early_depth.is_none() && band.meter.is_none();
    match tests.timing {
        Timing::Never if is_plain => {}
        Timing::Early if is_plain && !plan.is_w_buffer && !tests.has_stencil() => {
            dispatch!(level, simd => {
                let (tests, stored, positions, surfaces) = (tests, &mut *band.depth, &*positions, surfaces);
                for block in blocks {
                    let depth = depths(simd, surfaces, positions, *block, false);
                    let covered = Mask::from_bitmask(simd, block.covered.into());
                    block.covered = bits(tests.apply_depth(depth, covered, &mut stored[usize::from(block.index)]));
                }
            });
        }
        _ => {
            for blocks in blocks.chunk_by_mut(|a, b| a.surface == b.surface) {
                dispatch!(level, simd => for block in blocks.iter_mut() {
                    let depth = depths(simd, surfaces, positions, *block, plan.is_w_buffer);
                    block.covered = test_block(plan, *block, positions.of(*block), depth, band);
                });
                if let Some(meter) = &mut band.meter {
                    meter.triangle(level, mesh, plan, &surfaces[blocks[0].surface as usize]);
                }
            }
        }
    }
}

#[inline(always)]
fn depths<S: Simd>(simd: S, surfaces: &[Surface], positions: &Positions, block: Block, is_w_buffer: bool) -> Floats<S> {
    let gradients = &surfaces[block.surface as usize].gradients;
    let offsets = gradients.block_offsets(block_positions(simd), positions.of(block));
    gradients.depth(offsets, is_w_buffer)
}

#[inline(always)]
fn test_block<S: Simd>(plan: &Plan, block: Block, position: u32, depth: Floats<S>, band: &mut Band<'_>) -> u16 {
    let (tests, index) = (&plan.output.depth_stencil, usize::from(block.index));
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
    if let Some(meter) = &mut band.meter {
        meter.block(position, fragments.to_bitmask(), passing.to_bitmask());
    }
    bits(passing)
}
