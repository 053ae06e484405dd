//! Which vertices a draw shades, and in what order it uses them.

use magpie_pica::register::*;

use super::Vertices;
use super::layout::base_address;
use crate::base::memory::Memory;
use crate::base::registers::Registers;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IndexArray {
    pub address: u32,
    pub count: u32,
    pub is_wide: bool,
}

impl IndexArray {
    pub fn new(registers: &Registers) -> Self {
        Self {
            address: base_address(registers).wrapping_add(registers.get(indexbuffer_config::OFFSET)),
            count: registers.get(numvertices::COUNT),
            is_wide: registers.flag(indexbuffer_config::FORMAT),
        }
    }

    /// The indices as they are stored, if they lie in memory.
    pub fn bytes<'a>(&self, memory: &'a Memory) -> Option<&'a [u8]> {
        memory.get(self.address, (self.count as usize).checked_mul(1 + usize::from(self.is_wide))?)
    }
}

/// The vertices of one draw.
#[derive(Default)]
pub struct Selection {
    /// The number of each vertex to shade.
    pub numbers: Vec<u32>,
    /// For each index of the draw, its vertex's place in `numbers`.
    pub order: Vec<u32>,
    seen: Option<Box<Seen>>,
}

#[derive(bytemuck::Zeroable)]
struct Seen {
    /// For each vertex number, its place with every bit inverted. All zero between draws.
    marks: [u32; 1 << 16],
    numbers: [u16; 1 << 16],
}

impl Selection {
    /// Selects each vertex once.
    pub fn select_distinct(&mut self, vertices: &Vertices, memory: &Memory) {
        let Vertices::Indexed(indices) = vertices else { return self.select_all(vertices, memory) };
        let bytes = indices.bytes(memory).unwrap_or_default();
        if indices.is_wide {
            self.select_from(bytes.as_chunks().0.iter().map(|&index| u16::from_le_bytes(index)));
        } else {
            self.select_from(bytes.iter().copied().map(u16::from));
        }
    }

    fn select_from(&mut self, indices: impl ExactSizeIterator<Item = u16>) {
        let Seen { marks, numbers } = &mut **self.seen.get_or_insert_with(bytemuck::zeroed_box);
        self.order.resize(indices.len(), 0);
        let mut next_mark = u32::MAX;
        // Whether an index is new cannot be predicted, so nothing here branches on it.
        for (number, order) in indices.zip(&mut self.order) {
            let old = marks[usize::from(number)];
            let mark = old.max(next_mark);
            next_mark -= u32::from(old < next_mark);
            (marks[usize::from(number)], numbers[usize::from(!mark as u16)], *order) = (mark, number, !mark);
        }
        let numbers = &numbers[..!next_mark as usize];
        numbers.iter().for_each(|&number| marks[usize::from(number)] = 0);
        self.numbers.clear();
        self.numbers.extend(numbers.iter().copied().map(u32::from));
    }

    /// Selects a vertex for each index, with repeats.
    pub fn select_all(&mut self, vertices: &Vertices, memory: &Memory) {
        self.numbers.clear();
        match vertices {
            Vertices::Consecutive { first, count } => self.numbers.extend((0..*count).map(|at| first.wrapping_add(at))),
            Vertices::Immediate { .. } => self.numbers.extend(0..vertices.count() as u32),
            Vertices::Indexed(indices) => {
                let bytes = indices.bytes(memory).unwrap_or_default();
                if indices.is_wide {
                    self.numbers.extend(bytes.as_chunks().0.iter().map(|&index| u32::from(u16::from_le_bytes(index))));
                } else {
                    self.numbers.extend(bytes.iter().copied().map(u32::from));
                }
            }
        }
        self.order.clear();
        self.order.extend(0..self.numbers.len() as u32);
    }
}
