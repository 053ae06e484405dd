//! Fragments from many small triangles, packed so that no lane is idle.
//!
//! A block of a 3DS triangle is often less than half covered. Shading blocks as they are would waste the other lanes,
//! so their pixels are queued with no gaps, and the output spreads them back.

use fearless_simd::u32x8;
use magpie_pica::tiling::unmorton;

use crate::base::simd::*;
use crate::render::band::Block;
use crate::render::column::{CAPACITY, Column, Span};
use crate::render::geometry::primitive::VertexId;
use crate::render::position::{Position, Positions};
use crate::render::raster::{BlockOrigins, Surface};

/// The pixels in two rows of a block. A table for whole blocks would take 4 MiB.
const HALF: usize = LANES / 2;

/// For each set of pixels in the upper half of a block, their positions with no gaps.
static PACKED_POSITIONS: [[u32; HALF]; 1 << HALF] = {
    let mut table = [[0; HALF]; 1 << HALF];
    let mut set = 1;
    while set < table.len() {
        // A set is the one without its last pixel, and then that pixel.
        let last = set.ilog2();
        let (x, y) = unmorton(last);
        table[set] = table[set ^ 1 << last];
        table[set][set.count_ones() as usize - 1] = Position::new(x, y).0;
        set += 1;
    }
    table
};

/// The consecutive fragments that came from one triangle.
#[derive(Clone, Copy, Default)]
pub struct Run {
    first: u16,
    last: u16,
    pub vertices: [VertexId; 3],
    pub surface: u32,
}

impl Run {
    /// The first fragment of each vector that it takes to cover the run.
    #[inline(always)]
    pub fn vectors(&self) -> impl Iterator<Item = usize> + use<> {
        // The remainders change nothing, and show the compiler that no column needs a bounds check.
        let (mut next, last) = (usize::from(self.first) % CAPACITY, usize::from(self.last) % CAPACITY);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let fragment = next;
                next += LANES;
                (fragment <= last).then_some(fragment)
            },
        )
    }
}

pub struct Queue {
    positions: Column,
    length: usize,
    runs: [Run; CAPACITY],
    run_count: usize,
}

impl Default for Queue {
    fn default() -> Self {
        Self { positions: Column::default(), length: 0, runs: [Run::default(); _], run_count: 0 }
    }
}

impl Queue {
    /// Starts again with the pixels of as many `blocks` as fit, and returns how many that is.
    pub fn fill(&mut self, level: Level, blocks: &[Block], origins: &BlockOrigins, surfaces: &[Surface]) -> usize {
        dispatch!(level, simd => self.pack(simd, blocks, origins, surfaces))
    }

    #[inline(always)]
    fn pack<S: Simd>(&mut self, simd: S, blocks: &[Block], origins: &BlockOrigins, surfaces: &[Surface]) -> usize {
        let (mut length, mut run_count) = (0, 0);
        let mut surface = u32::MAX;
        let mut rest = blocks.iter();
        while length <= CAPACITY - LANES
            && let Some(block) = rest.next()
        {
            if block.covered == 0 {
                continue;
            }
            if block.surface != surface {
                self.end_run(run_count, length);
                surface = block.surface;
                let vertices = surfaces[surface as usize].vertices;
                self.runs[run_count % CAPACITY] = Run { first: length as u16, last: 0, vertices, surface };
                run_count += 1;
            }
            let room = &mut self.positions.words_mut()[length % CAPACITY..][..LANES];
            store_positions(simd, room, origins.of(*block), block.covered);
            length += block.covered.count_ones() as usize;
        }
        self.end_run(run_count, length);
        self.length = length;
        self.run_count = run_count;
        blocks.len() - rest.len()
    }

    /// Ends the last of `run_count` runs. With none yet, it writes to a place that is overwritten or unused, which
    /// is cheaper than a branch.
    #[inline(always)]
    fn end_run(&mut self, run_count: usize, length: usize) {
        self.runs[run_count.wrapping_sub(1) % CAPACITY].last = (length as u16).wrapping_sub(1);
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    pub fn span(&self) -> Span {
        Span::of(self.length)
    }

    #[inline(always)]
    pub fn runs(&self) -> &[Run] {
        &self.runs[..self.run_count]
    }

    /// Where the 16 fragments from `fragment` on lie.
    #[inline(always)]
    pub fn positions<S: Simd>(&self, simd: S, fragment: usize) -> Positions<S> {
        Positions(self.positions.at(simd, fragment))
    }
}

/// Fills `room` with the positions of a block's `covered` pixels, and then with anything.
#[inline(always)]
fn store_positions<S: Simd>(simd: S, room: &mut [u32], origin: Position, covered: u16) {
    if can_close_gaps(simd) {
        let lanes = Mask::from_bitmask(simd, covered.into());
        return Positions::of_block(simd, origin).0.compress(lanes).store_slice(room);
    }
    let (origin, [upper, lower]) = (u32x8::splat(simd, origin.0), covered.to_le_bytes());
    store_half(room, origin, upper);
    store_half(&mut room[upper.count_ones() as usize..], origin + Position::new(0, 2).0, lower);
}

/// Always stores eight positions, of which the next call overwrites those that are not `covered`.
#[inline(always)]
fn store_half<S: Simd>(room: &mut [u32], origin: u32x8<S>, covered: u8) {
    let packed = u32x8::load_array_ref(origin.token(), &PACKED_POSITIONS[usize::from(covered)]) + origin;
    packed.store_slice(&mut room[..HALF]);
}
