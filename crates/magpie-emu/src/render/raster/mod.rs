//! From triangles to the pixels that they show in, one band of the target at a time.
//!
//! Triangles are set up 16 at a time, with one in each lane. Then each is walked a 4×4 block at a time, with a pixel in
//! each lane. Most triangles on a 400×240 screen cover only a few blocks, so the set-up matters as much as the walk.

mod blocks;
mod cover;
mod early_depth;
mod gradients;
mod plan;
mod setup;
mod visibility;
mod wide;

use std::ops::Range;

pub use self::blocks::{BlockOrigins, Blocks, Coat};
pub use self::early_depth::{EarlyDepth, EarlyDepthBuffer};
pub use self::gradients::{DepthMode, Gradients, Weights};
pub use self::plan::RasterPlan;
use self::setup::Outlines;
pub use self::setup::Surface;
pub use self::visibility::TestedBlock;
use crate::base::simd::*;
use crate::render::band::Band;
use crate::render::geometry::primitive::{Mesh, Viewport};

/// Past this many triangles or blocks, those found so far should be shaded while they are in the cache.
const ENOUGH_SURFACES: usize = 2048;
const ENOUGH_BLOCKS: usize = 8192;
const _: () = assert!(ENOUGH_BLOCKS <= blocks::MAX_BLOCKS / 2, "the next batch may take the other half");

/// One thread's working memory, with what it has found and is yet to be shaded.
pub struct Rasterizer {
    /// Of the latest batch.
    outlines: Outlines,
    pub surfaces: Vec<Surface>,
    pub blocks: Box<Blocks>,
}

impl Default for Rasterizer {
    fn default() -> Self {
        Self { outlines: Outlines::default(), surfaces: Vec::new(), blocks: bytemuck::zeroed_box() }
    }
}

impl Rasterizer {
    /// Makes from 1 to 16 of a mesh's triangles the latest batch, and returns their place among the surfaces.
    pub fn set_up(&mut self, level: Level, mesh: &Mesh, triangles: &[u32], band: &Band<'_>) -> Range<usize> {
        // A batch always takes 16 places, so that a place tells its lane.
        let first = self.surfaces.len();
        self.surfaces.resize(first + LANES, Surface::default());
        if let Some(surfaces) = self.surfaces.last_chunk_mut() {
            dispatch!(level, simd => self.outlines.set_up(simd, mesh, triangles, band, surfaces));
        }
        first..first + triangles.len()
    }

    /// Adds the blocks that some surfaces of the latest batch cover.
    pub fn cover(&mut self, level: Level, viewport: &Viewport, surfaces: Range<usize>, band: &Band<'_>) {
        dispatch!(level, simd => cover::find_blocks(simd, &self.outlines, surfaces, viewport, band, &mut self.blocks));
    }

    pub fn is_full(&self) -> bool {
        self.surfaces.len() >= ENOUGH_SURFACES || self.blocks.len() >= ENOUGH_BLOCKS
    }
}
