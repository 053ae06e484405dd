//! The vertices and triangles of some draws, ready to rasterise.
//!
//! Vertices stay in the batches of 16 that they were shaded in. A batch is a few rows, each with four values of each
//! vertex side by side, so that one load of 16 bytes fetches them:
//!
//! ```text
//! row 0   x and the planes that it is outside, y, depth, 1/w     on the screen
//! row 1   x, y, z, w                                             in clip space
//! row 2   the first four varyings, and so on
//! ```

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use super::clip::clip;
use super::cull::{Bounds, Verdicts};
use super::{Corners, PrimitivePlan, Vertex};
use crate::base::simd::*;
use crate::render::band::BAND_ROWS;
use crate::render::geometry::vertex::OutputMap;
use crate::render::semantic;
use crate::render::varyings::Varyings;

const CLIP_POSITION_ROW: usize = 1;
const FIRST_VARYINGS_ROW: usize = 2;

/// A bit for each plane that a vertex is outside, and then [`NOT_FINITE`].
const OUTSIDE: u32 = 2 * NOT_FINITE - 1;
/// The position is infinite or NaN. Its triangles are dropped.
const NOT_FINITE: u32 = 1 << 8;

/// Colours are kept at this scale, at which a fragment's channel is the whole part.
const COLOR_SCALE: f32 = 256.0;

fn is_color(meaning: u8) -> bool {
    meaning & !3 == semantic::COLOR
}

/// A vertex of a [`Mesh`]: the place of its values in its batch's first row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct VertexId(pub u32);

impl VertexId {
    /// The `nth` vertex from the first of a batch, among batches that were added one after another.
    #[inline(always)]
    pub fn nth(self, nth: u32, varyings: &Varyings) -> Self {
        let rows = (FIRST_VARYINGS_ROW + varyings.semantics().len().div_ceil(4)) as u32;
        let (batch, lane) = (nth / 16, nth % 16);
        // A row is in the order that `transpose` leaves: lanes 0, 4, 8 and 12, then 1, 5, 9 and 13, and so on.
        Self(self.0 + batch * 16 * rows + lane % 4 * 4 + lane / 4)
    }

    /// Turns each of `places` into the id of the vertex that is [so many](Self::nth) from this one.
    #[inline(always)]
    pub fn name_all(self, places: &mut [u32], varyings: &Varyings) {
        for place in places {
            *place = self.nth(*place, varyings).0;
        }
    }
}

/// A triangle that is not culled, with its vertices in the order that gives it a positive area.
#[derive(Clone, Copy)]
pub struct Triangle {
    pub vertices: [VertexId; 3],
    /// The index of its draw in the pass.
    pub draw: u32,
    pub bounds: Bounds,
}

/// Where 16 triangles lie with respect to the planes of the clip volume, as a bit for each.
struct Placement {
    /// Those with a vertex outside some plane.
    crossing: u16,
    /// Those that are wholly outside one.
    beyond: u16,
}

#[derive(Default)]
pub struct Mesh {
    rows: Vec<[Lanes; 4]>,
    pub triangles: Vec<Triangle>,
    /// For each band of the target, the triangles that reach it.
    pub bands: Vec<Vec<u32>>,
    /// A guess at the work of drawing it, in pixels.
    pub pixels: u64,
}

impl Mesh {
    pub fn clear(&mut self, bands: usize) {
        self.rows.clear();
        self.triangles.clear();
        self.pixels = 0;
        self.bands.resize_with(bands.max(self.bands.len()), Vec::new);
        for band in &mut self.bands {
            band.clear();
        }
    }

    /// The room taken by vertices and triangles, in bytes.
    pub fn size(&self) -> usize {
        size_of_val(&self.rows[..]) + size_of_val(&self.triangles[..])
    }

    /// The id that the next batch's first vertex will have.
    pub fn next_vertex(&self) -> VertexId {
        VertexId((self.rows.len() * LANES) as u32)
    }

    /// Adds 16 vertices from a shader's outputs, and returns a bit for each whose position is NaN.
    pub fn add_batch(&mut self, level: Level, plan: &PrimitivePlan, map: &OutputMap, outputs: &[[Lanes; 4]]) -> u16 {
        dispatch!(level, simd => self.project(simd, plan, map, outputs))
    }

