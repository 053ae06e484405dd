//! A draw's triangles as it assembles them, and what becomes of each before it makes fragments.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::cause::Cause;
use super::variant::FragmentTest;
use crate::base::simd::*;
use crate::engine::DrawView;
use crate::render::draw::{Draw, DrawReport};
use crate::render::geometry::primitive::{Mesh, Plane, SUBPIXELS, Vertex, VertexId, Viewport, clip};
use crate::render::pass::{DrawJob, VertexStage};
use crate::render::plan::Plan;
use crate::render::semantic;

/// A triangle whose height is less than this share of its length is a line, give or take the rounding of float24.
const THINNEST: f64 = 1e-4;

/// A point in clip space.
pub type Position = [f32; 4];

/// A convex polygon on a target, in pixels: a column, and a row of memory.
type Corners = ArrayVec<[f32; 2], LANES>;

/// A triangle as it lies on a target.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outline {
    /// Whether it reaches the rasteriser. If not, it is culled, clipped or too small.
    pub is_drawn: bool,
    /// In pixels of the buffers as they lie in memory: a column, and a row. There are more than three if it is cut.
    pub corners: Vec<[f32; 2]>,
}

pub struct Triangles {
    level: Level,
    /// The draw's own, with any changes to its viewport.
    pub plan: Arc<Plan>,
    pub mesh: Mesh,
    pub report: DrawReport,
    is_kept: Vec<bool>,
}

impl Triangles {
    /// Shades the vertices of a draw that is about to be rendered.
    pub fn assemble(view: &DrawView<'_>, plan: Arc<Plan>, stage: &mut VertexStage) -> Self {
        let DrawView { level, memory, target, .. } = *view;
        let draw = Draw { plan, ..view.draw.clone() };
        let mut report = DrawReport { triangle_numbers: Some(Vec::new()), ..DrawReport::default() };
        let (mut mesh, mut unfinished) = (Mesh::default(), view.pass.unfinished);
        mesh.clear(target.bands());
        let job = DrawJob { level, memory, draw: &draw, index: 0, mesh: &mut mesh, report: &mut report };
        stage.run(job, &mut unfinished, false);
        let mut is_kept = vec![false; report.assembled.len()];
        for &number in report.triangle_numbers.iter().flatten() {
            is_kept[number as usize] = true;
        }
        Self { level, plan: draw.plan, mesh, report, is_kept }
    }

    /// The same without the scissor test, which the pipeline applies to whole triangles too.
    pub fn unscissored(view: &DrawView<'_>, stage: &mut VertexStage) -> Self {
        let mut registers = view.processor.registers.clone();
        if !registers.applies(FragmentTest::Scissor) {
            return Self::assemble(view, view.draw.plan.clone(), stage);
        }
        registers.set(FragmentTest::Scissor.switch(), 0);
        let combiner = view.draw.plan.fragment.combiner.clone();
        Self::assemble(view, view.plan_with(&registers, &view.target, combiner), stage)
    }

    pub fn count(&self) -> usize {
        self.is_kept.len()
    }

    /// Whether any part of a triangle goes on to the rasteriser.
    pub fn is_kept(&self, number: usize) -> bool {
        self.is_kept[number]
    }

    pub fn vertices(&self, number: usize) -> [Vertex; 3] {
        self.report.assembled[number].map(|id: VertexId| self.mesh.vertex(id, &self.plan.primitive.varyings))
    }

    pub fn viewport(&self) -> &Viewport {
        &self.plan.primitive.viewport
    }

