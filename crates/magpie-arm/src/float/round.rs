//! Rounding an exact value to a format.

use super::format::Scaled;
use super::fpscr::Exception;
use super::{Fpscr, Precision};

/// The rounding modes, in the order of their codes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Rounding {
    /// With ties to even.
    #[default]
    Nearest,
    Up,
    Down,
    TowardZero,
}

pub(super) struct Rounded {
    pub value: u128,
    pub is_inexact: bool,
}

impl Rounding {
    pub(super) const ALL: [Self; 4] = [Self::Nearest, Self::Up, Self::Down, Self::TowardZero];

    #[inline]
    fn leads_away_from_zero(self, negative: bool) -> bool {
        self == if negative { Self::Down } else { Self::Up }
    }

    /// Divides the magnitude of a number, which is below 2¹²⁶, by 2 ^ `places`.
    #[inline(always)]
    pub(super) fn shift_right(self, negative: bool, magnitude: u128, places: i32) -> Rounded {
        if places <= 0 {
            return Rounded { value: magnitude << -places, is_inexact: false };
        }
        // By 127 places, the whole magnitude is less than half of the last one.
        let places = places.min(127);
        let dropped = (1 << places) - 1;
        let bias = match self {
            Self::Nearest => dropped / 2 + (magnitude >> places & 1),
            _ if self.leads_away_from_zero(negative) => dropped,
            _ => 0,
        };
        Rounded { value: (magnitude + bias) >> places, is_inexact: magnitude & dropped != 0 }
    }
}

impl Fpscr {
    pub(super) fn round(&mut self, precision: Precision, negative: bool, value: Scaled) -> u64 {
        let leading_exponent = value.exponent + value.significand.ilog2() as i32;
        // ARM decides this before rounding, where x86 decides it after.
        let is_tiny = leading_exponent < precision.least_exponent();
        if is_tiny && self.flushes_to_zero() {
            self.raise(Exception::Underflow);
            return precision.with_sign(negative, 0);
        }

        let exponent = leading_exponent.max(precision.least_exponent());
        let places = exponent - precision.fraction_bits() - value.exponent;
        let rounded = self.rounding.shift_right(negative, value.significand, places);
        self.raise_if(rounded.is_inexact, Exception::Inexact);
        self.raise_if(rounded.is_inexact && is_tiny, Exception::Underflow);

        // The hidden bit adds one to the exponent's field, and so does a carry out of the fraction.
        let steps = (exponent - precision.least_exponent()) as u128;
        let magnitude = (steps << precision.fraction_bits()) + rounded.value;
        if magnitude < precision.infinity().into() {
            return precision.with_sign(negative, magnitude as u64);
        }
        self.raise(Exception::Overflow);
        self.raise(Exception::Inexact);
        let is_infinite = self.rounding == Rounding::Nearest || self.rounding.leads_away_from_zero(negative);
        let largest = precision.infinity() - 1;
        precision.with_sign(negative, if is_infinite { precision.infinity() } else { largest })
    }
}
