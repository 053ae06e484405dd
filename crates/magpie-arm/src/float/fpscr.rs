//! The VFP's status and control register.

use super::{Precision, Rounding};
use crate::flags::Flags;

const EXCEPTIONS: u32 = 0x9F;
const LENGTH_SHIFT: u32 = 16;
const LENGTH: u32 = 0b111 << LENGTH_SHIFT;
const STRIDE: u32 = 0b11 << 20;
const ROUNDING_SHIFT: u32 = 22;
const FLUSH_TO_ZERO: u32 = 1 << 24;
const DEFAULT_NAN: u32 = 1 << 25;

/// An exception, as its cumulative flag.
#[derive(Clone, Copy)]
pub(super) enum Exception {
    Invalid = 1 << 0,
    DivisionByZero = 1 << 1,
    Overflow = 1 << 2,
    Underflow = 1 << 3,
    Inexact = 1 << 4,
    InputFlushed = 1 << 7,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Fpscr {
    /// The result of the last comparison.
    pub flags: Flags,
    pub rounding: Rounding,
    /// The other control bits, in their places.
    modes: u32,
    exceptions: u32,
}

impl Fpscr {
    pub fn from_bits(bits: u32) -> Self {
        Self {
            flags: Flags::from_top_bits(bits),
            rounding: Rounding::ALL[(bits >> ROUNDING_SHIFT & 3) as usize],
            modes: bits & (LENGTH | STRIDE | FLUSH_TO_ZERO | DEFAULT_NAN),
            exceptions: bits & EXCEPTIONS,
        }
    }

    pub fn bits(&self) -> u32 {
        self.flags.to_top_bits() | (self.rounding as u32) << ROUNDING_SHIFT | self.modes | self.exceptions
    }

    #[inline]
    pub fn vector_length(&self) -> u32 {
        ((self.modes & LENGTH) >> LENGTH_SHIFT) + 1
    }

    /// How many registers apart the elements of a short vector are.
    pub fn vector_stride(&self) -> u8 {
        if self.modes & STRIDE == STRIDE { 2 } else { 1 }
    }

    pub(super) fn flushes_to_zero(&self) -> bool {
        self.modes & FLUSH_TO_ZERO != 0
    }

    #[inline]
    pub(super) fn has_raised(&self, exception: Exception) -> bool {
        self.exceptions & exception as u32 != 0
    }

    #[inline]
    pub(super) fn raise(&mut self, exception: Exception) {
        self.raise_if(true, exception);
    }

    #[inline]
    pub(super) fn raise_if(&mut self, happened: bool, exception: Exception) {
        self.exceptions |= u32::from(happened) * exception as u32;
    }

    /// An operand as arithmetic sees it: in flush-to-zero mode, a subnormal is a zero of the same sign.
    #[inline]
    pub(super) fn flush_operand(&mut self, precision: Precision, bits: u64) -> u64 {
        let is_subnormal = (1..precision.least_normal()).contains(&(bits & !precision.sign_bit()));
        if is_subnormal && self.flushes_to_zero() {
            self.raise(Exception::InputFlushed);
            return bits & precision.sign_bit();
        }
        bits
    }

    /// The result that an operand which is a NaN leads to.
    pub(super) fn propagate_nan(&self, precision: Precision, nan: u64) -> u64 {
        if self.modes & DEFAULT_NAN != 0 { precision.default_nan() } else { nan | precision.quiet_bit() }
    }
}
