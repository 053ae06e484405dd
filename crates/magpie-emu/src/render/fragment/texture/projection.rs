//! How three coordinates become the two of a texture.

use super::Mode;
use crate::base::simd::*;

/// Takes u, v and w to a numerator for s, one for t, and their denominator. It serves slopes as well as values.
#[derive(Clone, Copy)]
pub struct Projection<S: Simd> {
    /// For a cube map: where x is the longest axis, where y is, and where that axis points forwards.
    cube: Option<[Mask<S>; 3]>,
}

impl<S: Simd> Projection<S> {
    #[inline(always)]
    pub fn new(mode: Mode, [u, v, w]: [Floats<S>; 3]) -> Self {
        if !mode.is_cube() {
            return Self { cube: None };
        }
        let along_x = u.abs().simd_gt(v.abs()) & u.abs().simd_gt(w.abs());
        let along_y = !along_x & v.abs().simd_gt(w.abs());
        Self { cube: Some([along_x, along_y, along_x.select(u, along_y.select(v, w)).simd_gt(0.0)]) }
    }

    /// In the order +x, −x, +y, −y, +z, −z.
    #[inline(always)]
    pub fn face(self, simd: S) -> Floats<S> {
        let [zero, one, two, four] = each!(nth in [0, 1, 2, 4] => Floats::splat(simd, nth as f32));
        let Some([along_x, along_y, forwards]) = self.cube else { return zero };
        along_x.select(zero, along_y.select(two, four)) + forwards.select(zero, one)
    }

    /// The faces are laid out as in OpenGL.
    #[inline(always)]
    pub fn apply(self, [u, v, w]: [Floats<S>; 3]) -> [Floats<S>; 3] {
        let Some([along_x, along_y, forwards]) = self.cube else { return [u, v, w] };
        let [signed_u, signed_v, signed_w] = each!(at in [0, 1, 2] => forwards.select([u, v, w][at], -[u, v, w][at]));
        let major = along_x.select(signed_u, along_y.select(signed_v, signed_w));
        let across = along_x.select(-signed_w, along_y.select(u, signed_u));
        [(across + major) * 0.5, (along_y.select(signed_w, -v) + major) * 0.5, major]
    }
}
