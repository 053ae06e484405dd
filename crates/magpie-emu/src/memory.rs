//! VRAM and FCRAM at their physical addresses.

use std::ops::Range;

use magpie_pica::map::{FCRAM, VRAM};

/// Past this many separate writes, the log says only that everything may have changed.
const MAX_LOGGED_WRITES: usize = 1024;

/// The memory that the GPU reaches. It starts as zeros, and pages that nothing touches cost nothing.
pub struct Memory {
    vram: Box<[u8]>,
    fcram: Box<[u8]>,
    written: Vec<Range<u32>>,
}

impl Default for Memory {
    fn default() -> Self {
        Self { vram: vec![0; VRAM.len()].into(), fcram: vec![0; FCRAM.len()].into(), written: Vec::new() }
    }
}

impl Memory {
    /// Everything from `address` to the end of its memory: nothing, if it is outside both.
    #[inline]
    pub fn from(&self, address: u32) -> &[u8] {
        let (bytes, start) = if address < FCRAM.start { (&self.vram, VRAM.start) } else { (&self.fcram, FCRAM.start) };
        bytes.get(address.wrapping_sub(start) as usize..).unwrap_or_default()
    }

    /// The `length` bytes at `address`, if they all exist.
    #[inline]
    pub fn get(&self, address: u32, length: usize) -> Option<&[u8]> {
        self.from(address).get(..length)
    }

    /// The same, to write. Caches are told that the bytes have changed.
    pub fn get_mut(&mut self, address: u32, length: usize) -> Option<&mut [u8]> {
        self.get(address, length)?;
        self.log_write(address..address + length as u32);
        let (bytes, start) =
            if address < FCRAM.start { (&mut self.vram, VRAM.start) } else { (&mut self.fcram, FCRAM.start) };
        bytes.get_mut(address.wrapping_sub(start) as usize..)?.get_mut(..length)
    }

    /// Two ranges to write at once, if both exist and they do not overlap.
    pub fn pair_mut(&mut self, first: (u32, usize), second: (u32, usize)) -> Option<[&mut [u8]; 2]> {
        self.get_mut(first.0, first.1)?;
        self.split(first, second)?;
        self.get_mut(second.0, second.1)?;
        self.split(first, second)
    }

    /// One range to read and one to write, if both exist and they do not overlap.
    pub fn source_and_target(&mut self, source: (u32, usize), target: (u32, usize)) -> Option<(&[u8], &mut [u8])> {
        self.get_mut(target.0, target.1)?;
        self.split(source, target).map(|[source, target]| (&*source, target))
    }

    fn split(&mut self, first: (u32, usize), second: (u32, usize)) -> Option<[&mut [u8]; 2]> {
        let within = |memory: Range<u32>, (address, length): (u32, usize)| {
            let start = address.checked_sub(memory.start)? as usize;
            Some(start..start.checked_add(length)?)
        };
        match (first.0 < FCRAM.start, second.0 < FCRAM.start) {
            (true, true) => self.vram.get_disjoint_mut([within(VRAM, first)?, within(VRAM, second)?]).ok(),
            (false, false) => self.fcram.get_disjoint_mut([within(FCRAM, first)?, within(FCRAM, second)?]).ok(),
            (true, false) => {
                Some([self.vram.get_mut(within(VRAM, first)?)?, self.fcram.get_mut(within(FCRAM, second)?)?])
            }
            (false, true) => {
                Some([self.fcram.get_mut(within(FCRAM, first)?)?, self.vram.get_mut(within(VRAM, second)?)?])
            }
        }
    }

    fn log_write(&mut self, range: Range<u32>) {
        let is_full = self.written.len() == MAX_LOGGED_WRITES;
        match self.written.last_mut() {
            Some(last) if last.start <= range.start && range.start <= last.end => last.end = last.end.max(range.end),
            _ if is_full => self.written = Vec::from([0..u32::MAX; 1]),
            _ => self.written.push(range),
        }
    }

    /// The ranges that may have changed since the last call.
    pub fn take_writes(&mut self) -> impl Iterator<Item = Range<u32>> {
        self.written.drain(..)
    }
}

/// Whether two ranges of addresses share a byte.
pub fn overlap(a: &Range<u32>, b: &Range<u32>) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_must_lie_wholly_in_one_memory() {
        let memory = Memory::default();
        assert_eq!(memory.get(VRAM.end - 2, 2), Some(&[0, 0][..]));
        assert_eq!(memory.get(VRAM.end - 2, 3), None);
        assert_eq!(memory.get(0x1400_0000, 1), None);
        assert_eq!(memory.get(u32::MAX, 1), None);
    }

    #[test]
    fn overlapping_ranges_are_not_lent_together() {
        let mut memory = Memory::default();
        assert!(memory.pair_mut((VRAM.start, 16), (VRAM.start + 16, 16)).is_some());
        assert!(memory.pair_mut((VRAM.start, 17), (VRAM.start + 16, 16)).is_none());
        assert!(memory.source_and_target((FCRAM.start, 16), (VRAM.start, 16)).is_some());
    }

    #[test]
    fn adjacent_writes_are_logged_as_one() {
        let mut memory = Memory::default();
        memory.get_mut(FCRAM.start, 4);
        memory.get_mut(FCRAM.start + 4, 4);
        assert!(memory.take_writes().eq(std::iter::once(FCRAM.start..FCRAM.start + 8)));
    }
}
