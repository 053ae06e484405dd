//! The words of a command list (documented: 3dbrew, GPU/Internal Registers).
//!
//! A command is a value, a header, any further values, and padding to 8 bytes. A list runs until a write leaves it:
//! see [`Exit`].

mod encode;
mod exit;

pub use encode::{END, push_commands, push_end, push_writes};
pub use exit::{Channels, Exit, Jumps, Runaway, Span, started_by_cpu};

/// The byte mask that writes a whole register.
pub const ALL_BYTES: u8 = 0xF;

/// The second word of a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header(pub u32);

impl Header {
    /// The most values that one command carries.
    pub const MAX_VALUES: usize = 256;
    /// The bits that have no known meaning.
    pub const RESERVED_BITS: u32 = !Self::new(u16::MAX, ALL_BYTES, u8::MAX, true).0;

    /// A header for the first value and `extra` more. Bit n of `mask` lets byte n of each value through.
    pub const fn new(register: u16, mask: u8, extra: u8, consecutive: bool) -> Self {
        Self(register as u32 | (mask as u32 & 0xF) << 16 | (extra as u32) << 20 | (consecutive as u32) << 31)
    }

    /// The register that takes the first value.
    #[inline]
    pub const fn register(self) -> u16 {
        self.0 as u16
    }

    /// Which bytes are written, one bit each.
    #[inline]
    pub const fn mask(self) -> u8 {
        (self.0 >> 16 & 0xF) as u8
    }

    /// How many values follow the header.
    #[inline]
    pub const fn extra(self) -> usize {
        (self.0 >> 20 & 0xFF) as usize
    }

    /// Whether each value goes to the next register, and not all to the same one.
    #[inline]
    pub const fn is_consecutive(self) -> bool {
        self.0 >> 31 != 0
    }

    /// The length of the whole command in words, with its padding.
    #[inline]
    pub const fn words(self) -> usize {
        2 + self.extra().next_multiple_of(2)
    }
}

/// The bits that a four-bit byte mask lets through.
#[inline]
pub const fn mask_bits(mask: u8) -> u32 {
    (((mask as u32 & 0xF) * 0x0020_4081) & 0x0101_0101) * 0xFF
}

/// One register write of a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Write {
    /// The index in the list of the word that holds the value.
    pub word: usize,
    /// The internal register's id.
    pub register: u16,
    /// Which bytes are written, one bit each.
    pub mask: u8,
    /// The value, before masking.
    pub value: u32,
}

impl Write {
    /// How this write leaves its list, if it does.
    pub fn exit(self) -> Option<Exit> {
        Exit::of(self.register, self.value, mask_bits(self.mask))
    }
}

/// One command of a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListCommand<'a> {
    /// The index in the list of its first word.
    pub start: usize,
    /// Its second word.
    pub header: Header,
    /// Its words with their padding, as far as the list goes.
    pub words: &'a [u32],
}

impl<'a> ListCommand<'a> {
    /// The index in the list of the word after it.
    pub fn end(self) -> usize {
        self.start + self.words.len()
    }

    /// Whether the list ends before the command's last value.
    pub fn is_cut_short(self) -> bool {
        self.words.len() < 2 + self.header.extra()
    }

    /// Its writes, in order.
    pub fn writes(self) -> impl Iterator<Item = Write> + 'a {
        let Self { start, header, words } = self;
        (0..=header.extra()).map_while(move |nth| {
            // The header lies between the first value and the second.
            let offset = if nth == 0 { 0 } else { 1 + nth };
            let step = if header.is_consecutive() { nth as u16 } else { 0 };
            let register = header.register().wrapping_add(step);
            Some(Write { word: start + offset, register, mask: header.mask(), value: *words.get(offset)? })
        })
    }

    /// How this command leaves its list, if it does.
    pub fn exit(self) -> Option<Exit> {
        self.writes().find_map(Write::exit)
    }
}

/// Every command in `words` that has a header, in order, whether or not an earlier one leaves the list.
pub fn commands(words: &[u32]) -> impl Iterator<Item = ListCommand<'_>> {
    let command_at = |start: usize| {
        let header = Header(*words.get(start + 1)?);
        Some(ListCommand { start, header, words: &words[start..words.len().min(start + header.words())] })
    };
    core::iter::successors(command_at(0), move |command| command_at(command.end()))
}

/// Every write in `words`, in order. Jumps are not followed, and a command that is cut short gives what it has.
pub fn writes(words: &[u32]) -> impl Iterator<Item = Write> + '_ {
    commands(words).flat_map(ListCommand::writes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_padded_to_eight_bytes() {
        let words = [7, Header::new(0x11C, 0xF, 1, true).0, 8, 0, 9, Header::new(0x10, 3, 0, false).0];
        let seen = writes(&words).map(|write| (write.word, write.register, write.mask, write.value));
        assert!(seen.eq([(0, 0x11C, 0xF, 7), (2, 0x11D, 0xF, 8), (4, 0x10, 3, 9)]));
    }

    #[test]
    fn a_command_that_is_cut_short_has_the_words_that_are_left() {
        let words = [7, Header::new(0x11C, 0xF, 0, false).0, 8, Header::new(0x11C, 0xF, 2, false).0, 9];
        let seen = commands(&words).map(|command| (command.start, command.end(), command.is_cut_short()));
        assert!(seen.eq([(0, 2, false), (2, 5, true)]));
    }

    #[test]
    fn masks_select_bytes() {
        assert_eq!([mask_bits(0), mask_bits(5), mask_bits(8), mask_bits(15)], [0, 0xFF_00FF, 0xFF00_0000, !0]);
    }
}
