//! Finds the pixels of a triangle, a 4×4 block at a time.

use std::ops::Range;

use fearless_simd::i32x8;

use super::blocks::{COLUMNS, MAX_BLOCKS, ROWS};
use super::setup::{Edges, Outlines};
use super::{Blocks, block_positions};
use crate::base::simd::*;
use crate::render::band::{Band, Block};
use crate::render::geometry::primitive::Viewport;

/// Adds the blocks that some triangles of a batch cover.
#[inline(always)]
pub fn find_blocks<S: Simd>(
    simd: S,
    outlines: &Outlines,
    surfaces: Range<usize>,
    viewport: &Viewport,
    band: &Band<'_>,
    blocks: &mut Blocks,
) {
    let Blocks { list, length, positions, .. } = blocks;
    let (mut count, may_cut, tile_row) = (*length, viewport.may_cut(), band.tile_row_blocks());
    for surface in surfaces {
        let (lane, first) = (surface % LANES, count);
        let ([left, right], [mut row, last_row]) =
            each!(at in [0, 1] => each!(side in [0, 1] => [&outlines.columns, &outlines.rows][at][side].0[lane]))
                .into();
        let mut row_values = each!(at in [0, 1, 2] => first_values(simd, &outlines.edges[at], lane));
        let across = each!(at in [0, 1, 2] => Ints::splat(simd, outlines.edges[at].per_block[0].int(lane)));
        loop {
            let (mut values, mut column) = (row_values, left);
            loop {
                // Which blocks are covered cannot be predicted, so nothing branches on it.
                let covered = unset_bits((values[0] | values[1] | values[2]).simd_lt(0));
                list[count % MAX_BLOCKS] =
                    Block { index: (row + column) as u16, covered: covered as u16, surface: surface as u32 };
                count += (covered as usize + 0xFFFF) >> 16;
                if column == right {
                    break;
                }
                (values, column) = (each!(at in [0, 1, 2] => values[at] + across[at]), Band::next_column(column));
            }
            if row == last_row {
                break;
            }
            row_values = each!(at in [0, 1, 2] => row_values[at] + outlines.edges[at].per_block[1].int(lane));
            row = Band::next_row(row, tile_row);
        }
        if may_cut && viewport.cuts(bytemuck::cast(each!(at in [0, 1] => halves(outlines.bounds[at].0[lane])))) {
            for block in &mut list[first..count] {
                block.covered &= viewport.drawable(block_positions(simd) + positions.of(*block));
            }
        }
    }
    *length = count;
}

#[inline(always)]
fn halves(position: u32) -> [u16; 2] {
    [position as u16, (position >> 16) as u16]
}

/// An edge's values over the first block. Its lower half is its upper half, two rows down.
#[inline(always)]
fn first_values<S: Simd>(simd: S, edges: &Edges, lane: usize) -> Ints<S> {
    let [value, per_x, per_y] =
        each!(at in [0, 1, 2] => i32x8::splat(simd, [&edges.value, &edges.per_x, &edges.per_y][at].int(lane)));
    let upper =
        COLUMNS.ints(simd).split().0 * per_x + (ROWS.ints(simd).split().0.simd_gt(0).to_vector() & per_y) + value;
    upper.combine(upper + per_y + per_y)
}
