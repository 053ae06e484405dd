//! Finds the pixels of each triangle, a 4×4 block at a time, and queues those that may show.

use super::{BAND_ROWS, Band, EarlyDepth, Gradients, Offsets};
use crate::fragment::{FragmentStage, Plan};
use crate::lanes::*;
use crate::output::Timing;
use crate::primitive::{Corner, Draw, Mesh, Rectangle, SUBPIXELS, Triangle};

/// The blocks in a band of the widest buffer.
const MAX_BLOCKS: usize = 1024 * BAND_ROWS / LANES;

/// Room for the position and the coverage of each block of one triangle.
pub struct FoundBlocks(Box<[(u32, u16); MAX_BLOCKS]>);

impl Default for FoundBlocks {
    fn default() -> Self {
        Self(Box::new([(0, 0); MAX_BLOCKS]))
    }
}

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
    let draw_of = |&triangle: &u32| mesh.triangles[triangle as usize].draw;
    let plan_of = |triangle: &u32| &*draws[draw_of(triangle) as usize].plan;
    let shares_plan = |a: &u32, b: &u32| draw_of(a) == draw_of(b) || std::ptr::eq(plan_of(a), plan_of(b));
    for triangles in mesh.bands[band.index].chunk_by(shares_plan) {
        let plan = plan_of(&triangles[0]);
        let is_plain = plan.early_depth.is_none() && band.meter.is_none();
        let mut scanner = Scanner { level, mesh, plan, band, stage };
        match plan.output.depth_stencil.timing {
            Timing::Never if is_plain => dispatch!(level, simd => scanner.scan_all::<_, NO_TESTS>(simd, triangles)),
            Timing::Early if is_plain && !plan.is_w_buffer && !plan.output.depth_stencil.has_stencil() => {
                dispatch!(level, simd => scanner.scan_all::<_, DEPTH_ONLY>(simd, triangles));
            }
            _ => dispatch!(level, simd => scanner.scan_all::<_, ANY_TESTS>(simd, triangles)),
        }
        scanner.flush();
    }
}

/// What the scanner is compiled to expect. Most draws need one of the first two, whose loops are much shorter.
const NO_TESTS: u8 = 0;
const DEPTH_ONLY: u8 = 1;
const ANY_TESTS: u8 = 2;

/// The side of an edge that a triangle is on, as a function that is not negative there.
#[derive(Clone, Copy)]
struct Edge {
    /// The value at the first pixel of a block.
    value: i32,
    per_x: i32,
    per_y: i32,
}

impl Edge {
    /// A centre on an edge belongs to the triangle of greater x or, failing that, of greater window y (assumed).
    #[inline(always)]
    fn new(from: &Corner, to: &Corner, [left, top]: [i32; 2], is_flipped: bool) -> Self {
        let (per_x, per_y) = (from.y - to.y, to.x - from.x);
        let owns_ties = 2 * per_x + i32::from((per_y > 0) != is_flipped) > 0;
        let centre = |pixel: i32, origin: i32| i64::from(pixel * SUBPIXELS + SUBPIXELS / 2 - origin);
        let exact = i64::from(per_x) * centre(left, from.x) + i64::from(per_y) * centre(top, from.y);
        // Steps are whole pixels, so the subpixel bits can never change the sign.
        Self { value: ((exact - i64::from(!owns_ties)) >> SUBPIXELS.ilog2()) as i32, per_x, per_y }
    }

