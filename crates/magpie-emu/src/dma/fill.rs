//! Memory fills.

use magpie_cmdlist::Fill;
use magpie_pica::dma::Footprint;

use crate::base::memory::Memory;
use crate::base::threads::Crew;

/// Whole values of every width and whole cache lines, and enough of them for `memcpy` to reach its speed.
const PATTERN_BYTES: usize = 12 * 1024;

pub fn run(fill: &Fill, Footprint { written, .. }: &Footprint, crew: Crew<'_>, memory: &mut Memory) {
    let Some(target) = memory.get_mut(written.start, written.len()) else { return };
    let bytes_each = target.len().div_ceil(crew.size()).next_multiple_of(PATTERN_BYTES);
    crew.run(target.chunks_mut(bytes_each), |_, part| repeat(&fill.value.to_le_bytes()[..fill.width.bytes()], part));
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
