//! Shader values are held as `f32`, and rounded to the 16 bits of mantissa that the chip's float24 has.
//!
//! That results keep 16 bits is documented (3dbrew, GPU/Shader Instruction Set). The rounding is assumed: to the
//! nearest value, with ties away from zero, once for each instruction. That is an addition and a mask on the bits of
//! an `f32`, since a carry out of the mantissa raises the exponent just as it should.

use crate::base::simd::*;

/// The low bits of an `f32` that a float24 lacks.
const DROPPED: u32 = (1 << (23 - 16)) - 1;
/// Half of the last bit that is kept.
const HALF: u32 = DROPPED / 2 + 1;

/// Rounds the result of an instruction.
///
/// A NaN stays one: arithmetic passes on the bits of an operand's NaN or makes a plain one, so its low bits are clear.
#[inline(always)]
pub fn round<S: Simd>(value: Floats<S>) -> Floats<S> {
    Floats::from_bits((value.to_bits() + HALF) & !DROPPED)
}

/// Rounds an `f32` from a vertex array, which may be any NaN.
#[inline(always)]
pub fn round_attribute<S: Simd>(value: Floats<S>) -> Floats<S> {
    value.is_nan().select(Floats::splat(value.token(), f32::NAN), round(value))
}

/// The same for a component of a uniform.
pub fn round_uniform(value: f32) -> f32 {
    if value.is_nan() { f32::NAN } else { f32::from_bits((value.to_bits() + HALF) & !DROPPED) }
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
            (f32::NEG_INFINITY, f32::NEG_INFINITY),
        ];
        for (value, rounded) in cases {
            assert_eq!(round_uniform(value), rounded);
            at_every_level!(simd => assert_eq!(round_attribute(Floats::splat(simd, value))[0], rounded));
        }
    }

    #[test]
    fn every_nan_stays_one() {
        for nan in [0x7F80_0001, 0x7FFF_FFFF, u32::MAX].map(f32::from_bits) {
            assert!(round_uniform(nan).is_nan());
            at_every_level!(simd => assert!(round(round_attribute(Floats::splat(simd, nan)) * 2.0)[0].is_nan()));
        }
    }
}
