//! Where shader arithmetic departs from IEEE 754 (measured: aroulin/3ds-gpu-tests; documented: 3dbrew).
//!
//! These functions compute in `f32`. An instruction then rounds its result to a [`float24`].

use std::f32::consts::{FRAC_1_SQRT_2, LN_2};

use magpie_pica::shader::Relation;

use super::float24;
use crate::base::simd::*;

/// The bits of 2⁻⁶², the least normal float24.
const LEAST_NORMAL: i32 = (127 - 62) << 23;
const INFINITY: i32 = 0x7F80_0000;
/// The greatest specular exponent of LITP.
const GREATEST_POWER: f32 = 128.0 - 1.0 / 256.0;

/// The size of a value, as an integer that orders NaN above infinity.
#[inline(always)]
fn magnitude<S: Simd>(value: Floats<S>) -> Ints<S> {
    value.abs().bitcast()
}

/// On the chip a subnormal operand or product is zero, and zero times infinity is zero too. Unless `IS_EXACT`, this
/// is the plain product, which is the same while [`Extremes`] has seen nothing.
#[inline(always)]
pub fn multiply<S: Simd, const IS_EXACT: bool>(a: Floats<S>, b: Floats<S>) -> Floats<S> {
    let product = a * b;
    if !IS_EXACT {
        return product;
    }
    let (a, b) = (magnitude(a), magnitude(b));
    let vanishes = a.min(b).min(magnitude(product)).simd_lt(LEAST_NORMAL) & a.max(b).simd_le(INFINITY);
    vanishes.select(Floats::splat(product.token(), 0.0), product)
}

/// On the chip a subnormal operand or sum is zero. Unless `IS_EXACT`, this is the plain sum.
#[inline(always)]
pub fn add<S: Simd, const IS_EXACT: bool>(a: Floats<S>, b: Floats<S>) -> Floats<S> {
    if IS_EXACT { flushed(flushed(a) + flushed(b)) } else { a + b }
}

/// A sum or a product as a register holds it. Unless `IS_EXACT`, it must not overflow.
#[inline(always)]
pub fn round<S: Simd, const IS_EXACT: bool>(value: Floats<S>) -> Floats<S> {
    if IS_EXACT { float24::round(value) } else { float24::round_small(value) }
}

#[inline(always)]
pub fn reciprocal<S: Simd>(value: Floats<S>) -> Floats<S> {
    flushed(Floats::splat(value.token(), 1.0) / flushed(value))
}

/// Whether the plain product of a value could differ from the chip's.
pub fn is_subnormal(value: f32) -> bool {
    (1..LEAST_NORMAL as u32).contains(&value.abs().to_bits())
}

/// Watches each lane for a value that is NaN, too large for a float24, or so small that a subnormal term could show
/// in it.
#[derive(Clone, Copy)]
pub struct Extremes<S: Simd> {
    /// Sizes without their sign bit. The least has one taken off, which turns zero into the greatest.
    least: Words<S>,
    greatest: Words<S>,
}

impl<S: Simd> Extremes<S> {
    /// 2⁻⁶² is below the last bit of a float24 from here up.
    const LEAST_SAFE: u32 = (127 - 44) << 23;

    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { least: Words::splat(simd, u32::MAX), greatest: Words::splat(simd, 0) }
    }

    #[inline(always)]
    pub fn note(&mut self, value: Floats<S>) -> Floats<S> {
        // Doubling shifts the sign out, and what is left orders as the sizes do.
        let size = value.to_bits() + value.to_bits();
        (self.least, self.greatest) = (self.least.min(size - 1), self.greatest.max(size));
        value
    }

    /// A bit for each lane that has had such a value.
    #[inline(always)]
    pub fn lanes(&self) -> u16 {
        bits(self.least.simd_lt(Self::LEAST_SAFE * 2) | self.greatest.simd_ge(float24::TOO_LARGE.to_bits() * 2))
    }
}

/// NaN in either operand gives the second.
///
/// 3dbrew's table has max(0, −∞) as −∞. The test behind that table, fp-tests of aroulin/3ds-gpu-tests, has 0.
#[inline(always)]
pub fn maximum<S: Simd>(a: Floats<S>, b: Floats<S>) -> Floats<S> {
    a.simd_gt(b).select(a, b)
}

/// NaN in either operand gives the second.
#[inline(always)]
pub fn minimum<S: Simd>(a: Floats<S>, b: Floats<S>) -> Floats<S> {
    a.simd_lt(b).select(a, b)
}

#[inline(always)]
pub fn one_if<S: Simd>(condition: Mask<S>) -> Floats<S> {
    let simd = condition.token();
    condition.select(Floats::splat(simd, 1.0), Floats::splat(simd, 0.0))
}

