//! Gathers the units' counts into the costs of draws, jobs and frames.

use std::collections::VecDeque;

use super::cost::Estimate;
use super::count::{self, DmaWork, VertexCache};
use super::{DrawCost, Estimates, FrameCost, JobCost, Stage, Traffic, Unit, model};
use crate::base::finding::{Code, Place};
use crate::base::memory::Memory;
use crate::base::registers::Registers;
use crate::dma;
use crate::render::draw::{Draw, DrawReport};
use crate::render::geometry::vertex::Vertices;

/// What an emulator with timing keeps. It forgets a frame when the next begins.
pub struct Meter {
    pub frame: FrameCost,
    /// The job of the current command, or of the last.
    pub job: Option<JobCost>,
    /// The draws that wait to be rendered, with what is known of them so far.
    queued: VecDeque<DrawCost>,
    vertex_cache: VertexCache,
    /// How many of the job's command words its draws have paid for.
    paid_words: u64,
    /// The frame's last job, if that is a fill which one on the other unit could join.
    lone_fill: Option<JobCost>,
    place: Place,
}

impl Default for Meter {
    fn default() -> Self {
        let (job, queued, vertex_cache, paid_words, lone_fill, place) = Default::default();
        Self { frame: FrameCost::new(0), job, queued, vertex_cache, paid_words, lone_fill, place }
    }
}

impl Meter {
    pub fn begin_command(&mut self, place: Place) {
        if place.frame != self.frame.number {
            (self.frame, self.lone_fill) = (FrameCost::new(place.frame), None);
        }
        (self.job, self.paid_words, self.place) = (None, 0, place);
    }

    /// The current command's job, which is opened on `unit` if there is none yet.
    fn job(&mut self, unit: Unit) -> &mut JobCost {
        self.job.get_or_insert_with(|| JobCost {
            unit,
            place: self.place,
            start: 0,
            cycles: Ok(0),
            bytes: Traffic::default(),
            draws: self.frame.draws.len()..self.frame.draws.len(),
            estimates: Estimates::default(),
            banks: 0,
            interrupts: false,
        })
    }

    pub fn dma(&mut self, started: &dma::Job) {
        let DmaWork { unit, bytes, banks } = count::dma(started);
        let job = self.job(unit);
        (job.cycles, job.bytes, job.banks, job.interrupts) = (Ok(model::dma(bytes)), bytes, banks, true);
        job.estimates = job.estimates.with(Estimate::TransferWithinVram, unit == Unit::Transfer && bytes.fcram == 0);
    }

    /// A draw is queued, `words` into its submission.
    pub fn queue_draw(&mut self, number: u64, draw: &Draw, words: u64, registers: &Registers, memory: &Memory) {
        let mut work = count::state(draw, registers);
        work.command_words = words.saturating_sub(std::mem::replace(&mut self.paid_words, words));
        let misses = self.vertex_cache.misses(&draw.vertices, memory);
        (work.shaded_vertices, work.scattered_vertices) = (misses.all, misses.scattered);
        let (place, estimates) = (draw.place, count::estimates(draw, registers));
        self.queued.push_back(DrawCost { number, place, start: 0, cycles: 0, limit: Stage::Commands, work, estimates });
    }

    /// The oldest queued draw has been rendered.
    pub fn finish_draw(&mut self, drawn: &Draw, report: &DrawReport) {
        let Some(mut draw) = self.queued.pop_front() else { return };
        let work = &mut draw.work;
        // Magpie shades each vertex once, and a console at each miss of its cache.
        let instructions = report.vertex_instructions.saturating_mul(work.shaded_vertices) / report.vertices.max(1);
        work.vertex_shader = count::shader(&drawn.shader, instructions);
        if let Some(geometry) = &drawn.geometry {
            work.geometry_shader = count::shader(&geometry.shader, report.geometry_instructions);
        }
        (work.triangles, work.pixels) = (report.triangles, report.pixels);
        (draw.cycles, draw.limit) = model::draw(work);
        let waits_for_immediates = matches!(drawn.vertices, Vertices::Immediate { .. }) && draw.limit <= Stage::Loading;
        draw.estimates = draw.estimates.with(Estimate::ImmediateVertices, waits_for_immediates);

        let job = self.job(Unit::P3d);
        draw.start = job.cycles.unwrap_or_default();
        job.cycles = Ok(draw.start.saturating_add(draw.cycles));
        job.estimates = job.estimates.union(draw.estimates);
        self.frame.draw_count = self.frame.draw_count.saturating_add(1);
        if self.frame.draws.len() < FrameCost::MAX_LISTED {
            self.frame.draws.push(draw);
        }
    }

    /// Magpie has left out some of the frame's work, so any time would be too short. A console would not hang, so the
    /// jobs still raise their interrupts.
    pub fn forget_time(&mut self, code: Code) {
        self.frame.p3d_cycles = self.frame.p3d_cycles.and(Err(code));
        self.frame.drawing_cycles = self.frame.drawing_cycles.and(Err(code));
    }

    /// A submission of `words` has run.
    pub fn finish_list(&mut self, words: u64) {
        let rest = model::command_words(words.saturating_sub(self.paid_words));
        let job = self.job(Unit::P3d);
        (job.cycles, job.interrupts) = (job.cycles.map(|cycles| cycles.saturating_add(rest)), true);
    }

    /// Adds the command's job, if it has one, to the frame. `hang` is what would keep it from ending.
    pub fn finish_command(&mut self, hang: Option<Code>) {
        let Some(mut job) = self.job.take() else { return };
        if let Some(code) = hang {
            job.cycles = Err(code);
            self.frame.draws.truncate(job.draws.start);
        }
        job.draws.end = self.frame.draws.len();
        let elapsed = self.frame.drawing_cycles.unwrap_or_else(|_| self.frame.jobs.last().map_or(0, |last| last.start));
        job.start = self.start_of(&job, elapsed);
        let frame = &mut self.frame;
        frame.draws[job.draws.clone()].iter_mut().for_each(|draw| draw.start = draw.start.saturating_add(job.start));
        let own_p3d = job.cycles.map(|cycles| if job.unit == Unit::P3d { cycles } else { 0 });
        frame.p3d_cycles = frame.p3d_cycles.and_then(|before| Ok(before.saturating_add(own_p3d?)));
        frame.drawing_cycles =
            frame.drawing_cycles.and_then(|before| Ok(before.max(job.start.saturating_add(job.cycles?))));
        frame.estimates = frame.estimates.union(job.estimates);
        if frame.jobs.len() < FrameCost::MAX_LISTED {
            frame.jobs.push(job.clone());
        }
        self.job = Some(job);
    }

    /// One request to the system can start both fill units (documented: 3dbrew). It runs one at a time (assumed).
    fn start_of(&mut self, job: &JobCost, elapsed: u64) -> u64 {
        let is_fill = matches!(job.unit, Unit::Fill0 | Unit::Fill1);
        match self.lone_fill.take().filter(|first| is_fill && first.unit != job.unit) {
            Some(first) if first.banks & job.banks == 0 => first.start,
            Some(_) => elapsed,
            None => {
                let start = elapsed.saturating_add(if job.interrupts { model::overhead(job.unit) } else { 0 });
                self.lone_fill = is_fill.then(|| JobCost { start, ..job.clone() });
                start
            }
        }
    }
}
