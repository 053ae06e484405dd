//! Draws are queued, and rendered together when something needs their pixels.
//!
//! A pass has two phases. In the first, threads share out the draws and turn them into triangles. In the second they
//! share out the bands of the target, and each draws every triangle of its band in order. No pixel is ever seen by
//! two threads, so their number cannot change one.

mod painter;
mod plane;
mod vertex_stage;
mod workers;

use std::num::NonZeroUsize;

pub use self::painter::Painter;
use self::plane::Plane;
pub use self::vertex_stage::{DrawJob, VertexStage};
use self::workers::Workers;
use crate::base::memory::Memory;
use crate::base::simd::{LANES, Lanes, Level};
use crate::render::band::Band;
use crate::render::count::BandCounter;
use crate::render::draw::{Draw, DrawReport};
use crate::render::fragment::texture::{Strip, Undecoded};
use crate::render::geometry::primitive::{Assembler, Mesh, Vertex};
use crate::render::plan::Plan;
use crate::render::target::Target;

/// A pass is rendered once it has this many vertices or draws, which bounds its memory.
const MAX_VERTICES: usize = 1 << 17;
const MAX_DRAWS: usize = 4096;
/// What a draw costs besides its vertices, in vertices.
const DRAW_WEIGHT: usize = 32;
/// Less work than this is done sooner than another thread wakes.
const LEAST_SHARED_VERTICES: usize = 4096;
const LEAST_SHARED_PIXELS: u64 = 32_768;

#[derive(Default)]
struct Room {
    vertices: VertexStage,
    painter: Option<Box<Painter>>,
    color: Vec<Lanes>,
    depth: Vec<Lanes>,
}

/// Some consecutive draws, for one thread.
struct Share<'a> {
    first: usize,
    draws: &'a [Draw],
    reports: &'a mut [DrawReport],
    mesh: &'a mut Mesh,
    /// The primitive that the draw before left unfinished, and then the one that the last draw does.
    unfinished: Assembler<Vertex>,
}

enum Task<'a, 'b> {
    Decode(Strip<'a>),
    Shade(&'a mut Share<'b>),
}

pub struct Pass {
    pub level: Level,
    workers: Workers<Room>,
    pub target: Target,
    draws: Vec<Draw>,
    vertices: usize,
    meshes: Vec<Mesh>,
    pub unfinished: Assembler<Vertex>,
    /// The early depth buffer, in bands. It grows as it is used, and what it lacks has the value of the last clear.
    pub early_depth: (Vec<Lanes>, Lanes),
    /// With timing on, what counts the work of each band.
    pub counters: Option<Vec<BandCounter>>,
}

impl Pass {
    pub fn new(level: Level, threads: NonZeroUsize, is_timed: bool) -> Self {
        Self {
            level,
            workers: Workers::new(threads),
            target: Target::default(),
            draws: Vec::new(),
            vertices: 0,
            meshes: Vec::new(),
            unfinished: Assembler::default(),
            early_depth: Default::default(),
            counters: is_timed.then(Vec::new),
        }
    }

    pub fn push(&mut self, draw: Draw) {
        self.vertices += weight(&draw);
        self.draws.push(draw);
    }

    pub fn is_empty(&self) -> bool {
        self.draws.is_empty()
    }

    /// A geometry shader's few vertices can become any number, so its draw ends a pass.
    pub fn is_full(&self) -> bool {
        let may_be_huge = self.draws.last().is_some_and(|draw| draw.geometry.is_some());
        self.vertices >= MAX_VERTICES || self.draws.len() >= MAX_DRAWS || may_be_huge
    }

    /// Decodes `images`, renders the queued draws, and reports on each. They stay queued until [`Self::clear`].
    pub fn render(&mut self, memory: &mut Memory, images: Vec<Undecoded>) -> Vec<DrawReport> {
        let _span = tracing::debug_span!("pass", draws = self.draws.len(), textures = images.len()).entered();
        let mut reports: Vec<_> = self.draws.iter().map(|_| DrawReport::default()).collect();
        let meshes = self.make_triangles(memory, images, &mut reports);
        if self.meshes[..meshes].iter().any(|mesh| !mesh.triangles.is_empty()) {
            self.with_buffers(memory, |pass, color, depth| pass.draw_bands(meshes, color, depth));
        }
        for (draw, work) in self.counters.iter_mut().flatten().flat_map(|counter| counter.draws.drain(..)) {
            reports[draw as usize].pixels.add(&work);
        }
        reports
    }

    pub fn draws(&self) -> &[Draw] {
        &self.draws
    }

    pub fn clear(&mut self) {
        self.draws.clear();
        self.vertices = 0;
    }

    /// Returns the number of meshes that it fills.
    fn make_triangles(&mut self, memory: &Memory, mut images: Vec<Undecoded>, mut reports: &mut [DrawReport]) -> usize {
        let share_count = if self.workers.count() == 1 { 1 } else { self.workers.count() * 4 };
        self.meshes.resize_with(share_count, Mesh::default);
        let mut shares = Vec::new();
        let mut first = 0;
        for mesh in &mut self.meshes {
            let draws = &self.draws[first..];
            let draws = &draws[..share_length(draws, self.vertices.div_ceil(share_count))];
            let own = reports.split_off_mut(..draws.len()).unwrap_or_default();
            let unfinished = if first == 0 { self.unfinished } else { Assembler::default() };
            shares.extend((!draws.is_empty()).then_some(Share { first, draws, reports: own, mesh, unfinished }));
            first += draws.len();
        }
        let (level, bands) = (self.level, self.target.bands());
        let texels: usize = images.iter().map(|(image, _)| image.length()).sum();
        let strips = images.iter_mut().flat_map(|(image, room)| image.strips(room));
        let tasks = shares.iter_mut().map(Task::Shade).chain(strips.map(Task::Decode));
        self.workers.run(self.vertices + texels / 16 >= LEAST_SHARED_VERTICES, tasks, |room, task| match task {
            Task::Decode(strip) => strip.decode(level, memory),
            Task::Shade(share) => share.shade(level, memory, bands, &mut room.vertices),
        });
        images.into_iter().for_each(|(image, pairs)| image.finish(pairs));
        self.unfinished = shares.last().map_or(self.unfinished, |share| share.unfinished);
        shares.len()
    }

