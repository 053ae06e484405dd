//! Works out the edges and the gradients of 16 triangles at once.

use bytemuck::{Pod, Zeroable};
use fearless_simd::i32x8;

use super::gradients::Gradients;
use crate::base::simd::*;
use crate::render::band::{BAND_ROWS, Band};
use crate::render::geometry::primitive::{Bounds, Corners, Mesh, SUBPIXELS, VertexId};
use crate::render::position::{BLOCK_COLUMNS, BLOCK_ROWS, Positions};

/// What it takes to shade any pixel of a triangle. It fills one cache line.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Surface {
    pub gradients: Gradients,
    pub vertices: [VertexId; 3],
    /// The index of its draw in the pass.
    pub draw: u32,
}

/// One edge of each of 16 triangles, as a linear function that is not negative on the triangle's side.
#[derive(Default)]
pub struct Edges {
    /// The value at the first pixel of the first block.
    pub value: Lanes,
    pub per_x: Lanes,
    pub per_y: Lanes,
    pub per_block_x: Lanes,
    pub per_block_y: Lanes,
}

impl Edges {
    /// A centre on an edge belongs to the triangle of greater x or, failing that, of greater window y (assumed).
    #[inline(always)]
    fn new<S: Simd>(from: &Corners<S>, to: &Corners<S>, [left, top]: [Ints<S>; 2], is_flipped: bool) -> Self {
        const SUBPIXEL_BITS: u32 = SUBPIXELS.ilog2();
        let (per_x, per_y) = (from.y - to.y, to.x - from.x);
        // A mask is −1 as a number. So this asks whether per_x is negative or, if it is zero, whether the edge falls.
        let rises = per_y.simd_gt(0) ^ Mask::splat(per_x.token(), is_flipped);
        let loses_ties = (per_x + per_x - rises.to_vector()).simd_lt(1);

        // The exact value is too wide for 32 bits, so whole pixels and subpixels are summed apart. The bits that the
        // shift drops can never change the sign.
        let (x, y) = (-from.x + SUBPIXELS / 2, -from.y + SUBPIXELS / 2);
        let of_subpixels = per_x * (x & (SUBPIXELS - 1)) + per_y * (y & (SUBPIXELS - 1)) + loses_ties.to_vector();
        let of_pixels = per_x * ((x >> SUBPIXEL_BITS) + left) + per_y * ((y >> SUBPIXEL_BITS) + top);
        Self {
            value: Lanes::of(of_pixels + (of_subpixels >> SUBPIXEL_BITS)),
            per_x: Lanes::of(per_x),
            per_y: Lanes::of(per_y),
            per_block_x: Lanes::of(per_x << 2),
            per_block_y: Lanes::of(per_y << 2),
        }
    }
}

/// Where 16 triangles lie in a band.
#[derive(Default)]
pub struct Outlines {
    pub edges: [Edges; 3],
    /// The blocks of their bounds, as the [column](Band::column_term) and [row](Band::row_term) terms of an index.
    pub first_column: Lanes,
    pub last_column: Lanes,
    pub first_row: Lanes,
    pub last_row: Lanes,
    /// Their bounds in the whole target.
    pub bounds: [Bounds; LANES],
}

impl Outlines {
    /// Lanes past the last of `triangles` repeat it.
    #[inline(always)]
    pub fn set_up<S: Simd>(
        &mut self,
        simd: S,
        mesh: &Mesh,
        triangles: &[u32],
        band: &Band<'_>,
        surfaces: &mut [Surface; LANES],
    ) {
        for (lane, surface) in surfaces.iter_mut().enumerate() {
            let triangle = &mesh.triangles[triangles[lane.min(triangles.len() - 1)] as usize];
            surface.vertices = triangle.vertices;
            surface.draw = triangle.draw;
            self.bounds[lane] = triangle.bounds;
        }
        let corners =
            [corner(simd, mesh, surfaces, 0), corner(simd, mesh, surfaces, 1), corner(simd, mesh, surfaces, 2)];
        store_gradients(Gradients::fields(&corners), surfaces);

        let [first, end] = gathered!(gather_pairs, simd, lane => bytemuck::cast(self.bounds[lane]));
        let (first, end) = (Positions(first), Positions(end));
        let left = first.x().cast_signed() & !3;
        let top = first.y().cast_signed().max(band.top()) & !3;
        let right = end.x().cast_signed() - 1;
        let bottom = (end.y().cast_signed() - 1).min(band.top() + BAND_ROWS as i32 - 1);
        self.first_column = Lanes::of(Band::column_term(left));
        self.last_column = Lanes::of(Band::column_term(right));
        self.first_row = Lanes::of(band.row_term(top - band.top()));
        self.last_row = Lanes::of(band.row_term(bottom - band.top()));
        self.edges = each!(from in [0, 1, 2] => {
            Edges::new(&corners[from], &corners[(from + 1) % 3], [left, top], band.is_flipped)
        });
    }
}

/// The `nth` vertex of each surface.
#[inline(always)]
fn corner<S: Simd>(simd: S, mesh: &Mesh, surfaces: &[Surface; LANES], nth: usize) -> Corners<S> {
    mesh.corners(
        simd,
        #[inline(always)]
        |lane| surfaces[lane].vertices[nth],
    )
}

/// Turns a vector for each field into a struct for each triangle, four fields at a time.
#[inline(always)]
fn store_gradients<S: Simd>(fields: [[Floats<S>; 4]; 3], surfaces: &mut [Surface; LANES]) {
    each!(part in [0, 1, 2] => {
        let records = transpose(each!(field => fields[part][field].to_bits()));
        each!(vector => each!(quad => {
            let gradients: &mut [Quad; 3] = bytemuck::cast_mut(&mut surfaces[quad * 4 + vector].gradients);
            quads(records[vector])[quad].store_array(&mut gradients[part]);
        }))
    });
}

/// A bit for each lane in which none of the three edge functions is negative.
#[inline(always)]
pub fn covered_pixels<S: Simd>([a, b, c]: [Ints<S>; 3]) -> u32 {
    unset_bits((a | b | c).simd_lt(0))
}

/// An edge's values over the first block. Multiplying is slow, so this does it once, for the upper two rows.
#[inline(always)]
pub fn first_values<S: Simd>(simd: S, edges: &Edges, lane: usize) -> Ints<S> {
    let per_x = i32x8::splat(simd, edges.per_x.int(lane));
    let per_y = i32x8::splat(simd, edges.per_y.int(lane));
    let (columns, _) = BLOCK_COLUMNS.ints(simd).split();
    let (rows, _) = BLOCK_ROWS.ints(simd).split();
    let in_second_row = rows.simd_gt(0).to_vector();
    let upper = columns * per_x + (in_second_row & per_y) + edges.value.int(lane);
    upper.combine(upper + per_y + per_y)
}
