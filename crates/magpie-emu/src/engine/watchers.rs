//! The one seam between the machine and everything that watches it.
//!
//! Each method is something that happens, and passes it on to whichever watchers care: the hazard checks, the timing
//! model with its clock, a recording, and the user's observer. None of them changes a pixel or a register, and those
//! that are off cost one test of an `Option`.

use std::ops::Range;

use magpie_cmdlist::Command;
use magpie_pica::register::{cmdbuf_jump, finalize};

use super::{Bus, DrawView};
use crate::base::finding::report_outside;
use crate::base::memory::Access;
use crate::base::registers::{ExternalRegisters, Registers};
use crate::dma::Job;
use crate::processor::{Changes, List, Processor};
use crate::render::draw::{Draw, DrawReport};
use crate::render::pass::Pass;
use crate::watch::hazard::{self, Hazards, Scene};
use crate::watch::recorder::Recorder;
use crate::watch::timing::{Clock, Meter, Unit};

pub struct Watchers {
    hazards: Hazards,
    /// Is present if timing is on.
    meter: Option<Box<Meter>>,
    pub clock: Clock,
    pub recorder: Option<Recorder>,
}

/// A draw, with the state that it sees.
#[derive(Clone, Copy)]
pub struct Drawing<'a> {
    pub draw: &'a Draw,
    pub processor: &'a Processor,
    pub pass: &'a Pass,
}

impl Watchers {
    pub fn new(is_timed: bool) -> Self {
        Self { hazards: Hazards::default(), meter: is_timed.then(Box::default), clock: Clock::new(), recorder: None }
    }

    pub fn meter(&self) -> Option<&Meter> {
        self.meter.as_deref()
    }
}

/// Commands and frames.
impl Watchers {
    /// `accesses` are for a recording.
    pub fn command_begins(&mut self, bus: &mut Bus<'_, '_>, command: &Command, accesses: Vec<Access>) {
        if let Some(recorder) = &mut self.recorder {
            recorder.begin(command, accesses, bus.memory);
        }
        if let Some(meter) = &mut self.meter {
            meter.begin_command(bus.findings.place);
        }
    }

    /// `accepted` is the command, unless it was refused.
    pub fn command_ends(&mut self, bus: &mut Bus<'_, '_>, accepted: Option<&Command>) {
        if let Some(meter) = &mut self.meter {
            meter.finish_command(bus.findings.hang.take());
            if let Some(code) = bus.findings.dropped_work.take() {
                meter.forget_time(code);
            }
            if let Some(job) = &meter.job {
                self.clock.submit(job);
            }
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.end(accepted, bus.memory);
        }
    }

    pub fn frame_ends(&mut self, bus: &mut Bus<'_, '_>, external: &ExternalRegisters) {
        self.hazards.end_frame(external, bus.memory, bus.findings);
    }

    /// Registers have been given values whose past is not known.
    pub fn registers_are_preset(&mut self) {
        self.hazards.resume();
    }

    /// The whole machine has gone back to a saved state, which had this `clock`.
    pub fn state_is_restored(&mut self, clock: Clock) {
        self.hazards = Hazards::default();
        self.hazards.resume();
        self.clock = clock;
        if let Some(meter) = &mut self.meter {
            **meter = Meter::default();
        }
    }
}

/// Lists.
impl Watchers {
    pub fn list_begins(&mut self, bus: &mut Bus<'_, '_>, list: List<'_>) {
        if let List::InMemory { address, size } = list
            && !bus.memory.contains(address, size.into())
        {
            report_outside(bus.findings, None, format_args!("a list of {size} bytes"), address);
        }
        hazard::list::check_alignment(list, bus.findings);
        bus.memory.will_read(|_| list.range());
    }

    /// The register does not have its new `value` yet.
    #[inline(always)]
    pub fn register_is_written(&mut self, bus: &mut Bus<'_, '_>, id: u16, value: u32, registers: &Registers) {
        hazard::list::check_write(id, value, registers, bus.findings);
    }

    pub fn list_jumps(&mut self, bus: &mut Bus<'_, '_>, list: List<'_>, channel: usize) {
        hazard::list::check_exit(list, cmdbuf_jump::IDS[channel], bus.findings);
    }