    /// The stage that loses a triangle, given that it makes no fragment.
    pub fn cause_of(&self, number: usize) -> Cause {
        let vertices = self.vertices(number);
        let [a, b, c] = vertices.each_ref().map(position);
        if [a, b, c].as_flattened().iter().any(|axis| !axis.is_finite()) || a == b || b == c || c == a {
            return Cause::Degenerate;
        }
        let sides = [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]];
        let sides = sides.map(|[x, y]| Plane::through_origin([x, y, 0.0, 1.0]));
        let inside = clip(vertices, sides.into_iter().chain(self.viewport().planes().iter().copied()));
        if is_line([a, b, c]) {
            return Cause::Degenerate;
        }
        if inside.len() < 3 {
            return Cause::Clipped;
        }
        let corners = self.project(&inside);
        if self.faces_away(&corners) {
            Cause::Culled
        } else if self.misses_bounds(&corners) {
            Cause::Viewport
        } else {
            Cause::TooSmall
        }
    }

    /// Where a triangle would lie if nothing clipped it in depth or by the user's plane.
    pub fn silhouette(&self, number: usize) -> Corners {
        let vertices = self.vertices(number);
        if vertices.iter().flat_map(position).any(|axis| !axis.is_finite()) {
            return Corners::new();
        }
        let planes = self.viewport().guard_planes().iter().copied();
        let is_crossed = |plane: &Plane| vertices.iter().any(|vertex| plane.distance(position(vertex)) < 0.0);
        self.project(&clip(vertices, planes.filter(is_crossed)))
    }

    pub fn faces_away(&self, corners: &Corners) -> bool {
        let area = twice_area(corners);
        area != 0.0 && if area > 0.0 { self.viewport().culls_positive } else { self.viewport().culls_negative }
    }

    fn misses_bounds(&self, corners: &Corners) -> bool {
        let bounds = self.viewport().bounds;
        let misses = |axis: usize, first: i32, end: i32| {
            let mut values = corners.iter().map(|corner| corner[axis]);
            first >= end || values.clone().all(|it| it < first as f32) || values.all(|it| it > end as f32)
        };
        misses(0, bounds.left, bounds.right) || misses(1, bounds.top, bounds.bottom)
    }

    fn project(&self, polygon: &[Vertex]) -> Corners {
        let mut axes = [Lanes::filled(1.0); 4];
        for (lane, vertex) in polygon.iter().enumerate() {
            for (axis, value) in axes.iter_mut().zip(position(vertex)) {
                axis.0[lane] = value.to_bits();
            }
        }
        let [x, y] = dispatch!(self.level, simd => {
            let corners = self.viewport().project(each!(axis => axes[axis].floats(simd)));
            [Lanes::of(corners.x), Lanes::of(corners.y)]
        });
        (0..polygon.len()).map(|lane| [x, y].map(|axis| axis.int(lane) as f32 / SUBPIXELS as f32)).collect()
    }
}

pub fn position(vertex: &Vertex) -> Position {
    std::array::from_fn(|axis| vertex[usize::from(semantic::POSITION) + axis])
}

fn edges(corners: &[[f32; 2]]) -> impl Iterator<Item = [[f64; 2]; 2]> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(from, to)| [from, to].map(|it| it.map(f64::from)))
}

fn twice_area(corners: &[[f32; 2]]) -> f64 {
    edges(corners).map(|[from, to]| from[0] * to[1] - to[0] * from[1]).sum()
}

/// Whether a point lies within a convex polygon, and not on its edge.
pub fn encloses(corners: &[[f32; 2]], [x, y]: [f64; 2]) -> bool {
    let area = twice_area(corners);
    let side = |[from, to]: [[f64; 2]; 2]| (to[0] - from[0]) * (y - from[1]) - (to[1] - from[1]) * (x - from[0]);
    area != 0.0 && edges(corners).filter(|[from, to]| from != to).all(|edge| side(edge) * area > 0.0)
}

/// Whether a triangle in front of the camera is seen as a line.
fn is_line(positions: [Position; 3]) -> bool {
    if positions.iter().any(|&[.., w]| w <= 0.0) {
        return false;
    }
    let corners = positions.map(|[x, y, _, w]| [x / w, y / w]);
    let squared_length = |[from, to]: [[f64; 2]; 2]| (to[0] - from[0]).powi(2) + (to[1] - from[1]).powi(2);
    twice_area(&corners).abs() <= THINNEST * edges(&corners).map(squared_length).fold(0.0, f64::max)
}

impl DrawView<'_> {
    /// The triangles that it assembles, as a wireframe. Those that are behind the camera or far off the target are left
    /// out. Call it before the draw is [rendered](Self::is_rendered), when a strip that it continues is still known.
    pub fn outlines(&self) -> impl Iterator<Item = Outline> + use<> {
        let triangles = Triangles::unscissored(self, &mut VertexStage::default());
        (0..triangles.count()).filter_map(move |number| {
            let corners = triangles.silhouette(number);
            (corners.len() >= 3).then(|| Outline { is_drawn: triangles.is_kept(number), corners: corners.to_vec() })
        })
    }
}
