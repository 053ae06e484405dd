//! Arithmetic on 16 colours of four bytes each. Red is the top byte of a word, and alpha the lowest.

use fearless_simd::{i8x64, u8x64, u16x32};

use crate::base::simd::*;

pub const ALPHA: u32 = 0xFF;
pub const RGB: u32 = !ALPHA;

/// A register's colour, which has red in its lowest byte.
pub fn from_register(word: u32) -> u32 {
    word.swap_bytes()
}

/// A channel (0 is red) as a number from 0 to 255.
#[inline(always)]
pub fn channel<S: Simd>(color: Words<S>, index: usize) -> Words<S> {
    color >> (24 - 8 * index as u32) & 0xFF
}

/// A value from 0 to 255 in all four channels.
#[inline(always)]
pub fn grey<S: Simd>(value: Words<S>) -> Words<S> {
    let pair = value | value << 8;
    pair | pair << 16
}

#[inline(always)]
pub fn pack<S: Simd>([red, green, blue, alpha]: [Words<S>; 4]) -> Words<S> {
    red << 24 | green << 16 | blue << 8 | alpha
}

/// The nearest byte to a value from 0 to 1.
#[inline(always)]
pub fn to_byte<S: Simd>(value: Floats<S>) -> Words<S> {
    truncate(clamp(value, 0.0, 1.0) * 255.0 + 0.5)
}

/// Alternate channels, each with room for a product.
#[inline(always)]
pub fn widen<S: Simd>(color: Words<S>) -> [u16x32<S>; 2] {
    let pairs: u16x32<S> = color.bitcast();
    [pairs & 0xFF, pairs >> 8]
}

/// The top bytes of widened channels.
#[inline(always)]
pub fn narrow<S: Simd>([low, high]: [u16x32<S>; 2]) -> Words<S> {
    (low >> 8 | high & 0xFF00).bitcast()
}

/// Each product over 255, rounded.
#[inline(always)]
fn over_255<S: Simd>(products: [u16x32<S>; 2]) -> Words<S> {
    join(rounded_255ths(products))
}

#[inline(always)]
fn rounded_255ths<S: Simd>([low, high]: [u16x32<S>; 2]) -> [u16x32<S>; 2] {
    [just_under_255ths(low + 128), just_under_255ths(high + 128)]
}

/// The reverse of [`widen`].
#[inline(always)]
fn join<S: Simd>([low, high]: [u16x32<S>; 2]) -> Words<S> {
    // If halves of words were shifted, the compiler would merge that with the division before it, into more steps.
    low.bitcast::<Words<S>>() | high.bitcast::<Words<S>>() << 8
}

/// The chip's multiplier rounds (measured in DOT3: Lectem/3DS_gpu_tests; assumed elsewhere).
#[inline(always)]
pub fn multiply<S: Simd>(a: Words<S>, b: Words<S>) -> Words<S> {
    let (a, b) = (widen(a), widen(b));
    over_255([a[0] * b[0], a[1] * b[1]])
}

/// A value from 0 to 255 for each of a pixel's widened channels.
#[inline(always)]
pub fn doubled<S: Simd>(value: Words<S>) -> u16x32<S> {
    (value | value << 16).bitcast()
}

/// [`multiply`] by a grey that is [`doubled`].
#[inline(always)]
pub fn scale<S: Simd>(color: Words<S>, factor: u16x32<S>) -> Words<S> {
    let [low, high] = widen(color);
    over_255([low * factor, high * factor])
}

/// `a` [scaled](scale) by `share`, and `b` by the rest. Each product is rounded, and their sum never passes 255.
#[inline(always)]
pub fn sum_of_shares<S: Simd>(a: Words<S>, b: Words<S>, share: u16x32<S>) -> Words<S> {
    let (a, b, rest) = (widen(a), widen(b), share ^ 0xFF);
    let (a, b) = (rounded_255ths([a[0] * share, a[1] * share]), rounded_255ths([b[0] * rest, b[1] * rest]));
    join([a[0] + b[0], a[1] + b[1]])
}

