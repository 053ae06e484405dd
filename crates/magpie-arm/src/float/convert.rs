//! Comparisons and conversions.

use super::format::{Magnitude, Scaled, Unpacked};
use super::fpscr::Exception;
use super::{Fpscr, Precision, Rounding};
use crate::flags::Flags;
use crate::instruction::Sign;

impl Fpscr {
    pub fn compare(&mut self, precision: Precision, a: u64, b: u64, any_nan_is_invalid: bool) {
        let (a, b) = (self.flush_operand(precision, a), self.flush_operand(precision, b));
        let magnitude = |bits: u64| bits & !precision.sign_bit();
        if magnitude(a).max(magnitude(b)) > precision.infinity() {
            let is_signalling = |bits: u64| Unpacked::new(precision, bits).is_signalling();
            self.raise_if(any_nan_is_invalid || is_signalling(a) || is_signalling(b), Exception::Invalid);
            self.flags = Flags::new(false, false, true, true);
            return;
        }
        // Floats are in the same order as their bits read as a sign and a magnitude.
        let rank =
            |bits: u64| if bits == magnitude(bits) { bits.cast_signed() } else { -magnitude(bits).cast_signed() };
        let order = rank(a).cmp(&rank(b));
        self.flags = Flags::new(order.is_lt(), order.is_eq(), order.is_ge(), false);
    }

    pub fn change_precision(&mut self, from: Precision, bits: u64) -> u64 {
        let (to, value) = (from.other(), Unpacked::new(from, self.flush_operand(from, bits)));
        if !value.is_nan() {
            return self.pack(to, value);
        }
        self.raise_if(value.is_signalling(), Exception::Invalid);
        // A NaN keeps the top of its fraction.
        let fraction = bits << (64 - from.fraction_bits()) >> (64 - to.fraction_bits());
        self.propagate_nan(to, to.with_sign(value.negative, to.infinity() | fraction))
    }

    pub fn integer_to_float(&mut self, sign: Sign, to: Precision, word: u32) -> u64 {
        let integer: i64 = match sign {
            Sign::Signed => word.cast_signed().into(),
            Sign::Unsigned => word.into(),
        };
        match integer.unsigned_abs() {
            0 => 0,
            magnitude => self.round(to, integer < 0, Scaled { significand: magnitude.into(), exponent: 0 }),
        }
    }

    pub fn float_to_integer(&mut self, sign: Sign, from: Precision, bits: u64, rounding: Rounding) -> u32 {
        let value = Unpacked::new(from, self.flush_operand(from, bits));
        let (magnitude, is_inexact) = match value.magnitude {
            Magnitude::Zero => (0, false),
            Magnitude::Finite(Scaled { significand, exponent: exponent @ ..0 }) => {
                let rounded = rounding.shift_right(value.negative, significand, -exponent);
                (rounded.value as i64, rounded.is_inexact)
            }
            // With a significand of 53 bits, any other number is far out of range.
            Magnitude::Finite(_) | Magnitude::Infinite => (i64::MAX, false),
            Magnitude::Nan { .. } => {
                self.raise(Exception::Invalid);
                return 0;
            }
        };
        let integer = if value.negative { -magnitude } else { magnitude };
        let clamped = match sign {
            Sign::Signed => integer.clamp(i32::MIN.into(), i32::MAX.into()),
            Sign::Unsigned => integer.clamp(0, u32::MAX.into()),
        };
        self.raise_if(clamped != integer, Exception::Invalid);
        self.raise_if(clamped == integer && is_inexact, Exception::Inexact);
        clamped as u32
    }
}
