//! Compares the memory that a command uses with what a replay would have there.

use std::ops::Range;

use magpie_cmdlist::Command;
use rangemap::RangeSet;

use super::{Memory, span};

/// Memory is compared, and loaded, in pieces of this size.
const PIECE_BYTES: usize = 256;

#[derive(Default)]
pub struct Watch {
    /// The memory of a replay that is about to run the current command.
    replayed: Memory,
    /// What the command has used. Only the GPU writes during a command, so these need no second look.
    settled: RangeSet<u32>,
    written: RangeSet<u32>,
    loads: Vec<Command>,
}

impl Watch {
    pub fn will_read(&mut self, range: Range<u32>, memory: &Memory) {
        let range = span(range.start, range.len().min(memory.from(range.start).len()) as u64);
        for unseen in self.settled.gaps(&range).collect::<Vec<_>>() {
            self.load_differences(unseen, memory);
        }
        self.will_replace(range);
    }

    /// What `range` holds now no longer matters.
    pub fn will_replace(&mut self, range: Range<u32>) {
        if !range.is_empty() {
            self.settled.insert(range);
        }
    }

    /// A write may leave some bytes as they were, so it counts as a read too.
    pub fn will_write(&mut self, range: Range<u32>, memory: &Memory) {
        if !range.is_empty() {
            self.will_read(range.clone(), memory);
            self.written.insert(range);
        }
    }

    /// Follows the command's writes, and returns the loads that must come before it.
    pub fn end_command(&mut self, memory: &Memory) -> impl Iterator<Item = Command> {
        self.settled.clear();
        for range in std::mem::take(&mut self.written) {
            self.copy(range, memory);
        }
        self.loads.drain(..)
    }

    fn load_differences(&mut self, range: Range<u32>, memory: &Memory) {
        let [real, replayed] = [memory, &self.replayed].map(|it| it.get(range.start, range.len()).unwrap_or_default());
        let pieces = range.step_by(PIECE_BYTES).zip(real.chunks(PIECE_BYTES).zip(replayed.chunks(PIECE_BYTES)));
        let differing = pieces.filter(|(_, (real, replayed))| real != replayed);
        let differences: RangeSet<_> = differing.map(|(address, (real, _))| span(address, real.len() as u64)).collect();
        for range in differences {
            let address = range.start;
            let load = self.copy(range, memory).map(|bytes| Command::Load { address, bytes: bytes.into() });
            self.loads.extend(load);
        }
    }

    fn copy<'a>(&mut self, range: Range<u32>, memory: &'a Memory) -> Option<&'a [u8]> {
        let bytes = memory.get(range.start, range.len())?;
        self.replayed.get_mut(range.start, range.len())?.copy_from_slice(bytes);
        Some(bytes)
    }
}
