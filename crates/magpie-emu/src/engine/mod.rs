//! The 3D engine: runs command lists, and sends their draws down the pipeline.

mod draw;
mod plans;

use std::num::NonZeroUsize;

use magpie_pica::list::{Header, mask_bits};
use magpie_pica::register::{cmdbuf_jump, finalize, framebuffer_flush, framebuffer_invalidate, texunit_config};

pub use self::plans::Plans;
use crate::api::inspect::DrawView;
use crate::base::finding::{Code, Findings};
use crate::base::memory::Memory;
use crate::base::simd::Level;
use crate::processor::{Action, Jumps, List, Processor};
use crate::render::pass::Pass;
use crate::render::raster::EarlyDepth;
use crate::watch::hazard::{self, Hazards, report_outside};
use crate::watch::timing::{Clock, Meter, Unit};

/// The most words that one submission runs, through all of its jumps.
const MAX_SUBMITTED_WORDS: usize = 1 << 24;
/// A list is read this many words at a time. The longest command must fit.
const WINDOW_WORDS: usize = 512;

/// Is shown each draw, before and after that is rendered.
pub type Observer<'a> = &'a mut dyn FnMut(&DrawView<'_>);

/// What the engine reaches outside itself.
pub struct Bus<'a, 'b> {
    pub memory: &'a mut Memory,
    pub findings: &'a mut Findings,
    pub observer: Option<Observer<'b>>,
}

/// How a list is left.
enum Exit {
    Finalized,
    Jump(usize),
    RanOut,
}

impl Exit {
    /// `next` is the word after the command that leaves the list.
    fn check(&self, list: List<'_>, next: usize, bus: &mut Bus<'_, '_>) {
        if let Self::Jump(channel) = *self {
            return hazard::list::check_exit(list, cmdbuf_jump::IDS[channel], bus.findings);
        }
        hazard::list::check_exit(list, finalize::ID, bus.findings);
        hazard::list::check_rest(list, bus.memory, next, bus.findings);
    }
}

pub struct Engine {
    pub processor: Processor,
    pub pass: Pass,
    pub hazards: Hazards,
    plans: Plans,
    level: Level,
    /// How many draws there have been.
    pub draws: u64,
    /// How many words the current submission has run.
    words_run: usize,
    pub meter: Option<Box<Meter>>,
    pub clock: Clock,
    /// The number of the last draw to carry out.
    pub last_draw: u64,
}

impl Engine {
    pub fn new(level: Level, threads: NonZeroUsize, is_timed: bool) -> Self {
        let (processor, plans, hazards) = Default::default();
        let (pass, meter) = (Pass::new(level, threads, is_timed), is_timed.then(Box::default));
        Self {
            processor,
            pass,
            hazards,
            plans,
            level,
            draws: 0,
            last_draw: u64::MAX,
            words_run: 0,
            meter,
            clock: Clock::new(),
        }
    }

    /// The CPU writes a register.
    pub fn write_register(&mut self, bus: &mut Bus<'_, '_>, id: u16, value: u32) {
        match self.write(bus, id, value, u32::MAX) {
            Some(Exit::Jump(channel)) if value != 0 => {
                self.submit(bus, List::of_channel(&self.processor.registers, channel));
            }
            _ => self.finish(bus),
        }
    }

    /// Runs a list and those that it jumps to. Every pixel is in memory when it returns.
    pub fn submit(&mut self, bus: &mut Bus<'_, '_>, mut list: List<'_>) {
        let mut jumps = Jumps::default();
        while let Exit::Jump(channel) = self.run(bus, list) {
            let endless = Code::EndlessJump.at(cmdbuf_jump::IDS[channel]).with(list.address().unwrap_or_default());
            if jumps.is_repeat(&self.processor.registers, channel) {
                bus.findings.report(endless, || "this jump closes a cycle".into());
                break;
            }
            if self.words_run > MAX_SUBMITTED_WORDS {
                bus.findings.report(endless, || format!("the jumps run over {MAX_SUBMITTED_WORDS} words"));
                break;
            }
            list = List::of_channel(&self.processor.registers, channel);
        }
        self.finish(bus);
        let words = std::mem::take(&mut self.words_run) as u64;
        match &mut self.meter {
            Some(meter) => meter.finish_list(words),
            None => self.clock.finish_at_once(Unit::P3d),
        }
        (bus.findings.place.list, bus.findings.place.word) = (None, None);
    }

    fn run(&mut self, bus: &mut Bus<'_, '_>, list: List<'_>) -> Exit {
        if let List::InMemory { address, size } = list
            && !bus.memory.contains(address, size.into())
        {
            report_outside(bus.findings, None, format_args!("a list of {size} bytes"), address);
        }
        bus.memory.will_read(|_| list.range());
        (bus.findings.place.list, bus.findings.place.word) = (list.address(), None);
        let (mut room, mut first) = ([0; WINDOW_WORDS], 0);
        loop {
            let window = list.read(bus.memory, first, &mut room);
            let is_last = window.len() < WINDOW_WORDS;
            let mut start = 0;
            while let Some(header) = window.get(start + 1).map(|&word| Header(word)) {
                if start + header.words() > window.len() && !is_last {
                    break;
                }
                self.words_run += header.words();
                if let Some(exit) = self.run_command(bus, header, &window[start..], (first + start) as u32) {
                    exit.check(list, first + start + header.words(), bus);
                    return exit;
                }
                start += header.words();
            }
            if is_last {
                hazard::list::ran_out(list, bus.memory, bus.findings);
                return Exit::RanOut;
            }
            first += start;
        }
    }

    /// Runs the command that `words` begin with, as far as they go.
    #[inline(always)]
    fn run_command(&mut self, bus: &mut Bus<'_, '_>, header: Header, words: &[u32], first_word: u32) -> Option<Exit> {
        let (mut id, mut word, mask) = (header.register(), 0, mask_bits(header.mask()));
        let end = words.len().min(2 + header.extra());
        while word < end && mask != 0 {
            bus.findings.place.word = Some(first_word + word as u32);
            if let Some(exit) = self.write(bus, id, words[word], mask) {
                return Some(exit);
            }
            id = id.wrapping_add(header.is_consecutive().into());
            word = word.max(1) + 1;
        }
        None
    }

    #[inline(always)]
    fn write(&mut self, bus: &mut Bus<'_, '_>, id: u16, value: u32, mask: u32) -> Option<Exit> {
        let action = Action::of(id);
        if !self.processor.immediate.is_empty() && action != Action::Attribute {
            self.draw_immediate(bus);
        }
        self.processor.write(id, action, value, mask);
        match action {
            Action::DrawArrays => self.draw_arrays(bus),
            Action::DrawElements => self.draw_elements(bus),
            Action::ClearEarlyDepth if value & 1 != 0 => {
                self.render(bus);
                self.pass.early_depth = (Vec::new(), EarlyDepth::cleared(&self.processor.registers));
            }
            Action::ConfigureTextures if value & mask & texunit_config::CLEAR_CACHE.mask() != 0 => {
                self.hazards.clear_texture_cache();
            }
            Action::Flush if value & mask & framebuffer_flush::START.mask() != 0 => {
                self.hazards.flush(&self.processor.registers, bus.findings);
            }
            Action::Invalidate if value & mask & framebuffer_invalidate::START.mask() != 0 => {
                self.hazards.invalidate(bus.findings);
            }
            Action::Jump(channel) => return Some(Exit::Jump(channel.into())),
            Action::Finalize if value & mask != 0 => return Some(Exit::Finalized),
            _ => {}
        }
        None
    }

    fn finish(&mut self, bus: &mut Bus<'_, '_>) {
        self.draw_immediate(bus);
        self.render(bus);
        // Each list starts with empty texture caches.
        self.pass.meters.iter_mut().for_each(Vec::clear);
    }
}