    /// The values over a block. Its lower half is its upper half, two rows down.
    #[inline(always)]
    fn values<S: Simd>(self, simd: S) -> Ints<S> {
        let upper =
            COLUMNS.ints(simd).split().0 * self.per_x + (ROWS.ints(simd).split().0.simd_gt(0).to_vector() & self.per_y);
        (upper + self.value).combine(upper + (self.value + 2 * self.per_y))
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
    fn scan_all<S: Simd, const TESTS: u8>(&mut self, simd: S, triangles: &[u32]) {
        for &triangle in triangles {
            let triangle = &self.mesh.triangles[triangle as usize];
            self.scan::<S, TESTS>(simd, triangle);
            if let (ANY_TESTS, Some(meter)) = (TESTS, &mut self.band.meter) {
                meter.triangle(self.level, self.mesh, self.plan, triangle);
            }
        }
    }

    #[inline(always)]
    fn scan<S: Simd, const TESTS: u8>(&mut self, simd: S, triangle: &Triangle) {
        let corners = each!(at in [0, 1, 2] => self.mesh.corner(triangle.vertices[at]));
        let count = self.find_blocks(simd, triangle.bounds, &corners);
        if count == 0 {
            return;
        }
        let gradients = Gradients::new(&corners);
        let is_cut = self.plan.viewport.cuts(triangle.bounds);
        let first_block = gradients.offsets(block_positions(simd));
        for nth in 0..count {
            let (position, mut covered) = self.stage.found.0[nth % MAX_BLOCKS];
            let (x, y) = ((position & 0xFFFF) as i32, (position >> 16) as i32);
            let block = self.band.block(x, y);
            if is_cut {
                covered &= self.plan.viewport.drawable_pixels(x, y);
            }
            if TESTS != NO_TESTS {
                let offsets = Offsets([first_block.0[0] + x as f32, first_block.0[1] + y as f32]);
                let depth = gradients.depth(offsets, TESTS == ANY_TESTS && self.plan.is_w_buffer);
                let mask = Mask::from_bitmask(simd, covered.into());
                covered = match TESTS {
                    DEPTH_ONLY => self.plan.output.depth_stencil.apply_depth(depth, mask, &mut self.band.depth[block]),
                    _ => self.test(block, position, depth, mask),
                }
                .to_bitmask() as u16;
            }
            self.stage.queue.push(simd, block, position, covered);
            if self.stage.queue.is_full() {
                self.stage.queue.end_run(triangle.vertices, &gradients);
                self.flush();
            }
        }
        self.stage.queue.end_run(triangle.vertices, &gradients);
    }

    /// Lists the blocks of the band that a triangle covers, and returns their number. Which they are cannot be
    /// predicted, so nothing branches on it.
    #[inline(always)]
    fn find_blocks<S: Simd>(&mut self, simd: S, bounds: Rectangle, corners: &[Corner; 3]) -> usize {
        let (left, top) = (bounds.left & !3, bounds.top.max(self.band.top()) & !3);
        let bottom = bounds.bottom.min(self.band.top() + BAND_ROWS as i32);
        let edges = each!(at in [0, 1, 2] => Edge::new(&corners[at], &corners[(at + 1) % 3], [left, top], self.plan.is_flipped));
        let mut row = each!(at in [0, 1, 2] => edges[at].values(simd));
        let (found, mut count, mut y) = (&mut *self.stage.found.0, 0, top);
        while y < bottom {
            let (mut values, mut x) = (row, left);
            while x < bounds.right {
                let covered = !(values[0] | values[1] | values[2]).simd_lt(0).to_bitmask() as u16;
                found[count % MAX_BLOCKS] = ((x | y << 16) as u32, covered);
                count += usize::from(covered != 0);
                values = each!(at in [0, 1, 2] => values[at] + edges[at].per_x * 4);
                x += 4;
            }
            row = each!(at in [0, 1, 2] => row[at] + edges[at].per_y * 4);
            y += 4;
        }
        count
    }

    /// Runs the tests that need no colour.
    #[inline(always)]
    fn test<S: Simd>(&mut self, block: usize, position: u32, depth: Floats<S>, mut passing: Mask<S>) -> Mask<S> {
        let (plan, tests) = (self.plan, &self.plan.output.depth_stencil);
        if let Some(early_depth) = plan.early_depth {
            passing &= early_depth.passes(depth, &self.band.early_depth[block]);
        }
        let fragments = passing;
        match tests.timing {
            Timing::Early => passing = tests.apply(depth, passing, &mut self.band.depth[block]),
            Timing::Both => passing &= tests.depth_passes(depth, &self.band.depth[block]),
            Timing::Never | Timing::Late => {}
        }
        if plan.early_depth.is_some() && tests.timing == Timing::Early {
            let stored = &mut self.band.early_depth[block];
            *stored = Lanes::of(passing.select(EarlyDepth::coarse(depth), stored.words(depth.token())));
        }
        if let Some(meter) = &mut self.band.meter {
            meter.block(position, fragments.to_bitmask(), passing.to_bitmask());
        }
        passing
    }

    #[inline(never)]
    fn flush(&mut self) {
        self.stage.shade(self.level, self.plan, self.mesh, self.band);
    }
}
