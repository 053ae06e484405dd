//! Shader values are held as `f32`, and rounded to the chip's float24: 7 bits of exponent and 16 of mantissa.
//!
//! The format is documented (3dbrew, GPU/Shader Instruction Set). The rounding is assumed: to the nearest value, with
//! ties away from zero, once for each instruction. That takes only an addition and a mask on the bits of an `f32`,
//! since a carry out of the mantissa raises the exponent just as it should. A value that is too large is assumed to
//! become infinite, as in IEEE 754.

use crate::base::simd::*;

/// The low bits of an `f32` that a float24 lacks.
const DROPPED: u32 = (1 << (23 - 16)) - 1;
/// Half of the last bit that is kept.
const HALF: u32 = DROPPED / 2 + 1;
/// The least value that rounds to 2⁶⁴, which is past the greatest float24.
pub const TOO_LARGE: f32 = f32::from_bits(((127 + 64) << 23) - HALF);

/// Rounds a value that is known to be smaller than [`TOO_LARGE`].
#[inline(always)]
pub fn round_small<S: Simd>(value: Floats<S>) -> Floats<S> {
    Floats::from_bits((value.to_bits() + HALF) & !DROPPED)
}

/// Rounds any value.
#[inline(always)]
pub fn round<S: Simd>(value: Floats<S>) -> Floats<S> {
    // The product keeps the sign of a large value, and sets a high bit of a NaN's mantissa, which outlasts the mask.
    let bits = value.abs().simd_lt(TOO_LARGE).select(value.to_bits() + HALF, (value * f32::INFINITY).to_bits());
    Floats::from_bits(bits & !DROPPED)
}

/// The same for a single value.
pub fn round_one(value: f32) -> f32 {
    let bits = if value.abs() < TOO_LARGE { value.to_bits() + HALF } else { (value * f32::INFINITY).to_bits() };
    f32::from_bits(bits & !DROPPED)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_go_to_the_nearest_float24() {
        let last_bit = 2f32.powi(-16);
        let cases = [
            (1.0 + last_bit, 1.0 + last_bit),
            (1.0 + 0.49 * last_bit, 1.0),
            (-1.0 - 0.5 * last_bit, -1.0 - last_bit),
            (2.0 - 0.25 * last_bit, 2.0),
            ((2.0 - last_bit) * 2f32.powi(63), (2.0 - last_bit) * 2f32.powi(63)),
            (-TOO_LARGE, f32::NEG_INFINITY),
            (f32::NEG_INFINITY, f32::NEG_INFINITY),
        ];
        for (value, rounded) in cases {
            assert_eq!(round_one(value), rounded);
            at_every_level!(simd => assert_eq!(round(Floats::splat(simd, value))[0], rounded));
        }
    }

    #[test]
    fn every_nan_stays_one() {
        for nan in [0x7F80_0001, 0x7FFF_FFFF, u32::MAX].map(f32::from_bits) {
            assert!(round_one(nan).is_nan());
            at_every_level!(simd => assert!(round(Floats::splat(simd, nan))[0].is_nan()));
        }
    }
}
