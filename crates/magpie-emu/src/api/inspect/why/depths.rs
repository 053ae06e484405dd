//! Which depth buffers still hold the depths of an earlier frame.

use std::ops::Range;

use magpie_pica::register::choices::Comparison;
use magpie_pica::register::depth_color_mask;
use rangemap::RangeMap;

use crate::api::emulator::Emulator;
use crate::api::inspect::writes::Write;
use crate::engine::DrawView;
use crate::render::target::Target;

#[derive(Default)]
pub struct OldDepths {
    /// For each depth buffer, the first frame that has drawn with it since it was cleared.
    first_frames: RangeMap<u32, u64>,
    draws_so_far: u64,
}

impl OldDepths {
    /// Notes the draws of the command before, observed or not, and what the next one will write.
    pub fn note(&mut self, emulator: &Emulator, write: Option<&Write>) {
        if std::mem::replace(&mut self.draws_so_far, emulator.draw_count()) < emulator.draw_count() {
            self.note_drawn(&emulator.engine.pass.target, emulator.findings.place.frame);
        }
        if let Some(write) = write.filter(|write| !write.written.is_empty()) {
            self.first_frames.remove(write.written.clone());
        }
    }

    /// Notes a draw, and returns the earlier frame whose depths it meets, if there is one.
    pub fn observe(&mut self, view: &DrawView<'_>) -> Option<u64> {
        let (buffer, frame, registers) = (depth_range(&view.target)?, view.place().frame, &view.processor.registers);
        let always_passes = !registers.flag(depth_color_mask::DEPTH_TEST)
            || registers.chosen::<Comparison>(depth_color_mask::FUNCTION) == Comparison::Always;
        // Some programs clear the buffer with such a draw.
        if always_passes && registers.flag(depth_color_mask::DEPTH_WRITE) {
            self.first_frames.remove(buffer.clone());
        }
        self.note_drawn(&view.target, frame);
        self.first_frames.get(&buffer.start).copied().filter(|&first| first < frame)
    }

    fn note_drawn(&mut self, target: &Target, frame: u64) {
        if let Some(buffer) = depth_range(target).filter(|buffer| !self.first_frames.contains_key(&buffer.start)) {
            self.first_frames.insert(buffer, frame);
        }
    }
}

fn depth_range(target: &Target) -> Option<Range<u32>> {
    Some(target.range(target.depth?)).filter(|range| !range.is_empty())
}
