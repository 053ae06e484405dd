//! The vertices and triangles of some draws, ready to rasterise.

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use super::clip::clip;
use super::cull::Verdicts;
use super::{Corners, PrimitivePlan, Vertex};
use crate::base::simd::*;
use crate::render::band::BAND_ROWS;
use crate::render::geometry::vertex::OutputMap;
use crate::render::semantic;
use crate::render::varyings::Varyings;

/// Vertices stay in the batches of 16 that they were shaded in. A row of a batch has four values of each.
mod row {
    // The first row has the corners: x above the bits of `OUTSIDE`, y, depth and 1/w.
    pub const CLIP_POSITION: usize = 1;
    pub const VARYINGS: usize = 2;
}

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
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub struct VertexId(pub u32);

impl VertexId {
    /// The `nth` vertex from the first of a batch, among batches that were added one after another.
    #[inline(always)]
    pub fn nth(self, nth: u32, varyings: &Varyings) -> Self {
        let rows = (row::VARYINGS + varyings.semantics().len().div_ceil(4)) as u32;
        // A row is in the order that `transpose` leaves.
        Self(self.0 + (nth & !15) * rows + (nth & 3) * 4 + (nth >> 2 & 3))
    }
}

/// A triangle that is not culled, with its vertices in the order that gives it a positive area.
#[derive(Clone, Copy)]
pub struct Triangle {
    pub vertices: [VertexId; 3],
    /// The index of its draw in the pass.
    pub draw: u32,
    /// As in [`Verdicts::bounds`].
    pub bounds: [u32; 2],
}

/// Four varyings of each vertex of a [`Mesh`].
#[derive(Clone, Copy)]
pub struct VaryingGroup<'a>(&'a [[f32; 4]]);

impl<'a> VaryingGroup<'a> {
    #[inline(always)]
    pub fn of(self, vertices: [VertexId; 3]) -> [&'a [f32; 4]; 3] {
        each!(at in [0, 1, 2] => &self.0[vertices[at].0 as usize])
    }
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
        self.bands.iter_mut().for_each(Vec::clear);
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
        let (verdicts, [crossing, beyond]) = self.judge(level, plan, triangles);
        self.pixels += u64::from(verdicts.pixels);
        for lane in set_bits(((verdicts.kept | crossing) & !beyond).into()).take_while(|&lane| lane < triangles.len()) {
            if crossing >> lane & 1 == 0 {
                self.bin(draw, triangles[lane], &verdicts, lane);
            } else {
                self.add_clipped(level, plan, draw, triangles[lane]);
            }
        }
    }

    /// Also returns a bit for each triangle that has a vertex outside a plane, and for each wholly outside one.
    fn judge(&self, level: Level, plan: &PrimitivePlan, triangles: &[[VertexId; 3]]) -> (Verdicts, [u16; 2]) {
        let mut padded;
        let triangles = match triangles.first_chunk::<LANES>() {
            Some(whole) => whole,
            None => {
                padded = [[triangles[0][0]; 3]; LANES];
                padded[..triangles.len()].copy_from_slice(triangles);
                &padded
            }
        };
        dispatch!(level, simd => {
            let quads = self.quads();
            let [a, b, c] = each!(at in [0, 1, 2] => {
                gathered!(gather_quads, simd, lane => quads[triangles[lane][at].0 as usize])
            });
            let outside = [a[0] | b[0] | c[0], a[0] & b[0] & c[0]];
            let verdicts = Verdicts::new(&plan.viewport, &[unpack_corners(a), unpack_corners(b), unpack_corners(c)]);
            (verdicts, each!(at in [0, 1] => !bits((outside[at] & OUTSIDE).simd_eq(0))))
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
        let vertices = std::hint::select_unpredictable(verdicts.reversed >> lane & 1 != 0, [a, c, b], [a, b, c]);
        let (index, bounds) = (self.triangles.len() as u32, each!(at in [0, 1] => verdicts.bounds[at].0[lane % LANES]));
        self.triangles.push(Triangle { vertices, draw, bounds });
        let [top, bottom] = bounds.map(|position| position as usize >> 16);
        self.bands[top / BAND_ROWS..bottom.div_ceil(BAND_ROWS)].iter_mut().for_each(|band| band.push(index));
    }

    #[inline(always)]
    fn quads(&self) -> &[Quad] {
        bytemuck::cast_slice(&self.rows)
    }

    /// The vertex that `id` finds for each lane.
    #[inline(always)]
    pub fn corners<S: Simd>(&self, simd: S, id: impl Fn(usize) -> VertexId) -> Corners<S> {
        let quads = self.quads();
        unpack_corners(gathered!(gather_quads, simd, lane => quads[id(lane).0 as usize]))
    }

    /// The varyings from `4 * group` on, in the order of [`Varyings::semantics`].
    #[inline(always)]
    pub fn varyings(&self, group: usize) -> VaryingGroup<'_> {
        VaryingGroup(bytemuck::cast_slice(&self.rows[row::VARYINGS + group..]))
    }

    /// A vertex in clip space. Semantics that nothing reads are 1.
    pub fn vertex(&self, id: VertexId, varyings: &Varyings) -> Vertex {
        let mut vertex = [1.0; semantic::COUNT];
        let meanings = (0..4).map(|axis| semantic::POSITION + axis).chain(varyings.semantics().iter().copied());
        let values = self.quads()[id.0 as usize + row::CLIP_POSITION * LANES..].iter().step_by(LANES).flatten();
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
