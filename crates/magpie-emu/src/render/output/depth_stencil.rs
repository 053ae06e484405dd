//! The stencil and depth tests, and their writes.

use magpie_pica::register::choices::{Comparison, DepthFormat, StencilAction};
use magpie_pica::register::{depth_color_mask, depthbuffer_read, depthbuffer_write, stencil_op, stencil_test};

use super::comparison::Comparator;
use crate::base::registers::Registers;
use crate::base::simd::*;
use crate::render::target::Buffer;

/// The depth in a band's word. The stencil value is above it.
pub const DEPTH_BITS: u32 = 0xFF_FFFF;
const STENCIL_SHIFT: u32 = 24;

/// When the tests run. The chip runs them last, and only the alpha test can tell the difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Schedule {
    /// They pass everything and write nothing.
    Never,
    /// Before shading.
    Early,
    /// After the alpha test.
    Late,
    /// After the alpha test; and before shading too, to drop what is sure to fail.
    Both,
}

#[derive(Clone, Copy, Debug)]
struct Stencil {
    comparator: Comparator,
    reference: u32,
    compare_mask: u32,
    write_mask: u32,
    on_stencil_failure: StencilAction,
    on_depth_failure: StencilAction,
    on_pass: StencilAction,
}

impl Stencil {
    fn new(registers: &Registers, may_write: bool) -> Self {
        Self {
            comparator: Comparator::new(registers.chosen(stencil_test::FUNCTION)),
            reference: registers.get(stencil_test::REFERENCE),
            compare_mask: registers.get(stencil_test::COMPARE_MASK),
            write_mask: if may_write { registers.get(stencil_test::WRITE_MASK) } else { 0 },
            on_stencil_failure: registers.chosen(stencil_op::FAIL),
            on_depth_failure: registers.chosen(stencil_op::DEPTH_FAIL),
            on_pass: registers.chosen(stencil_op::PASS),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct DepthStencil {
    pub schedule: Schedule,
    comparator: Comparator,
    greatest_depth: f32,
    /// The bits that a fragment's depth replaces.
    depth_mask: u32,
    stencil: Option<Stencil>,
}

impl DepthStencil {
    /// Without access to a buffer everything passes (measured for GREATER: Panda3DS issue 731). Depth is written
    /// even with its test off (measured: citra-emu/citra pull 1462).
    pub fn new(registers: &Registers, buffer: Option<Buffer<DepthFormat>>, follows_alpha_test: bool) -> Self {
        let may_write = registers.flag(depthbuffer_write::ALLOW);
        let has_access = may_write || registers.flag(depthbuffer_read::ALLOW);
        let format = buffer.filter(|_| has_access).map(|buffer| buffer.format);
        let comparison = if format.is_some() && registers.flag(depth_color_mask::DEPTH_TEST) {
            registers.chosen(depth_color_mask::FUNCTION)
        } else {
            Comparison::Always
        };
        let writes_depth = format.is_some() && may_write && registers.flag(depth_color_mask::DEPTH_WRITE);
        let has_stencil = format == Some(DepthFormat::D24S8) && registers.flag(stencil_test::ENABLE);
        let schedule = match comparison {
            Comparison::Always if !writes_depth && !has_stencil => Schedule::Never,
            _ if !follows_alpha_test => Schedule::Early,
            // Writes that are still queued could let these pass later, and a stencil counts failures too.
            Comparison::Always | Comparison::NotEqual => Schedule::Late,
            _ if has_stencil => Schedule::Late,
            _ => Schedule::Both,
        };
        Self {
            schedule,
            comparator: Comparator::new(comparison),
            greatest_depth: format.map_or(0, DepthFormat::greatest_depth) as f32,
            depth_mask: if writes_depth { DEPTH_BITS } else { 0 },
            stencil: has_stencil.then(|| Stencil::new(registers, may_write)),
        }
    }

    #[inline(always)]
    pub fn is_late(&self) -> bool {
        matches!(self.schedule, Schedule::Late | Schedule::Both)
    }

    pub fn writes(&self) -> bool {
        self.depth_mask != 0 || self.stencil.as_ref().is_some_and(|stencil| stencil.write_mask != 0)
    }

    pub fn has_stencil(&self) -> bool {
        self.stencil.is_some()
    }

    /// A depth from 0 to 1, as the buffer stores it.
    #[inline(always)]
    fn fixed<S: Simd>(&self, depth: Floats<S>) -> Words<S> {
        truncate(depth * self.greatest_depth)
    }

    #[inline(always)]
    pub fn depth_passes<S: Simd>(&self, depth: Floats<S>, stored: &Lanes) -> Mask<S> {
        self.comparator.holds(self.fixed(depth), stored.words(depth.token()) & DEPTH_BITS)
    }

    /// Tests the `covered` pixels of a block, updates it, and returns those that pass.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, depth: Floats<S>, covered: Mask<S>, stored: &mut Lanes) -> Mask<S> {
        let Some(stencil) = &self.stencil else { return self.apply_depth(depth, covered, stored) };
        let simd = depth.token();
        let old = stored.words(simd) >> STENCIL_SHIFT;
        let reference = Words::splat(simd, stencil.reference);
        let stencil_passes = stencil.comparator.holds(reference & stencil.compare_mask, old & stencil.compare_mask);
        let passing = self.apply_depth(depth, covered & stencil_passes, stored);

        let past_stencil =
            passing.select(act(stencil.on_pass, old, reference), act(stencil.on_depth_failure, old, reference));
        let new = stencil_passes.select(past_stencil, act(stencil.on_stencil_failure, old, reference));
        let pixels = stored.words(simd);
        let updated = merge_bits(stencil.write_mask << STENCIL_SHIFT, new << STENCIL_SHIFT, pixels);
        *stored = Lanes::of(covered.select(updated, pixels));
        passing
    }

    /// The same without the stencil.
    #[inline(always)]
    pub fn apply_depth<S: Simd>(&self, depth: Floats<S>, covered: Mask<S>, stored: &mut Lanes) -> Mask<S> {
        let pixels = stored.words(depth.token());
        let passing = covered & self.depth_passes(depth, stored);
        *stored = Lanes::of(passing.select(merge_bits(self.depth_mask, self.fixed(depth), pixels), pixels));
        passing
    }
}

/// The new stencil values. Only the low byte of each counts, which is what makes two of the actions wrap.
#[inline(always)]
fn act<S: Simd>(action: StencilAction, old: Words<S>, reference: Words<S>) -> Words<S> {
    match action {
        StencilAction::Keep => old,
        StencilAction::Zero => Words::splat(old.token(), 0),
        StencilAction::Replace => reference,
        StencilAction::Increment => (old + 1).min(255),
        StencilAction::Decrement => old.saturating_sub(1),
        StencilAction::Invert => !old,
        StencilAction::IncrementWrap => old + 1,
        StencilAction::DecrementWrap => old - 1,
    }
}
