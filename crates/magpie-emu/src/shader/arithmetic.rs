//! Where shader arithmetic departs from IEEE 754 (measured: aroulin/3ds-gpu-tests; documented: 3dbrew).
//!
//! Values keep the mantissa of an `f32`, because no source says how the chip rounds to its 16 bits.

use crate::lanes::*;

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

/// A subnormal operand or product is zero, and zero times infinity is zero too.
#[inline(always)]
pub fn multiply<S: Simd>(a: Floats<S>, b: Floats<S>) -> Floats<S> {
    let product = a * b;
    let (a, b) = (magnitude(a), magnitude(b));
    let vanishes = a.min(b).min(magnitude(product)).simd_lt(LEAST_NORMAL) & a.max(b).simd_le(INFINITY);
    vanishes.select(Floats::splat(product.token(), 0.0), product)
}

#[inline(always)]
pub fn dot3<S: Simd>(a: &[Floats<S>; 4], b: &[Floats<S>; 4]) -> Floats<S> {
    multiply(a[0], b[0]) + multiply(a[1], b[1]) + multiply(a[2], b[2])
}

/// NaN in either operand gives the second.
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

/// `function` of each lane. It comes from `libm`, so that every platform agrees.
#[inline(always)]
pub fn map<S: Simd>(value: Floats<S>, function: fn(f32) -> f32) -> Floats<S> {
    Floats::load_array(value.token(), value.to_array().map(function))
}

/// LITP's result: the clamps that come before a specular power.
#[inline(always)]
pub fn prepare_lighting<S: Simd>([x, y, _, w]: [Floats<S>; 4]) -> [Floats<S>; 4] {
    [at_least(x, 0.0), clamp(y, -GREATEST_POWER, GREATEST_POWER), Floats::splat(x.token(), 0.0), at_least(w, 0.0)]
}

/// One of CMP's tests, as a bit for each lane.
#[inline(always)]
pub fn compare<S: Simd>(test: u8, a: Floats<S>, b: Floats<S>) -> u16 {
    let outcome = match test {
        0 => a.simd_eq(b),
        1 => !a.simd_eq(b),
        2 => a.simd_lt(b),
        3 => a.simd_le(b),
        4 => a.simd_gt(b),
        5 => a.simd_ge(b),
        _ => return u16::MAX,
    };
    outcome.to_bitmask() as u16
}

/// MOVA's offsets, modulo 256. One outside −128..=127 is ignored, which is to say zero.
#[inline(always)]
pub fn address<S: Simd>(value: Floats<S>) -> Words<S> {
    let in_range = value.simd_gt(-129.0) & value.simd_lt(128.0);
    truncate(in_range.select(value, Floats::splat(value.token(), 0.0)))
}
