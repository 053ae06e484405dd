//! Runs of consecutive draws, which any thread can turn into triangles while the list goes on.

use std::collections::VecDeque;
use std::sync::{Mutex, RwLock};

use super::allowance::{Allowance, Work};
use super::draw_job::DrawJob;
use super::vertex_stage::VertexStage;
use crate::base::memory::MemoryView;
use crate::base::simd::Level;
use crate::base::threads::lock;
use crate::render::draw::{Draw, DrawReport};
use crate::render::geometry::primitive::{Assembler, Mesh, Vertex};

/// Some consecutive draws, with what comes of them.
#[derive(Default)]
pub struct Share {
    /// The index of its first draw in the pass.
    pub first: usize,
    pub draws: Vec<Draw>,
    pub reports: Vec<DrawReport>,
    pub mesh: Mesh,
    /// The primitive that the draw before left unfinished, and then the one that the last draw does.
    pub unfinished: Assembler<Vertex>,
}

/// What a share needs of its pass.
pub struct Surroundings {
    pub level: Level,
    pub memory: MemoryView,
    pub bands: usize,
    pub allowance: Allowance,
}

impl Share {
    /// Stops after the first draw that does not fit in the allowance.
    fn shade(&mut self, Surroundings { level, memory, bands, mut allowance }: Surroundings, stage: &mut VertexStage) {
        let (memory, mesh) = (&*memory, &mut self.mesh);
        mesh.clear(bands);
        self.reports.resize_with(self.draws.len(), DrawReport::default);
        stage.forget_coming_draws();
        for (nth, (draw, report)) in self.draws.iter().zip(&mut self.reports).enumerate() {
            if allowance.is_exceeded() {
                break;
            }
            stage.look_ahead(level, memory, &self.draws[nth..]);
            let pixels_before = mesh.pixels;
            let job = DrawJob { level, memory, draw, index: (self.first + nth) as u32, mesh, report };
            stage.run(job, &mut self.unfinished, self.draws.get(nth + 1).is_none_or(|next| !next.restarts));
            let steps = Work::Draw { draw, report, pixels: mesh.pixels - pixels_before }.steps();
            report.steps = Some(steps);
            allowance.spend(steps);
        }
    }
}

/// The shares of one pass. Threads take them in order, and may finish them in any.
#[derive(Default)]
pub struct ShareQueue {
    progress: Mutex<Progress>,
    /// A thread holds this for reading while it has a share. So to take it for writing is to wait for them all.
    in_hand: RwLock<()>,
}

#[derive(Default)]
struct Progress {
    waiting: VecDeque<(Share, Surroundings)>,
    finished: Vec<Share>,
    /// The work of those that are finished.
    steps: u64,
}

impl ShareQueue {
    pub fn push(&self, share: Share, surroundings: Surroundings) {
        lock(&self.progress).waiting.push_back((share, surroundings));
    }

    pub fn waiting(&self) -> usize {
        lock(&self.progress).waiting.len()
    }

    /// Shades the first share that waits, if any does.
    pub fn shade_next(&self, stage: &mut VertexStage) {
        let _in_hand = self.in_hand.read();
        let mut progress = lock(&self.progress);
        let Some((mut share, mut surroundings)) = progress.waiting.pop_front() else { return };
        // Every finished share comes before this one. So whatever no longer fits would be left out in any case.
        surroundings.allowance.spend(progress.steps);
        drop(progress);

        share.shade(surroundings, stage);
        let steps: u64 = share.reports.iter().filter_map(|report| report.steps).sum();
        let mut progress = lock(&self.progress);
        progress.steps += steps;
        progress.finished.push(share);
    }

    /// Drops every share, once no thread has one in hand.
    pub fn abandon(&self) {
        lock(&self.progress).waiting.clear();
        self.take_finished();
    }

    /// Ends a pass none of whose shares still waits. It gives them in order, once every thread has finished its own.
    pub fn take_finished(&self) -> Vec<Share> {
        let _none_in_hand = self.in_hand.write();
        let mut finished = std::mem::take(&mut *lock(&self.progress)).finished;
        finished.sort_unstable_by_key(|share| share.first);
        finished
    }
}
