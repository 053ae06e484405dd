//! The second phase of a pass, in which threads share out the bands of the target.

use magpie_pica::register::choices::DepthFormat;
use magpie_pixel::ColorFormat;

use super::Pass;
use super::buffers::{StoredBand, with_buffers};
use crate::base::memory::Memory;
use crate::base::simd::{LANES, Lanes};
use crate::base::threads::lock;
use crate::render::band::Band;
use crate::render::count::BandCounter;
use crate::render::geometry::primitive::Mesh;
use crate::render::plan::Plan;

/// Fewer pixels than this are drawn sooner than another thread wakes.
const LEAST_SHARED_PIXELS: u64 = 32_768;

/// One band's part of everything that a pass writes.
struct BandJob<'a> {
    index: usize,
    color: Option<StoredBand<'a, ColorFormat>>,
    depth: Option<StoredBand<'a, DepthFormat>>,
    early_depth: &'a mut [Lanes],
    counter: Option<&'a mut BandCounter>,
}

impl Pass {
    /// A buffer that no draw uses is left alone.
    pub(super) fn draw_triangles(&mut self, memory: &mut Memory, meshes: &[&Mesh]) {
        let target = self.target;
        let color = target.color.filter(|_| self.any_plan(|plan| plan.output.writes_color()));
        let depth = target.depth.filter(|_| self.any_plan(|plan| plan.output.reads_depth_buffer()));
        let (color, depth) = (color.map(|buffer| target.range(buffer)), depth.map(|buffer| target.range(buffer)));
        with_buffers(memory, color, depth, |color, depth| self.draw_bands(meshes, color, depth));
    }

    fn any_plan(&self, test: impl Fn(&Plan) -> bool) -> bool {
        self.draws.iter().any(|draw| test(&draw.plan))
    }

    fn draw_bands(&mut self, meshes: &[&Mesh], color: &mut [u8], depth: &mut [u8]) {
        let (level, target) = (self.level, self.target);
        let band_blocks = target.band_pixels() / LANES;
        let writes_depth = self.any_plan(|plan| plan.output.depth_stencil.writes());
        if self.any_plan(|plan| plan.raster.early_depth.is_some()) {
            self.early_depth.grow_to(target.bands() * band_blocks);
        }
        if let Some(counters) = &mut self.counters {
            counters.resize_with(target.bands().max(counters.len()), BandCounter::default);
        }

        let draws = &self.draws;
        let mut colors = StoredBand::bands(&target, target.color.map(|buffer| buffer.format), color);
        let mut depths = StoredBand::bands(&target, target.depth.map(|buffer| buffer.format), depth);
        let mut early_depths = self.early_depth.blocks.chunks_mut(band_blocks);
        let mut counters = self.counters.iter_mut().flatten();
        let jobs = (0..target.bands()).map(|index| BandJob {
            index,
            color: colors.next(),
            depth: depths.next(),
            early_depth: early_depths.next().unwrap_or_default(),
            counter: counters.next(),
        });
        let jobs = jobs.filter(|job| meshes.iter().any(|mesh| !mesh.bands[job.index].is_empty()));

        let is_large = meshes.iter().map(|mesh| mesh.pixels).sum::<u64>() >= LEAST_SHARED_PIXELS;
        self.was_drawing_shared = is_large;
        self.threads.crew(is_large).run(jobs, |thread, job| {
            let scratch = &mut *lock(&self.scratches[thread]);
            let BandJob { index, mut color, mut depth, early_depth, counter } = job;
            let mut band = Band {
                index,
                width: target.stored_size()[0],
                is_flipped: target.is_flipped,
                color: color.as_mut().map(|stored| stored.load(&target, &mut scratch.color)).unwrap_or_default(),
                depth: depth.as_mut().map(|stored| stored.load(&target, &mut scratch.depth)).unwrap_or_default(),
                early_depth,
                merged: 0,
            };
            scratch.painter.get_or_insert_default().draw(level, meshes, draws, &mut band, counter);
            if let Some(stored) = color {
                stored.store(&target, &scratch.color);
            }
            // A depth that is only read need not be packed again.
            if let Some(stored) = depth.filter(|_| writes_depth) {
                stored.store(&target, &scratch.depth);
            }
        });
    }
}
