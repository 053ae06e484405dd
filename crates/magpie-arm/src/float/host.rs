//! The shortcut through the host's doubles, which round to nearest.
//!
//! It declines subnormals, infinities and NaNs, on which hosts differ from ARM or from one another.

use super::fpscr::Exception;
use super::{Fpscr, Operation, Precision, Rounding};

#[inline(always)]
fn nearest(operation: Operation, a: f64, b: f64) -> f64 {
    match operation {
        Operation::Add => a + b,
        Operation::Subtract => a - b,
        Operation::Multiply => a * b,
        Operation::Divide => a / b,
        Operation::SquareRoot => a.sqrt(),
    }
}

impl Fpscr {
    #[inline(always)]
    pub(super) fn compute_on_host(
        &mut self,
        operation: Operation,
        precision: Precision,
        a: u64,
        b: u64,
    ) -> Option<u64> {
        if !(precision.is_zero_or_normal(a) && precision.is_zero_or_normal(b)) {
            return None;
        }
        match precision {
            Precision::Single => {
                self.single(operation, f32::from_bits(a as u32).into(), f32::from_bits(b as u32).into())
            }
            Precision::Double => self.double(operation, f64::from_bits(a), f64::from_bits(b)),
        }
    }

    /// A double holds the product of two singles exactly. It has so many more bits that a quotient or a square root is
    /// never rounded onto a single, or halfway between two. Only a sum can lose too much, and that is checked.
    #[inline(always)]
    fn single(&mut self, operation: Operation, a: f64, b: f64) -> Option<u64> {
        let result = nearest(operation, a, b);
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

    /// The host does not say whether it has rounded. That no longer matters once the flag is up, as it nearly always is.
    #[inline(always)]
    fn double(&self, operation: Operation, a: f64, b: f64) -> Option<u64> {
        if self.rounding != Rounding::Nearest || !self.has_raised(Exception::Inexact) {
            return None;
        }
        let result = nearest(operation, a, b);
        (result.is_finite() && result.abs() > f64::MIN_POSITIVE).then_some(result.to_bits())
    }
}
