//! Which mip level each sample takes.

use super::{PARTS, Sampler, SamplerRoom};
use crate::base::simd::*;
use crate::render::column::Span;

impl Sampler {
    /// log₂ of the longest step in texels (assumed).
    #[inline(always)]
    pub(super) fn detail<S: Simd>(&self, slopes: [[Floats<S>; 2]; 2]) -> Floats<S> {
        let size = [self.image.description.width as f32, self.image.description.height as f32];
        // Sizes order as their bits do, which leaves NaN no say in which is greatest.
        let [along_s, along_t] = each!(axis in [0, 1] => {
            (Floats::from_bits(slopes[axis][0].abs().to_bits().max(slopes[axis][1].abs().to_bits())) * size[axis]).abs().to_bits()
        });
        approximate_log2(Floats::from_bits(along_s.max(along_t).min(f32::MAX.to_bits()))) + self.level_bias
    }

    /// Takes the nearer level or, with a `step` of one, the next. Says whether that has any share.
    #[inline(always)]
    pub(super) fn choose_levels<S: Simd>(&self, simd: S, span: Span, room: &mut SamplerRoom, step: f32) -> bool {
        let (description, [least, most]) = (&self.image.description, self.level_range);
        let (height, rounding) = (description.height as f32, if self.blends_levels { step } else { 0.499 });
        if !self.needs_slopes() {
            room.details.fill(span, 0);
        }
        let mut any_share = Words::splat(simd, 0);
        for at in span.vectors() {
            let exact = clamp(room.details[at].floats(simd), least, most);
            let mip = truncate((exact + rounding).min(most));
            let scale = Floats::from_bits(Words::splat(simd, 1f32.to_bits()) - (mip << 23));
            let last_row = truncate(scale * -height + (2.0 * height + 1.0)) + mip + mip;
            (room.scales[at], room.last_rows[at]) = (Lanes::of(scale), Lanes::of(last_row));
            if self.blends_levels {
                let share = truncate(exact * PARTS) & 0xFF;
                (room.shares[at], any_share) = (Lanes::of(share), any_share | share);
            }
        }
        if self.mode.is_cube() {
            let face_rows = self.image.rows_of(description.levels) as f32;
            for at in span.vectors() {
                room.last_rows[at] =
                    Lanes::of(room.last_rows[at].words(simd) + truncate(room.faces[at].floats(simd) * face_rows));
            }
        }
        !any_share.simd_eq(0).all_true()
    }
}

/// log₂ of a value that is not negative: exact at powers of two, and within 0.008 between them.
#[inline(always)]
pub fn approximate_log2<S: Simd>(value: Floats<S>) -> Floats<S> {
    let mantissa = to_floats(value.to_bits() & 0x7F_FFFF) * (1.0 / (1 << 23) as f32);
    to_floats((value.to_bits() >> 23) - 127) + mantissa + mantissa * (-mantissa + 1.0) * 0.3466
}
