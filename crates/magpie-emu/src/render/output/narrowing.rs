//! What a colour buffer of under 32 bits does to a colour, so that a later blend reads what the chip would.

use crate::base::simd::*;

/// Keeps each channel's top bits, and widens again by repeating them.
#[derive(Clone, Debug, Default)]
pub struct Narrowing {
    kept: u32,
    /// For channels of 4, 5 and 6 bits, the bits below those.
    repeated: [u32; 3],
    /// The kept bit of an alpha that has only one.
    alpha_bit: u32,
    /// An alpha that is not stored reads as opaque.
    absent: u32,
}

impl Narrowing {
    /// Nothing, if no bit is lost.
    pub fn new(channel_bits: [u8; 4]) -> Option<Self> {
        let mut narrowing = Self::default();
        for (bits, shift) in channel_bits.into_iter().zip([24, 16, 8, 0]) {
            let lost = 0xFF >> bits << shift;
            narrowing.kept |= 0xFF << shift ^ lost;
            match bits {
                0 => narrowing.absent |= lost,
                1 => narrowing.alpha_bit = 0x80,
                4..=6 => narrowing.repeated[usize::from(bits) - 4] |= lost,
                _ => {}
            }
        }
        (narrowing.kept != u32::MAX).then_some(narrowing)
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, color: Words<S>) -> Words<S> {
        let [four, five, six] = each!(at in [0, 1, 2] => color >> (4 + at as u32) & self.repeated[at]);
        let alpha_bit = color & self.alpha_bit;
        color & self.kept | four | five | six | (alpha_bit - (alpha_bit >> 7)) | self.absent
    }
}
