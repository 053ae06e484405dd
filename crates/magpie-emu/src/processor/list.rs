//! The words of a running list, and the jumps between lists.

use magpie_pica::register::{cmdbuf_addr, cmdbuf_size};
use rustc_hash::FxHashSet;

use crate::base::memory::{Memory, span};
use crate::base::registers::Registers;

#[derive(Clone, Copy, Debug)]
pub enum List<'a> {
    /// `size` is in bytes.
    InMemory {
        address: u32,
        size: u32,
    },
    Given(&'a [u32]),
}

impl<'a> List<'a> {
    /// The list that a jump channel leads to.
    pub fn of_channel(registers: &Registers, channel: usize) -> Self {
        let own = registers.instance(channel);
        Self::InMemory { address: own.address(cmdbuf_addr::ADDRESS), size: own.get(cmdbuf_size::SIZE_DIV_8) * 8 }
    }

    pub fn address(self) -> Option<u32> {
        match self {
            Self::InMemory { address, .. } => Some(address),
            Self::Given(_) => None,
        }
    }

    /// The memory that it lies in.
    pub fn range(self) -> Option<std::ops::Range<u32>> {
        match self {
            Self::InMemory { address, size } => Some(span(address, size.into())),
            Self::Given(_) => None,
        }
    }

    /// Copies the words from `first` on that fit `room` and exist, and returns them.
    pub fn read<'b>(self, memory: &Memory, first: usize, room: &'b mut [u32]) -> &'b [u32] {
        let count = match self {
            Self::InMemory { address, size } => {
                let words = memory.from(address).as_chunks().0.iter().take(size as usize / 4).skip(first);
                room.iter_mut().zip(words).map(|(slot, &word)| *slot = u32::from_le_bytes(word)).count()
            }
            Self::Given(words) => {
                room.iter_mut().zip(words.iter().skip(first)).map(|(slot, &word)| *slot = word).count()
            }
        };
        &room[..count]
    }
}

/// The jumps of one submission.
#[derive(Default)]
pub struct Jumps(FxHashSet<(usize, [u32; 4])>);

impl Jumps {
    /// Lists cannot test anything, so a jump with both channels as they were before starts the same round again.
    pub fn is_repeat(&mut self, registers: &Registers, channel: usize) -> bool {
        let ids = [cmdbuf_addr::IDS[0], cmdbuf_addr::IDS[1], cmdbuf_size::IDS[0], cmdbuf_size::IDS[1]];
        !self.0.insert((channel, ids.map(|id| registers.word(id))))
    }
}
