//! Reads and writes: the CPU's, those made for the program by the kernel, and the system's own.

use std::collections::btree_map::Entry;
use std::ops::Range;

use magpie_emu::Emulator;

use super::{AddressSpace, PAGE_SIZE, Permissions};
use crate::gx;

/// The program has named memory that it may not use in that way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BadAddress;

/// The address space, with the emulator from which it borrows pages.
pub struct Memory<'a> {
    pub space: &'a mut AddressSpace,
    /// There is none while the program is being loaded, when the GPU's memory is all zeros.
    pub gpu: Option<&'a Emulator>,
    /// The bytes that the system has copied, which take time.
    pub bytes_moved: u64,
}

impl<'a> Memory<'a> {
    pub fn new(space: &'a mut AddressSpace, gpu: &'a Emulator) -> Self {
        Self { space, gpu: Some(gpu), bytes_moved: 0 }
    }

    pub fn before_start(space: &'a mut AddressSpace) -> Self {
        Self { space, gpu: None, bytes_moved: 0 }
    }

    /// The `size` bytes at `address`, if the program may read them.
    pub fn read(&mut self, address: u32, size: u32) -> Result<Vec<u8>, BadAddress> {
        self.check(address, size, Permissions::READ)?;
        let mut bytes = Vec::with_capacity(size as usize);
        self.visit(address, size, false, |part| bytes.extend_from_slice(part));
        Ok(bytes)
    }

    /// Writes `bytes` if the program may write them all.
    pub fn write(&mut self, address: u32, bytes: &[u8]) -> Result<(), BadAddress> {
        self.check(address, bytes.len().try_into().map_err(|_| BadAddress)?, Permissions::WRITE)?;
        self.poke(address, bytes);
        Ok(())
    }

    pub fn read_words(&mut self, address: u32, count: u32) -> Result<Vec<u32>, BadAddress> {
        Ok(words_in(&self.read(address, count.checked_mul(4).ok_or(BadAddress)?)?).collect())
    }

    pub fn read_word(&mut self, address: u32) -> Result<u32, BadAddress> {
        self.check(address, 4, Permissions::READ)?;
        Ok(u32::from_le_bytes(self.peek(address)))
    }

    /// Reads for the system itself, whatever the permissions. What is not mapped reads as zeros.
    pub fn peek<const SIZE: usize>(&mut self, address: u32) -> [u8; SIZE] {
        let (mut bytes, mut done) = ([0; SIZE], 0);
        self.visit(address, SIZE as u32, false, |part| {
            bytes[done..][..part.len()].copy_from_slice(part);
            done += part.len();
        });
        bytes
    }

    /// As [`peek`](Self::peek), for up to 64 words.
    pub fn peek_words<const COUNT: usize>(&mut self, address: u32) -> [u32; COUNT] {
        let bytes: [u8; 256] = self.peek(address);
        std::array::from_fn(|index| u32::from_le_bytes(bytes.as_chunks().0[index]))
    }

    /// Writes for the system itself, whatever the permissions. What is not mapped is left out.
    pub fn poke(&mut self, address: u32, mut bytes: &[u8]) {
        self.visit(address, bytes.len() as u32, true, |part| {
            let (head, rest) = bytes.split_at(part.len());
            part.copy_from_slice(head);
            bytes = rest;
        });
    }

    pub fn poke_words(&mut self, address: u32, words: &[u32]) {
        self.poke(address, &words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>());
    }

    pub fn clear(&mut self, range: Range<u32>) {
        self.visit(range.start, range.len() as u32, true, |part| part.fill(0));
    }

    pub fn check(&self, address: u32, size: u32, needed: Permissions) -> Result<(), BadAddress> {
        let range = address..address.checked_add(size).ok_or(BadAddress)?;
        let is_allowed =
            self.space.mappings.overlapping(&range).all(|(_, mapping)| mapping.permissions.contains(needed));
        if size == 0 || is_allowed && self.space.is_mapped(&range) { Ok(()) } else { Err(BadAddress) }
    }

    /// Shows `visitor` the bytes in order, a page at a time, up to the first page that is not mapped.
    fn visit(&mut self, mut address: u32, mut size: u32, will_write: bool, mut visitor: impl FnMut(&mut [u8])) {
        self.bytes_moved += u64::from(size);
        while size > 0
            && let Some(mapping) = self.space.mappings.get(&address)
        {
            let frame = self.space.frame_at(address.wrapping_add(mapping.to_home), will_write, self.gpu);
            let offset = address % PAGE_SIZE;
            let length = size.min(PAGE_SIZE - offset);
            visitor(&mut self.space.frames[frame][offset as usize..][..length as usize]);
            (address, size) = (address.wrapping_add(length), size - length);
        }
    }

    #[inline(always)]
    fn load<const SIZE: usize>(&mut self, address: u32) -> Option<[u8; SIZE]> {
        let page = self.space.frames.get(self.space.for_reading.frame(address));
        match page.and_then(|page| page[(address % PAGE_SIZE) as usize..].first_chunk()) {
            Some(bytes) => Some(*bytes),
            None => self.load_the_long_way(address),
        }
    }

