//! VRAM and FCRAM at their physical addresses.

mod access;
mod aligned;
mod bank;
mod watch;

use std::ops::{Deref, Range};

use magpie_pica::map::{FCRAM, VRAM, is_memory};

pub use self::access::Access;
use self::bank::Bank;
pub use self::bank::LentMemory;
pub use self::watch::Watch;

/// Past this many separate writes, the log says only that everything may have changed.
const MAX_LOGGED_WRITES: usize = 1024;
/// Both memories begin and end at multiples of this.
const BLOCK_BYTES: u32 = 1 << 18;

/// The memory that the GPU reaches. It starts as zeros, and pages that nothing touches cost nothing.
pub struct Memory {
    pub vram: Bank,
    pub fcram: Bank,
    /// Whether a host has ever lent either bank.
    pub is_lent: bool,
    written: Vec<Range<u32>>,
    /// Whether each block of addresses may hold anything but zeros.
    touched: Vec<bool>,
    /// Is present while a command is being recorded.
    pub watch: Option<Box<Watch>>,
}

impl Default for Memory {
    fn default() -> Self {
        let touched = vec![false; (FCRAM.end / BLOCK_BYTES) as usize];
        Self {
            vram: Bank::zeroed(VRAM),
            fcram: Bank::zeroed(FCRAM),
            is_lent: false,
            written: Vec::new(),
            touched,
            watch: None,
        }
    }
}

/// The bytes of a [`Memory`], for another thread to read. Nothing may write them until this is dropped.
pub struct MemoryView(Memory);

impl Deref for MemoryView {
    type Target = Memory;

    fn deref(&self) -> &Memory {
        &self.0
    }
}

impl Memory {
    pub fn view(&self) -> MemoryView {
        let (vram, fcram, is_lent) = (self.vram.clone(), self.fcram.clone(), self.is_lent);
        MemoryView(Self { vram, fcram, is_lent, written: Vec::new(), touched: Vec::new(), watch: None })
    }

    /// As good as new, without asking the system for fresh pages.
    pub fn recycle(mut self) -> Self {
        if self.is_lent {
            return Self::default();
        }
        self.watch = None;
        for block in Vec::from_iter(self.touched()) {
            self.get_mut(block.start, block.len()).unwrap_or_default().fill(0);
        }
        self.touched.fill(false);
        self.written.clear();
        self
    }

    /// Everything from `address` to the end of its memory: nothing, if it is outside both.
    #[inline]
    pub fn from(&self, address: u32) -> &[u8] {
        let bank = if address < FCRAM.start { &self.vram } else { &self.fcram };
        bank.all().get(address.wrapping_sub(bank.addresses.start) as usize..).unwrap_or_default()
    }

    /// Whether `length` bytes at `address` lie wholly in one memory.
    pub fn contains(&self, address: u32, length: u64) -> bool {
        is_memory(address, length) && length <= self.from(address).len() as u64
    }

    /// The `length` bytes at `address`, if they all exist.
    #[inline]
    pub fn get(&self, address: u32, length: usize) -> Option<&[u8]> {
        self.from(address).get(..length)
    }

    /// The same, to write. Caches are told that the bytes have changed.
    pub fn get_mut(&mut self, address: u32, length: usize) -> Option<&mut [u8]> {
        self.get(address, length)?;
        let range = address..address + length as u32;
        self.show_watch(|watch, memory| watch.will_write(range.clone(), memory));
        self.log_write(range);
        let bank = if address < FCRAM.start { &mut self.vram } else { &mut self.fcram };
        let offset = address.wrapping_sub(bank.addresses.start) as usize;
        bank.all_mut().get_mut(offset..)?.get_mut(..length)
    }

    /// Tells a recording, if there is one, what the GPU is about to read.
    #[inline]
    pub fn will_read<Ranges: IntoIterator<Item = Range<u32>>>(&mut self, ranges: impl FnOnce(&Self) -> Ranges) {
        self.show_watch(|watch, memory| ranges(memory).into_iter().for_each(|range| watch.will_read(range, memory)));
    }

