//! Finds the distinct vertices that an index array names, so that each is shaded once.
//!
//! Models keep their indices from frame to frame, so the answer is remembered. It is used again only if the array
//! still has the same bytes, and to compare them takes a small part of the time of working it out.

use magpie_pica::register::choices::IndexFormat;
use rustc_hash::FxHashMap;

use super::indices::{IndexArray, wide_indices};

/// Past either of these, every array is forgotten. An index takes at most 6 bytes.
const MAX_INDICES: usize = 1 << 19;
const MAX_ARRAYS: usize = 4096;

/// An index array, as the vertices that it names and the order that it uses them in.
#[derive(Default)]
pub struct Distinct {
    /// The array that this was worked out from.
    bytes: Vec<u8>,
    /// The number of each vertex, in the order of first use.
    pub numbers: Vec<u16>,
    /// For each index, its vertex's place in `numbers`.
    pub order: Vec<u16>,
}

#[derive(bytemuck::Zeroable)]
struct Seen {
    /// For each vertex number, its place with every bit inverted. All zero between arrays.
    marks: [u32; 1 << 16],
    numbers: [u16; 1 << 16],
}

#[derive(Default)]
pub struct DistinctCache {
    arrays: FxHashMap<IndexArray, Distinct>,
    /// The sum of their lengths.
    indices: usize,
    seen: Option<Box<Seen>>,
}

impl DistinctCache {
    /// `bytes` are what `array` holds now.
    pub fn get(&mut self, array: IndexArray, bytes: &[u8]) -> &Distinct {
        if self.indices > MAX_INDICES || self.arrays.len() > MAX_ARRAYS {
            self.arrays.clear();
            self.indices = 0;
        }
        let distinct = self.arrays.entry(array).or_insert_with(|| {
            self.indices += array.count as usize;
            Distinct::default()
        });
        if distinct.bytes != bytes {
            bytes.clone_into(&mut distinct.bytes);
            let seen = self.seen.get_or_insert_with(bytemuck::zeroed_box);
            match array.format {
                IndexFormat::U8 => distinct.work_out(bytes.iter().copied().map(u16::from), seen),
                IndexFormat::U16 => distinct.work_out(wide_indices(bytes), seen),
            }
        }
        distinct
    }
}

impl Distinct {
    /// Whether an index is new cannot be predicted, so the loop does not branch on it. Marks count down from all ones,
    /// which makes the greater of a vertex's mark and the next one right for a new vertex and for a known one.
    fn work_out(&mut self, indices: impl ExactSizeIterator<Item = u16>, Seen { marks, numbers }: &mut Seen) {
        self.order.resize(indices.len(), 0);
        let mut next_mark = u32::MAX;
        for (number, order) in indices.zip(&mut self.order) {
            let old_mark = marks[usize::from(number)];
            let mark = old_mark.max(next_mark);
            next_mark -= u32::from(old_mark < next_mark);
            marks[usize::from(number)] = mark;
            let place = !mark as u16;
            numbers[usize::from(place)] = number;
            *order = place;
        }
        numbers[..!next_mark as usize].clone_into(&mut self.numbers);
        for &number in &self.numbers {
            marks[usize::from(number)] = 0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_array_that_is_rewritten_in_place_is_worked_out_again() {
        let array = IndexArray { address: 0x2000_0000, count: 4, format: IndexFormat::U8 };
        let mut cache = DistinctCache::default();
        let mut distinct = |bytes: [u8; 4]| {
            let Distinct { numbers, order, .. } = cache.get(array, &bytes);
            (numbers.clone(), order.clone())
        };
        for _ in 0..2 {
            assert_eq!(distinct([7, 3, 7, 9]), (vec![7, 3, 9], vec![0, 1, 0, 2]));
        }
        assert_eq!(distinct([7, 3, 7, 3]), (vec![7, 3], vec![0, 1, 0, 1]));
    }

    #[test]
    fn arrays_at_ever_new_addresses_take_bounded_room() {
        let mut cache = DistinctCache::default();
        for address in 0..3 * MAX_ARRAYS as u32 {
            cache.get(IndexArray { address, count: 3, format: IndexFormat::U8 }, &[0, 1, 2]);
            assert!(cache.arrays.len() <= MAX_ARRAYS + 1);
        }
    }
}
