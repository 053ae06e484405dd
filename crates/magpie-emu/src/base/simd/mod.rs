//! Sixteen vertices or pixels at once, with the same results on every CPU.
//!
//! Float `min`, `max` and conversion differ between CPUs on NaN and on overflow, so anything that may hold either
//! goes through [`clamp`] first. Nothing here or elsewhere fuses a multiply and an add.

mod gather;
mod level;
mod native;
mod spread;

use bytemuck::{Pod, Zeroable};
pub use fearless_simd::Level;
pub use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16, u8x64, u32x16};

pub use self::gather::*;
pub use self::level::SimdLevel;
pub use self::native::*;
pub use self::spread::{can_close_gaps, spread};

/// How many values a vector holds.
pub const LANES: usize = 16;

pub type Floats<S> = f32x16<S>;
pub type Ints<S> = i32x16<S>;
pub type Words<S> = u32x16<S>;
pub type Mask<S> = mask32x16<S>;

/// A vector at rest, of whatever type was stored in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Lanes(pub [u32; LANES]);

impl Lanes {
    #[inline(always)]
    pub fn of<S: Simd>(vector: impl Bytes<Bytes = u8x64<S>>) -> Self {
        Self(vector.bitcast::<Words<S>>().to_array())
    }

    #[inline(always)]
    pub const fn filled(value: f32) -> Self {
        Self([value.to_bits(); LANES])
    }

    #[inline(always)]
    pub fn words<S: Simd>(&self, simd: S) -> Words<S> {
        Words::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn ints<S: Simd>(&self, simd: S) -> Ints<S> {
        self.words(simd).bitcast()
    }

    #[inline(always)]
    pub fn floats<S: Simd>(&self, simd: S) -> Floats<S> {
        self.words(simd).bitcast()
    }

    #[inline(always)]
    pub fn int(&self, lane: usize) -> i32 {
        self.0[lane % LANES].cast_signed()
    }

    #[inline(always)]
    pub fn float(&self, lane: usize) -> f32 {
        f32::from_bits(self.0[lane % LANES])
    }
}

/// `value` within `least..=most`. NaN gives `least`.
#[inline(always)]
pub fn clamp<S: Simd>(value: Floats<S>, least: f32, most: impl SimdInto<Floats<S>, S>) -> Floats<S> {
    at_least(value, least).min(most)
}

/// The greater of the two. NaN gives `least`, if arithmetic made it: CPUs differ on a signalling one from memory.
#[inline(always)]
pub fn at_least<S: Simd>(value: Floats<S>, least: f32) -> Floats<S> {
    // On x86 the plain maximum gives its second operand on NaN, in a third of the steps.
    if cfg!(target_arch = "x86_64") { value.max(least) } else { value.max_precise(least) }
}

/// Truncates a value that is known to fit.
#[inline(always)]
pub fn truncate<S: Simd>(value: Floats<S>) -> Words<S> {
    value.to_int::<Ints<S>>().bitcast()
}

/// Converts words as signed integers, which every CPU does in one step.
#[inline(always)]
pub fn to_floats<S: Simd>(value: Words<S>) -> Floats<S> {
    value.cast_signed().to_float()
}

/// The signed number in `width` bits from bit `shift`.
#[inline(always)]
pub fn signed_bits<S: Simd>(word: Words<S>, shift: u32, width: u32) -> Words<S> {
    ((word << (32 - shift - width)).cast_signed() >> (32 - width)).cast_unsigned()
}

/// The bits of `chosen` where `mask` has ones, and of `other` elsewhere.
#[inline(always)]
pub fn merge_bits<S: Simd>(mask: u32, chosen: Words<S>, other: Words<S>) -> Words<S> {
    other ^ ((chosen ^ other) & mask)
}

/// A bit for each lane that is set.
#[inline(always)]
pub fn bits<S: Simd>(mask: Mask<S>) -> u16 {
    mask.to_bitmask() as u16
}

/// The place of each bit that is set, from the lowest.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = std::num::NonZero::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(place as usize)
    })
}

/// Runs `work` in a function that is not inlined, and is compiled for the same SIMD level.
#[inline(never)]
pub fn apart<S: Simd, Outcome>(simd: S, work: impl FnOnce() -> Outcome) -> Outcome {
    simd.vectorize(work)
}

/// Compiles `$work` for each SIMD level, and runs it at `$level`. On x86-64 it leaves out SSE4.2, which few CPUs stop
/// at and which would add a third to the time of a build.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch {
    ($level:expr, $simd:ident => $work:expr) => {
        match $level {
            fearless_simd::Level::Avx2(token) => dispatch!(@with token, $simd => $work),
            fearless_simd::Level::Avx512(token) => dispatch!(@with token, $simd => $work),
            level => dispatch!(@with level.as_sse2().expect("SSE2 is part of x86-64"), $simd => $work),
        }
    };
    (@with $token:expr, $simd:ident => $work:expr) => {{
        let $simd = $token;
        fearless_simd::Simd::vectorize($simd, #[inline(always)] || $work)
    }};
}
#[cfg(target_arch = "x86_64")]
pub(crate) use dispatch;
#[cfg(not(target_arch = "x86_64"))]
pub(crate) use fearless_simd::dispatch;

/// An array with `$value` for each index, which runs from 0 to 3 unless a list is given.
///
/// It stands for `array::from_fn` where the values are vectors. A closure that the compiler chose not to inline would
/// be compiled for the baseline SIMD level, and a loop that it chose not to unroll would keep the vectors in memory.
macro_rules! each {
    ($index:ident in [$($number:literal),+] => $value:expr) => {
        [$({ let $index: usize = $number; $value }),+]
    };
    ($index:ident => $value:expr) => {
        each!($index in [0, 1, 2, 3] => $value)
    };
}
pub(crate) use each;

/// Runs `$work` at each level that this CPU has.
#[cfg(test)]
macro_rules! at_every_level {
    ($simd:ident => $work:expr) => {
        for level in [SimdLevel::Best, SimdLevel::Avx2, SimdLevel::Baseline] {
            dispatch!(level.detect(), $simd => $work);
        }
    };
}
#[cfg(test)]
pub(crate) use at_every_level;
