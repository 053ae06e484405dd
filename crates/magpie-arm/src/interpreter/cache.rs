//! The pages that have been decoded.

use std::collections::{BTreeMap, BTreeSet};

use super::page::{Key, Page};
use crate::{Memory, PAGE_SIZE, Registers};

/// Past this many pages, which hold 8 MiB of ARM code and take about 64 MiB, all of them are dropped.
const MOST_PAGES: usize = 2048;

/// The entries in the table that spares most jumps between pages a search.
const RECENT: usize = 1024;

pub(super) struct CodeCache {
    pages: Vec<Page>,
    /// Where each page is in `pages`.
    positions: BTreeMap<Key, u16>,
    /// A guess at a page's position, by the low bits of its number. It is checked at each use, so it may be stale.
    recent: Box<[u16; RECENT]>,
    hooks: BTreeSet<u32>,
}

impl Default for CodeCache {
    fn default() -> Self {
        Self { pages: Vec::new(), positions: BTreeMap::new(), recent: Box::new([0; RECENT]), hooks: BTreeSet::new() }
    }
}

impl CodeCache {
    /// The page that holds a thread's next instruction.
    #[inline]
    pub fn page(&mut self, registers: &Registers, memory: &mut dyn Memory) -> &Page {
        let key = Key::of(registers);
        let entry = (key.base / PAGE_SIZE) as usize % RECENT;
        if self.pages.get(usize::from(self.recent[entry])).is_none_or(|page| page.key != key) {
            self.recent[entry] = self.find_or_decode(key, memory);
        }
        &self.pages[usize::from(self.recent[entry])]
    }

    #[cold]
    fn find_or_decode(&mut self, key: Key, memory: &mut dyn Memory) -> u16 {
        if let Some(&position) = self.positions.get(&key) {
            return position;
        }
        if self.pages.len() == MOST_PAGES {
            self.pages.clear();
            self.positions.clear();
        }
        let position = self.pages.len() as u16;
        self.pages.push(Page::decode(key, memory, &self.hooks));
        self.positions.insert(key, position);
        position
    }

    pub fn invalidate(&mut self, address: u32, length: u32) {
        let Some(last) = length.checked_sub(1).map(|span| address.saturating_add(span)) else { return };
        let outdated = address - address % PAGE_SIZE..=last;
        let count = self.pages.len();
        self.pages.retain(|page| !outdated.contains(&page.key.base));
        if self.pages.len() != count {
            self.positions = self.pages.iter().map(|page| page.key).zip(0..).collect();
        }
    }

    pub fn add_hook(&mut self, address: u32) {
        self.hooks.insert(address);
        self.invalidate(address, 1);
    }
}
