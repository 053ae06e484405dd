//! Sharing out the table of operand descriptors.

use alloc::vec::Vec;

use crate::shader::{DESCRIPTORS, Descriptor, Opcode};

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

    /// The same without the parts of swizzles that `opcode` never looks at, so that more instructions share an entry.
    /// These are the parts that picasso leaves open.
    pub fn of_used_components(mut self, opcode: Opcode) -> Self {
        use Opcode::*;
        const XYZ: [bool; 4] = [true, true, true, false];
        const ALL: [bool; 4] = [true; 4];
        let written = [0, 1, 2, 3].map(|component| Descriptor(self.bits).writes(component));
        let used = match opcode {
            Add | Mul | Sge | Slt | Flr | Max | Min | Mov | Mad | Mova => [written; 3],
            Dp3 => [XYZ; 3],
            Dph => [XYZ, ALL, ALL],
            Ex2 | Lg2 | Rcp | Rsq => [[true, false, false, false]; 3],
            Cmp => [[true, true, false, false], ALL, ALL],
            _ => [ALL; 3],
        };
        for (source, components) in used.into_iter().enumerate() {
            for component in (0..4).filter(|&component| !components[component]) {
                self.mask &= !(0b11 << (11 + 9 * source - 2 * component));
            }
        }
        if opcode == Mova {
            self.mask |= 0xF;
        }
        self
    }
}

#[derive(Clone, Copy, Default)]
struct Entry {
    bits: u32,
    /// The bits that an instruction depends on.
    settled: u32,
    /// Whether it must stay where it is, because a MAD uses it or the text has placed it.
    is_pinned: bool,
    /// The index that it was added at.
    ticket: usize,
}

#[derive(Default)]
pub struct Table(Vec<Entry>);

impl Table {
    /// Appends a whole entry, if there is room.
    pub fn declare(&mut self, bits: u32) -> Option<()> {
        let entry = Entry { bits, settled: u32::MAX, is_pinned: true, ticket: self.0.len() };
        (self.0.len() < DESCRIPTORS).then(|| self.0.push(entry))
    }

    /// Finds or adds an entry that meets `need`, and settles the bits that it lacked. A later call may move the entry,
    /// so the result is a ticket for [`Self::index`].
    pub fn take(&mut self, need: Need) -> Option<usize> {
        let suits = |entry: &Entry| (entry.bits ^ need.bits) & entry.settled & need.mask == 0;
        let mut candidates = need.slot.into_iter().filter(|&slot| slot < need.reach).chain(0..DESCRIPTORS);
        let is_open = |index: usize, entry: &Entry| suits(entry) && (index < need.reach || !entry.is_pinned);
        let mut index = candidates.find(|&index| self.0.get(index).is_none_or(|entry| is_open(index, entry)))?;
        for ticket in self.0.len()..=index {
            self.0.push(Entry { bits: if ticket == index { need.bits } else { 0 }, ticket, ..Entry::default() });
        }
        if index >= need.reach {
            let nearer = self.0[..need.reach].iter().position(|entry| !entry.is_pinned)?;
            self.0.swap(nearer, index);
            index = nearer;
        }
        let entry = &mut self.0[index];
        entry.bits = entry.bits & !need.mask | need.bits & need.mask;
        entry.settled |= need.mask;
        entry.is_pinned |= need.reach == MAD_DESCRIPTORS || need.slot.is_some();
        Some(entry.ticket)
    }

    /// Where the entry with this ticket has ended up.
    pub fn index(&self, ticket: usize) -> usize {
        self.0.iter().position(|entry| entry.ticket == ticket).expect("`take` gave the ticket")
    }

    pub fn into_words(self) -> Vec<u32> {
        self.0.into_iter().map(|entry| entry.bits).collect()
    }
}