    #[inline]
    fn show_watch(&mut self, show: impl FnOnce(&mut Watch, &Self)) {
        if let Some(mut watch) = self.watch.take() {
            show(&mut watch, self);
            self.watch = Some(watch);
        }
    }

    /// Two ranges to write at once, if both exist and they do not overlap.
    pub fn pair_mut(&mut self, first: &Range<u32>, second: &Range<u32>) -> Option<[&mut [u8]; 2]> {
        self.get_mut(first.start, first.len())?;
        self.split(first, second)?;
        self.get_mut(second.start, second.len())?;
        self.split(first, second)
    }

    /// One range to read and one to write, if both exist and they do not overlap.
    pub fn source_and_target(&mut self, source: &Range<u32>, target: &Range<u32>) -> Option<(&[u8], &mut [u8])> {
        self.get_mut(target.start, target.len())?;
        self.split(source, target).map(|[source, target]| (&*source, target))
    }

    fn split(&mut self, first: &Range<u32>, second: &Range<u32>) -> Option<[&mut [u8]; 2]> {
        let within = |bank: Range<u32>, range: &Range<u32>| {
            let start = range.start.checked_sub(bank.start)? as usize;
            Some(start..start.checked_add(range.len())?)
        };
        let (vram, fcram) = (self.vram.all_mut(), self.fcram.all_mut());
        match (first.start < FCRAM.start, second.start < FCRAM.start) {
            (true, true) => vram.get_disjoint_mut([within(VRAM, first)?, within(VRAM, second)?]).ok(),
            (false, false) => fcram.get_disjoint_mut([within(FCRAM, first)?, within(FCRAM, second)?]).ok(),
            (true, false) => Some([vram.get_mut(within(VRAM, first)?)?, fcram.get_mut(within(FCRAM, second)?)?]),
            (false, true) => Some([fcram.get_mut(within(FCRAM, first)?)?, vram.get_mut(within(VRAM, second)?)?]),
        }
    }

    /// Tells caches that `range` has changed.
    pub fn log_write(&mut self, range: Range<u32>) {
        let blocks = (range.start / BLOCK_BYTES) as usize..range.end.min(FCRAM.end).div_ceil(BLOCK_BYTES) as usize;
        self.touched.get_mut(blocks).unwrap_or_default().fill(true);
        let is_full = self.written.len() == MAX_LOGGED_WRITES;
        match self.written.last_mut() {
            Some(last) if last.start <= range.start && range.start <= last.end => last.end = last.end.max(range.end),
            _ if is_full => self.written = Vec::from([0..u32::MAX; 1]),
            _ => self.written.push(range),
        }
    }

    /// The blocks that have ever been written or lent. The others hold zeros, and to read them would cost time.
    pub fn touched(&self) -> impl Iterator<Item = Range<u32>> {
        let blocks = (0..).step_by(BLOCK_BYTES as usize).zip(&self.touched).filter(|(_, is_touched)| **is_touched);
        blocks.map(|(start, _)| start..start + BLOCK_BYTES)
    }

    /// The ranges that may have changed since the last call.
    pub fn take_writes(&mut self) -> impl Iterator<Item = Range<u32>> {
        self.written.drain(..)
    }
}

/// The addresses of `size` bytes, as far as there are addresses.
pub fn span(address: u32, size: u64) -> Range<u32> {
    address..u32::try_from(u64::from(address).saturating_add(size)).unwrap_or(u32::MAX)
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
        assert!(memory.pair_mut(&span(VRAM.start, 16), &span(VRAM.start + 16, 16)).is_some());
        assert!(memory.pair_mut(&span(VRAM.start, 17), &span(VRAM.start + 16, 16)).is_none());
        assert!(memory.source_and_target(&span(FCRAM.start, 16), &span(VRAM.start, 16)).is_some());
    }

    #[test]
    fn adjacent_writes_are_logged_as_one() {
        let mut memory = Memory::default();
        memory.get_mut(FCRAM.start, 4);
        memory.get_mut(FCRAM.start + 4, 4);
        assert!(memory.take_writes().eq(std::iter::once(FCRAM.start..FCRAM.start + 8)));
    }
}
