//! How three coordinates become the two of a texture.

use magpie_pica::register::choices::TextureMode;

use crate::base::simd::*;

/// Takes u, v and w to a numerator for s, one for t, and their denominator. It serves slopes as well as values.
#[derive(Clone, Copy)]
pub struct Projection<S: Simd> {
    cube: Option<CubeFaces<S>>,
}

/// Which face of a cube map each of 16 directions meets. Where neither x nor y is the longest axis, z is.
#[derive(Clone, Copy)]
struct CubeFaces<S: Simd> {
    along_x: Mask<S>,
    along_y: Mask<S>,
    /// Where the longest axis is positive.
    forwards: Mask<S>,
}

impl<S: Simd> Projection<S> {
    #[inline(always)]
    pub fn new(mode: TextureMode, [u, v, w]: [Floats<S>; 3]) -> Self {
        if !mode.is_cube() {
            return Self { cube: None };
        }
        let along_x = u.abs().simd_gt(v.abs()) & u.abs().simd_gt(w.abs());
        let along_y = !along_x & v.abs().simd_gt(w.abs());
        let forwards = along_x.select(u, along_y.select(v, w)).simd_gt(0.0);
        Self { cube: Some(CubeFaces { along_x, along_y, forwards }) }
    }

    /// In the order +x, −x, +y, −y, +z, −z.
    #[inline(always)]
    pub fn face(self, simd: S) -> Floats<S> {
        let zero = Floats::splat(simd, 0.0);
        let Some(CubeFaces { along_x, along_y, forwards }) = self.cube else { return zero };
        along_x.select(zero, along_y.select(zero + 2.0, zero + 4.0)) + forwards.select(zero, zero + 1.0)
    }

    /// The faces are laid out as in OpenGL.
    #[inline(always)]
    pub fn apply(self, [u, v, w]: [Floats<S>; 3]) -> [Floats<S>; 3] {
        let Some(CubeFaces { along_x, along_y, forwards }) = self.cube else { return [u, v, w] };
        let (signed_u, signed_v, signed_w) = (forwards.select(u, -u), forwards.select(v, -v), forwards.select(w, -w));
        let major = along_x.select(signed_u, along_y.select(signed_v, signed_w));
        let across = along_x.select(-signed_w, along_y.select(u, signed_u));
        let up = along_y.select(signed_w, -v);
        [(across + major) * 0.5, (up + major) * 0.5, major]
    }
}
