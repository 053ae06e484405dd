//! The saturating, packed and bit-moving instructions.

use super::data::shift;
use crate::Registers;
use crate::instruction::{Combine, Extension, Half, LaneOverflow, Lanes, Media, MediaOp, Sign};

/// The low `bits` of `word`, as a number.
#[inline(always)]
fn extend(word: u32, sign: Sign, bits: u8) -> i64 {
    let unused = 32 - bits;
    match sign {
        Sign::Signed => ((word << unused).cast_signed() >> unused).into(),
        Sign::Unsigned => (word << unused >> unused).into(),
    }
}

#[inline(always)]
fn clamp(value: i64, sign: Sign, bits: u8) -> i64 {
    match sign {
        Sign::Signed => value.clamp(-1 << (bits - 1), (1 << (bits - 1)) - 1),
        Sign::Unsigned => value.clamp(0, (1 << bits) - 1),
    }
}

/// Clamps, and sets the Q flag if that changes the value.
#[inline(always)]
fn saturate(value: i64, sign: Sign, bits: u8, registers: &mut Registers) -> i64 {
    let clamped = clamp(value, sign, bits);
    registers.saturated |= clamped != value;
    clamped
}

#[inline(always)]
fn combined(a: i64, combine: Combine, b: i64) -> i64 {
    match combine {
        Combine::Add => a + b,
        Combine::Subtract => a - b,
    }
}

#[inline(always)]
fn join_halves(bottom: u32, top: u32) -> u32 {
    top << 16 | bottom & 0xFFFF
}

#[inline(always)]
pub(crate) fn execute(media: Media, registers: &mut Registers) {
    let (n, m) = (registers[media.rn], registers[media.rm]);
    let signed = |word: u32| extend(word, Sign::Signed, 32);
    registers[media.rd] = match media.op {
        MediaOp::Saturating { combine, doubles } => {
            let second = if doubles { saturate(2 * signed(n), Sign::Signed, 32, registers) } else { signed(n) };
            saturate(combined(signed(m), combine, second), Sign::Signed, 32, registers) as u32
        }
        MediaOp::Saturate { sign, bits, shift: kind, amount } => {
            saturate(signed(shift(m, kind, amount, false).value), sign, bits, registers) as u32
        }
        MediaOp::SaturateHalves { sign, bits } => {
            let [bottom, top] =
                [m, m >> 16].map(|half| saturate(extend(half, Sign::Signed, 16), sign, bits, registers));
            join_halves(bottom as u32, top as u32)
        }
        MediaOp::Parallel { sign, lanes, overflow } => parallel(n, m, sign, lanes, overflow, registers),
        MediaOp::Select => {
            let is_set = |byte: u8| registers.greater_or_equal >> byte & 1 != 0;
            let from_n = u32::from_le_bytes([0, 1, 2, 3].map(|byte| if is_set(byte) { 0xFF } else { 0 }));
            n & from_n | m & !from_n
        }
        MediaOp::SumOfDifferences { ra } => {
            let differences = n.to_le_bytes().into_iter().zip(m.to_le_bytes()).map(|(a, b)| u32::from(a.abs_diff(b)));
            differences.fold(ra.map_or(0, |ra| registers[ra]), u32::wrapping_add)
        }
        MediaOp::Pack { kept, shift: kind, amount } => {
            let shifted = shift(m, kind, amount, false).value;
            match kept {
                Half::Bottom => join_halves(n, shifted >> 16),
                Half::Top => join_halves(shifted, n >> 16),
            }
        }
        MediaOp::Extend { sign, from, rotation, adds } => {
            let (addend, source) = (if adds { n } else { 0 }, m.rotate_right(rotation.into()));
            let sum = |addend: u32, source: u32, bits: u8| addend.wrapping_add(extend(source, sign, bits) as u32);
            match from {
                Extension::Byte => sum(addend, source, 8),
                Extension::Half => sum(addend, source, 16),
                Extension::BytePair => join_halves(sum(addend, source, 8), sum(addend >> 16, source >> 16, 8)),
            }
        }
        MediaOp::CountLeadingZeros => m.leading_zeros(),
        MediaOp::Reverse => m.swap_bytes(),
        MediaOp::ReverseHalves => m.swap_bytes().rotate_right(16),
        MediaOp::ReverseSignedHalf => i32::from((m as i16).swap_bytes()).cast_unsigned(),
    };
}

fn parallel(n: u32, m: u32, sign: Sign, lanes: Lanes, overflow: LaneOverflow, registers: &mut Registers) -> u32 {
    // What is done in each lane, from the lowest.
    let (m, combines): (u32, &[Combine]) = match lanes {
        Lanes::Bytes(combine) => (m, &[combine; 4]),
        Lanes::Halves(combine) => (m, &[combine; 2]),
        Lanes::CrossedHalves(Combine::Add) => (m.rotate_right(16), &[Combine::Subtract, Combine::Add]),
        Lanes::CrossedHalves(Combine::Subtract) => (m.rotate_right(16), &[Combine::Add, Combine::Subtract]),
    };
    let bits = 32 / combines.len() as u8;
    let lane_mask = u32::MAX >> (32 - bits);
    let lane_flags = (1 << (bits / 8)) - 1;

    let (mut result, mut greater_or_equal) = (0, 0);
    for (lane, &combine) in (0..).zip(combines) {
        let position = lane * bits;
        let exact = combined(extend(n >> position, sign, bits), combine, extend(m >> position, sign, bits));
        let kept = match overflow {
            LaneOverflow::Wrap => exact,
            LaneOverflow::Saturate => clamp(exact, sign, bits),
            LaneOverflow::Halve => exact >> 1,
        };
        result |= (kept as u32 & lane_mask) << position;
        // An unsigned sum is never negative, so its flags report the carry instead.
        let threshold = if (sign, combine) == (Sign::Unsigned, Combine::Add) { 1 << bits } else { 0 };
        if exact >= threshold {
            greater_or_equal |= lane_flags << (position / 8);
        }
    }
    if overflow == LaneOverflow::Wrap {
        registers.greater_or_equal = greater_or_equal;
    }
    result
}
