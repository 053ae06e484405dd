//! Sharing out the table of operand descriptors.

use alloc::vec::Vec;

use crate::shader::DESCRIPTORS;

/// The entries that MAD's shorter field can name.
const MAD_DESCRIPTORS: usize = 32;

/// The bits that an instruction needs of its descriptor.
#[derive(Clone, Copy)]
pub struct Need {
    pub bits: u32,
    pub mask: u32,
    /// How many entries the instruction can name.
    pub reach: usize,
    /// The entry that the text asks for.
    pub slot: Option<usize>,
}

impl Need {
    pub fn new(is_mad: bool) -> Self {
        Self { bits: 0, mask: 0, reach: if is_mad { MAD_DESCRIPTORS } else { DESCRIPTORS }, slot: None }
    }

    pub fn require(&mut self, bits: u32, mask: u32) {
        self.bits |= bits;
        self.mask |= mask;
    }
}

#[derive(Clone, Copy, Default)]
struct Entry {
    bits: u32,
    settled: u32,
}

#[derive(Default)]
pub struct Table(Vec<Entry>);

impl Table {
    /// Appends a whole entry, if there is room.
    pub fn declare(&mut self, bits: u32) -> Option<()> {
        (self.0.len() < DESCRIPTORS).then(|| self.0.push(Entry { bits, settled: u32::MAX }))
    }

    /// The index of an entry that meets `need`, after settling the bits that it lacked.
    pub fn take(&mut self, need: Need) -> Option<usize> {
        let suits = |entry: &Entry| (entry.bits ^ need.bits) & entry.settled & need.mask == 0;
        let mut candidates = need.slot.into_iter().filter(|&slot| slot < need.reach).chain(0..need.reach);
        let index = candidates.find(|&index| self.0.get(index).is_none_or(suits))?;
        self.0.resize(self.0.len().max(index + 1), Entry::default());
        self.0[index].bits |= need.bits;
        self.0[index].settled |= need.mask;
        Some(index)
    }

    pub fn into_words(self) -> Vec<u32> {
        self.0.into_iter().map(|entry| entry.bits).collect()
    }
}
