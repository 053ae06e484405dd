//! The render buffers, and the framebuffer cache between them and memory.

use std::fmt;
use std::ops::Range;

use magpie_pica::map::VRAM;
use magpie_pica::placement::Alignment;
use magpie_pica::register::*;

use super::{Hazards, Scene};
use crate::base::finding::{Code, Fields, Findings, Subject, report_outside};
use crate::base::memory::overlap;
use crate::base::registers::Registers;
use crate::processor::Changes;
use crate::render::output::Output;
use crate::render::target::{MAX_SIDE, Target};

/// One of the two render buffers. It displays as its name in a sentence.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Color,
    Depth,
}

impl Role {
    const BOTH: [Self; 2] = [Self::Color, Self::Depth];

    fn location(self) -> Field {
        match self {
            Self::Color => colorbuffer_loc::ADDRESS,
            Self::Depth => depthbuffer_loc::ADDRESS,
        }
    }

    fn register(self) -> u16 {
        self.location().ids[0]
    }
}

impl fmt::Display for Role {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(if *self == Self::Color { "the colour buffer" } else { "the depth buffer" })
    }
}

/// The memory of the colour buffer, of the depth buffer, or of both.
#[derive(Default)]
pub struct Buffers([Option<Range<u32>>; 2]);

impl Buffers {
    /// Those that a draw reads or writes.
    #[inline]
    fn used(target: &Target, output: &Output) -> Self {
        Self([
            target.color.filter(|_| output.writes_color()).map(|buffer| target.range(buffer)),
            target.depth.filter(|_| output.reads_depth_buffer()).map(|buffer| target.range(buffer)),
        ])
    }

    #[inline]
    fn iter(&self) -> impl Iterator<Item = (Role, &Range<u32>)> {
        Role::BOTH.into_iter().zip(&self.0).filter_map(|(role, buffer)| Some((role, buffer.as_ref()?)))
    }

    /// Forgets those that lie within `changed`.
    pub fn forget_within(&mut self, changed: &Range<u32>) {
        for buffer in &mut self.0 {
            buffer.take_if(|buffer| changed.start <= buffer.start && buffer.end <= changed.end);
        }
    }
}

impl Hazards {
    pub fn flush(&mut self, registers: &Registers, findings: &mut Findings) {
        if !self.list_has_drawn && findings.place.word.is_some() {
            let mistake = Code::FlushWithoutDraw.at(framebuffer_flush::ID);
            findings.report(mistake, || "this list flushes the framebuffer before it has drawn anything".into());
        }
        self.check_swap(registers, findings);
        self.unflushed = Buffers::default();
        self.pending |= Changes::PLAN;
    }

    pub fn invalidate(&mut self, findings: &mut Findings) {
        self.check_unflushed("invalidated", findings, |_, _| true);
        self.framebuffer_cache.clear();
        self.pending |= Changes::PLAN;
    }

    /// Something reads `range` from memory, past the framebuffer cache. `event` says what, such as "sampled".
    #[inline]
    pub fn note_read(&mut self, range: &Range<u32>, event: &str, findings: &mut Findings) {
        self.check_unflushed(event, findings, |_, buffer| overlap(buffer, range));
    }

    #[inline]
    fn check_swap(&mut self, registers: &Registers, findings: &mut Findings) {
        let is_swapped = |role: Role, buffer: &Range<u32>| buffer.start != registers.address(role.location());
        self.check_unflushed("swapped for another", findings, is_swapped);
    }

    /// Reports the first unflushed buffer that `is_lost`. One flush would have saved both.
    #[inline]
    fn check_unflushed(&mut self, event: &str, findings: &mut Findings, is_lost: impl Fn(Role, &Range<u32>) -> bool) {
        let Some((role, buffer)) = self.unflushed.iter().find(|&(role, buffer)| is_lost(role, buffer)) else { return };
        let address = buffer.start;
        let mistake = Code::MissingFlush.at(framebuffer_flush::ID).with(address);
        findings.report(mistake, || format!("{role} at {address:#010x} is {event} before it is flushed"));
        self.unflushed = Buffers::default();
        self.pending |= Changes::PLAN;
    }

    pub(super) fn check_buffers(&mut self, scene: &Scene<'_>, findings: &mut Findings) {
        let output = &scene.draw.plan.output;
        check_missing(scene, findings);
        let used = Buffers::used(scene.target, output);
        check_places(&used, findings);
        check_size(scene.target, findings);
        self.check_swap(&scene.processor.registers, findings);
        if scene.draw.vertices.count() == 0 {
            // It uses no buffer, so the next draw is the first to.
            self.pending |= Changes::PLAN;
            return;
        }
        self.check_invalidation(&used, findings);
        for (role, buffer) in used.iter() {
            let is_written = role == Role::Color || output.depth_stencil.writes();
            if is_written && self.unflushed.0[role as usize].as_ref() != Some(buffer) {
                self.unflushed.0[role as usize] = Some(buffer.clone());
                self.texture_cache.outdate(buffer);
                self.note_written(buffer.clone());
                // The next draw may sample what this one draws.
                self.pending |= Changes::PLAN;
            }
        }
    }

    /// One invalidation would have served both buffers, so only the first that is stale is reported.
    #[inline]
    fn check_invalidation(&mut self, used: &Buffers, findings: &mut Findings) {
        let mut first_stale = None;
        for (role, buffer) in used.iter() {
            if self.framebuffer_cache.is_stale_on_use(buffer.clone()) {
                first_stale.get_or_insert((role, buffer.start));
            }
        }
        if let Some((role, address)) = first_stale {
            let mistake = Code::MissingInvalidate.at(framebuffer_invalidate::ID).with(address);
            findings.report(mistake, || format!("{role} at {address:#010x} has changed behind the framebuffer cache"));
        }
    }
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
    for (role, buffer) in Buffers::used(&described, &Output::new(registers, &described)).iter() {
        let is_missing = if role == Role::Color { lacks_color } else { lacks_depth };
        if is_missing {
            report_outside(findings, Some(Subject::Register(role.register())), role, buffer.start);
        }
    }
}

#[inline]
fn check_places(used: &Buffers, findings: &mut Findings) {
    for (role, &Range { start: address, .. }) in used.iter() {
        if !VRAM.contains(&address) {
            let mistake = Code::BufferOutsideVram.at(role.register()).with(address);
            findings.report(mistake, || format!("{role} at {address:#010x} is in FCRAM"));
        }
        if !Alignment::RENDER_BUFFER.allows(address) {
            let mistake = Code::MisalignedBuffer.at(role.register()).with(address);
            findings.report(mistake, || format!("{role} at {address:#010x} is not aligned to 64 bytes"));
        }
    }
    if let [Some(color), Some(depth)] = &used.0
        && overlap(color, depth)
    {
        findings.report(Code::BuffersOverlap.at(depthbuffer_loc::ID).with(depth.start), || {
            format!("the colour buffer ({color:#010x?}) and the depth buffer ({depth:#010x?}) overlap")
        });
    }
}

#[inline]
fn check_size(target: &Target, findings: &mut Findings) {
    if [target.width, target.height] == [MAX_SIDE; 2] {
        findings.report(Code::LargestTarget.at(framebuffer_dim::ID), || "this draw's target is 1024×1024".into());
    }
}
