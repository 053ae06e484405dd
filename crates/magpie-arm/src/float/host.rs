//! Two shortcuts through the host's floats, which round to nearest.
//!
//! Both decline subnormal operands, and results that are tiny, infinite or NaN, on which hosts differ from ARM or from
//! one another.

use super::fpscr::Exception;
use super::{Fpscr, Operation, Precision, Rounding};

macro_rules! on_host {
    ($operation:expr, $a:expr, $b:expr) => {
        match $operation {
            Operation::Add => $a + $b,
            Operation::Subtract => $a - $b,
            Operation::Multiply => $a * $b,
            Operation::Divide => $a / $b,
            Operation::SquareRoot => $a.sqrt(),
        }
    };
}

impl Fpscr {
    /// Takes the host's own result. The host does not say whether it has rounded, but that no longer matters once the
    /// flag is up, as it nearly always is.
    #[inline(always)]
    pub(super) fn compute_nearest(&self, operation: Operation, precision: Precision, a: u64, b: u64) -> Option<u64> {
        if self.rounding != Rounding::Nearest || !self.has_raised(Exception::Inexact) {
            return None;
        }
        if precision.is_subnormal(a) || precision.is_subnormal(b) {
            return None;
        }
        let result = match precision {
            Precision::Single => {
                on_host!(operation, f32::from_bits(a as u32), f32::from_bits(b as u32)).to_bits().into()
            }
            Precision::Double => on_host!(operation, f64::from_bits(a), f64::from_bits(b)).to_bits(),
        };
        // The least normal number itself may have been tiny before it was rounded.
        (precision.least_normal() + 1..precision.infinity()).contains(&precision.magnitude(result)).then_some(result)
    }

    /// Computes with singles as doubles, and rounds in any mode.
    ///
    /// A double holds the product of two singles exactly. It has so many more bits that a quotient or a square root is
    /// never rounded onto a single, or halfway between two. Only a sum can lose too much, and that is checked.
    #[inline(always)]
    pub(super) fn compute_widened(
        &mut self,
        operation: Operation,
        precision: Precision,
        a: u64,
        b: u64,
    ) -> Option<u64> {
        if precision != Precision::Single || precision.is_subnormal(a) || precision.is_subnormal(b) {
            return None;
        }
        let (a, b) = (f64::from(f32::from_bits(a as u32)), f64::from(f32::from_bits(b as u32)));
        let result = on_host!(operation, a, b);
        let is_exact_sum = |b: f64| result - a == b && result - b == a;
        let is_faithful = match operation {
            Operation::Add => is_exact_sum(b),
            Operation::Subtract => is_exact_sum(-b),
            _ => true,
        };
        if is_faithful { self.narrow(result) } else { None }
    }

    /// Rounds to a single, unless that could underflow or overflow.
    #[inline(always)]
    fn narrow(&mut self, value: f64) -> Option<u64> {
        let (single, double) = (Precision::Single, Precision::Double);
        let negative = value.is_sign_negative();
        if value == 0.0 {
            // Rounding down gives x - x another sign than the host does.
            return (self.rounding != Rounding::Down).then_some(single.with_sign(negative, 0));
        }
        if !(f32::MIN_POSITIVE.into()..=f32::MAX.into()).contains(&value.abs()) {
            return None;
        }
        let rebias = ((single.least_exponent() - double.least_exponent()) as u64) << double.fraction_bits();
        let magnitude = value.abs().to_bits() - rebias;
        let places = double.fraction_bits() - single.fraction_bits();
        let rounded = self.rounding.shift_right(negative, magnitude.into(), places);
        self.raise_if(rounded.is_inexact, Exception::Inexact);
        Some(single.with_sign(negative, rounded.value as u64))
    }
}