    #[inline(always)]
    fn project<S: Simd>(&mut self, simd: S, plan: &PrimitivePlan, map: &OutputMap, outputs: &[[Lanes; 4]]) -> u16 {
        let position = each!(axis => map.get(outputs, semantic::POSITION + axis as u8).floats(simd));
        let [x, y, z, w] = position;
        let is_finite = x.is_finite() & y.is_finite() & z.is_finite() & w.is_finite();
        let outside = is_finite.select(plan.viewport.outside(position), Words::splat(simd, NOT_FINITE));
        let corner = plan.viewport.project(position);
        let marked_x = corner.x.cast_unsigned() << OUTSIDE.count_ones() | outside;
        self.push_row([marked_x.bitcast(), corner.y.bitcast(), corner.depth, corner.inverse_w]);
        self.push_row(position);
        for meanings in plan.varyings.semantics().chunks(4) {
            let mut values = each!(at => map.get(outputs, meanings[at.min(meanings.len() - 1)]).floats(simd));
            // A colour loses its sign and is capped before interpolation (measured: citra-emu/citra pull 963).
            if is_color(meanings[0]) {
                values = each!(at => clamp((values[at] * COLOR_SCALE).abs(), 0.0, COLOR_SCALE));
            }
            self.push_row(values);
        }
        bits(x.is_nan() | y.is_nan() | z.is_nan() | w.is_nan())
    }

    #[inline(always)]
    fn push_row<S: Simd>(&mut self, values: [Floats<S>; 4]) {
        let records = transpose(each!(at => values[at].to_bits()));
        self.rows.push(each!(at => Lanes::of(records[at])));
    }

    /// Adds up to 16 single vertices, and returns the first.
    pub fn add_vertices(&mut self, level: Level, plan: &PrimitivePlan, vertices: &[Vertex]) -> VertexId {
        let mut outputs = [[Lanes::default(); 4]; semantic::COUNT / 4];
        for (lane, vertex) in (0..LANES).zip(vertices) {
            for (output, value) in outputs.as_flattened_mut().iter_mut().zip(vertex) {
                output.0[lane] = value.to_bits();
            }
        }
        let first = self.next_vertex();
        self.add_batch(level, plan, &OutputMap::identity(), &outputs);
        first
    }

    /// Clips, culls and bins from 1 to 16 triangles.
    pub fn add_triangles(&mut self, level: Level, plan: &PrimitivePlan, draw: u32, triangles: &[[VertexId; 3]]) {
        let (verdicts, Placement { crossing, beyond }) = self.judge(level, plan, triangles);
        self.pixels += u64::from(verdicts.pixels);
        let wanted = (verdicts.kept | crossing) & !beyond;
        for lane in set_bits(wanted.into()).take_while(|&lane| lane < triangles.len()) {
            if crossing >> lane & 1 == 0 {
                self.bin(draw, triangles[lane], &verdicts, lane);
            } else {
                self.add_clipped(level, plan, draw, triangles[lane]);
            }
        }
    }

    fn judge(&self, level: Level, plan: &PrimitivePlan, triangles: &[[VertexId; 3]]) -> (Verdicts, Placement) {
        // Many draws are one quad, and to load the vertices is half of the work.
        if triangles.len() <= 2 {
            self.judge_up_to::<2>(level, plan, triangles)
        } else {
            self.judge_up_to::<LANES>(level, plan, triangles)
        }
    }

