//! The vertices and triangles of some draws, ready to rasterise.

use super::clip::clip;
use super::viewport::{Rectangle, SUBPIXELS};
use super::{Vertex, Viewport};
use crate::fragment::{Plan, Varyings};
use crate::lanes::*;
use crate::raster::BAND_ROWS;
use crate::vertex::{OutputMap, semantic};

/// Vertices stay in the batches of 16 that they were shaded in. These are the rows of a batch.
mod row {
    pub const X: usize = 0;
    pub const Y: usize = 1;
    pub const DEPTH: usize = 2;
    pub const INVERSE_W: usize = 3;
    /// A bit for each plane that the vertex is outside.
    pub const OUTSIDE: usize = 4;
    pub const CLIP_POSITION: usize = 5;
    pub const VARYINGS: usize = 9;
}

/// The bit of `row::OUTSIDE` for a position that is infinite or NaN. Its triangles are dropped.
const NOT_FINITE: u32 = 1 << 31;

/// Colours are kept at this scale, at which a fragment's channel is the whole part.
const COLOR_SCALE: f32 = 256.0;

fn is_color(meaning: u8) -> bool {
    meaning & !3 == semantic::COLOR
}

/// A vertex of a [`Mesh`]: its batch's first row times 16, plus its lane.
#[derive(Clone, Copy, Debug, Default)]
pub struct VertexId(pub u32);

impl VertexId {
    /// The `nth` vertex from this one, among batches that were added one after another.
    #[inline(always)]
    pub fn nth(self, nth: u32, varyings: &Varyings) -> Self {
        let rows = (row::VARYINGS + varyings.semantics().len()) as u32;
        Self(self.0 + (nth & !15) * rows + (nth & 15))
    }

    #[inline(always)]
    pub fn lane(self) -> usize {
        self.0 as usize % LANES
    }
}

/// A vertex as the rasteriser sees it.
#[derive(Clone, Copy)]
pub struct Corner {
    pub x: i32,
    pub y: i32,
    pub depth: f32,
    pub inverse_w: f32,
}

/// A triangle that is not culled, with its vertices in the order that gives it a positive area.
#[derive(Clone, Copy)]
pub struct Triangle {
    pub vertices: [VertexId; 3],
    /// The index of its draw in the pass.
    pub draw: u32,
    pub bounds: Rectangle,
}

#[derive(Default)]
pub struct Mesh {
    rows: Vec<Lanes>,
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
    pub fn add_batch(&mut self, level: Level, plan: &Plan, map: &OutputMap, outputs: &[[Lanes; 4]]) -> u16 {
        dispatch!(level, simd => self.project(simd, plan, map, outputs))
    }

    #[inline(always)]
    fn project<S: Simd>(&mut self, simd: S, plan: &Plan, map: &OutputMap, outputs: &[[Lanes; 4]]) -> u16 {
        let position = each!(axis => map.get(outputs, semantic::POSITION + axis as u8).floats(simd));
        let [x, y, z, w] = position;
        let is_finite = x.is_finite() & y.is_finite() & z.is_finite() & w.is_finite();
        let mut outside = is_finite.select(Words::splat(simd, 0), Words::splat(simd, NOT_FINITE));
        for (index, plane) in plan.viewport.planes().iter().enumerate() {
            outside = plane.distance(position).simd_ge(0.0).select(outside, outside | 1u32 << index);
        }
        self.rows.extend(plan.viewport.project(position));
        self.rows.extend([Lanes::of(outside), Lanes::of(x), Lanes::of(y), Lanes::of(z), Lanes::of(w)]);
        for &meaning in plan.varyings.semantics() {
            let value = map.get(outputs, meaning).floats(simd);
            // A colour loses its sign and is capped before interpolation (measured: citra-emu/citra pull 963).
            self.rows.push(Lanes::of(if is_color(meaning) {
                clamp((value * COLOR_SCALE).abs(), 0.0, COLOR_SCALE)
            } else {
                value
            }));
        }
        (x.is_nan() | y.is_nan() | z.is_nan() | w.is_nan()).to_bitmask() as u16
    }

