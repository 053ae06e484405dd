//! The condition flags, and the conditions that test them.

/// N, Z, C and V, in bits 3 to 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Flags(u32);

impl Flags {
    const NEGATIVE: u32 = 8;
    const ZERO: u32 = 4;
    const CARRY: u32 = 2;
    const OVERFLOW: u32 = 1;

    #[inline]
    pub fn new(negative: bool, zero: bool, carry: bool, overflow: bool) -> Self {
        Self(
            u32::from(negative) * Self::NEGATIVE
                + u32::from(zero) * Self::ZERO
                + u32::from(carry) * Self::CARRY
                + u32::from(overflow) * Self::OVERFLOW,
        )
    }

    /// Flags whose N and Z describe `result`.
    #[inline]
    pub fn of(result: u32, carry: bool, overflow: bool) -> Self {
        Self::new(result.cast_signed() < 0, result == 0, carry, overflow)
    }

    /// Reads bits 31 to 28, where both status registers keep their flags.
    #[inline]
    pub fn from_top_bits(status: u32) -> Self {
        Self(status >> 28)
    }

    #[inline]
    pub fn to_top_bits(self) -> u32 {
        self.0 << 28
    }

    #[inline]
    pub fn carry(self) -> bool {
        self.0 & Self::CARRY != 0
    }

    #[inline]
    pub fn overflow(self) -> bool {
        self.0 & Self::OVERFLOW != 0
    }
}

/// A condition as its truth table, with a bit for each of the 16 values of [`Flags`], so that testing it is one shift.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Condition(u16);

impl Condition {
    pub const ALWAYS: Self = Self(u16::MAX);

    /// Decodes a condition field. Each odd code is the opposite of the even one before it.
    pub fn from_code(code: u32) -> Self {
        // The truth table of each flag alone.
        const N: u16 = 0xFF00;
        const Z: u16 = 0xF0F0;
        const C: u16 = 0xCCCC;
        const V: u16 = 0xAAAA;
        let even = match code & !1 {
            0b0000 => Z,             // eq
            0b0010 => C,             // cs
            0b0100 => N,             // mi
            0b0110 => V,             // vs
            0b1000 => C & !Z,        // hi
            0b1010 => !(N ^ V),      // ge
            0b1100 => !(N ^ V) & !Z, // gt
            _ => return Self::ALWAYS,
        };
        Self(if code & 1 == 0 { even } else { !even })
    }

    #[inline]
    pub fn holds(self, flags: Flags) -> bool {
        u32::from(self.0) >> flags.0 & 1 != 0
    }
}