/// `a` where `share` is 255, and `b` where it is 0. It rounds once (assumed).
#[inline(always)]
pub fn mix<S: Simd>(a: Words<S>, b: Words<S>, share: Words<S>) -> Words<S> {
    let (a, b, share) = (widen(a), widen(b), widen(share));
    over_255(each!(half in [0, 1] => a[half] * share[half] + b[half] * (share[half] ^ 0xFF)))
}

#[inline(always)]
fn bytes<S: Simd>(color: Words<S>) -> u8x64<S> {
    color.bitcast()
}

#[inline(always)]
pub fn add<S: Simd>(a: Words<S>, b: Words<S>) -> Words<S> {
    bytes(a).saturating_add(bytes(b)).bitcast()
}

#[inline(always)]
pub fn subtract<S: Simd>(a: Words<S>, b: Words<S>) -> Words<S> {
    bytes(a).saturating_sub(bytes(b)).bitcast()
}

#[inline(always)]
pub fn least<S: Simd>(a: Words<S>, b: Words<S>) -> Words<S> {
    bytes(a).min(bytes(b)).bitcast()
}

#[inline(always)]
pub fn greatest<S: Simd>(a: Words<S>, b: Words<S>) -> Words<S> {
    bytes(a).max(bytes(b)).bitcast()
}

/// a + b − 128, clamped (assumed).
#[inline(always)]
pub fn add_signed<S: Simd>(a: Words<S>, b: Words<S>) -> Words<S> {
    const SIGNS: u32 = 0x8080_8080;
    let sum = (a ^ SIGNS).bitcast::<i8x64<S>>().saturating_add((b ^ SIGNS).bitcast::<i8x64<S>>());
    sum.bitcast::<Words<S>>() ^ SIGNS
}

/// The dot product of two colours taken as vectors, in every channel (measured: Lectem/3DS_gpu_tests).
///
/// A byte has the sign of its top bit, and the chip negates by inverting: unlike signs give −p − 1.
#[inline(always)]
pub fn dot3<S: Simd>(a: Words<S>, b: Words<S>) -> Words<S> {
    let mut sum = Ints::splat(a.token(), 0);
    let products = multiply(signed_size(a), signed_size(b));
    for index in 0..3 {
        let unlike = ((a ^ b) << (8 * index as u32)).cast_signed() >> 31;
        sum += channel(products, index).cast_signed() ^ unlike;
    }
    grey(sum.clamp(0, 255).cast_unsigned())
}

/// 2x − 255 from 128 up, and 254 − 2x below.
#[inline(always)]
fn signed_size<S: Simd>(color: Words<S>) -> Words<S> {
    let (value, doubled) = (bytes(color), bytes(color) + bytes(color));
    value.simd_ge(128).select(doubled + 1, doubled ^ 0xFE).bitcast()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_product_is_rounded_to_the_nearest() {
        at_every_level!(simd => for (a, b) in (0..256).flat_map(|a| (0..256).map(move |b| (a, b))) {
            let product = multiply(grey(Words::splat(simd, a)), grey(Words::splat(simd, b)));
            assert_eq!(product[0], (a * b + 127) / 255 * 0x0101_0101, "{a} × {b}");
        });
    }

    #[test]
    fn unlike_signs_take_one_more_from_a_dot_product() {
        at_every_level!(simd => {
            let dot = |a, b| dot3(Words::splat(simd, a), Words::splat(simd, b))[0] & ALPHA;
            assert_eq!(dot(0xFF80_8000, 0xFF80_8000), 255);
            assert_eq!(dot(0xFF7F_8000, 0xFF80_8000), 254);
            assert_eq!(dot(0x0080_8000, 0xFF80_8000), 0);
        });
    }
}
