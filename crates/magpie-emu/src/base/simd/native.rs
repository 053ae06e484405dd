//! Operations that x86 does in one instruction, and that `fearless_simd` lacks. Each has a portable form as well.

use fearless_simd::{i16x32, u16x32, u32x8};

use super::*;

/// Returns the result of an AVX2 instruction on two vectors, or of the AVX-512 one, at the level that has it.
macro_rules! return_if_native {
    ($avx2:ident $(, $avx512:ident)?; $a:expr, $b:expr) => {
        return_if_native!(@ Avx2, __m256i, $avx2, [0, 1], $a, $b);
        $(return_if_native!(@ Avx512, __m512i, $avx512, [0], $a, $b);)?
    };
    (@ $level:ident, $register:ident, $instruction:ident, [$($part:literal),+], $a:expr, $b:expr) => {
        #[cfg(target_arch = "x86_64")]
        if let Level::$level(token) = $a.token().level() {
            use std::arch::x86_64::{$instruction, $register};

            fearless_simd::kernel!(
                #[inline(always)]
                fn run(token: $level, a: Lanes, b: Lanes) -> Lanes {
                    let [a, b]: [[$register; [$($part),+].len()]; 2] = bytemuck::cast([a, b]);
                    bytemuck::cast([$($instruction(a[$part], b[$part])),+])
                }
            );
            return run(token, Lanes::of($a), Lanes::of($b)).words($a.token()).bitcast();
        }
    };
}
pub(super) use return_if_native;

/// A bit for each lane that is not set. AVX2 is quicker at that for each half.
#[inline(always)]
pub fn unset_bits<S: Simd>(mask: Mask<S>) -> u32 {
    #[cfg(target_arch = "x86_64")]
    if let Level::Avx2(_) = mask.token().level() {
        let (first, second) = mask.token().split_mask32x16(mask);
        return 0xFFFF - first.to_bitmask() as u32 - second.to_bitmask() as u32 * 256;
    }
    mask.to_bitmask() as u32 ^ 0xFFFF
}

/// Each value over 255, rounded down, but one less at a multiple of 255. The values must be below 65,280.
#[inline(always)]
pub fn just_under_255ths<S: Simd>(values: u16x32<S>) -> u16x32<S> {
    return_if_native!(_mm256_mulhi_epu16, _mm512_mulhi_epu16; values, u16x32::splat(values.token(), 257));
    (values + (values >> 8)) >> 8
}

/// For each pair of bytes, the sum of the unsigned `weights` times the signed `values`. It must fit.
#[inline(always)]
pub fn weigh_byte_pairs<S: Simd>(weights: u16x32<S>, values: Words<S>) -> u16x32<S> {
    return_if_native!(_mm256_maddubs_epi16, _mm512_maddubs_epi16; weights, values);
    let values: i16x32<S> = values.bitcast();
    (weights & 0xFF) * (values << 8 >> 8).cast_unsigned() + (weights >> 8) * (values >> 8).cast_unsigned()
}

/// The low half of each word twice over, and then the same of the high halves.
#[inline(always)]
pub fn double_halves<S: Simd>(words: u32x8<S>) -> u16x32<S> {
    const LOW: [u32; 4] = [0x0100_0100, 0x0504_0504, 0x0908_0908, 0x0D0C_0D0C];
    const HIGH: [u32; 4] = [0x0302_0302, 0x0706_0706, 0x0B0A_0B0A, 0x0F0E_0F0E];
    let source_bytes = Lanes(bytemuck::cast([LOW, LOW, HIGH, HIGH])).words(words.token());
    return_if_native!(_mm256_shuffle_epi8, _mm512_shuffle_epi8; words.combine(words), source_bytes);
    let halves = (words & 0xFFFF).combine(words >> 16);
    (halves | halves << 16).bitcast()
}

/// Within each four lanes, alternates the words of `a` and `b`: their first two, and then their last two.
#[inline(always)]
pub fn zip_within_quads<S: Simd>(a: Words<S>, b: Words<S>) -> [Words<S>; 2] {
    #[inline(always)]
    fn first<S: Simd>(a: Words<S>, b: Words<S>) -> Words<S> {
        return_if_native!(_mm256_unpacklo_epi32, _mm512_unpacklo_epi32; a, b);
        from_quads(each!(at => quads(a)[at].zip_low(quads(b)[at])))
    }
    #[inline(always)]
    fn last<S: Simd>(a: Words<S>, b: Words<S>) -> Words<S> {
        return_if_native!(_mm256_unpackhi_epi32, _mm512_unpackhi_epi32; a, b);
        from_quads(each!(at => quads(a)[at].zip_high(quads(b)[at])))
    }
    [first(a, b), last(a, b)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unset_lanes_give_their_bits() {
        at_every_level!(simd => assert_eq!(unset_bits(Mask::from_bitmask(simd, 0x8135)), 0x7ECA));
    }

    #[test]
    fn every_value_is_divided_alike() {
        at_every_level!(simd => for value in 1..65_280 {
            assert_eq!(just_under_255ths(u16x32::splat(simd, value))[31], (value - 1) / 255, "{value}");
        });
    }

    #[test]
    fn weights_are_unsigned_and_values_signed() {
        at_every_level!(simd => {
            let sums = weigh_byte_pairs(u16x32::splat(simd, 0x01FF), Words::splat(simd, 0x7F7F_8080));
            assert_eq!([sums[30], sums[31]].map(u16::cast_signed), [-128 * 256, 127 * 256]);
        });
    }

    #[test]
    fn low_halves_are_doubled_before_high_ones() {
        at_every_level!(simd => {
            let words = u32x8::from_fn(simd, |lane| 0x0200_0100 + 0x0001_0001 * lane as u32);
            let expected = std::array::from_fn(|at| (0x0100 * (1 + at / 16) + at / 2 % 8) as u16);
            assert_eq!(double_halves(words).to_array(), expected);
        });
    }

    #[test]
    fn a_zip_stays_within_its_quad() {
        at_every_level!(simd => {
            let counted = Words::from_fn(simd, |lane| lane as u32);
            let [first, last] = zip_within_quads(counted, counted + 100);
            assert_eq!(first.as_slice()[12..], [12, 112, 13, 113]);
            assert_eq!(last.as_slice()[4..8], [6, 106, 7, 107]);
        });
    }
}
