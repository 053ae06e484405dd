//! When a list ends or jumps, and where a jump leads.

use alloc::collections::BTreeSet;

use crate::map::internal_address;
use crate::register::{cmdbuf_addr, cmdbuf_jump, cmdbuf_size, finalize};

/// How a write leaves its list. Nothing after that write runs, even in the same command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// The list is done.
    Finalize,
    /// The GPU goes on with the list of this channel, 0 or 1.
    Jump(usize),
}

impl Exit {
    /// How a list's write of the `bits` of `value` leaves it, if it does.
    ///
    /// `FINALIZE` needs a value other than 0 (documented: 3dbrew). A jump happens whatever its value, as in
    /// Azahar, and a write that lets no byte through does nothing (both assumed).
    #[inline]
    pub fn of(register: u16, value: u32, bits: u32) -> Option<Self> {
        if register == finalize::ID {
            return (value & bits != 0).then_some(Self::Finalize);
        }
        cmdbuf_jump::IDS.iter().position(|&jump| jump == register).filter(|_| bits != 0).map(Self::Jump)
    }

    /// The register that is written to leave in this way.
    pub fn register(self) -> u16 {
        match self {
            Self::Finalize => finalize::ID,
            Self::Jump(channel) => cmdbuf_jump::IDS[channel],
        }
    }
}

/// The channel whose list starts when the CPU writes `value` at `address`. A 0 starts none (documented: 3dbrew).
pub fn started_by_cpu(address: u32, value: u32) -> Option<usize> {
    cmdbuf_jump::IDS.iter().position(|&jump| internal_address(jump) == address & !3).filter(|_| value != 0)
}

/// Where a list lies in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    /// Its first byte.
    pub address: u32,
    /// Its size in bytes.
    pub size: u32,
}

/// The lists that the two jump channels lead to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Channels(pub [Span; 2]);

impl Channels {
    /// Decodes the channels, where `register` gives the value of an internal register.
    pub fn read(register: impl Fn(u16) -> u32) -> Self {
        Self(core::array::from_fn(|channel| Span {
            address: cmdbuf_addr::ADDRESS.decode(register(cmdbuf_addr::IDS[channel])) * 8,
            size: cmdbuf_size::SIZE_DIV_8.decode(register(cmdbuf_size::IDS[channel])) * 8,
        }))
    }
}

/// Why the jumps of a submission are followed no further.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runaway {
    /// A jump repeats an earlier one, so a console would go round for ever.
    Cycle,
    /// The lists have run more than [`Jumps::MAX_WORDS`].
    TooLong,
}

/// The jumps that one submission has made.
#[derive(Clone, Debug, Default)]
pub struct Jumps(BTreeSet<(usize, Channels)>);

impl Jumps {
    /// The most words that Magpie follows in one submission. The limit is not the chip's.
    pub const MAX_WORDS: usize = 1 << 24;

    /// The list that a jump on `channel` leads to, after `words_run` words of the submission.
    ///
    /// # Errors
    /// The jumps would not end. A list cannot test anything, so a jump with both channels as they were at an earlier
    /// one starts the same round again.
    pub fn follow(&mut self, channel: usize, channels: Channels, words_run: usize) -> Result<Span, Runaway> {
        if !self.0.insert((channel, channels)) {
            Err(Runaway::Cycle)
        } else if words_run > Self::MAX_WORDS {
            Err(Runaway::TooLong)
        } else {
            Ok(channels.0[channel])
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_end_needs_a_value_and_a_jump_only_a_mask() {
        assert_eq!(Exit::of(finalize::ID, 0x100, 0xFF00), Some(Exit::Finalize));
        assert_eq!(Exit::of(finalize::ID, 0x100, 0xFF), None);
        assert_eq!(Exit::of(cmdbuf_jump::IDS[1], 0, 0xFF), Some(Exit::Jump(1)));
        assert_eq!(Exit::of(cmdbuf_jump::IDS[1], 1, 0), None);
        let trigger = internal_address(cmdbuf_jump::ID);
        assert_eq!([0, 1].map(|value| started_by_cpu(trigger, value)), [None, Some(0)]);
    }

    #[test]
    fn a_jump_is_a_cycle_only_if_both_channels_are_as_before() {
        let returning_to = |address: u32| Channels::read(|id| if id == cmdbuf_addr::IDS[1] { address / 8 } else { 2 });
        let (mut jumps, subroutine) = (Jumps::default(), Span { address: 16, size: 16 });
        assert_eq!(jumps.follow(0, returning_to(64), 0), Ok(subroutine));
        assert_eq!(jumps.follow(0, returning_to(96), 0), Ok(subroutine));
        assert_eq!(jumps.follow(0, returning_to(64), 0), Err(Runaway::Cycle));
        assert_eq!(jumps.follow(1, returning_to(64), Jumps::MAX_WORDS + 1), Err(Runaway::TooLong));
    }
}
