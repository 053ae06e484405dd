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
        match self {
            Self::InMemory { address, size } => {
                let words = memory.from(address).as_chunks().0;
                let words = words[..words.len().min(size as usize / 4)].get(first..).unwrap_or_default();
                copy_words(words, room, u32::from_le_bytes)
            }
            Self::Given(words) => copy_words(words.get(first..).unwrap_or_default(), room, |word| word),
        }
    }
}

fn copy_words<'a, Stored: Copy>(words: &[Stored], room: &'a mut [u32], decode: impl Fn(Stored) -> u32) -> &'a [u32] {
    for (slot, &word) in room.iter_mut().zip(words) {
        *slot = decode(word);
    }
    &room[..words.len().min(room.len())]
}
