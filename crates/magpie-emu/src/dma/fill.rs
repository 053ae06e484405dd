//! Memory fills.

use magpie_cmdlist::Fill;
use magpie_pica::dma::Footprint;

use crate::base::memory::Memory;

/// Whole values of every width and whole cache lines, and enough of them for `memcpy` to reach its speed.
const PATTERN_BYTES: usize = 12 * 1024;

pub fn run(fill: &Fill, Footprint { written, .. }: &Footprint, memory: &mut Memory) {
    if let Some(target) = memory.get_mut(written.start, written.len()) {
        repeat(&fill.value.to_le_bytes()[..fill.width.bytes()], target);
    }
}

/// Writes `value` once, and then copies what is written already, twice as much each time.
fn repeat(value: &[u8], target: &mut [u8]) {
    let mut done = value.len().min(target.len());
    target[..done].copy_from_slice(&value[..done]);
    while done < target.len() {
        let length = done.min(PATTERN_BYTES).min(target.len() - done);
        target.copy_within(..length, done);
        done += length;
    }
}
