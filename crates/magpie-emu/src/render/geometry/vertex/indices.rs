//! Which vertices a draw shades, and in what order it uses them.

use magpie_pica::register::choices::IndexFormat;
use magpie_pica::register::*;

use super::Vertices;
use super::distinct::DistinctCache;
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

/// The vertices of one draw.
#[derive(Default)]
pub struct Selection {
    /// The number of each vertex to shade.
    pub numbers: Vec<u32>,
    /// For each index of the draw, its vertex's place in `numbers`.
    pub order: Vec<u32>,
    known: DistinctCache,
}

impl Selection {
    /// Selects each vertex once.
    pub fn select_distinct(&mut self, vertices: &Vertices, memory: &Memory) {
        let Vertices::Indexed(indices) = vertices else { return self.select_all(vertices, memory) };
        let distinct = self.known.get(*indices, indices.bytes(memory).unwrap_or_default());
        self.numbers.clear();
        self.numbers.extend(distinct.numbers.iter().copied().map(u32::from));
        self.order.clear();
        self.order.extend(distinct.order.iter().copied().map(u32::from));
    }

    /// Selects a vertex for each index, with repeats.
    pub fn select_all(&mut self, vertices: &Vertices, memory: &Memory) {
        self.numbers.clear();
        match vertices {
            Vertices::Consecutive { first, count } => self.numbers.extend((0..*count).map(|at| first.wrapping_add(at))),
            Vertices::Immediate { .. } => self.numbers.extend(0..vertices.count() as u32),
            Vertices::Indexed(indices) => {
                let bytes = indices.bytes(memory).unwrap_or_default();
                match indices.format {
                    IndexFormat::U8 => self.numbers.extend(bytes.iter().copied().map(u32::from)),
                    IndexFormat::U16 => self.numbers.extend(wide_indices(bytes).map(u32::from)),
                }
            }
        }
        self.order.clear();
        self.order.extend(0..self.numbers.len() as u32);
    }
}

pub(super) fn wide_indices(bytes: &[u8]) -> impl ExactSizeIterator<Item = u16> {
    bytes.as_chunks().0.iter().map(|&index| u16::from_le_bytes(index))
}