    #[inline(always)]
    fn judge_up_to<const COUNT: usize>(
        &self,
        level: Level,
        plan: &PrimitivePlan,
        triangles: &[[VertexId; 3]],
    ) -> (Verdicts, Placement) {
        let mut padded;
        let triangles = match triangles.first_chunk::<COUNT>() {
            Some(whole) => whole,
            None => {
                // The lanes that are left over take a triangle with no area.
                padded = [[triangles[0][0]; 3]; COUNT];
                padded[..triangles.len()].copy_from_slice(triangles);
                &padded
            }
        };
        dispatch!(level, simd => {
            let [a, b, c] = each!(at in [0, 1, 2] => {
                self.first_rows(simd, #[inline(always)] |lane| triangles.get(lane).map_or(triangles[0][0], |corners| corners[at]))
            });
            let placement = Placement {
                crossing: !bits(((a[0] | b[0] | c[0]) & OUTSIDE).simd_eq(0)),
                beyond: !bits((a[0] & b[0] & c[0] & OUTSIDE).simd_eq(0)),
            };
            let verdicts = Verdicts::new(&plan.viewport, &[unpack_corners(a), unpack_corners(b), unpack_corners(c)]);
            (verdicts, placement)
        })
    }

    #[inline(never)]
    fn add_clipped(&mut self, level: Level, plan: &PrimitivePlan, draw: u32, vertices: [VertexId; 3]) {
        let outside = vertices.iter().fold(0, |planes, id| planes | self.quads()[id.0 as usize][0]);
        if outside & NOT_FINITE != 0 {
            return;
        }
        let crossed = plan.viewport.planes().iter().enumerate().filter(|(index, _)| outside >> index & 1 != 0);
        let polygon = clip(vertices.map(|id| self.vertex(id, &plan.varyings)), crossed.map(|(_, plane)| *plane));
        if polygon.len() < 3 {
            return;
        }
        let first = self.add_vertices(level, plan, &polygon);
        let fan = (2..polygon.len() as u32).map(|last| [0, last - 1, last].map(|nth| first.nth(nth, &plan.varyings)));
        let fan: ArrayVec<_, LANES> = fan.collect();
        let (verdicts, _) = self.judge(level, plan, &fan);
        self.pixels += u64::from(verdicts.pixels);
        set_bits(verdicts.kept.into()).for_each(|lane| self.bin(draw, fan[lane], &verdicts, lane));
    }

    #[inline(always)]
    fn bin(&mut self, draw: u32, [a, b, c]: [VertexId; 3], verdicts: &Verdicts, lane: usize) {
        // A choice between whole arrays would go through memory, and stall.
        let is_reversed = verdicts.reversed >> lane & 1 != 0;
        let vertices = [a, select_unpredictable(is_reversed, c, b), select_unpredictable(is_reversed, b, c)];
        let bounds = verdicts.bounds(lane);
        let index = self.triangles.len() as u32;
        self.triangles.push(Triangle { vertices, draw, bounds });
        let (top, bottom) = (bounds.first.y() as usize, bounds.end.y() as usize);
        for band in &mut self.bands[top / BAND_ROWS..bottom.div_ceil(BAND_ROWS)] {
            band.push(index);
        }
    }

    #[inline(always)]
    fn quads(&self) -> &[Quad] {
        bytemuck::cast_slice(&self.rows)
    }

    /// The vertex that `id` finds for each lane.
    #[inline(always)]
    pub fn corners<S: Simd>(&self, simd: S, id: impl Fn(usize) -> VertexId) -> Corners<S> {
        unpack_corners(self.first_rows(simd, id))
    }

    /// The same, as it is stored.
    #[inline(always)]
    fn first_rows<S: Simd>(&self, simd: S, id: impl Fn(usize) -> VertexId) -> [Words<S>; 4] {
        let quads = self.quads();
        // No id passes this limit. Sixteen bounds checks in its place would leave no registers for the loads.
        let last = quads.len().checked_sub(1).expect("a mesh has the vertices of its triangles");
        gathered!(gather_quads, simd, lane => quads[last.min(id(lane).0 as usize)])
    }

    /// The varyings from `4 * group` on of three vertices, in the order of [`Varyings::semantics`].
    #[inline(always)]
    pub fn varyings(&self, group: usize, [a, b, c]: [VertexId; 3]) -> [&[f32; 4]; 3] {
        let (values, row): (&[[f32; 4]], _) = (bytemuck::cast_slice(&self.rows), (FIRST_VARYINGS_ROW + group) * LANES);
        [&values[row + a.0 as usize], &values[row + b.0 as usize], &values[row + c.0 as usize]]
    }

    /// A vertex's z/w, scaled and offset.
    pub fn depth(&self, id: VertexId) -> f32 {
        let [_, _, depth, _] = self.quads()[id.0 as usize];
        f32::from_bits(depth)
    }

    pub fn inverse_w(&self, id: VertexId) -> f32 {
        let [_, _, _, inverse_w] = self.quads()[id.0 as usize];
        f32::from_bits(inverse_w)
    }

    /// A vertex in clip space. Semantics that nothing reads are 1.
    pub fn vertex(&self, id: VertexId, varyings: &Varyings) -> Vertex {
        let mut vertex = [1.0; semantic::COUNT];
        let meanings = (0..4).map(|axis| semantic::POSITION + axis).chain(varyings.semantics().iter().copied());
        let values = self.quads()[id.0 as usize + CLIP_POSITION_ROW * LANES..].iter().step_by(LANES).flatten();
        for (meaning, &word) in meanings.zip(values) {
            vertex[usize::from(meaning)] = f32::from_bits(word) / if is_color(meaning) { COLOR_SCALE } else { 1.0 };
        }
        vertex
    }
}

#[inline(always)]
fn unpack_corners<S: Simd>([marked_x, y, depth, inverse_w]: [Words<S>; 4]) -> Corners<S> {
    let x = marked_x.cast_signed() >> OUTSIDE.count_ones();
    Corners { x, y: y.bitcast(), depth: depth.bitcast(), inverse_w: inverse_w.bitcast() }
}
