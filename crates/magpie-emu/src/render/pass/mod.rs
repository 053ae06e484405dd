//! Draws are queued, and rendered together when something needs their pixels.
//!
//! A pass has two phases. In the first, threads share out the draws and turn them into triangles. Helpers begin that
//! while the list still runs. In the second they share out the bands of the target, and each draws every triangle of
//! its band in order. No pixel is ever seen by two threads, so their number cannot change one.

mod allowance;
mod bands;
mod buffers;
mod draw_job;
mod painter;
mod share;
mod shared_batch;
mod vertex_stage;

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};

pub use self::allowance::{Allowance, FRAME_STEPS, Work};
pub use self::draw_job::DrawJob;
pub use self::painter::Painter;
use self::share::{Share, ShareQueue, Surroundings};
pub use self::vertex_stage::VertexStage;
use crate::base::memory::Memory;
use crate::base::simd::{Lanes, Level};
use crate::base::threads::{Crew, Threads, lock};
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
/// The vertices that are enough for a share. Fewer are shaded sooner than another thread wakes.
const SHARE_VERTICES: usize = 4096;
/// The same for texels to decode.
const LEAST_SHARED_TEXELS: usize = 1 << 16;
/// Any share may take a huge draw. So only the first keeps a mesh of more than this many bytes for the next pass.
const MAX_SPARE_MESH: usize = 4 << 20;

/// One thread's working memory.
#[derive(Default)]
struct Scratch {
    vertices: VertexStage,
    painter: Option<Box<Painter>>,
    /// Copies of a band, for buffers that cannot be drawn in place.
    color: Vec<Lanes>,
    depth: Vec<Lanes>,
}

/// A job of the first phase.
enum Task<'a> {
    Decode(RowsToDecode<'a>),
    ShadeNextShare,
}

/// How much has been queued.
#[derive(Clone, Copy, Default)]
struct Amount {
    draws: usize,
    /// With [`DRAW_WEIGHT`] more for each draw.
    vertices: usize,
}

pub struct Pass {
    pub level: Level,
    threads: Threads,
    /// One for each thread, which only it ever locks.
    scratches: Arc<[Mutex<Scratch>]>,
    /// Whether the helpers took part in drawing the latest triangles.
    was_drawing_shared: bool,
    pub target: Target,
    /// The draws that are in no share yet or, once they are rendered, all of them.
    draws: Vec<Draw>,
    queued: Amount,
    /// The part of that which has gone into shares.
    shared: Amount,
    shares: Arc<ShareQueue>,
    /// Emptied shares, whose memory serves again. The next to use is the last.
    spare_shares: Vec<Share>,
    pub unfinished: Assembler<Vertex>,
    pub early_depth: EarlyDepthBuffer,
    /// With timing on, what counts the work of each band.
    pub counters: Option<Vec<BandCounter>>,
    pub allowance: Allowance,
}

impl Pass {
    pub fn new(level: Level, threads: NonZeroUsize, is_timed: bool) -> Self {
        let threads = Threads::new(threads);
        Self {
            level,
            scratches: (0..threads.count()).map(|_| Mutex::default()).collect(),
            threads,
            was_drawing_shared: false,
            target: Target::default(),
            draws: Vec::new(),
            queued: Amount::default(),
            shared: Amount::default(),
            shares: Arc::default(),
            spare_shares: Vec::new(),
            unfinished: Assembler::default(),
            early_depth: EarlyDepthBuffer::default(),
            counters: is_timed.then(Vec::new),
            allowance: Allowance::default(),
        }
    }

    /// Queues a draw. `memory` must not be written until the pass is rendered.
    pub fn push(&mut self, draw: Draw, memory: &Memory) {
        // A share begins with a draw that needs nothing of those before it.
        let is_enough = self.queued.vertices - self.shared.vertices >= SHARE_VERTICES;
        if is_enough && draw.restarts && self.threads.count() > 1 {
            self.close_share(memory);
            let (shares, scratches) = (self.shares.clone(), self.scratches.clone());
            self.threads.crew(true).offer(move |thread| shares.shade_next(&mut lock(&scratches[thread]).vertices));
        }
        self.queued.draws += 1;
        self.queued.vertices += draw.vertices.count() + DRAW_WEIGHT;
        self.draws.push(draw);
    }

    pub fn is_empty(&self) -> bool {
        self.queued.draws == 0
    }

    /// A geometry shader's few vertices can become any number, so its draw ends a pass.
    pub fn is_full(&self) -> bool {
        let may_be_huge = self.draws.last().is_some_and(|draw| draw.geometry.is_some());
        self.queued.vertices >= MAX_VERTICES || self.queued.draws >= MAX_DRAWS || may_be_huge
    }

