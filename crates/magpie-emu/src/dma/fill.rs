//! Memory fills.

use magpie_cmdlist::Fill;
use magpie_pica::map::VRAM;

use crate::base::memory::Memory;

/// Whole values of every width and whole cache lines, and enough of them for `memcpy` to reach its speed.
const PATTERN_BYTES: usize = 12 * 1024;

/// Only VRAM is written: a fill of FCRAM finishes and changes nothing (measured: Hackerman501/ios3ds).
pub fn written_size(fill: &Fill, memory: &Memory) -> u32 {
    if VRAM.contains(&fill.address) { fill.size.min(memory.from(fill.address).len() as u32) } else { 0 }
}

pub fn run(fill: &Fill, memory: &mut Memory) {
    let size = written_size(fill, memory);
    if let Some(target) = memory.get_mut(fill.address, size as usize).filter(|target| !target.is_empty()) {
        repeat(&fill.value.to_le_bytes()[..fill.width.bytes()], target);
    }
}

fn repeat(value: &[u8], target: &mut [u8]) {
    let mut done = value.len().min(target.len());
    target[..done].copy_from_slice(&value[..done]);
    while done < target.len() {
        let length = done.min(PATTERN_BYTES).min(target.len() - done);
        target.copy_within(..length, done);
        done += length;
    }
}
