//! Decides, for 16 triangles at once, which can reach a pixel.

use bytemuck::{Pod, Zeroable};

use super::{Corners, SUBPIXELS, Viewport};
use crate::base::simd::*;
use crate::render::position::{Position, Positions};

/// Twice the signed area, in square subpixels. It is exact until it is rounded to an `f32`.
#[inline(always)]
pub fn twice_area<S: Simd>([a, b, c]: &[Corners<S>; 3]) -> Floats<S> {
    // The products have up to 40 bits, so they are taken as `f64`, half of the lanes at a time.
    let (ab_x, ab_y) = ((b.x - a.x).to_float::<Floats<S>>().widen(), (b.y - a.y).to_float::<Floats<S>>().widen());
    let (ac_x, ac_y) = ((c.x - a.x).to_float::<Floats<S>>().widen(), (c.y - a.y).to_float::<Floats<S>>().widen());
    let first_half = ab_x.0 * ac_y.0 - ac_x.0 * ab_y.0;
    let second_half = ab_x.1 * ac_y.1 - ac_x.1 * ab_y.1;
    first_half.narrow(second_half)
}

/// Along one axis: the first pixel whose centre lies between three positions, and the one after the last.
#[inline(always)]
fn pixels_between<S: Simd>([a, b, c]: [Ints<S>; 3], least: i32, end: i32) -> (Ints<S>, Ints<S>) {
    let first = (a.min(b).min(c) + (SUBPIXELS / 2 - 1)) >> SUBPIXELS.ilog2();
    let after_last = (a.max(b).max(c) + SUBPIXELS / 2) >> SUBPIXELS.ilog2();
    (first.max(least), after_last.min(end))
}

/// The drawable pixels that a triangle may cover: the first, and the one diagonally past the last.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Bounds {
    pub first: Position,
    pub end: Position,
}

/// What becomes of 16 triangles, if they need no clipping.
pub struct Verdicts {
    /// A bit for each that faces the right way and has a centre of a drawable pixel within its bounds.
    pub kept: u16,
    /// A bit for each whose area is negative.
    pub reversed: u16,
    /// The two corners of their [`Bounds`].
    first_pixels: Lanes,
    end_pixels: Lanes,
    /// A guess at the work of drawing those that are kept, in pixels.
    pub pixels: u32,
}

impl Verdicts {
    #[inline(always)]
    pub fn new<S: Simd>(viewport: &Viewport, corners: &[Corners<S>; 3]) -> Self {
        let ([a, b, c], area) = (corners, twice_area(corners));
        let limits = viewport.bounds;
        let (left, right) = pixels_between([a.x, b.x, c.x], limits.left, limits.right);
        let (top, bottom) = pixels_between([a.y, b.y, c.y], limits.top, limits.bottom);
        let is_negative = area.simd_lt(0.0);
        let faces_viewer = is_negative & Mask::splat(area.token(), !viewport.culls_negative)
            | area.simd_gt(0.0) & Mask::splat(area.token(), !viewport.culls_positive);
        let kept = faces_viewer & left.simd_lt(right) & top.simd_lt(bottom);
        // Pixels are drawn in blocks of 4×4, so each side counts as a block longer.
        let work = (right - left + 4) * (bottom - top + 4);
        Self {
            kept: bits(kept),
            reversed: bits(is_negative),
            first_pixels: Lanes::of(Positions::new(left, top).0),
            end_pixels: Lanes::of(Positions::new(right, bottom).0),
            pixels: (work & kept.to_vector()).reduce_sum().cast_unsigned(),
        }
    }

    #[inline(always)]
    pub fn bounds(&self, lane: usize) -> Bounds {
        Bounds { first: Position(self.first_pixels.0[lane % LANES]), end: Position(self.end_pixels.0[lane % LANES]) }
    }
}