    /// `next` is the word after the command that writes FINALIZE.
    pub fn list_is_finalized(&mut self, bus: &mut Bus<'_, '_>, list: List<'_>, next: usize) {
        hazard::list::check_exit(list, finalize::ID, bus.findings);
        hazard::list::check_rest(list, bus.memory, next, bus.findings);
    }

    pub fn list_runs_out(&mut self, bus: &mut Bus<'_, '_>, list: List<'_>) {
        hazard::list::ran_out(list, bus.memory, bus.findings);
    }

    /// A list and those that it jumped to have run, and took `words` in all.
    pub fn submission_ends(&mut self, words: usize) {
        self.hazards.end_submission();
        match &mut self.meter {
            Some(meter) => meter.finish_list(words as u64),
            None => self.clock.finish_at_once(Unit::P3d),
        }
    }

    pub fn texture_cache_is_cleared(&mut self) {
        self.hazards.clear_texture_cache();
    }

    pub fn framebuffer_is_flushed(&mut self, bus: &mut Bus<'_, '_>, registers: &Registers) {
        self.hazards.flush(registers, bus.findings);
    }

    pub fn framebuffer_is_invalidated(&mut self, bus: &mut Bus<'_, '_>) {
        self.hazards.invalidate(bus.findings);
    }
}

/// Draws.
impl Watchers {
    /// A draw is about to join the pass, `words` into its submission. `changes` are those since the draw before.
    pub fn draw_is_queued(&mut self, bus: &mut Bus<'_, '_>, drawing: Drawing<'_>, changes: Changes, words: usize) {
        let Drawing { draw, processor, pass } = drawing;
        self.hazards.draw(&Scene { processor, draw, target: &pass.target, memory: bus.memory }, changes, bus.findings);
        bus.memory.will_read(|memory| draw.inputs(memory));
        if let Some(meter) = &mut self.meter {
            meter.queue_draw(draw.number(), draw, words as u64, &processor.registers, bus.memory);
        }
        show(bus, drawing, false);
    }

    /// Whether each draw must be rendered by itself, so that an observer sees the buffers before and after it.
    pub fn need_each_draw(&self, bus: &Bus<'_, '_>) -> bool {
        bus.observer.is_some()
    }

    pub fn draw_is_rendered(&mut self, bus: &mut Bus<'_, '_>, drawing: Drawing<'_>, report: &DrawReport) {
        if let Some(meter) = &mut self.meter {
            meter.finish_draw(drawing.draw, report);
        }
        self.hazards.report_faults(drawing.draw, &report.faults, drawing.processor, bus.findings);
        show(bus, drawing, true);
    }
}

fn show(bus: &mut Bus<'_, '_>, Drawing { draw, processor, pass }: Drawing<'_>, is_rendered: bool) {
    if let Some(observer) = &mut bus.observer {
        let (number, target, level) = (draw.number(), pass.target, pass.level);
        let (memory, findings) = (&*bus.memory, &bus.findings.list[..]);
        observer(&DrawView { number, is_rendered, draw, target, level, memory, processor, pass, findings });
    }
}

/// Memory, and the DMA unit.
impl Watchers {
    pub fn job_begins(&mut self, bus: &mut Bus<'_, '_>, job: &Job, external: &ExternalRegisters) {
        match &mut self.meter {
            Some(meter) => meter.dma(job),
            None => self.clock.finish_dma_at_once(job),
        }
        self.hazards.job(job, external, bus.findings);
    }

    pub fn pixels_are_converted(&mut self, bus: &mut Bus<'_, '_>, read: &Range<u32>, written: Range<u32>) {
        self.hazards.note_read(read, "converted", bus.findings);
        self.hazards.note_changed(written);
    }

    /// The CPU has written `range`, but perhaps with the bytes that it held already.
    pub fn memory_is_written(&mut self, range: Range<u32>) {
        self.hazards.note_written(range);
    }

    /// The CPU has given `range` other bytes.
    pub fn memory_changes(&mut self, range: Range<u32>) {
        self.hazards.note_changed(range);
    }
}
