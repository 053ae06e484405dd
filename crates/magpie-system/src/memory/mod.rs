//! The program's address space.
//!
//! Three layers make it up. *Mappings* say what each range of addresses is. *Frames* hold the bytes, and are made when
//! a page is first touched. *Shortcuts* are flat tables from a page to its frame, which is all that a load or a store
//! usually looks at.
//!
//! Linear memory and VRAM belong to the emulator. A page of them is *borrowed*, as a copy, when the program touches it,
//! and all are returned before the GPU does anything: what has changed becomes [`Command::Load`]s. Lending the
//! emulator one big buffer would save those copies, but it could then not know what the program had written. It would
//! have to decode every texture again for each list, and could not tell when a cache of the chip is stale.

mod access;
pub mod layout;

use std::collections::BTreeMap;
use std::ops::Range;

use bitflags::bitflags;
pub use magpie_arm::PAGE_SIZE;
use magpie_emu::{Command, Emulator};
use rangemap::RangeMap;

pub use self::access::{BadAddress, Memory, words_in};
use crate::gx;

const PAGES: usize = 1 << 20;
/// A borrowed page is compared in pieces of this size. It is the alignment of libctru's allocators, so that a load
/// never takes in a part of a neighbouring texture.
const PIECE_BYTES: usize = 128;

type Page = [u8; PAGE_SIZE as usize];

bitflags! {
    /// What the program may do with a page, in the kernel's own bits.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Permissions: u32 {
        const READ = 1;
        const WRITE = 2;
        const EXECUTE = 4;
        const READ_WRITE = 3;
    }
}

/// What memory is for, numbered as `svcQueryMemory` tells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    Device = 2,
    Code = 4,
    Private = 5,
    Shared = 6,
    Linear = 7,
    Alias = 9,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mapping {
    pub permissions: Permissions,
    pub usage: Usage,
    /// From an address to its *home*: the address at which the same bytes were first mapped. It is 0 unless this is a
    /// second view. A distance stays right when a range is split.
    to_home: u32,
}

/// For each page, 0 if the long way must be taken, and otherwise 1 more than the index of its frame.
struct Shortcuts(Box<[u32; PAGES]>);

impl Default for Shortcuts {
    fn default() -> Self {
        // A zeroed vector costs nothing until it is touched.
        Self(vec![0; PAGES].into_boxed_slice().try_into().expect("the length is right"))
    }
}

impl Shortcuts {
    /// Without a shortcut this is past the end of the frames, so that one test covers both.
    #[inline(always)]
    fn frame(&self, address: u32) -> usize {
        (self.0[(address / PAGE_SIZE) as usize] as usize).wrapping_sub(1)
    }

    fn set(&mut self, address: u32, frame: Option<usize>) {
        self.0[(address / PAGE_SIZE) as usize] = frame.map_or(0, |frame| frame as u32 + 1);
    }
}

struct Borrowed {
    frame: usize,
    is_written: bool,
}

#[derive(Default)]
pub struct AddressSpace {
    mappings: RangeMap<u32, Mapping>,
    frames: Vec<Page>,
    free_frames: Vec<usize>,
    /// The frames of pages that the GPU does not reach, by their homes.
    owned: BTreeMap<u32, usize>,
    /// The others, by their physical addresses.
    borrowed: BTreeMap<u32, Borrowed>,
    for_reading: Shortcuts,
    for_writing: Shortcuts,
    /// The addresses that have shortcuts to owned frames, to borrowed ones, and to frames that can be watched.
    owned_shortcuts: Vec<u32>,
    borrowed_shortcuts: Vec<u32>,
    watchable_shortcuts: Vec<u32>,
    /// The homes that [`watch`](Self::watch) is about.
    watchable: Range<u32>,
    is_watching: bool,
    /// While there is a journal: the old value of each byte that the CPU has left changed.
    journal: Option<BTreeMap<u32, u8>>,
    /// The shortcuts for writing that are not in use: none, or during a journal the real ones.
    set_aside: Shortcuts,
}

impl AddressSpace {
    /// Maps new memory in whole pages.
    pub fn map(&mut self, range: Range<u32>, permissions: Permissions, usage: Usage) {
        self.insert(range, Mapping { permissions, usage, to_home: 0 });
    }

    /// Maps a second view of the memory at `source`, which must be of one piece.
    pub fn map_view(&mut self, range: Range<u32>, source: u32, permissions: Permissions, usage: Usage) -> Option<()> {
        let to_home = self.mappings.get(&source)?.to_home;
        let sources = source..source.checked_add(range.len() as u32)?;
        let is_one_piece = self.mappings.overlapping(&sources).all(|(_, mapping)| mapping.to_home == to_home);
        let to_home = source.wrapping_add(to_home).wrapping_sub(range.start);
        (is_one_piece && self.is_mapped(&sources)).then(|| self.insert(range, Mapping { permissions, usage, to_home }))
    }

    pub fn unmap(&mut self, range: Range<u32>) {
        if !range.is_empty() {
            self.forget_shortcuts();
            self.free_frames.extend(self.owned.extract_if(range.clone(), |_, _| true).map(|(_, frame)| frame));
            self.mappings.remove(range);
        }
    }

    pub fn protect(&mut self, range: Range<u32>, permissions: Permissions) {
        let clip = |(part, mapping): (&Range<u32>, &Mapping)| {
            (part.start.max(range.start)..part.end.min(range.end), Mapping { permissions, ..*mapping })
        };
        let parts: Vec<_> = self.mappings.overlapping(&range).map(clip).collect();
        parts.into_iter().for_each(|(part, mapping)| self.insert(part, mapping));
    }

