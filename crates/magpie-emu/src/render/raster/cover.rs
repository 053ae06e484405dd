//! Finds the pixels of a triangle, by testing its three edge functions over each 4×4 block of its bounds.

use std::ops::Range;

use super::blocks::{Blocks, MAX_BLOCKS};
use super::setup::{Outlines, covered_pixels, first_values};
use super::wide;
use crate::base::simd::*;
use crate::render::band::{Band, Block};
use crate::render::geometry::primitive::Viewport;
use crate::render::position::Positions;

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
    let Blocks { list, length, origins, .. } = blocks;
    let (may_cut, tile_row_blocks) = (viewport.may_cut(), band.tile_row_blocks());
    let mut count = *length;
    for surface in surfaces {
        let (lane, first) = (surface % LANES, count);
        count = if wide::is_wide(outlines, lane) {
            // Apart, its many vectors take no registers from the walk of small triangles.
            apart(
                simd,
                #[inline(always)]
                || wide::walk(simd, outlines, surface, tile_row_blocks, list, count),
            )
        } else {
            walk(simd, outlines, surface, tile_row_blocks, list, count)
        };
        // The bounds keep a triangle to the viewport and the scissor box, but only in whole blocks.
        let bounds = outlines.bounds[lane];
        if may_cut && viewport.cuts(bounds.first, bounds.end) {
            for block in &mut list[first..count] {
                block.covered &= viewport.drawable(Positions::of_block(simd, origins.of(*block)));
            }
        }
    }
    *length = count;
}

/// Lists one triangle's blocks from place `count` on, row by row, and returns the new count.
#[inline(always)]
fn walk<S: Simd>(
    simd: S,
    outlines: &Outlines,
    surface: usize,
    tile_row_blocks: u32,
    list: &mut [Block; MAX_BLOCKS],
    mut count: usize,
) -> usize {
    let (lane, edges) = (surface % LANES, &outlines.edges);
    let (first_column, last_column) = (outlines.first_column.0[lane], outlines.last_column.0[lane]);
    let (mut row, last_row) = (outlines.first_row.0[lane], outlines.last_row.0[lane]);
    let across = each!(edge in [0, 1, 2] => Ints::splat(simd, edges[edge].per_block_x.int(lane)));
    let mut row_values = each!(edge in [0, 1, 2] => first_values(simd, &edges[edge], lane));
    loop {
        let (mut values, mut column) = (row_values, first_column);
        loop {
            let covered = covered_pixels(values);
            // Whether a block is empty cannot be predicted, so each is stored, and an empty one is then overwritten.
            list[count % MAX_BLOCKS] =
                Block { index: (row + column) as u16, covered: covered as u16, surface: surface as u32 };
            count += usize::from(covered != 0);
            if column == last_column {
                break;
            }
            values = each!(edge in [0, 1, 2] => values[edge] + across[edge]);
            column = Band::next_column_term(column);
        }
        if row == last_row {
            return count;
        }
        row_values = each!(edge in [0, 1, 2] => row_values[edge] + edges[edge].per_block_y.int(lane));
        row = Band::next_row_term(row, tile_row_blocks);
    }
}
