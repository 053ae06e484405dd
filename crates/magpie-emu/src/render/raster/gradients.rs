//! How depth and the weights of a triangle's vertices change across the screen.
//!
//! With perspective, a vertex's weight is not linear on the screen, but that weight over w is, and so is 1/w. A
//! fragment's weights are therefore the quotients of planes.

use bytemuck::{Pod, Zeroable};
use magpie_pica::register::depthmap_enable;

use crate::base::registers::Registers;
use crate::base::simd::*;
use crate::render::geometry::primitive::{Corners, SUBPIXELS, twice_area};
use crate::render::position::{Position, Positions};

/// What the depth buffer holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DepthMode {
    /// z/w, scaled and offset.
    Z,
    /// The same, multiplied by w.
    W,
}

impl DepthMode {
    pub fn new(registers: &Registers) -> Self {
        if registers.flag(depthmap_enable::Z_BUFFER) { Self::Z } else { Self::W }
    }
}

/// The change for a step of one pixel in x and in y.
type Slope = [f32; 2];

/// The weights of a triangle's second and third vertex. The first has the rest.
pub type Weights<S> = [Floats<S>; 2];

/// Planes through a triangle's first vertex. The order of the fields is that of [`Self::fields`].
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Gradients {
    /// The first vertex, less half a pixel, so that whole numbers are the centres of pixels.
    origin: [f32; 2],
    depth_slope: Slope,
    inverse_w_slope: Slope,
    depth: f32,
    inverse_w: f32,
    /// The weights of the second and third vertex, over w.
    weight_slopes: [Slope; 2],
}

/// Sixteen pixels, measured from a triangle's first vertex.
#[derive(Clone, Copy)]
pub struct Offsets<S: Simd> {
    x: Floats<S>,
    y: Floats<S>,
}

impl<S: Simd> Offsets<S> {
    #[inline(always)]
    fn along(self, [per_x, per_y]: &Slope) -> Floats<S> {
        // By reference, each is loaded straight into every lane. By value, the two would pass through one integer.
        self.x * *per_x + self.y * *per_y
    }
}

impl Gradients {
    /// The fields of 16 triangles' gradients, in order.
    #[inline(always)]
    pub fn fields<S: Simd>(corners: &[Corners<S>; 3]) -> [[Floats<S>; 4]; 3] {
        let [a, b, c] = corners;
        // The slopes of the weights of b and c on the screen, before perspective.
        let scale = Floats::splat(a.x.token(), SUBPIXELS as f32) / twice_area(corners);
        let (b_x, b_y) = (floats(c.y - a.y) * scale, floats(a.x - c.x) * scale);
        let (c_x, c_y) = (floats(a.y - b.y) * scale, floats(b.x - a.x) * scale);

        let (depth_b, depth_c) = (b.depth - a.depth, c.depth - a.depth);
        let (inverse_b, inverse_c) = (b.inverse_w - a.inverse_w, c.inverse_w - a.inverse_w);
        let origin_x = floats(a.x) * (1.0 / SUBPIXELS as f32) - 0.5;
        let origin_y = floats(a.y) * (1.0 / SUBPIXELS as f32) - 0.5;
        [
            [origin_x, origin_y, b_x * depth_b + c_x * depth_c, b_y * depth_b + c_y * depth_c],
            [b_x * inverse_b + c_x * inverse_c, b_y * inverse_b + c_y * inverse_c, a.depth, a.inverse_w],
            [b_x * b.inverse_w, b_y * b.inverse_w, c_x * c.inverse_w, c_y * c.inverse_w],
        ]
    }

    #[inline(always)]
    pub fn offsets<S: Simd>(&self, positions: Positions<S>) -> Offsets<S> {
        Offsets { x: to_floats(positions.x()) - self.origin[0], y: to_floats(positions.y()) - self.origin[1] }
    }

    /// The same for the block at `first`, with no vector to convert. The result is equal, because every sum is exact.
    #[inline(always)]
    pub fn block_offsets<S: Simd>(&self, simd: S, first: Position) -> Offsets<S> {
        let within = Positions::of_block(simd, Position::default());
        let x = first.x().cast_signed() as f32 - self.origin[0];
        let y = first.y().cast_signed() as f32 - self.origin[1];
        Offsets { x: to_floats(within.x()) + x, y: to_floats(within.y()) + y }
    }

    #[inline(always)]
    fn inverse_w<S: Simd>(&self, offsets: Offsets<S>) -> Floats<S> {
        offsets.along(&self.inverse_w_slope) + self.inverse_w
    }

    #[inline(always)]
    pub fn weights<S: Simd>(&self, offsets: Offsets<S>) -> Weights<S> {
        let w = self.inverse_w(offsets).recip();
        let [second, third] = self.flat_weights(offsets);
        [second * w, third * w]
    }

    /// Whether w is 1 all over, as it is in 2D.
    #[inline(always)]
    pub fn is_flat(&self) -> bool {
        // Testing the bits takes one branch for both slopes. The shift drops the sign of a zero.
        let [along_x, along_y] = self.inverse_w_slope.map(f32::to_bits);
        self.inverse_w.to_bits() == 1f32.to_bits() && (along_x | along_y) << 1 == 0
    }

    /// The weights of a triangle that [is flat](Self::is_flat), which need no division.
    #[inline(always)]
    pub fn flat_weights<S: Simd>(&self, offsets: Offsets<S>) -> Weights<S> {
        [offsets.along(&self.weight_slopes[0]), offsets.along(&self.weight_slopes[1])]
    }

    /// How the weights change with x and with y. A 2×2 quad shares the slopes at its centre (assumed).
    #[inline(always)]
    pub fn weight_steps<S: Simd>(&self, positions: Positions<S>) -> [Weights<S>; 2] {
        let corner = self.offsets(positions.quad_origins());
        let centre = Offsets { x: corner.x + 0.5, y: corner.y + 0.5 };
        let inverse_w = self.inverse_w(centre);
        let scale = (inverse_w * inverse_w).recip();
        // This is the quotient rule, in which the terms along the step cancel and leave those across it.
        each!(axis in [0, 1] => {
            let (other_axis, across) = if axis == 0 { (1, centre.y) } else { (0, centre.x) };
            each!(vertex in [0, 1] => {
                let (own, divisor) = (&self.weight_slopes[vertex], &self.inverse_w_slope);
                let twist = own[axis] * divisor[other_axis] - own[other_axis] * divisor[axis];
                (across * twist + own[axis] * self.inverse_w) * scale
            })
        })
    }

    /// From 0 to 1.
    #[inline(always)]
    pub fn depth<S: Simd>(&self, offsets: Offsets<S>, mode: DepthMode) -> Floats<S> {
        let z_over_w = offsets.x * self.depth_slope[0] + (offsets.y * self.depth_slope[1] + self.depth);
        let depth = match mode {
            DepthMode::Z => z_over_w,
            DepthMode::W => z_over_w / self.inverse_w(offsets),
        };
        clamp(depth, 0.0, 1.0)
    }
}

#[inline(always)]
fn floats<S: Simd>(values: Ints<S>) -> Floats<S> {
    values.to_float()
}