    #[inline(always)]
    fn store<const SIZE: usize>(&mut self, address: u32, bytes: [u8; SIZE]) -> Option<()> {
        let page = self.space.frames.get_mut(self.space.for_writing.frame(address));
        match page.and_then(|page| page[(address % PAGE_SIZE) as usize..].first_chunk_mut()) {
            Some(target) => {
                *target = bytes;
                Some(())
            }
            None => self.store_the_long_way(address, bytes),
        }
    }

    #[cold]
    #[inline(never)]
    fn load_the_long_way<const SIZE: usize>(&mut self, address: u32) -> Option<[u8; SIZE]> {
        self.check(address, SIZE as u32, Permissions::READ).ok().filter(|()| !self.space.is_watched(address))?;
        self.add_shortcut(address, false);
        Some(self.peek(address))
    }

    #[cold]
    #[inline(never)]
    fn store_the_long_way<const SIZE: usize>(&mut self, address: u32, bytes: [u8; SIZE]) -> Option<()> {
        self.check(address, SIZE as u32, Permissions::WRITE).ok()?;
        let old: [u8; SIZE] = self.peek(address);
        self.poke(address, &bytes);
        let Some(journal) = &mut self.space.journal else {
            self.add_shortcut(address, true);
            return Some(());
        };
        for (address, (old, new)) in (address..).zip(old.into_iter().zip(bytes)) {
            match journal.entry(address) {
                Entry::Occupied(original) if *original.get() == new => {
                    original.remove();
                }
                Entry::Vacant(entry) if old != new => {
                    entry.insert(old);
                }
                _ => {}
            }
        }
        Some(())
    }

    fn add_shortcut(&mut self, address: u32, is_for_writing: bool) {
        let space = &mut *self.space;
        let Some(home) = space.mappings.get(&address).map(|mapping| address.wrapping_add(mapping.to_home)) else {
            return;
        };
        let frame = space.frame_at(home, is_for_writing, self.gpu);
        let shortcuts = if is_for_writing { &mut space.for_writing } else { &mut space.for_reading };
        // An access that straddles two pages comes here every time.
        if shortcuts.frame(address) == frame {
            return;
        }
        shortcuts.set(address, Some(frame));
        if gx::physical(home).is_some() {
            space.borrowed_shortcuts.push(address);
        } else if space.watchable.contains(&home) && !is_for_writing {
            space.watchable_shortcuts.push(address);
        } else {
            space.owned_shortcuts.push(address);
        }
    }
}

impl magpie_arm::Memory for Memory<'_> {
    #[inline(always)]
    fn read_u8(&mut self, address: u32) -> Option<u8> {
        self.load(address).map(u8::from_le_bytes)
    }

    #[inline(always)]
    fn read_u16(&mut self, address: u32) -> Option<u16> {
        self.load(address).map(u16::from_le_bytes)
    }

    #[inline(always)]
    fn read_u32(&mut self, address: u32) -> Option<u32> {
        self.load(address).map(u32::from_le_bytes)
    }

    #[inline(always)]
    fn write_u8(&mut self, address: u32, value: u8) -> Option<()> {
        self.store(address, value.to_le_bytes())
    }

    #[inline(always)]
    fn write_u16(&mut self, address: u32, value: u16) -> Option<()> {
        self.store(address, value.to_le_bytes())
    }

    #[inline(always)]
    fn write_u32(&mut self, address: u32, value: u32) -> Option<()> {
        self.store(address, value.to_le_bytes())
    }

    fn fetch(&mut self, address: u32) -> Option<u32> {
        self.space.mappings.get(&address).filter(|mapping| mapping.permissions.contains(Permissions::EXECUTE))?;
        self.read_u32(address)
    }
}

/// The whole little-endian words in `bytes`.
pub fn words_in(bytes: &[u8]) -> impl Iterator<Item = u32> + '_ {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word))
}

#[cfg(test)]
mod tests {
    use magpie_arm::Memory as _;
    use magpie_emu::Command;

    use super::super::Usage;
    use super::*;

    #[test]
    fn permissions_hold_across_a_page_boundary() {
        let mut space = AddressSpace::default();
        space.map(0x1000..0x3000, Permissions::READ_WRITE, Usage::Private);
        let mut memory = Memory::before_start(&mut space);
        assert_eq!(memory.write_u32(0x1FFE, 0x0403_0201), Some(()));
        memory.space.protect(0x2000..0x3000, Permissions::READ);
        assert_eq!(memory.write_u32(0x1FFE, 0), None);
        assert_eq!(
            [memory.read_u32(0x1FFE), memory.read_u32(0x2FFE), memory.fetch(0x1000)],
            [Some(0x0403_0201), None, None]
        );
    }

    #[test]
    fn the_gpu_gets_only_what_changed_and_the_program_sees_what_it_wrote() {
        let (mut space, mut gpu) = (AddressSpace::default(), Emulator::new());
        space.map(0x3000_0000..0x3000_2000, Permissions::READ_WRITE, Usage::Linear);
        let mut memory = Memory::new(&mut space, &gpu);
        memory.write_u8(0x3000_0100, 0).and(memory.write_u8(0x3000_1080, 7)).unwrap();
        let loads = space.return_pages(&gpu);
        assert!(matches!(&loads[..], [Command::Load { address: 0x2000_1080, bytes }] if bytes.len() == 128));

        gpu.run(loads).unwrap().write_memory(0x2000_1081, &[1]).unwrap();
        assert_eq!(Memory::new(&mut space, &gpu).read_u16(0x3000_1080), Some(0x0107));
    }
}
