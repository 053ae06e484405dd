//! How depth and the weights of a triangle's vertices change across the screen.

use crate::lanes::*;
use crate::primitive::{Corner, SUBPIXELS};

/// The change for a step of one pixel in x and in y.
pub type Slope = [f32; 2];

/// Planes through a triangle's first vertex.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gradients {
    /// The first vertex, less half a pixel, so that whole numbers are the centres of pixels.
    pub origin: [f32; 2],
    depth: f32,
    depth_slope: Slope,
    pub inverse_w: f32,
    pub inverse_w_slope: Slope,
    /// The weights of the second and third vertex, over w.
    pub weight_slopes: [Slope; 2],
}

/// Sixteen pixels, measured from a triangle's first vertex.
#[derive(Clone, Copy)]
pub struct Offsets<S: Simd>(pub [Floats<S>; 2]);

impl<S: Simd> Offsets<S> {
    #[inline(always)]
    pub fn along(self, slope: Slope) -> Floats<S> {
        self.0[0] * slope[0] + self.0[1] * slope[1]
    }
}

impl Gradients {
    #[inline(always)]
    pub fn new([a, b, c]: &[Corner; 3]) -> Self {
        let (to_b, to_c) = ([b.x - a.x, b.y - a.y], [c.x - a.x, c.y - a.y]);
        let area = i64::from(to_b[0]) * i64::from(to_c[1]) - i64::from(to_c[0]) * i64::from(to_b[1]);
        let scale = SUBPIXELS as f32 / area as f32;
        let towards_b = [to_c[1] as f32 * scale, -to_c[0] as f32 * scale];
        let towards_c = [-to_b[1] as f32 * scale, to_b[0] as f32 * scale];
        let slope = |at_b: f32, at_c: f32| each!(axis in [0, 1] => towards_b[axis] * at_b + towards_c[axis] * at_c);
        Self {
            origin: [a.x as f32 / SUBPIXELS as f32 - 0.5, a.y as f32 / SUBPIXELS as f32 - 0.5],
            depth: a.depth,
            depth_slope: slope(b.depth - a.depth, c.depth - a.depth),
            inverse_w: a.inverse_w,
            inverse_w_slope: slope(b.inverse_w - a.inverse_w, c.inverse_w - a.inverse_w),
            weight_slopes: [towards_b.map(|step| step * b.inverse_w), towards_c.map(|step| step * c.inverse_w)],
        }
    }

    /// `positions` hold the column in their low half, and the row above it.
    #[inline(always)]
    pub fn offsets<S: Simd>(&self, positions: Words<S>) -> Offsets<S> {
        Offsets([to_floats(positions & 0xFFFF) - self.origin[0], to_floats(positions >> 16) - self.origin[1]])
    }

    #[inline(always)]
    pub fn inverse_w<S: Simd>(&self, offsets: Offsets<S>) -> Floats<S> {
        offsets.along(self.inverse_w_slope) + self.inverse_w
    }

    /// The weights of the second and third vertex.
    #[inline(always)]
    pub fn weights<S: Simd>(&self, offsets: Offsets<S>) -> [Floats<S>; 2] {
        let w = self.inverse_w(offsets).recip();
        each!(at in [0, 1] => offsets.along(self.weight_slopes[at]) * w)
    }

    /// The slopes of those weights, if w is 1 all over, as it is in 2D: they then need no division.
    #[inline(always)]
    pub fn flat_weight_slopes(&self) -> Option<[Slope; 2]> {
        (self.inverse_w == 1.0 && self.inverse_w_slope == [0.0; 2]).then_some(self.weight_slopes)
    }

    /// How those weights change with x and with y. A 2×2 quad shares the slopes at its centre (assumed).
    #[inline(always)]
    pub fn weight_steps<S: Simd>(&self, positions: Words<S>) -> [[Floats<S>; 2]; 2] {
        let Offsets([x, y]) = self.offsets(positions & !0x1_0001);
        let centre = Offsets([x + 0.5, y + 0.5]);
        let inverse_w = self.inverse_w(centre);
        let scale = (inverse_w * inverse_w).recip();
        // By the quotient rule, in which the terms along the step cancel.
        each!(axis in [0, 1] => each!(at in [0, 1] => {
            let (own, divisor) = (self.weight_slopes[at], self.inverse_w_slope);
            let twist = own[axis] * divisor[1 - axis] - own[1 - axis] * divisor[axis];
            (centre.0[1 - axis] * twist + own[axis] * self.inverse_w) * scale
        }))
    }

    /// From 0 to 1.
    #[inline(always)]
    pub fn depth<S: Simd>(&self, offsets: Offsets<S>, is_w_buffer: bool) -> Floats<S> {
        let depth = offsets.0[0] * self.depth_slope[0] + (offsets.0[1] * self.depth_slope[1] + self.depth);
        clamp(if is_w_buffer { depth / self.inverse_w(offsets) } else { depth }, 0.0, 1.0)
    }
}
