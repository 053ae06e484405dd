//! Works out the edges and the gradients of 16 triangles at once.

use bytemuck::{Pod, Zeroable};

use super::Gradients;
use crate::base::simd::*;
use crate::render::band::{BAND_ROWS, Band};
use crate::render::geometry::primitive::{Corners, Mesh, SUBPIXELS, Triangle, VertexId};

/// What it takes to shade any pixel of a triangle.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Surface {
    pub gradients: Gradients,
    pub vertices: [VertexId; 3],
    /// The index of its draw in the pass.
    pub draw: u32,
}

/// The side of an edge that a triangle is on, as a function that is not negative there.
#[derive(Default)]
pub struct Edges {
    /// The value at the first pixel of the first block.
    pub value: Lanes,
    pub per_x: Lanes,
    pub per_y: Lanes,
    /// Four times those.
    pub per_block: [Lanes; 2],
}

impl Edges {
    /// A centre on an edge belongs to the triangle of greater x or, failing that, of greater window y (assumed).
    #[inline(always)]
    fn new<S: Simd>(from: &Corners<S>, to: &Corners<S>, first_pixel: [Ints<S>; 2], is_flipped: bool) -> Self {
        let (per_x, per_y) = (from.y - to.y, to.x - from.x);
        let rises = per_y.simd_gt(0) ^ Mask::splat(per_x.token(), is_flipped);
        let loses_ties = (per_x + per_x - rises.to_vector()).simd_lt(1);
        // Whole pixels and subpixels apart, as their sum is too wide. What is dropped can never change the sign.
        let [x, y] = each!(axis in [0, 1] => -[from.x, from.y][axis] + SUBPIXELS / 2);
        let within = per_x * (x & (SUBPIXELS - 1)) + per_y * (y & (SUBPIXELS - 1)) + loses_ties.to_vector();
        let [x, y] = each!(axis in [0, 1] => ([x, y][axis] >> SUBPIXELS.ilog2()) + first_pixel[axis]);
        let value = per_x * x + per_y * y + (within >> SUBPIXELS.ilog2());
        let per_block = [Lanes::of(per_x << 2), Lanes::of(per_y << 2)];
        Self { value: Lanes::of(value), per_x: Lanes::of(per_x), per_y: Lanes::of(per_y), per_block }
    }
}

/// Where 16 triangles lie in a band.
#[derive(Default)]
pub struct Outlines {
    pub edges: [Edges; 3],
    /// The first and the last column of blocks, as [`Band::column_of_block`] gives them.
    pub columns: [Lanes; 2],
    /// The first and the last row, as [`Band::row_of_block`] does.
    pub rows: [Lanes; 2],
    /// As in [`Triangle::bounds`].
    pub bounds: [Lanes; 2],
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
        let mut bounds = [[0; 2]; LANES];
        for (lane, surface) in surfaces.iter_mut().enumerate() {
            let triangle: &Triangle = &mesh.triangles[triangles[lane.min(triangles.len() - 1)] as usize];
            (surface.vertices, surface.draw, bounds[lane]) = (triangle.vertices, triangle.draw, triangle.bounds);
        }
        let corners =
            each!(at in [0, 1, 2] => mesh.corners(simd, #[inline(always)] |lane| surfaces[lane].vertices[at]));
        let fields = Gradients::fields(&corners);
        each!(part in [0, 1, 2] => {
            let records = transpose(each!(at => fields[part][at].to_bits()));
            each!(first => each!(quad => {
                let gradients: &mut [Quad; 3] = bytemuck::cast_mut(&mut surfaces[quad * 4 + first].gradients);
                quads(records[first])[quad].store_array(&mut gradients[part]);
            }))
        });

        let [first, end] = gathered!(gather_pairs, simd, lane => bounds[lane]);
        self.bounds = [Lanes::of(first), Lanes::of(end)];
        let (first, last) = (first.cast_signed(), end.cast_signed() - 0x1_0001);
        let (left, top) = (first & 0xFFFC, (first >> 16).max(band.top()) & !3);
        let rows = [top - band.top(), ((last >> 16) - band.top()).min(BAND_ROWS as i32 - 1)];
        self.rows = each!(at in [0, 1] => Lanes::of(band.row_of_block(rows[at])));
        self.columns = each!(at in [0, 1] => Lanes::of(Band::column_of_block([left, last & 0xFFFF][at])));
        self.edges =
            each!(at in [0, 1, 2] => Edges::new(&corners[at], &corners[(at + 1) % 3], [left, top], band.is_flipped));
    }
}
