//! Arithmetic on floats that uses only integers.

use std::cmp::Ordering;

use super::format::Magnitude::{Finite, Infinite, Nan, Zero};
use super::format::{Magnitude, Scaled, Unpacked};
use super::fpscr::Exception;
use super::{Fpscr, Operation, Precision, Rounding};

/// The zero bits put below a significand, so that a result is still longer than a double's after dividing or aligning.
const GUARD_BITS: i32 = 64;

/// What an operation without an answer, such as 0 / 0, gives.
const INVALID: Magnitude = Nan { signalling: false };

impl Fpscr {
    pub(super) fn compute_exactly(&mut self, operation: Operation, precision: Precision, a: u64, b: u64) -> u64 {
        let (a_bits, b_bits) = (self.flush_operand(precision, a), self.flush_operand(precision, b));
        let (a, b) = (Unpacked::new(precision, a_bits), Unpacked::new(precision, b_bits));
        if a.is_nan() || b.is_nan() {
            self.raise_if(a.is_signalling() || b.is_signalling(), Exception::Invalid);
            // A signalling NaN wins over a quiet one, and otherwise the first wins.
            let is_first = a.is_signalling() || (a.is_nan() && !b.is_signalling());
            return self.propagate_nan(precision, if is_first { a_bits } else { b_bits });
        }

        let negative = a.negative != b.negative;
        let result = match operation {
            Operation::Add => add(a, b, self.rounding),
            Operation::Subtract => add(a, Unpacked { negative: !b.negative, ..b }, self.rounding),
            Operation::Multiply => Unpacked { negative, magnitude: multiply(a.magnitude, b.magnitude) },
            Operation::Divide => {
                self.raise_if(matches!((a.magnitude, b.magnitude), (Finite(_), Zero)), Exception::DivisionByZero);
                Unpacked { negative, magnitude: divide(a.magnitude, b.magnitude) }
            }
            Operation::SquareRoot => Unpacked { magnitude: square_root(a), ..a },
        };
        self.pack(precision, result)
    }

    /// Rounds a result. A NaN here is that of an invalid operation, and not one that came from an operand.
    pub(super) fn pack(&mut self, precision: Precision, Unpacked { negative, magnitude }: Unpacked) -> u64 {
        match magnitude {
            Zero => precision.with_sign(negative, 0),
            Finite(value) => self.round(precision, negative, value),
            Infinite => precision.with_sign(negative, precision.infinity()),
            Nan { .. } => {
                self.raise(Exception::Invalid);
                precision.default_nan()
            }
        }
    }
}

fn add(a: Unpacked, b: Unpacked, rounding: Rounding) -> Unpacked {
    let is_difference = a.negative != b.negative;
    let cancelled = Unpacked { negative: rounding == Rounding::Down, magnitude: Zero };
    match (a.magnitude, b.magnitude) {
        (Finite(x), Finite(y)) => {
            let exponent = x.exponent.max(y.exponent) - GUARD_BITS;
            let (x, y) = (align(x, exponent), align(y, exponent));
            let (negative, significand) = match x.cmp(&y) {
                _ if !is_difference => (a.negative, x + y),
                Ordering::Greater => (a.negative, x - y),
                Ordering::Less => (b.negative, y - x),
                Ordering::Equal => return cancelled,
            };
            Unpacked { negative, magnitude: Finite(Scaled { significand, exponent }) }
        }
        (Infinite, Infinite) if is_difference => Unpacked { negative: false, magnitude: INVALID },
        (Zero, Zero) if is_difference => cancelled,
        (Infinite, _) | (_, Zero) => a,
        _ => b,
    }
}

/// The significand that `value` has with another exponent.
fn align(value: Scaled, exponent: i32) -> u128 {
    let shifted = Rounding::TowardZero.shift_right(false, value.significand, exponent - value.exponent);
    shifted.value | u128::from(shifted.is_inexact)
}

fn multiply(a: Magnitude, b: Magnitude) -> Magnitude {
    match (a, b) {
        (Finite(x), Finite(y)) => {
            Finite(Scaled { significand: x.significand * y.significand, exponent: x.exponent + y.exponent })
        }
        (Infinite, Zero) | (Zero, Infinite) => INVALID,
        (Infinite, _) | (_, Infinite) => Infinite,
        _ => Zero,
    }
}

fn divide(a: Magnitude, b: Magnitude) -> Magnitude {
    match (a, b) {
        (Finite(x), Finite(y)) => {
            let dividend = x.significand << GUARD_BITS;
            let quotient = dividend / y.significand;
            let significand = quotient | u128::from(quotient * y.significand != dividend);
            Finite(Scaled { significand, exponent: x.exponent - GUARD_BITS - y.exponent })
        }
        (Infinite, Infinite) | (Zero, Zero) => INVALID,
        (Infinite, _) | (_, Zero) => Infinite,
        _ => Zero,
    }
}

fn square_root(a: Unpacked) -> Magnitude {
    match a.magnitude {
        Zero => Zero,
        _ if a.negative => INVALID,
        Finite(x) => {
            let even_exponent = (x.exponent - GUARD_BITS) & !1;
            let square = align(x, even_exponent);
            let root = square.isqrt();
            Finite(Scaled { significand: root | u128::from(root * root != square), exponent: even_exponent / 2 })
        }
        other => other,
    }
}
