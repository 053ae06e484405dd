//! Finds the pixels of each triangle, a 4×4 block at a time, and queues those that may show.

use super::{BAND_ROWS, Band, EarlyDepth, Gradients};
use crate::fragment::{FragmentStage, Plan};
use crate::lanes::*;
use crate::output::Timing;
use crate::primitive::{Corner, Draw, Mesh, Rectangle, SUBPIXELS, Triangle};

/// The column and row of each pixel of a block, in Z order.
const COLUMNS: Lanes = Lanes([0, 1, 0, 1, 2, 3, 2, 3, 0, 1, 0, 1, 2, 3, 2, 3]);
const ROWS: Lanes = Lanes([0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 3, 3, 2, 2, 3, 3]);

/// The pixels of a block at the origin: the column in the low half, and the row above it.
#[inline(always)]
pub fn block_positions<S: Simd>(simd: S) -> Words<S> {
    COLUMNS.words(simd) | ROWS.words(simd) << 16
}

/// Draws the part of a mesh that lies in one band.
pub fn draw_band(level: Level, mesh: &Mesh, draws: &[Draw], band: &mut Band<'_>, stage: &mut FragmentStage) {
    let plan_of = |&triangle: &u32| &*draws[mesh.triangles[triangle as usize].draw as usize].plan;
    for triangles in mesh.bands[band.index].chunk_by(|a, b| std::ptr::eq(plan_of(a), plan_of(b))) {
        let mut scanner = Scanner { level, mesh, plan: plan_of(&triangles[0]), band, stage };
        dispatch!(level, simd => {
            for &triangle in triangles {
                scanner.scan(simd, &mesh.triangles[triangle as usize]);
            }
        });
        scanner.flush();
    }
}

/// The side of an edge that a triangle is on: where `value` is not negative.
#[derive(Clone, Copy)]
struct Edge<S: Simd> {
    value: Ints<S>,
    column_step: i32,
    row_step: i32,
}

impl<S: Simd> Edge<S> {
    /// A centre on an edge belongs to the triangle of greater x or, failing that, of greater window y (assumed).
    #[inline(always)]
    fn new(simd: S, from: &Corner, to: &Corner, [left, top]: [i32; 2], is_flipped: bool) -> Self {
        let (per_x, per_y) = (from.y - to.y, to.x - from.x);
        let owns_ties = (per_x > 0) | ((per_x == 0) & ((per_y > 0) != is_flipped));
        let centre = |pixel: i32, origin: i32| i64::from(pixel * SUBPIXELS + SUBPIXELS / 2 - origin);
        let exact = i64::from(per_x) * centre(left, from.x) + i64::from(per_y) * centre(top, from.y);
        // Steps are whole pixels, so the subpixel bits can never change the sign.
        let first = (exact - i64::from(!owns_ties)).div_euclid(SUBPIXELS.into()) as i32;
        let value = COLUMNS.ints(simd) * per_x + ROWS.ints(simd) * per_y + first;
        Self { value, column_step: per_x * 4, row_step: per_y * 4 }
    }
}

struct Scanner<'a, 'b> {
    level: Level,
    mesh: &'a Mesh,
    plan: &'a Plan,
    band: &'a mut Band<'b>,
    stage: &'a mut FragmentStage,
}

impl Scanner<'_, '_> {
    #[inline(always)]
    fn scan<S: Simd>(&mut self, simd: S, triangle: &Triangle) {
        let corners = each!(at in [0, 1, 2] => self.mesh.corner(triangle.vertices[at]));
        let gradients = Gradients::new(&corners);
        let (left, right) = (triangle.bounds.left & !3, triangle.bounds.right);
        let top = triangle.bounds.top.max(self.band.top()) & !3;
        let bottom = triangle.bounds.bottom.min(self.band.top() + BAND_ROWS as i32);
        let mut edges = each!(at in [0, 1, 2] => {
            Edge::new(simd, &corners[at], &corners[(at + 1) % 3], [left, top], self.plan.is_flipped)
        });
        let block_positions = block_positions(simd);
        let mut y = top;
        while y < bottom {
            let mut values = each!(at in [0, 1, 2] => edges[at].value);
            let mut x = left;
            while x < right {
                let covered = (values[0] | values[1] | values[2]).simd_ge(0);
                if covered.any_true() {
                    let positions = block_positions + (x | y << 16) as u32;
                    self.visit(self.band.block(x, y), positions, covered, &gradients);
                    if self.stage.queue.is_full() {
                        self.stage.queue.end_run(triangle.vertices, &gradients);
                        self.flush();
                    }
                }
                values = each!(at in [0, 1, 2] => values[at] + edges[at].column_step);
                x += 4;
            }
            edges = each!(at in [0, 1, 2] => Edge { value: edges[at].value + edges[at].row_step, ..edges[at] });
            y += 4;
        }
        self.stage.queue.end_run(triangle.vertices, &gradients);
        if let Some(meter) = &mut self.band.meter {
            meter.triangle(self.level, self.mesh, self.plan, triangle);
        }
    }

    /// Runs the tests that need no colour, and queues what passes.
    #[inline(always)]
    fn visit<S: Simd>(&mut self, block: usize, positions: Words<S>, mut passing: Mask<S>, gradients: &Gradients) {
        let (plan, tests) = (self.plan, &self.plan.output.depth_stencil);
        if plan.cuts_blocks {
            passing &= contains(plan.viewport.bounds, positions);
            if let Some(hole) = plan.viewport.hole {
                passing &= !contains(hole, positions);
            }
        }
        let mut fragments = passing;
        if tests.timing != Timing::Never || plan.early_depth.is_some() {
            let depth = gradients.depth(gradients.offsets(positions), plan.is_w_buffer);
            if let Some(early_depth) = plan.early_depth {
                passing &= early_depth.passes(depth, &self.band.early_depth[block]);
                fragments = passing;
            }
            match tests.timing {
                Timing::Early => passing = tests.apply(depth, passing, &mut self.band.depth[block]),
                Timing::Both => passing &= tests.depth_passes(depth, &self.band.depth[block]),
                Timing::Never | Timing::Late => {}
            }
            if plan.early_depth.is_some() && tests.timing == Timing::Early {
                let stored = &mut self.band.early_depth[block];
                *stored = Lanes::of(passing.select(EarlyDepth::coarse(depth), stored.words(depth.token())));
            }
        }
        self.stage.queue.push(block, positions, passing);
        if let Some(meter) = &mut self.band.meter {
            meter.block(positions[0], fragments.to_bitmask(), passing.to_bitmask());
        }
    }

    #[inline(never)]
    fn flush(&mut self) {
        self.stage.shade(self.level, self.plan, self.mesh, self.band);
    }
}

#[inline(always)]
fn contains<S: Simd>(rectangle: Rectangle, positions: Words<S>) -> Mask<S> {
    let (x, y) = ((positions & 0xFFFF).cast_signed(), (positions >> 16).cast_signed());
    x.simd_ge(rectangle.left) & x.simd_lt(rectangle.right) & y.simd_ge(rectangle.top) & y.simd_lt(rectangle.bottom)
}