/// There is no −0, and a subnormal operand counts as zero.
#[inline(always)]
pub fn flushed<S: Simd>(value: Floats<S>) -> Floats<S> {
    magnitude(value).simd_lt(LEAST_NORMAL).select(Floats::splat(value.token(), 0.0), value)
}

/// 2 to a power, by its series about the nearest whole power. No library's could be trusted to agree across CPUs.
#[inline(always)]
pub fn exp2<S: Simd>(power: Floats<S>) -> Floats<S> {
    let limited = minimum(maximum(power, Floats::splat(power.token(), -64.0)), Floats::splat(power.token(), 128.0));
    let whole = limited.round_ties_even();
    let rest = (limited - whole) * LN_2;
    let mut series = Floats::splat(power.token(), 1.0 / 720.0);
    for factorial in [120.0, 24.0, 6.0, 2.0, 1.0, 1.0] {
        series = series * rest + 1.0 / factorial;
    }
    power.is_nan().select(power, flushed(series * Floats::from_bits((truncate(whole) + 127) << 23)))
}

/// log₂, by the series of atanh about the nearest power of two.
#[inline(always)]
pub fn log2<S: Simd>(value: Floats<S>) -> Floats<S> {
    let (simd, value) = (value.token(), flushed(value));
    let exponent = (value.to_bits() - FRAC_1_SQRT_2.to_bits()).cast_signed() >> 23;
    let mantissa = Floats::from_bits(value.to_bits() - (exponent << 23).cast_unsigned());
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let mut series = Floats::splat(simd, 1.0 / 7.0);
    for odd in [5.0, 3.0, 1.0] {
        series = series * (ratio * ratio) + 1.0 / odd;
    }
    let finite = series * ratio * (2.0 / LN_2) + exponent.to_float::<Floats<S>>();
    // The square root gives what is wanted of the rest: NaN below zero, and infinity and NaN as they are.
    let special = value.simd_eq(0.0).select(Floats::splat(simd, f32::NEG_INFINITY), value.sqrt());
    (value.simd_gt(0.0) & value.is_finite()).select(finite, special)
}

/// LITP's result: the clamps that come before a specular power.
#[inline(always)]
pub fn prepare_lighting<S: Simd>([x, y, _, w]: [Floats<S>; 4]) -> [Floats<S>; 4] {
    let (zero, limit) = (Floats::splat(x.token(), 0.0), Floats::splat(x.token(), GREATEST_POWER));
    [maximum(x, zero), minimum(maximum(y, -limit), limit), zero, maximum(w, zero)]
}

/// One of CMP's tests, as a bit for each lane.
#[inline(always)]
pub fn compare<S: Simd>(relation: Relation, a: Floats<S>, b: Floats<S>) -> u16 {
    let outcome = match relation {
        Relation::Equal => a.simd_eq(b),
        Relation::NotEqual => !a.simd_eq(b),
        Relation::Less => a.simd_lt(b),
        Relation::LessEqual => a.simd_le(b),
        Relation::Greater => a.simd_gt(b),
        Relation::GreaterEqual => a.simd_ge(b),
        Relation::Always => return u16::MAX,
    };
    bits(outcome)
}

/// MOVA's offsets, modulo 256. One outside −128..=127 is ignored, which is to say zero.
#[inline(always)]
pub fn address<S: Simd>(value: Floats<S>) -> Words<S> {
    let in_range = value.simd_gt(-129.0) & value.simd_lt(128.0);
    truncate(in_range.select(value, Floats::splat(value.token(), 0.0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn powers_and_logarithms_are_better_than_float24() {
        dispatch!(Level::new(), simd => for step in -6000..6000 {
            let power = step as f32 / 100.0;
            let value = exp2(Floats::splat(simd, power));
            assert!((f64::from(value[0]) / f64::from(power).exp2() - 1.0).abs() < 1e-6, "2 to the {power}");
            assert!((log2(value)[0] - power).abs() < 1e-5, "log2 of {}", value[0]);
            assert!(step % 100 != 0 || log2(value)[0] == power && value[0].to_bits() << 9 == 0);
        });
    }

    #[test]
    fn powers_and_logarithms_of_special_values() {
        dispatch!(Level::new(), simd => {
            let powers = [f32::NEG_INFINITY, -63.0, f32::INFINITY].map(|it| exp2(Floats::splat(simd, it))[0]);
            assert_eq!(powers, [0.0, 0.0, f32::INFINITY]);
            let logarithms = [-0.0, f32::INFINITY, -1.0].map(|it| log2(Floats::splat(simd, it))[0]);
            assert_eq!(logarithms[..2], [f32::NEG_INFINITY, f32::INFINITY]);
            assert!(logarithms[2].is_nan());
        });
    }
}
