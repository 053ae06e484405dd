//! Finds the pixels of a wide triangle, most of whose blocks lie wholly inside or wholly outside it.
//!
//! An edge function is least and greatest over a block at two of its corners. So one vector, with a block in each
//! lane, sorts 16 blocks of a row, and only those that an edge crosses are tested pixel by pixel.

use super::blocks::MAX_BLOCKS;
use super::setup::{Outlines, covered_pixels, first_values};
use crate::base::simd::*;
use crate::render::band::{Band, Block};

/// From this many pixels on, sorting a triangle's blocks saves more than it costs.
const LEAST_WIDTH: u32 = 48;

#[inline(always)]
pub fn is_wide(outlines: &Outlines, lane: usize) -> bool {
    outlines.bounds[lane].end.x() >= outlines.bounds[lane].first.x() + LEAST_WIDTH
}

/// Lists the same blocks as the plain walk, in the same order, from place `count` on. Returns the new count.
#[inline(always)]
pub fn walk<S: Simd>(
    simd: S,
    outlines: &Outlines,
    surface: usize,
    tile_row_blocks: u32,
    list: &mut [Block; MAX_BLOCKS],
    mut count: usize,
) -> usize {
    let (lane, edges) = (surface % LANES, &outlines.edges);
    let first_x = outlines.bounds[lane].first.x() / 4;
    let end_x = outlines.bounds[lane].end.x().div_ceil(4);
    let (mut row, last_row) = (outlines.first_row.0[lane], outlines.last_row.0[lane]);
    let across = each!(edge in [0, 1, 2] => edges[edge].per_block_x.int(lane));
    let mut row_values = each!(edge in [0, 1, 2] => first_values(simd, &edges[edge], lane));
    let least = each!(edge in [0, 1, 2] => row_values[edge].reduce_min().wrapping_sub(row_values[edge][0]));
    let greatest = each!(edge in [0, 1, 2] => row_values[edge].reduce_max().wrapping_sub(row_values[edge][0]));
    loop {
        for start in (first_x..end_x).step_by(LANES) {
            let steps = Ints::from_fn(simd, |nth| nth as i32) + (start - first_x).cast_signed();
            let origins = each!(edge in [0, 1, 2] => steps * across[edge] + row_values[edge][0]);
            let touched = covered_pixels(each!(edge in [0, 1, 2] => origins[edge] + greatest[edge]));
            let whole = covered_pixels(each!(edge in [0, 1, 2] => origins[edge] + least[edge]));
            let in_bounds = (1 << (end_x - start).min(LANES as u32)) - 1;
            for nth in set_bits((touched & in_bounds).into()) {
                let x = start + nth as u32;
                let covered = if whole >> nth & 1 != 0 {
                    u16::MAX
                } else {
                    let steps = (x - first_x).cast_signed();
                    covered_pixels(each!(edge in [0, 1, 2] => row_values[edge] + steps.wrapping_mul(across[edge])))
                        as u16
                };
                let index = (row + Band::column_term_of_block(x)) as u16;
                list[count % MAX_BLOCKS] = Block { index, covered, surface: surface as u32 };
                count += usize::from(covered != 0);
            }
        }
        if row == last_row {
            return count;
        }
        row_values = each!(edge in [0, 1, 2] => row_values[edge] + edges[edge].per_block_y.int(lane));
        row = Band::next_row_term(row, tile_row_blocks);
    }
}