    /// Adds up to 16 single vertices, and returns the first.
    pub fn add_vertices(&mut self, level: Level, plan: &Plan, vertices: &[Vertex]) -> VertexId {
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

    /// Clips, culls and bins a triangle.
    #[inline(always)]
    pub fn add_triangle(&mut self, level: Level, plan: &Plan, draw: u32, vertices: [VertexId; 3]) {
        let [a, b, c] = each!(at in [0, 1, 2] => self.batch::<{ row::OUTSIDE + 1 }>(vertices[at]));
        if a[row::OUTSIDE] | b[row::OUTSIDE] | c[row::OUTSIDE] == 0 {
            let points = each!(at in [0, 1, 2] => [[a, b, c][at][row::X] as i32, [a, b, c][at][row::Y] as i32]);
            self.bin(&plan.viewport, draw, vertices, points);
        } else if a[row::OUTSIDE] & b[row::OUTSIDE] & c[row::OUTSIDE] == 0 {
            self.add_clipped(level, plan, draw, vertices, a[row::OUTSIDE] | b[row::OUTSIDE] | c[row::OUTSIDE]);
        }
    }

    #[inline(never)]
    fn add_clipped(&mut self, level: Level, plan: &Plan, draw: u32, vertices: [VertexId; 3], outside: u32) {
        if outside & NOT_FINITE != 0 {
            return;
        }
        let crossed = plan.viewport.planes().iter().enumerate().filter(|(index, _)| outside >> index & 1 != 0);
        let polygon = clip(vertices.map(|id| self.vertex(id, &plan.varyings)), crossed.map(|(_, plane)| *plane));
        if polygon.len() < 3 {
            return;
        }
        let first = self.add_vertices(level, plan, &polygon);
        for last in 2..polygon.len() as u32 {
            let fan = [0, last - 1, last].map(|nth| first.nth(nth, &plan.varyings));
            let points = fan.map(|id| self.batch::<2>(id).map(|coordinate| coordinate as i32));
            self.bin(&plan.viewport, draw, fan, points);
        }
    }

    #[inline(always)]
    fn bin(&mut self, viewport: &Viewport, draw: u32, [a, b, c]: [VertexId; 3], points: [[i32; 2]; 3]) {
        let [[x0, y0], [x1, y1], [x2, y2]] = points;
        let area = i64::from(x1 - x0) * i64::from(y2 - y0) - i64::from(x2 - x0) * i64::from(y1 - y0);
        if viewport.culls[usize::from(area > 0)] {
            return;
        }
        let first_pixel = |least: i32| (least + SUBPIXELS / 2 - 1) >> SUBPIXELS.ilog2();
        let end_pixel = |most: i32| (most + SUBPIXELS / 2) >> SUBPIXELS.ilog2();
        let bounds = viewport.bounds.intersection(Rectangle {
            left: first_pixel(x0.min(x1).min(x2)),
            top: first_pixel(y0.min(y1).min(y2)),
            right: end_pixel(x0.max(x1).max(x2)),
            bottom: end_pixel(y0.max(y1).max(y2)),
        });
        if (area == 0) | bounds.is_empty() {
            return;
        }
        let index = self.triangles.len() as u32;
        self.pixels += ((bounds.right - bounds.left + 4) * (bounds.bottom - bounds.top + 4)) as u64;
        self.triangles.push(Triangle { vertices: if area > 0 { [a, b, c] } else { [a, c, b] }, draw, bounds });
        for band in &mut self.bands[bounds.top as usize / BAND_ROWS..(bounds.bottom as usize).div_ceil(BAND_ROWS)] {
            band.push(index);
        }
    }

    /// A vertex's values in the first rows of its batch.
    #[inline(always)]
    fn batch<const ROWS: usize>(&self, id: VertexId) -> [u32; ROWS] {
        let rows = &self.rows[id.0 as usize / LANES..id.0 as usize / LANES + ROWS];
        std::array::from_fn(|row| rows[row].0[id.lane()])
    }

    #[inline(always)]
    pub fn corner(&self, id: VertexId) -> Corner {
        let values = self.batch::<{ row::INVERSE_W + 1 }>(id);
        Corner {
            x: values[row::X] as i32,
            y: values[row::Y] as i32,
            depth: f32::from_bits(values[row::DEPTH]),
            inverse_w: f32::from_bits(values[row::INVERSE_W]),
        }
    }

    /// The rows that hold a vertex's `count` varyings, in its lane.
    #[inline(always)]
    pub fn varyings(&self, id: VertexId, count: usize) -> &[Lanes] {
        let first = id.0 as usize / LANES + row::VARYINGS;
        &self.rows[first..first + count]
    }

    /// A vertex in clip space. Semantics that nothing reads are 1.
    pub fn vertex(&self, id: VertexId, varyings: &Varyings) -> Vertex {
        let mut vertex = [1.0; semantic::COUNT];
        let meanings = (0..4).map(|axis| semantic::POSITION + axis).chain(varyings.semantics().iter().copied());
        for (meaning, row) in meanings.zip(&self.rows[id.0 as usize / LANES + row::CLIP_POSITION..]) {
            vertex[usize::from(meaning)] = row.float(id.lane()) / if is_color(meaning) { COLOR_SCALE } else { 1.0 };
        }
        vertex
    }
}
