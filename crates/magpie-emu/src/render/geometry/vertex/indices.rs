//! Where a draw's indices are.

use magpie_pica::register::choices::IndexFormat;
use magpie_pica::register::*;

use super::layout::base_address;
use crate::base::memory::Memory;
use crate::base::registers::Registers;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IndexArray {
    pub address: u32,
    pub count: u32,
    pub(super) format: IndexFormat,
}

impl IndexArray {
    pub fn new(registers: &Registers) -> Self {
        Self {
            address: base_address(registers).wrapping_add(registers.get(indexbuffer_config::OFFSET)),
            count: registers.get(numvertices::COUNT),
            format: registers.chosen(indexbuffer_config::FORMAT),
        }
    }

    /// The array's length in bytes.
    pub fn size(&self) -> u64 {
        let index_bytes = match self.format {
            IndexFormat::U8 => 1,
            IndexFormat::U16 => 2,
        };
        u64::from(self.count) * index_bytes
    }

    /// The indices as they are stored, if they lie in memory.
    pub fn bytes<'a>(&self, memory: &'a Memory) -> Option<&'a [u8]> {
        memory.get(self.address, self.size().try_into().ok()?)
    }
}

pub(super) fn wide_indices(bytes: &[u8]) -> impl ExactSizeIterator<Item = u16> {
    bytes.as_chunks().0.iter().map(|&index| u16::from_le_bytes(index))
}