    /// Decodes `images`, renders the queued draws, and reports on each. They stay queued until [`Self::clear`].
    pub fn render(&mut self, memory: &mut Memory, images: Vec<Undecoded>) -> Vec<DrawReport> {
        let _span = tracing::debug_span!("pass", draws = self.queued.draws, textures = images.len()).entered();
        let mut shares = self.make_triangles(memory, images);
        let mut reports = Vec::new();
        for share in &mut shares {
            move_to_end(&mut self.draws, &mut share.draws);
            move_to_end(&mut reports, &mut share.reports);
            self.unfinished = share.unfinished;
        }
        assert_eq!(self.draws.len(), self.queued.draws, "a helper has panicked");
        self.leave_out_excess(&mut shares, &mut reports);
        let meshes: Vec<_> = shares.iter().map(|share| &share.mesh).filter(|mesh| !mesh.triangles.is_empty()).collect();
        if !meshes.is_empty() {
            self.draw_triangles(memory, &meshes);
        }
        for counted in self.counters.iter_mut().flatten().flat_map(|counter| counter.draws.drain(..)) {
            reports[counted.draw as usize].pixels.add(&counted.work);
        }
        let is_worth_keeping = |share: &Share| share.first == 0 || share.mesh.size() <= MAX_SPARE_MESH;
        self.spare_shares.extend(shares.into_iter().rev().filter(is_worth_keeping));
        reports
    }

    /// The threads for a DMA job or for the screens. Those are too short to wake a helper for, so only helpers that
    /// have just been drawing take part.
    pub fn awake_crew(&self) -> Crew<'_> {
        self.threads.crew(self.was_drawing_shared)
    }

    /// The draws that have just been rendered.
    pub fn draws(&self) -> &[Draw] {
        &self.draws
    }

    pub fn clear(&mut self) {
        self.draws.clear();
        (self.queued, self.shared) = Default::default();
    }

    /// Makes a share of the draws that are in none yet.
    fn close_share(&mut self, memory: &Memory) {
        let mut share = self.spare_shares.pop().unwrap_or_default();
        std::mem::swap(&mut share.draws, &mut self.draws);
        share.first = std::mem::replace(&mut self.shared, self.queued).draws;
        share.unfinished = if share.first == 0 { self.unfinished } else { Assembler::default() };
        let (level, bands, allowance) = (self.level, self.target.bands(), self.allowance);
        self.shares.push(share, Surroundings { level, memory: memory.view(), bands, allowance });
    }

    /// Finishes the first phase.
    fn make_triangles(&mut self, memory: &Memory, mut images: Vec<Undecoded>) -> Vec<Share> {
        let texels: usize = images.iter().map(|undecoded| undecoded.image.length()).sum();
        let has_several_shares = self.shared.draws > 0;
        let is_large = has_several_shares || texels >= LEAST_SHARED_TEXELS;
        self.close_share(memory);
        let (level, shares, scratches) = (self.level, &self.shares, &self.scratches);
        let rows = images.iter_mut().flat_map(Undecoded::parts);
        let tasks = (0..shares.waiting()).map(|_| Task::ShadeNextShare).chain(rows.map(Task::Decode));
        self.threads.crew(is_large).run(tasks, |thread, task| match task {
            Task::Decode(rows) => rows.decode(level, memory),
            Task::ShadeNextShare => shares.shade_next(&mut lock(&scratches[thread]).vertices),
        });
        images.into_iter().for_each(Undecoded::finish);
        shares.take_finished()
    }

    /// Takes out the first draw that does not fit in the frame's allowance, and all after it.
    fn leave_out_excess(&mut self, shares: &mut [Share], reports: &mut [DrawReport]) {
        let fits = |report: &DrawReport| self.allowance.spend(report.steps.unwrap_or(u64::MAX));
        let Some(first) = reports.iter().map(fits).position(|fits| !fits) else { return };
        // The first keeps its faults. How far the others got depends on the threads.
        reports[first].steps = None;
        reports[first + 1..].fill_with(DrawReport::default);
        self.unfinished = Assembler::default();
        for Mesh { triangles, bands, .. } in shares.iter_mut().map(|share| &mut share.mesh) {
            let kept = triangles.partition_point(|triangle| (triangle.draw as usize) < first);
            bands.iter_mut().for_each(|band| band.retain(|&triangle| (triangle as usize) < kept));
        }
    }
}

/// After a panic in the middle of a list, a host may free the memory that it has lent. No helper must still read it.
impl Drop for Pass {
    fn drop(&mut self) {
        self.shares.abandon();
    }
}

/// The first part is not copied, and with one thread it is the only one.
fn move_to_end<T>(all: &mut Vec<T>, part: &mut Vec<T>) {
    if all.is_empty() { std::mem::swap(all, part) } else { all.append(part) }
}
