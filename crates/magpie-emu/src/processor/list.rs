//! The words of a running list.

use magpie_pica::list::Span;

use crate::base::memory::{Memory, span};

#[derive(Clone, Copy, Debug)]
pub enum List<'a> {
    /// `size` is in bytes.
    InMemory {
        address: u32,
        size: u32,
    },
    Given(&'a [u32]),
}

impl From<Span> for List<'_> {
    fn from(Span { address, size }: Span) -> Self {
        Self::InMemory { address, size }
    }
}

impl List<'_> {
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
