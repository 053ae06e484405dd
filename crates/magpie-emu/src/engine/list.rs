//! Runs command lists: reads their words, follows their jumps, and acts on each write.

use magpie_pica::list::{Exit, Header, Jumps, Runaway, mask_bits, started_by_cpu};
use magpie_pica::map::internal_address;
use magpie_pica::register::{framebuffer_flush, framebuffer_invalidate, texunit_config};

use super::{Bus, Engine};
use crate::base::finding::Code;
use crate::processor::{Action, List};
use crate::render::pass::Work;
use crate::render::raster::EarlyDepthBuffer;

/// A list is read this many words at a time. The longest command must fit.
const WINDOW_WORDS: usize = 512;

impl Engine {
    /// The CPU writes a register.
    pub fn write_register(&mut self, bus: &mut Bus<'_, '_>, id: u16, value: u32) {
        self.write(bus, id, value, u32::MAX);
        match started_by_cpu(internal_address(id), value) {
            Some(channel) => self.submit(bus, self.processor.channels().0[channel].into()),
            None => self.finish(bus),
        }
    }

    /// Runs a list and those that it jumps to. Every pixel is in memory when it returns.
    pub fn submit(&mut self, bus: &mut Bus<'_, '_>, mut list: List<'_>) {
        let mut jumps = Jumps::default();
        while !self.pass.allowance.is_exceeded()
            && let Some(exit @ Exit::Jump(channel)) = self.run(bus, list)
        {
            match jumps.follow(channel, self.processor.channels(), self.words_run) {
                Ok(next) => list = next.into(),
                Err(runaway) => {
                    let endless = Code::EndlessJump.at(exit.register()).with(list.address().unwrap_or_default());
                    bus.findings.report(endless, || match runaway {
                        Runaway::Cycle => "this jump closes a cycle".into(),
                        Runaway::TooLong => format!("the jumps run over {} words", Jumps::MAX_WORDS),
                    });
                    break;
                }
            }
        }
        self.finish(bus);
        self.spend(bus, &Work::ListWords(self.words_run));
        self.watchers.submission_ends(std::mem::take(&mut self.words_run));
        (bus.findings.place.list, bus.findings.place.word) = (None, None);
    }

    /// Runs one list, and says how it is left, unless its words run out.
    fn run(&mut self, bus: &mut Bus<'_, '_>, list: List<'_>) -> Option<Exit> {
        let _span = tracing::debug_span!("list", address = list.address()).entered();
        self.watchers.list_begins(bus, list);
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
                    match exit {
                        Exit::Jump(channel) => self.watchers.list_jumps(bus, list, channel),
                        Exit::Finalize => self.watchers.list_is_finalized(bus, list, first + start + header.words()),
                    }
                    return Some(exit);
                }
                start += header.words();
            }
            if is_last {
                self.watchers.list_runs_out(bus, list);
                return None;
            }
            first += start;
        }
    }

    /// Runs the command that `words` begin with, as far as they go: its first value, its header, and its other values.
    #[inline(always)]
    fn run_command(&mut self, bus: &mut Bus<'_, '_>, header: Header, words: &[u32], first_word: u32) -> Option<Exit> {
        let (id, mask) = (header.register(), mask_bits(header.mask()));
        if mask == 0 {
            return None;
        }
        bus.findings.place.word = Some(first_word);
        let exit = self.write(bus, id, words[0], mask);
        if exit.is_some() || header.extra() == 0 {
            return exit;
        }
        self.write_others(bus, header, &words[2..words.len().min(2 + header.extra())], first_word + 2)
    }

    /// Most commands have one value, and their loop is quicker without this one inside it.
    #[inline(never)]
    fn write_others(&mut self, bus: &mut Bus<'_, '_>, header: Header, values: &[u32], first_word: u32) -> Option<Exit> {
        let (mut id, mask) = (header.register(), mask_bits(header.mask()));
        for (word, &value) in (first_word..).zip(values) {
            id = id.wrapping_add(header.is_consecutive().into());
            bus.findings.place.word = Some(word);
            if let Some(exit) = self.write(bus, id, value, mask) {
                return Some(exit);
            }
        }
        None
    }

    #[inline(always)]
    fn write(&mut self, bus: &mut Bus<'_, '_>, id: u16, value: u32, mask: u32) -> Option<Exit> {
        let action = Action::of(id);
        if !self.processor.immediate.is_empty() && action != Action::Attribute {
            self.draw_immediate(bus);
        }
        self.watchers.register_is_written(bus, id, value & mask, &self.processor.registers);
        self.processor.write(id, action, value, mask);
        // Nearly every write ends here, so the rest is kept out of the list's loop.
        if matches!(action, Action::Store(_) | Action::Uniform(_)) {
            return None;
        }
        self.start_work(bus, id, action, value, mask)
    }

    /// Does the part of a write's `action` that reaches beyond the processor.
    #[inline(never)]
    fn start_work(&mut self, bus: &mut Bus<'_, '_>, id: u16, action: Action, value: u32, mask: u32) -> Option<Exit> {
        match action {
            Action::DrawArrays => self.draw_arrays(bus),
            Action::DrawElements => self.draw_elements(bus),
            Action::ClearEarlyDepth if value & 1 != 0 => {
                self.render(bus);
                self.pass.early_depth = EarlyDepthBuffer::cleared(&self.processor.registers);
            }
            Action::ConfigureTextures if value & mask & texunit_config::CLEAR_CACHE.mask() != 0 => {
                self.watchers.texture_cache_is_cleared();
            }
            Action::Flush if value & mask & framebuffer_flush::START.mask() != 0 => {
                self.watchers.framebuffer_is_flushed(bus, &self.processor.registers);
            }
            Action::Invalidate if value & mask & framebuffer_invalidate::START.mask() != 0 => {
                self.watchers.framebuffer_is_invalidated(bus);
            }
            Action::Leave => return Exit::of(id, value, mask),
            _ => {}
        }
        None
    }

    fn finish(&mut self, bus: &mut Bus<'_, '_>) {
        self.draw_immediate(bus);
        self.render(bus);
        // Each list starts with empty texture caches.
        if let Some(counters) = &mut self.pass.counters {
            counters.clear();
        }
    }
}
