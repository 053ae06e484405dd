//! Regroups the rasteriser's 4×4 blocks into the chip's 8×8 tiles, and counts by bit masks.

use super::texels::{Reader, TexelCache};
use super::tile::Tile;
use crate::base::simd::*;
use crate::render::geometry::primitive::Mesh;
use crate::render::output::Timing;
use crate::render::plan::Plan;
use crate::render::raster::Surface;
use crate::watch::timing::PixelWork;

/// More than the tiles across the widest target.
const COLUMNS: usize = 256;
/// The bits of a position that are within a tile.
const WITHIN_TILE: u32 = 0x0007_0007;

/// The counts of one band. One thread draws a band, in order, so they cannot depend on the number of threads.
pub struct BandMeter {
    /// The tiles of the current triangle.
    tiles: Vec<Tile>,
    /// For each column of tiles, where in `tiles` its latest may be.
    latest: [u16; COLUMNS],
    caches: [TexelCache; 3],
    /// Each draw's index in the pass, with its work in this band.
    pub draws: Vec<(u32, PixelWork)>,
}

impl Default for BandMeter {
    fn default() -> Self {
        Self { tiles: Vec::new(), latest: [0; COLUMNS], caches: Default::default(), draws: Vec::new() }
    }
}

impl BandMeter {
    /// A meter for each band or, with timing off, none.
    pub fn of_bands(meters: &mut Option<Vec<Self>>, bands: usize) -> impl Iterator<Item = Option<&mut Self>> {
        meters.iter_mut().for_each(|meters| meters.resize_with(bands.max(meters.len()), Self::default));
        meters.iter_mut().flatten().map(Some).chain(std::iter::repeat_with(|| None))
    }

    /// Notes a block of the current triangle. It is marked cold to keep it out of the way when nobody counts.
    #[cold]
    #[inline(never)]
    pub fn block(&mut self, position: u32, fragments: u64, passing: u64) {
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

    /// Counts the blocks noted since the last call, which were those of `triangle`.
    #[cold]
    #[inline(never)]
    pub fn triangle(&mut self, level: Level, mesh: &Mesh, plan: &Plan, triangle: &Surface) {
        if self.tiles.is_empty() {
            return;
        }
        if self.draws.last().is_none_or(|&(draw, _)| draw != triangle.draw) {
            self.draws.push((triangle.draw, PixelWork::default()));
        }
        let Some((_, work)) = self.draws.last_mut() else { return };
        dispatch!(level, simd => {
            count_tiles(&self.tiles, plan, work);
            // The chip tests depth last, so hidden fragments read their texels too.
            for (sampler, cache) in plan.samplers.iter().zip(&mut self.caches) {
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
