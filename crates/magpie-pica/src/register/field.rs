//! A run of bits in a register.

use super::choices::Choice;
use crate::float::Format;

/// What the bits of a field mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// On or off.
    Flag,
    /// An unsigned number.
    Number,
    /// A two's complement number.
    Signed,
    /// A mask, a colour or other bits that read best in hexadecimal.
    Bits,
    /// A physical address divided by 8.
    Address,
    /// One of the chip's floats.
    Float(Format),
    /// One of these names, by index. An empty name is a reserved value.
    Choice(&'static [&'static str]),
}

/// A run of bits in each instance of a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Field {
    /// The name, in capitals.
    pub name: &'static str,
    /// The ids of the register's instances.
    pub ids: &'static [u16],
    /// The lowest bit.
    pub shift: u32,
    /// The number of bits.
    pub width: u32,
    /// What the bits mean.
    pub kind: Kind,
}

impl Field {
    /// The field's bits within its register.
    #[inline]
    pub const fn mask(self) -> u32 {
        u32::MAX >> (32 - self.width) << self.shift
    }

    /// The field's value in the register value `word`.
    #[inline]
    pub const fn decode(self, word: u32) -> u32 {
        (word & self.mask()) >> self.shift
    }

    /// The same, as a two's complement number.
    #[inline]
    pub const fn decode_signed(self, word: u32) -> i32 {
        ((word << (32 - self.shift - self.width)) as i32) >> (32 - self.width)
    }

    /// The field's choice in the register value `word`, unless it is reserved. `C` must be the field's own enum.
    #[inline]
    pub fn choice<C: Choice>(self, word: u32) -> Option<C> {
        debug_assert_eq!(self.kind, Kind::Choice(C::NAMES), "{} holds another kind of choice", self.name);
        C::from_code(self.decode(word))
    }

    /// The low bits of `value`, moved to the field's place.
    #[inline]
    pub const fn encode(self, value: u32) -> u32 {
        value << self.shift & self.mask()
    }
}

#[cfg(test)]
mod tests {
    use crate::register::{numvertices, viewport_xy};

    #[test]
    fn fields_keep_to_their_bits() {
        assert_eq!(viewport_xy::Y.encode(-2i32 as u32), 0x03FE_0000);
        assert_eq!(viewport_xy::Y.decode_signed(0xFFFE_1234), -2);
        assert_eq!(numvertices::COUNT.decode(u32::MAX), u32::MAX);
    }
}
