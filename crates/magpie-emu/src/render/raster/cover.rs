//! Finds the pixels of a triangle, by testing its three edge functions over each 4×4 block of its bounds.

use std::ops::Range;

use fearless_simd::i32x8;

use super::blocks::{Blocks, MAX_BLOCKS};
use super::setup::{Edges, Outlines};
use crate::base::simd::*;
use crate::render::band::{Band, Block};
use crate::render::geometry::primitive::Viewport;
use crate::render::position::{BLOCK_COLUMNS, BLOCK_ROWS, Position, Positions};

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
        count = walk(simd, outlines, surface, tile_row_blocks, list, count);
        // The bounds keep a triangle to the viewport and the scissor box, but only in whole blocks.
        if may_cut && viewport.cuts(sides(outlines, lane)) {
            for block in &mut list[first..count] {
                block.covered &= viewport.drawable(Positions::of_block(simd, origins.of(*block)).0);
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
            // A pixel is outside if any of its three values has the sign bit.
            let covered = unset_bits((values[0] | values[1] | values[2]).simd_lt(0));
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

/// The left, top, right and bottom of one triangle's bounds.
#[inline(always)]
fn sides(outlines: &Outlines, lane: usize) -> [u16; 4] {
    let (first, end) = (Position(outlines.first_pixel.0[lane]), Position(outlines.end_pixel.0[lane]));
    [first.x() as u16, first.y() as u16, end.x() as u16, end.y() as u16]
}

/// An edge's values over the first block. Multiplying is slow, so this does it once, for the upper two rows.
#[inline(always)]
fn first_values<S: Simd>(simd: S, edges: &Edges, lane: usize) -> Ints<S> {
    let per_x = i32x8::splat(simd, edges.per_x.int(lane));
    let per_y = i32x8::splat(simd, edges.per_y.int(lane));
    let (columns, _) = BLOCK_COLUMNS.ints(simd).split();
    let (rows, _) = BLOCK_ROWS.ints(simd).split();
    let in_second_row = rows.simd_gt(0).to_vector();
    let upper = columns * per_x + (in_second_row & per_y) + edges.value.int(lane);
    upper.combine(upper + per_y + per_y)
}
