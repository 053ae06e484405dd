//! The render buffers, and the framebuffer cache between them and memory.

use std::ops::Range;

use magpie_pica::map::VRAM;
use magpie_pica::register::*;

use super::{Hazards, Scene};
use crate::base::finding::{Code, Fields, Findings, Subject, report_outside};
use crate::base::memory::overlap;
use crate::base::registers::Registers;
use crate::processor::Changes;
use crate::render::output::Output;
use crate::render::target::Target;

/// The memory of the colour buffer and of the depth buffer.
type Buffers = [Option<Range<u32>>; 2];

const NAMES: [&str; 2] = ["the colour buffer", "the depth buffer"];
const LOCATIONS: [Field; 2] = [colorbuffer_loc::ADDRESS, depthbuffer_loc::ADDRESS];

/// The buffers that have been drawn to since the last flush.
#[derive(Default)]
pub struct Unflushed(Buffers);

impl Unflushed {
    /// Pixels that are overwritten anyway are no loss.
    pub fn forget_within(&mut self, changed: &Range<u32>) {
        for buffer in &mut self.0 {
            buffer.take_if(|buffer| changed.start <= buffer.start && buffer.end <= changed.end);
        }
    }

    /// Reports the first buffer that `is_lost`. One flush would have saved both.
    #[inline]
    fn check(&mut self, event: &str, findings: &mut Findings, is_lost: impl Fn(usize, &Range<u32>) -> bool) -> bool {
        let lost = (0..2).find_map(|kind| Some((kind, self.0[kind].as_ref().filter(|it| is_lost(kind, it))?.start)));
        let Some((kind, address)) = lost else { return false };
        let mistake = Code::MissingFlush.at(framebuffer_flush::ID).with(address);
        findings.report(mistake, || format!("{} at {address:#010x} is {event} before it is flushed", NAMES[kind]));
        *self = Self::default();
        true
    }

    #[inline]
    fn check_swap(&mut self, registers: &Registers, findings: &mut Findings) {
        self.check("swapped for another", findings, |kind, buffer| buffer.start != registers.address(LOCATIONS[kind]));
    }
}

impl Hazards {
    pub fn flush(&mut self, registers: &Registers, findings: &mut Findings) {
        self.unflushed.check_swap(registers, findings);
        self.unflushed = Unflushed::default();
        self.pending |= Changes::PLAN;
    }

    pub fn invalidate(&mut self, findings: &mut Findings) {
        self.unflushed.check("invalidated", findings, |_, _| true);
        self.framebuffer_cache.clear();
        self.pending |= Changes::PLAN;
    }

    /// Something reads `range` from memory, past the framebuffer cache. `event` says what, such as "sampled".
    #[inline]
    pub fn note_read(&mut self, range: &Range<u32>, event: &str, findings: &mut Findings) {
        if self.unflushed.check(event, findings, |_, buffer| overlap(buffer, range)) {
            self.pending |= Changes::PLAN;
        }
    }

    pub(super) fn check_buffers(&mut self, scene: &Scene<'_>, findings: &mut Findings) {
        let (registers, output) = (&scene.processor.registers, &scene.draw.plan.output);
        check_missing(scene, findings);
        let used = used_buffers(scene.target, output);
        check_places(&used, findings);
        self.unflushed.check_swap(registers, findings);
        if scene.draw.vertices.count() == 0 {
            return self.pending |= Changes::PLAN;
        }
        // One invalidation would have served both buffers, so only the first is reported.
        let stale = used.clone().map(|buffer| buffer.filter(|it| self.framebuffer_cache.is_stale_on_use(it.clone())));
        if let Some((name, address)) = NAMES.iter().zip(stale).find_map(|(name, buffer)| Some((name, buffer?.start))) {
            let mistake = Code::MissingInvalidate.at(framebuffer_invalidate::ID).with(address);
            findings.report(mistake, || format!("{name} at {address:#010x} has changed behind the framebuffer cache"));
        }
        for (kind, is_written) in [true, output.depth_stencil.writes()].into_iter().enumerate() {
            let Some(buffer) = &used[kind] else { continue };
            if is_written && self.unflushed.0[kind].as_ref() != Some(buffer) {
                self.unflushed.0[kind] = Some(buffer.clone());
                self.texture_cache.outdate(buffer);
                self.note_written(buffer.clone());
                // The next draw may sample what this one draws.
                self.pending |= Changes::PLAN;
            }
        }
    }
}

#[inline]
fn used_buffers(target: &Target, output: &Output) -> Buffers {
    [
        target.color.filter(|_| output.writes_color()).map(|buffer| target.range(buffer)),
        target.depth.filter(|_| output.reads_depth_buffer()).map(|buffer| target.range(buffer)),
    ]
}

/// Looks for the reason why a buffer that may be used is not in the target.
#[inline]
fn check_missing(scene: &Scene<'_>, findings: &mut Findings) {
    let registers = &scene.processor.registers;
    let lacks_color = scene.target.color.is_none() && registers.flag(colorbuffer_write::ALLOW);
    let lacks_depth = scene.target.depth.is_none()
        && (registers.flag(depthbuffer_read::ALLOW) || registers.flag(depthbuffer_write::ALLOW));
    if !lacks_color && !lacks_depth {
        return;
    }
    let mut fields = Fields::new(registers, findings);
    if lacks_color {
        fields.check(colorbuffer_format::FORMAT);
    }
    let depth_users = [depth_color_mask::DEPTH_TEST, depth_color_mask::DEPTH_WRITE, stencil_test::ENABLE];
    if lacks_depth && depth_users.into_iter().any(|user| registers.flag(user)) {
        fields.check(depthbuffer_format::FORMAT);
    }
    let described = Target::described(registers);
    let wanted = used_buffers(&described, &Output::new(registers, &described));
    for (kind, is_missing) in [lacks_color, lacks_depth].into_iter().enumerate() {
        if let Some(buffer) = wanted[kind].as_ref().filter(|_| is_missing) {
            report_outside(findings, Some(Subject::Register(LOCATIONS[kind].ids[0])), NAMES[kind], buffer.start);
        }
    }
}

#[inline]
fn check_places(used: &Buffers, findings: &mut Findings) {
    for (kind, buffer) in used.iter().enumerate() {
        if let Some(address) = buffer.as_ref().map(|buffer| buffer.start).filter(|address| !VRAM.contains(address)) {
            let mistake = Code::BufferOutsideVram.at(LOCATIONS[kind].ids[0]).with(address);
            findings.report(mistake, || format!("{} at {address:#010x} is in FCRAM", NAMES[kind]));
        }
    }
    if let [Some(color), Some(depth)] = used
        && overlap(color, depth)
    {
        findings.report(Code::BuffersOverlap.at(depthbuffer_loc::ID).with(depth.start), || {
            format!("the colour buffer ({color:#010x?}) and the depth buffer ({depth:#010x?}) overlap")
        });
    }
}
