//! Regroups the rasteriser's 4×4 blocks into the chip's 8×8 tiles, and counts by bit masks.

use super::PixelWork;
use super::texels::{Reader, TexelCache};
use super::tile::Tile;
use crate::base::simd::*;
use crate::render::geometry::primitive::Mesh;
use crate::render::output::Timing;
use crate::render::plan::Plan;
use crate::render::raster::{Surface, TestedBlock};

/// More than the tiles across the widest target.
const COLUMNS: usize = 256;
/// The bits of a position that are within a tile.
const WITHIN_TILE: u32 = 0x0007_0007;

/// The counts of one band. One thread draws a band, in order, so they cannot depend on the number of threads.
pub struct BandCounter {
    /// The tiles of the current triangle.
    tiles: Vec<Tile>,
    /// For each column of tiles, where in `tiles` its latest may be.
    latest: [u16; COLUMNS],
    caches: [TexelCache; 3],
    /// Each draw's index in the pass, with its work in this band.
    pub draws: Vec<(u32, PixelWork)>,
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
                self.add_block(block.position, block.fragments.into(), block.passing.into());
            }
            self.count_triangle(level, mesh, plan, &surfaces[blocks[0].surface as usize]);
        }
    }

    fn add_block(&mut self, position: u32, fragments: u64, passing: u64) {
        let (origin, latest) = (position & !WITHIN_TILE, &mut self.latest[position as usize / 8 % COLUMNS]);
        let shift = (position & 4) * 4 + (position >> 16 & 4) * 8;
        let (fragments, passing) = (fragments << shift, passing << shift);
        match self.tiles.get_mut(usize::from(*latest)).filter(|tile| tile.origin == origin) {
            Some(tile) => (tile.fragments, tile.passing) = (tile.fragments | fragments, tile.passing | passing),
            None => {
                *latest = self.tiles.len() as u16;
                self.tiles.push(Tile { origin, fragments, passing });
            }
        }
    }

    /// Counts the blocks added since the last call, which were those of `triangle`.
    fn count_triangle(&mut self, level: Level, mesh: &Mesh, plan: &Plan, triangle: &Surface) {
        if self.draws.last().is_none_or(|&(draw, _)| draw != triangle.draw) {
            self.draws.push((triangle.draw, PixelWork::default()));
        }
        let Some((_, work)) = self.draws.last_mut() else { return };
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
    let knows_hidden = plan.output.depth_stencil.timing == Timing::Early;
    for &Tile { fragments, passing, .. } in tiles {
        let pairs = fragments | fragments >> 1;
        work.quads += u64::from(((pairs | pairs >> 2) & 0x1111_1111_1111_1111).count_ones());
        work.fragments += u64::from(fragments.count_ones());
        work.hidden_fragments += if knows_hidden { (fragments & !passing).count_ones().into() } else { 0 };
        work.tiles += u64::from(fragments != 0);
        work.dropped_tiles += u64::from(fragments == 0);
    }
}
