//! The two formats, and a float taken apart.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Precision {
    Single,
    Double,
}

impl Precision {
    pub fn other(self) -> Self {
        match self {
            Self::Single => Self::Double,
            Self::Double => Self::Single,
        }
    }

    #[inline]
    pub fn words(self) -> u8 {
        match self {
            Self::Single => 1,
            Self::Double => 2,
        }
    }

    #[inline]
    pub fn sign_bit(self) -> u64 {
        1 << (32 * self.words() - 1)
    }

    #[inline]
    pub(super) fn fraction_bits(self) -> i32 {
        match self {
            Self::Single => 23,
            Self::Double => 52,
        }
    }

    /// The power of two of the smallest normal number.
    #[inline]
    pub(super) fn least_exponent(self) -> i32 {
        match self {
            Self::Single => -126,
            Self::Double => -1022,
        }
    }

    #[inline]
    pub(super) fn least_normal(self) -> u64 {
        1 << self.fraction_bits()
    }

    #[inline]
    pub(super) fn infinity(self) -> u64 {
        self.sign_bit() - self.least_normal()
    }

    /// The bit that is set in a quiet NaN, and clear in a signalling one.
    pub(super) fn quiet_bit(self) -> u64 {
        self.least_normal() / 2
    }

    pub(super) fn default_nan(self) -> u64 {
        self.infinity() | self.quiet_bit()
    }

    #[inline]
    pub(super) fn with_sign(self, negative: bool, magnitude: u64) -> u64 {
        if negative { magnitude | self.sign_bit() } else { magnitude }
    }

    #[inline]
    pub(super) fn is_zero_or_normal(self, bits: u64) -> bool {
        let magnitude = bits & !self.sign_bit();
        magnitude == 0 || (self.least_normal()..self.infinity()).contains(&magnitude)
    }
}

/// `significand` × 2 ^ `exponent`, which is above zero.
///
/// A value that is not exact has its lowest bit set, far enough below the last place to round as the true value would.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scaled {
    pub significand: u128,
    pub exponent: i32,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Magnitude {
    Zero,
    /// The significand has 53 bits, whatever the format.
    Finite(Scaled),
    Infinite,
    Nan {
        signalling: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Unpacked {
    pub negative: bool,
    pub magnitude: Magnitude,
}

impl Unpacked {
    pub fn new(precision: Precision, bits: u64) -> Self {
        let unsigned = bits & !precision.sign_bit();
        let magnitude = if unsigned == 0 {
            Magnitude::Zero
        } else if unsigned == precision.infinity() {
            Magnitude::Infinite
        } else if unsigned > precision.infinity() {
            Magnitude::Nan { signalling: bits & precision.quiet_bit() == 0 }
        } else {
            // Subnormals have the exponent of the least normal number, whose field is 1, but not its hidden bit.
            let steps = (unsigned >> precision.fraction_bits()).saturating_sub(1);
            let significand = unsigned - (steps << precision.fraction_bits());
            let exponent = precision.least_exponent() - precision.fraction_bits() + steps as i32;
            let widening = significand.leading_zeros() as i32 - (64 - 53);
            Magnitude::Finite(Scaled { significand: (significand << widening).into(), exponent: exponent - widening })
        };
        Self { negative: bits != unsigned, magnitude }
    }

    pub fn is_nan(self) -> bool {
        matches!(self.magnitude, Magnitude::Nan { .. })
    }

    pub fn is_signalling(self) -> bool {
        matches!(self.magnitude, Magnitude::Nan { signalling: true })
    }
}
