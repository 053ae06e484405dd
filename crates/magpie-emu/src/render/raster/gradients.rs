//! How depth and the weights of a triangle's vertices change across the screen.

use bytemuck::{Pod, Zeroable};
use magpie_pica::register::depthmap_enable;

use crate::base::registers::Registers;
use crate::base::simd::*;
use crate::render::geometry::primitive::{Corners, SUBPIXELS, twice_area};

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
pub struct Offsets<S: Simd>([Floats<S>; 2]);

impl<S: Simd> Offsets<S> {
    #[inline(always)]
    fn along(self, slope: &Slope) -> Floats<S> {
        self.0[0] * slope[0] + self.0[1] * slope[1]
    }
}

impl Gradients {
    /// The fields of 16 triangles' gradients, in order.
    #[inline(always)]
    pub fn fields<S: Simd>(corners: &[Corners<S>; 3]) -> [[Floats<S>; 4]; 3] {
        let [a, b, c] = corners;
        let scale = Floats::splat(a.x.token(), SUBPIXELS as f32) / twice_area(corners);
        let [towards_b, towards_c] = each!(at in [0, 1] => {
            let across = [[c.y - a.y, a.x - c.x], [a.y - b.y, b.x - a.x]][at];
            each!(axis in [0, 1] => across[axis].to_float::<Floats<S>>() * scale)
        });
        let [depth, inverse_w] = each!(at in [0, 1] => {
            let [a, b, c] = [[a.depth, b.depth, c.depth], [a.inverse_w, b.inverse_w, c.inverse_w]][at];
            each!(axis in [0, 1] => towards_b[axis] * (b - a) + towards_c[axis] * (c - a))
        });
        let origin = each!(axis in [0, 1] => [a.x, a.y][axis].to_float::<Floats<S>>() * (1.0 / SUBPIXELS as f32) - 0.5);
        [
            [origin[0], origin[1], depth[0], depth[1]],
            [inverse_w[0], inverse_w[1], a.depth, a.inverse_w],
            each!(at => [towards_b, towards_c][at / 2][at % 2] * [b.inverse_w, c.inverse_w][at / 2]),
        ]
    }

    /// `positions` hold the column in their low half, and the row above it.
    #[inline(always)]
    pub fn offsets<S: Simd>(&self, positions: Words<S>) -> Offsets<S> {
        Offsets([to_floats(positions & 0xFFFF) - self.origin[0], to_floats(positions >> 16) - self.origin[1]])
    }

    /// The same for the `pixels` of a block, measured from the `first`. Every sum is exact.
    #[inline(always)]
    pub fn block_offsets<S: Simd>(&self, pixels: Words<S>, first: u32) -> Offsets<S> {
        let [x, y] = [(first & 0xFFFF) as i32 as f32 - self.origin[0], (first >> 16) as i32 as f32 - self.origin[1]];
        Offsets([to_floats(pixels & 0xFFFF) + x, to_floats(pixels >> 16) + y])
    }

    #[inline(always)]
    fn inverse_w<S: Simd>(&self, offsets: Offsets<S>) -> Floats<S> {
        offsets.along(&self.inverse_w_slope) + self.inverse_w
    }

    /// The weights of the second and third vertex.
    #[inline(always)]
    pub fn weights<S: Simd>(&self, offsets: Offsets<S>) -> [Floats<S>; 2] {
        let w = self.inverse_w(offsets).recip();
        each!(at in [0, 1] => offsets.along(&self.weight_slopes[at]) * w)
    }

    /// Whether w is 1 all over, as it is in 2D.
    #[inline(always)]
    pub fn is_flat(&self) -> bool {
        let [along_x, along_y] = self.inverse_w_slope.map(f32::to_bits);
        self.inverse_w.to_bits() == 1f32.to_bits() && (along_x | along_y) << 1 == 0
    }

    /// Those weights then need no division.
    #[inline(always)]
    pub fn flat_weights<S: Simd>(&self, offsets: Offsets<S>) -> [Floats<S>; 2] {
        each!(at in [0, 1] => offsets.along(&self.weight_slopes[at]))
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
            let (own, divisor) = (&self.weight_slopes[at], &self.inverse_w_slope);
            let twist = own[axis] * divisor[1 - axis] - own[1 - axis] * divisor[axis];
            (centre.0[1 - axis] * twist + own[axis] * self.inverse_w) * scale
        }))
    }

    /// From 0 to 1.
    #[inline(always)]
    pub fn depth<S: Simd>(&self, offsets: Offsets<S>, mode: DepthMode) -> Floats<S> {
        let depth = offsets.0[0] * self.depth_slope[0] + (offsets.0[1] * self.depth_slope[1] + self.depth);
        clamp(if mode == DepthMode::W { depth / self.inverse_w(offsets) } else { depth }, 0.0, 1.0)
    }
}
