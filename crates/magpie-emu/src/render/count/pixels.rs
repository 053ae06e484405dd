//! Regroups the rasteriser's 4×4 blocks into the chip's 8×8 tiles, and counts by bit masks.

use magpie_pica::tiling::{TILE, morton};

use super::PixelWork;
use super::texels::{Reader, TexelCache};
use super::tile::Tile;
use crate::base::simd::*;
use crate::render::geometry::primitive::Mesh;
use crate::render::output::Schedule;
use crate::render::plan::Plan;
use crate::render::position::Position;
use crate::render::raster::{Surface, TestedBlock};

/// More than the tiles across the widest target.
const COLUMNS: usize = 256;

/// The counts of one band. One thread draws a band, in order, so they cannot depend on the number of threads.
pub struct BandCounter {
    /// The tiles of the current triangle.
    tiles: Vec<Tile>,
    /// For each column of tiles, where in `tiles` its latest may be.
    latest: [u16; COLUMNS],
    caches: [TexelCache; 3],
    pub draws: Vec<DrawWork>,
}

/// One draw's work in one band.
pub struct DrawWork {
    /// The draw's index in its pass.
    pub draw: u32,
    pub work: PixelWork,
}

impl Default for BandCounter {
    fn default() -> Self {
        Self { tiles: Vec::new(), latest: [0; COLUMNS], caches: Default::default(), draws: Vec::new() }
    }
}

impl BandCounter {
    /// Counts the `tested` blocks, which belong to `surfaces` of one draw.
    pub fn count(&mut self, level: Level, mesh: &Mesh, plan: &Plan, surfaces: &[Surface], tested: &[TestedBlock]) {
        for blocks in tested.chunk_by(|a, b| a.surface == b.surface) {
            for block in blocks {
                self.add_block(block);
            }
            self.count_triangle(level, mesh, plan, &surfaces[blocks[0].surface as usize]);
        }
    }

    fn add_block(&mut self, block: &TestedBlock) {
        let (x, y) = (block.origin.x(), block.origin.y());
        let origin = Position::new(x - x % TILE, y - y % TILE);
        let first_bit = morton(x % TILE, y % TILE);
        let (fragments, passing) = (u64::from(block.fragments) << first_bit, u64::from(block.passing) << first_bit);
        let latest = &mut self.latest[(x / TILE) as usize % COLUMNS];
        match self.tiles.get_mut(usize::from(*latest)).filter(|tile| tile.origin == origin) {
            Some(tile) => {
                tile.fragments |= fragments;
                tile.passing |= passing;
            }
            None => {
                *latest = self.tiles.len() as u16;
                self.tiles.push(Tile { origin, fragments, passing });
            }
        }
    }

    /// Counts the blocks added since the last call, which were those of `triangle`.
    fn count_triangle(&mut self, level: Level, mesh: &Mesh, plan: &Plan, triangle: &Surface) {
        if self.draws.last().is_none_or(|last| last.draw != triangle.draw) {
            self.draws.push(DrawWork { draw: triangle.draw, work: PixelWork::default() });
        }
        let Some(DrawWork { work, .. }) = self.draws.last_mut() else { return };
        dispatch!(level, simd => {
            count_tiles(&self.tiles, plan, work);
            // The chip tests depth last, so hidden fragments read their texels too.
            for (sampler, cache) in plan.fragment.samplers.iter().zip(&mut self.caches) {
                if let Some(sampler) = sampler {
                    let bytes = Reader::new(sampler, mesh, plan, triangle).read(simd, &self.tiles, cache);
                    work.texture_bytes = work.texture_bytes.plus(bytes);
                }
            }
        });
        self.tiles.clear();
    }
}

/// One pass cannot draw enough to overflow a count.
#[inline(always)]
fn count_tiles(tiles: &[Tile], plan: &Plan, work: &mut PixelWork) {
    // Under the alpha test, what is dropped early depends on what is still in Magpie's queue.
    let knows_hidden = plan.raster.tests.schedule == Schedule::Early;
    for &Tile { fragments, passing, .. } in tiles {
        // A quad is four bits in a row. These fold each four into their lowest.
        let pairs = fragments | fragments >> 1;
        work.quads += u64::from(((pairs | pairs >> 2) & 0x1111_1111_1111_1111).count_ones());
        work.fragments += u64::from(fragments.count_ones());
        work.hidden_fragments += if knows_hidden { (fragments & !passing).count_ones().into() } else { 0 };
        work.tiles += u64::from(fragments != 0);
        work.dropped_tiles += u64::from(fragments == 0);
    }
}