    fn any_plan(&self, test: impl Fn(&Plan) -> bool) -> bool {
        self.draws.iter().any(|draw| test(&draw.plan))
    }

    /// Lends `work` the memory of the buffers that are in use.
    fn with_buffers(&mut self, memory: &mut Memory, work: impl FnOnce(&mut Self, &mut [u8], &mut [u8])) {
        let place = |range: std::ops::Range<u32>| (range.start, range.len());
        let color = self.target.color.filter(|_| self.any_plan(|plan| plan.output.writes_color()));
        let depth = self.target.depth.filter(|_| self.any_plan(|plan| plan.output.reads_depth_buffer()));
        let color = color.map(|buffer| place(self.target.range(buffer)));
        let depth = depth.map(|buffer| place(self.target.range(buffer)));
        fn lend(memory: &mut Memory, buffer: Option<(u32, usize)>) -> &mut [u8] {
            buffer.and_then(|(address, length)| memory.get_mut(address, length)).unwrap_or_default()
        }
        let (Some(color_place), Some(depth_place)) = (color, depth) else {
            let only = lend(memory, color.or(depth));
            return if color.is_some() { work(self, only, &mut []) } else { work(self, &mut [], only) };
        };
        if let Some([color, depth]) = memory.pair_mut(color_place, depth_place) {
            return work(self, color, depth);
        }
        // The buffers overlap, and the chip's caches would decide. Here a changed depth wins (assumed).
        let before = lend(memory, depth).to_vec();
        let mut after = before.clone();
        work(self, lend(memory, color), &mut after);
        for (stored, (before, after)) in lend(memory, depth).iter_mut().zip(before.into_iter().zip(after)) {
            *stored = if before == after { *stored } else { after };
        }
    }

    fn draw_bands(&mut self, meshes: usize, color: &mut [u8], depth: &mut [u8]) {
        let writes_depth = self.any_plan(|plan| plan.output.depth_stencil.writes());
        let (level, target, band_vectors) = (self.level, self.target, self.target.band_pixels() / LANES);
        if self.any_plan(|plan| plan.raster.early_depth.is_some()) {
            let (buffer, cleared) = &mut self.early_depth;
            buffer.resize(buffer.len().max(target.bands() * band_vectors), *cleared);
        }
        let (meshes, draws) = (&self.meshes[..meshes], &self.draws);
        let colors = Plane::bands(&target, target.color.map(|buffer| (buffer.format, color)));
        let depths = Plane::bands(&target, target.depth.map(|buffer| (buffer.format, depth)));
        let early_depths = self.early_depth.0.chunks_mut(band_vectors).chain(std::iter::repeat_with(Default::default));
        if let Some(counters) = &mut self.counters {
            counters.resize_with(target.bands().max(counters.len()), BandCounter::default);
        }
        let counters = self.counters.iter_mut().flatten().map(Some).chain(std::iter::repeat_with(|| None));
        let bands = (0..target.bands()).zip(colors.zip(depths).zip(early_depths.zip(counters)));
        let bands = bands.filter(|(index, _)| meshes.iter().any(|mesh| !mesh.bands[*index].is_empty()));
        let is_large = meshes.iter().map(|mesh| mesh.pixels).sum::<u64>() >= LEAST_SHARED_PIXELS;
        self.workers.run(is_large, bands, |room, (index, ((mut color, mut depth), (early_depth, counter)))| {
            let mut band = Band {
                index,
                width: target.stored_size()[0],
                is_flipped: target.is_flipped,
                color: color.as_mut().map(|plane| plane.load(&target, &mut room.color)).unwrap_or_default(),
                depth: depth.as_mut().map(|plane| plane.load(&target, &mut room.depth)).unwrap_or_default(),
                early_depth,
                merged: 0,
            };
            room.painter.get_or_insert_default().draw(level, meshes, draws, &mut band, counter);
            color.into_iter().for_each(|plane| plane.store(&target, &room.color));
            // A depth that is only read need not be packed again.
            depth.filter(|_| writes_depth).into_iter().for_each(|plane| plane.store(&target, &room.depth));
        });
    }
}

impl Share<'_> {
    fn shade(&mut self, level: Level, memory: &Memory, bands: usize, stage: &mut VertexStage) {
        self.mesh.clear(bands);
        for (nth, (draw, report)) in self.draws.iter().zip(self.reports.iter_mut()).enumerate() {
            let job = DrawJob { level, memory, draw, index: (self.first + nth) as u32, mesh: self.mesh, report };
            stage.run(job, &mut self.unfinished, self.draws.get(nth + 1).is_none_or(|next| !next.restarts));
        }
    }
}

fn weight(draw: &Draw) -> usize {
    draw.vertices.count() + DRAW_WEIGHT
}

/// How many of `draws` it takes to reach `least_weight` and then a draw that needs nothing of those before it.
fn share_length(draws: &[Draw], least_weight: usize) -> usize {
    let mut total = 0;
    let ends_before = |draw: &Draw| {
        let is_enough = total >= least_weight;
        total += weight(draw);
        is_enough && draw.restarts
    };
    draws.iter().position(ends_before).unwrap_or(draws.len())
}
