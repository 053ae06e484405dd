//! Which mip level each sample takes.

use super::{PARTS, Sampler, SamplerScratch};
use crate::base::simd::*;
use crate::render::column::{Column, Span};
use crate::render::fragment::interpolate::Interpolated;

/// The bits of an `f32` below its exponent.
const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS - 1;

/// One of the two levels that a trilinear filter mixes. Other filters take only the first.
#[derive(Clone, Copy)]
pub enum Mip {
    First,
    Second,
}

/// How the texture coordinates change with x and with y.
pub struct Slopes<S: Simd> {
    pub of_s: [Floats<S>; 2],
    pub of_t: [Floats<S>; 2],
}

impl Sampler {
    /// The level of detail of a flat texture's samples.
    #[inline(always)]
    pub(super) fn find_details<S: Simd>(&self, simd: S, span: Span, values: &Interpolated, details: &mut Column) {
        let (of_u, of_v) = (values.slopes(self.coordinates), values.slopes(self.coordinates + 1));
        for at in span.vectors() {
            let of_s = [of_u[0][at].floats(simd), of_u[1][at].floats(simd)];
            let of_t = [of_v[0][at].floats(simd), of_v[1][at].floats(simd)];
            details[at] = Lanes::of(self.detail(Slopes { of_s, of_t }));
        }
    }

    /// log₂ of the longest step in texels (assumed).
    #[inline(always)]
    pub(super) fn detail<S: Simd>(&self, Slopes { of_s, of_t }: Slopes<S>) -> Floats<S> {
        let along_s = greater_size(of_s[0], of_s[1]) * self.image.description.width as f32;
        let along_t = greater_size(of_t[0], of_t[1]) * self.image.description.height as f32;
        let finite = greater_size(along_s, along_t).to_bits().min(f32::MAX.to_bits());
        approximate_log2(Floats::from_bits(finite)) + self.level_bias
    }

    /// Finds the size and the place of each sample's level, and says whether any has a share in its second.
    #[inline(always)]
    pub(super) fn choose_levels<S: Simd>(&self, simd: S, span: Span, scratch: &mut SamplerScratch, which: Mip) -> bool {
        let description = &self.image.description;
        let (height, first_level, last_level) = (description.height as f32, self.first_level, self.last_level);
        let rounding = match which {
            _ if !self.blends_levels => 0.499,
            Mip::First => 0.0,
            Mip::Second => 1.0,
        };
        if !self.needs_slopes() {
            scratch.details.fill(span, 0);
        }
        let mut any_share = Words::splat(simd, 0);
        for at in span.vectors() {
            let exact = clamp(scratch.details[at].floats(simd), first_level, last_level);
            let mip = truncate((exact + rounding).min(last_level));
            // Taking the level from the exponent of 1 gives its size against the first level's.
            let scale = Floats::from_bits(Words::splat(simd, 1f32.to_bits()) - (mip << MANTISSA_BITS));
            // The levels up to this one have height × (2 − scale) rows of texels, and two rows of border each.
            let last_row = truncate(scale * -height + (2.0 * height + 1.0)) + mip + mip;
            scratch.scales[at] = Lanes::of(scale);
            scratch.last_rows[at] = Lanes::of(last_row);
            if self.blends_levels {
                let share = truncate(exact * PARTS) & 0xFF;
                scratch.shares[at] = Lanes::of(share);
                any_share |= share;
            }
        }
        if self.mode.is_cube() {
            let face_rows = self.image.rows_of(description.levels) as f32;
            for at in span.vectors() {
                let rows_before = truncate(scratch.faces[at].floats(simd) * face_rows);
                scratch.last_rows[at] = Lanes::of(scratch.last_rows[at].words(simd) + rows_before);
            }
        }
        !any_share.simd_eq(0).all_true()
    }
}

/// The greater of two absolute values. They order as their bits do, which gives NaN the same place on every CPU.
#[inline(always)]
fn greater_size<S: Simd>(a: Floats<S>, b: Floats<S>) -> Floats<S> {
    Floats::from_bits(a.abs().to_bits().max(b.abs().to_bits()))
}

/// log₂ of a value that is not negative: exact at powers of two, and within 0.008 between them.
#[inline(always)]
pub fn approximate_log2<S: Simd>(value: Floats<S>) -> Floats<S> {
    let exponent = to_floats((value.to_bits() >> MANTISSA_BITS) - 127);
    let mantissa = to_floats(value.to_bits() & ((1 << MANTISSA_BITS) - 1)) * (1.0 / (1 << MANTISSA_BITS) as f32);
    // The mantissa is the straight line between two powers, and a parabola bends it towards the logarithm.
    exponent + mantissa + mantissa * (-mantissa + 1.0) * 0.3466
}