    fn insert(&mut self, range: Range<u32>, mapping: Mapping) {
        if !range.is_empty() {
            self.forget_shortcuts();
            self.mappings.insert(range, mapping);
        }
    }

    pub fn mappings(&self) -> &RangeMap<u32, Mapping> {
        &self.mappings
    }

    pub fn is_mapped(&self, range: &Range<u32>) -> bool {
        self.mappings.gaps(range).next().is_none()
    }

    /// The bytes that count towards the program's limit.
    pub fn bytes_in_use(&self) -> u32 {
        let is_own = |usage| matches!(usage, Usage::Code | Usage::Private | Usage::Linear);
        self.mappings.iter().filter(|(_, mapping)| is_own(mapping.usage)).map(|(range, _)| range.len() as u32).sum()
    }

    /// Names the memory that can be [watched](Self::watch), by its homes.
    pub fn set_watchable(&mut self, homes: Range<u32>) {
        self.watchable = homes;
    }

    /// While this is on, the CPU's reads of the watchable memory fault, so that the system learns of them.
    pub fn watch(&mut self, is_watching: bool) {
        self.is_watching = is_watching;
        self.watchable_shortcuts.drain(..).for_each(|address| self.for_reading.set(address, None));
    }

    pub fn is_watched(&self, address: u32) -> bool {
        let home = self.mappings.get(&address).map(|mapping| address.wrapping_add(mapping.to_home));
        self.is_watching && home.is_some_and(|home| self.watchable.contains(&home))
    }

    /// Begins to follow the CPU's writes, which all take the long way until the journal ends.
    pub fn begin_journal(&mut self) {
        self.journal = Some(BTreeMap::new());
        std::mem::swap(&mut self.for_writing, &mut self.set_aside);
    }

    /// Whether memory is as it was when the journal began.
    pub fn is_unchanged(&self) -> bool {
        self.journal.as_ref().is_some_and(BTreeMap::is_empty)
    }

    pub fn end_journal(&mut self) {
        self.journal = None;
        std::mem::swap(&mut self.for_writing, &mut self.set_aside);
    }

    /// Whether the program has written memory of the GPU's that has not been returned.
    pub fn has_written_borrowed_pages(&self) -> bool {
        self.borrowed.values().any(|page| page.is_written)
    }

    /// Gives up every borrowed page, and makes loads of what has changed in them.
    pub fn return_pages(&mut self, gpu: &Emulator) -> Vec<Command> {
        for address in self.borrowed_shortcuts.drain(..) {
            self.for_reading.set(address, None);
            self.for_writing.set(address, None);
        }
        let mut runs: Vec<(u32, Vec<u8>)> = Vec::new();
        for (physical, Borrowed { frame, is_written }) in std::mem::take(&mut self.borrowed) {
            self.free_frames.push(frame);
            let Some(old) = gpu.read_memory(physical, PAGE_SIZE as usize).filter(|_| is_written) else { continue };
            let pieces = self.frames[frame].as_chunks::<PIECE_BYTES>().0.iter().zip(old.as_chunks().0);
            for (address, (new, _)) in
                (physical..).step_by(PIECE_BYTES).zip(pieces).filter(|(_, (new, old))| new != old)
            {
                match runs.last_mut() {
                    Some((start, bytes)) if *start + bytes.len() as u32 == address => bytes.extend_from_slice(new),
                    _ => runs.push((address, new.to_vec())),
                }
            }
        }
        runs.into_iter().map(|(address, bytes)| Command::Load { address, bytes: bytes.into() }).collect()
    }

    /// The frame of the page whose home is `home`, which is made or borrowed if need be.
    fn frame_at(&mut self, home: u32, will_write: bool, gpu: Option<&Emulator>) -> usize {
        let home = home & !(PAGE_SIZE - 1);
        let mut new_frame = |contents: Option<&[u8]>| {
            let frame = self.free_frames.pop().unwrap_or_else(|| {
                self.frames.push([0; _]);
                self.frames.len() - 1
            });
            match contents {
                Some(bytes) => self.frames[frame].copy_from_slice(bytes),
                None => self.frames[frame].fill(0),
            }
            frame
        };
        let Some(physical) = gx::physical(home) else {
            return *self.owned.entry(home).or_insert_with(|| new_frame(None));
        };
        let page = self.borrowed.entry(physical).or_insert_with(|| {
            let contents = gpu.and_then(|gpu| gpu.read_memory(physical, PAGE_SIZE as usize));
            Borrowed { frame: new_frame(contents), is_written: false }
        });
        page.is_written |= will_write;
        page.frame
    }

    fn forget_shortcuts(&mut self) {
        let lists = [&mut self.owned_shortcuts, &mut self.borrowed_shortcuts, &mut self.watchable_shortcuts];
        for address in lists.into_iter().flat_map(|list| list.drain(..)) {
            self.for_reading.set(address, None);
            self.for_writing.set(address, None);
        }
    }
}

/// The whole pages that hold `size` bytes from `address`, if `address` starts a page and they do not wrap.
pub fn pages_at(address: u32, size: u32) -> Option<Range<u32>> {
    let end = address.checked_add(size.checked_next_multiple_of(PAGE_SIZE)?)?;
    address.is_multiple_of(PAGE_SIZE).then_some(address..end)
}

pub fn contains(outer: &Range<u32>, inner: &Range<u32>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}
