//! Draws are queued, and rendered together when something needs their pixels.
//!
//! A pass has two phases. In the first, threads share out the draws and turn them into triangles. In the second they
//! share out the bands of the target, and each draws every triangle of its band in order. No pixel is ever seen by
//! two threads, so their number cannot change one.

mod allowance;
mod bands;
mod buffers;
mod draw_job;
mod painter;
mod shared_batch;
mod vertex_stage;
mod workers;

use std::num::NonZeroUsize;

pub use self::allowance::{Allowance, FRAME_STEPS, Work};
pub use self::draw_job::DrawJob;
pub use self::painter::Painter;
pub use self::vertex_stage::VertexStage;
use self::workers::Workers;
use crate::base::memory::Memory;
use crate::base::simd::{Lanes, Level};
use crate::render::count::BandCounter;
use crate::render::draw::{Draw, DrawReport};
use crate::render::fragment::texture::{RowsToDecode, Undecoded};
use crate::render::geometry::primitive::{Assembler, Mesh, Vertex};
use crate::render::raster::EarlyDepthBuffer;
use crate::render::target::Target;

/// A pass is rendered once it has this many vertices or draws, which bounds its memory.
const MAX_VERTICES: usize = 1 << 17;
const MAX_DRAWS: usize = 4096;
/// What a draw costs besides its vertices, in vertices.
const DRAW_WEIGHT: usize = 32;
/// Less work than this is done sooner than another thread wakes.
const LEAST_SHARED_VERTICES: usize = 4096;
/// Decoding this many texels takes about as long as shading a vertex.
const TEXELS_PER_VERTEX: usize = 16;

/// One thread's working memory.
#[derive(Default)]
struct Scratch {
    vertices: VertexStage,
    painter: Option<Box<Painter>>,
    /// Copies of a band, for buffers that cannot be drawn in place.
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
    /// The frame's, as if no other share used any of it.
    allowance: Allowance,
}

/// A job of the first phase.
enum Task<'a, 'b> {
    Decode(RowsToDecode<'a>),
    Shade(&'a mut Share<'b>),
}

pub struct Pass {
    pub level: Level,
    workers: Workers<Scratch>,
    pub target: Target,
    draws: Vec<Draw>,
    vertices: usize,
    meshes: Vec<Mesh>,
    pub unfinished: Assembler<Vertex>,
    pub early_depth: EarlyDepthBuffer,
    /// With timing on, what counts the work of each band.
    pub counters: Option<Vec<BandCounter>>,
    pub allowance: Allowance,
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
            early_depth: EarlyDepthBuffer::default(),
            counters: is_timed.then(Vec::new),
            allowance: Allowance::default(),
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
        self.leave_out_excess(meshes, &mut reports);
        if self.meshes[..meshes].iter().any(|mesh| !mesh.triangles.is_empty()) {
            self.draw_triangles(memory, meshes);
        }
        for counted in self.counters.iter_mut().flatten().flat_map(|counter| counter.draws.drain(..)) {
            reports[counted.draw as usize].pixels.add(&counted.work);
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

    /// The first phase. It returns the number of meshes that it fills.
    fn make_triangles(&mut self, memory: &Memory, mut images: Vec<Undecoded>, mut reports: &mut [DrawReport]) -> usize {
        // With several shares for each thread, one that is slow leaves the rest to the others.
        let share_count = if self.workers.count() == 1 { 1 } else { self.workers.count() * 4 };
        self.meshes.resize_with(share_count, Mesh::default);
        let mut shares = Vec::new();
        let mut first = 0;
        for mesh in &mut self.meshes {
            let draws = &self.draws[first..];
            let draws = &draws[..share_length(draws, self.vertices.div_ceil(share_count))];
            let own = reports.split_off_mut(..draws.len()).unwrap_or_default();
            let unfinished = if first == 0 { self.unfinished } else { Assembler::default() };
            if !draws.is_empty() {
                shares.push(Share { first, draws, reports: own, mesh, unfinished, allowance: self.allowance });
            }
            first += draws.len();
        }
        let (level, bands) = (self.level, self.target.bands());
        let texels: usize = images.iter().map(|undecoded| undecoded.image.length()).sum();
        let is_large = self.vertices + texels / TEXELS_PER_VERTEX >= LEAST_SHARED_VERTICES;
        let rows = images.iter_mut().flat_map(Undecoded::parts);
        let tasks = shares.iter_mut().map(Task::Shade).chain(rows.map(Task::Decode));
        self.workers.run(is_large, tasks, |scratch, task| match task {
            Task::Decode(rows) => rows.decode(level, memory),
            Task::Shade(share) => share.shade(level, memory, bands, &mut scratch.vertices),
        });
        images.into_iter().for_each(Undecoded::finish);
        self.unfinished = shares.last().map_or(self.unfinished, |share| share.unfinished);
        shares.len()
    }

    /// Takes out the first draw that does not fit in the frame's allowance, and all after it.
    fn leave_out_excess(&mut self, meshes: usize, reports: &mut [DrawReport]) {
        let fits = |report: &DrawReport| self.allowance.spend(report.steps.unwrap_or(u64::MAX));
        let Some(first) = reports.iter().map(fits).position(|fits| !fits) else { return };
        // The first keeps its faults. How far the others got depends on the threads.
        reports[first].steps = None;
        reports[first + 1..].fill_with(DrawReport::default);
        self.unfinished = Assembler::default();
        for Mesh { triangles, bands, .. } in &mut self.meshes[..meshes] {
            let kept = triangles.partition_point(|triangle| (triangle.draw as usize) < first);
            bands.iter_mut().for_each(|band| band.retain(|&triangle| (triangle as usize) < kept));
        }
    }
}

impl Share<'_> {
    fn shade(&mut self, level: Level, memory: &Memory, bands: usize, stage: &mut VertexStage) {
        self.mesh.clear(bands);
        stage.forget_coming_draws();
        for (nth, (draw, report)) in self.draws.iter().zip(self.reports.iter_mut()).enumerate() {
            stage.look_ahead(level, memory, &self.draws[nth..]);
            let pixels_before = self.mesh.pixels;
            let job = DrawJob { level, memory, draw, index: (self.first + nth) as u32, mesh: self.mesh, report };
            stage.run(job, &mut self.unfinished, self.draws.get(nth + 1).is_none_or(|next| !next.restarts));
            let steps = Work::Draw { draw, report, pixels: self.mesh.pixels - pixels_before }.steps();
            report.steps = Some(steps);
            if !self.allowance.spend(steps) {
                break;
            }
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
