//! Decides, for 16 triangles at once, which can reach a pixel.

use super::{Corners, SUBPIXELS, Viewport};
use crate::base::simd::*;

/// Twice the signed area, in square subpixels. It is exact until it is rounded to an `f32`.
#[inline(always)]
pub fn twice_area<S: Simd>([a, b, c]: &[Corners<S>; 3]) -> Floats<S> {
    let sides = each!(at => {
        let (first, last) = [b.x - a.x, c.y - a.y, c.x - a.x, b.y - a.y][at].to_float::<Floats<S>>().widen();
        [first, last]
    });
    let [first, last] = each!(half in [0, 1] => sides[0][half] * sides[1][half] - sides[2][half] * sides[3][half]);
    first.narrow(last)
}

/// What becomes of 16 triangles, if they need no clipping.
pub struct Verdicts {
    /// A bit for each that faces the right way and has a centre of a drawable pixel within its bounds.
    pub kept: u16,
    /// A bit for each whose area is negative.
    pub reversed: u16,
    /// The left and top of their bounds, and the right and bottom, each with the row in its high half.
    pub bounds: [Lanes; 2],
    /// A guess at the work of drawing those that are kept, in pixels.
    pub pixels: u32,
}

impl Verdicts {
    #[inline(always)]
    pub fn new<S: Simd>(viewport: &Viewport, corners: &[Corners<S>; 3]) -> Self {
        let ([a, b, c], area, limits) = (corners, twice_area(corners), viewport.bounds);
        let [(left, right), (top, bottom)] = each!(axis in [0, 1] => {
            let [a, b, c] = [[a.x, b.x, c.x], [a.y, b.y, c.y]][axis];
            let first = (a.min(b).min(c) + (SUBPIXELS / 2 - 1)) >> SUBPIXELS.ilog2();
            let end = (a.max(b).max(c) + SUBPIXELS / 2) >> SUBPIXELS.ilog2();
            (first.max([limits.left, limits.top][axis]), end.min([limits.right, limits.bottom][axis]))
        });
        let sides = [area.simd_lt(0.0), area.simd_gt(0.0)];
        let [negative, positive] = each!(at in [0, 1] => sides[at] & Mask::splat(area.token(), !viewport.culls[at]));
        let kept = (negative | positive) & left.simd_lt(right) & top.simd_lt(bottom);
        Self {
            kept: bits(kept),
            reversed: bits(sides[0]),
            bounds: [Lanes::of(left | top << 16), Lanes::of(right | bottom << 16)],
            pixels: (((right - left + 4) * (bottom - top + 4)) & kept.to_vector()).reduce_sum().cast_unsigned(),
        }
    }
}
