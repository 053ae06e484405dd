//! Texture copies: bytes as they are, with gaps on either side.

use std::ops::Range;

use magpie_cmdlist::{BlockCopy, Lines};
use magpie_pica::dma::Footprint;

use crate::base::memory::Memory;

pub fn run(copy: &BlockCopy, Footprint { read, written, .. }: &Footprint, memory: &mut Memory) {
    let total = copy.total as usize;
    if let Some((source, target)) = memory.source_and_target(read, written) {
        return copy_lines(source, copy.source, target, copy.target, total);
    }
    // The sides overlap, so all is read before any is written (assumed). Gaps stay out of the buffer: they can be vast.
    let (mut buffer, contiguous) = (vec![0; total], Lines::contiguous(0));
    copy_lines(memory.from(read.start), copy.source, &mut buffer, contiguous, total);
    if let Some(target) = memory.get_mut(written.start, written.len()) {
        copy_lines(&buffer, contiguous, target, copy.target, total);
    }
}

fn copy_lines(source: &[u8], from: Lines, target: &mut [u8], to: Lines, mut total: usize) {
    let (mut reader, mut writer) = (Cursor::new(from), Cursor::new(to));
    while total > 0 {
        let length = total.min(reader.left).min(writer.left);
        target[writer.take(length)].copy_from_slice(&source[reader.take(length)]);
        total -= length;
    }
}

/// A place on one side of a copy.
struct Cursor {
    lines: Lines,
    offset: usize,
    /// The bytes before the next gap.
    left: usize,
}

impl Cursor {
    fn new(lines: Lines) -> Self {
        Self { lines, offset: 0, left: if lines.interval == 0 { usize::MAX } else { lines.unit as usize } }
    }

    fn take(&mut self, length: usize) -> Range<usize> {
        let taken = self.offset..self.offset + length;
        (self.offset, self.left) = (taken.end, self.left - length);
        if self.left == 0 {
            (self.offset, self.left) = (taken.end + self.lines.interval as usize, self.lines.unit as usize);
        }
        taken
    }
}
