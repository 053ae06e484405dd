//! The cache of shaded vertices, and how far apart the loader's reads are.

use crate::base::memory::Memory;
use crate::render::geometry::vertex::{Selection, Vertices};

/// Assumed, as is that the oldest entry goes first.
const ENTRIES: u64 = 32;
/// A read is scattered unless it is within `NEAR` vertices of one of the last `STREAMS` (assumed).
const STREAMS: usize = 4;
const NEAR: u32 = 8;

/// The vertices of a draw that a console would load and shade.
pub struct Misses {
    pub all: u64,
    /// Those that lie far from the ones before.
    pub scattered: u64,
}

#[derive(Default)]
pub struct VertexCache {
    selection: Selection,
    /// Goes up by one at each miss.
    time: u64,
    /// For each index, the time at which it leaves the cache.
    expiries: Vec<u64>,
}

impl VertexCache {
    /// Only a draw with indices can hit the cache.
    pub fn misses(&mut self, vertices: &Vertices, memory: &Memory) -> Misses {
        if !matches!(vertices, Vertices::Indexed(_)) {
            return Misses { all: vertices.count() as u64, scattered: 0 };
        }
        self.selection.select_all(vertices, memory);
        self.expiries.resize(1 << u16::BITS, 0);
        // Each draw starts with an empty cache.
        let start = self.time + ENTRIES;
        let (mut time, mut scattered) = (start, 0);
        let mut recent = [self.selection.numbers.first().copied().unwrap_or(0); STREAMS];
        for &index in &self.selection.numbers {
            let expiry = &mut self.expiries[usize::from(index as u16)];
            if *expiry <= time {
                scattered +=
                    u64::from(recent.iter().fold(true, |is_far, other| is_far & (other.abs_diff(index) > NEAR)));
                recent = [index, recent[0], recent[1], recent[2]];
                time += 1;
                *expiry = time + ENTRIES;
            }
        }
        self.time = time;
        Misses { all: time - start, scattered }
    }
}
