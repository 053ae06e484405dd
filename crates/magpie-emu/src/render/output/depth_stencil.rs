//! The stencil and depth tests, and their writes.

use magpie_pica::register::*;

use super::Comparison;
use crate::base::registers::Registers;
use crate::base::simd::*;
use crate::render::target::{Buffer, DepthFormat};

pub const DEPTH_BITS: u32 = 0xFF_FFFF;

/// When the tests run. The chip runs them last, and only the alpha test can tell the difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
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
    comparison: Comparison,
    reference: u32,
    compare_mask: u32,
    write_mask: u32,
    /// For a failed stencil test, a failed depth test and a pass.
    actions: [u32; 3],
}

#[derive(Clone, Copy, Debug)]
pub struct DepthStencil {
    pub timing: Timing,
    comparison: Comparison,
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
        let format = buffer.filter(|_| may_write || registers.flag(depthbuffer_read::ALLOW)).map(|it| it.format);
        let comparison = if format.is_some() && registers.flag(depth_color_mask::DEPTH_TEST) {
            Comparison::from_code(registers.get(depth_color_mask::FUNCTION))
        } else {
            Comparison::ALWAYS
        };
        let writes_depth = format.is_some() && may_write && registers.flag(depth_color_mask::DEPTH_WRITE);
        let stencil = (format == Some(DepthFormat::D24S8) && registers.flag(stencil_test::ENABLE)).then(|| Stencil {
            comparison: Comparison::from_code(registers.get(stencil_test::FUNCTION)),
            reference: registers.get(stencil_test::REFERENCE),
            compare_mask: registers.get(stencil_test::COMPARE_MASK),
            write_mask: if may_write { registers.get(stencil_test::WRITE_MASK) } else { 0 },
            actions: [stencil_op::FAIL, stencil_op::DEPTH_FAIL, stencil_op::PASS].map(|field| registers.get(field)),
        });
        let timing = match comparison {
            Comparison::ALWAYS if !writes_depth && stencil.is_none() => Timing::Never,
            _ if !follows_alpha_test => Timing::Early,
            // Writes that are still queued could let these pass later, and a stencil counts failures too.
            Comparison::ALWAYS | Comparison::NOT_EQUAL => Timing::Late,
            _ if stencil.is_some() => Timing::Late,
            _ => Timing::Both,
        };
        let greatest_depth = format.map_or(0, DepthFormat::greatest) as f32;
        Self { timing, comparison, greatest_depth, depth_mask: if writes_depth { DEPTH_BITS } else { 0 }, stencil }
    }

    #[inline(always)]
    pub fn is_late(&self) -> bool {
        matches!(self.timing, Timing::Late | Timing::Both)
    }

    pub fn writes(&self) -> bool {
        self.depth_mask != 0 || self.stencil.as_ref().is_some_and(|stencil| stencil.write_mask != 0)
    }

    #[inline(always)]
    fn fixed<S: Simd>(&self, depth: Floats<S>) -> Words<S> {
        truncate(depth * self.greatest_depth)
    }

    #[inline(always)]
    pub fn depth_passes<S: Simd>(&self, depth: Floats<S>, stored: &Lanes) -> Mask<S> {
        self.comparison.holds(self.fixed(depth), stored.words(depth.token()) & DEPTH_BITS)
    }

    pub fn has_stencil(&self) -> bool {
        self.stencil.is_some()
    }

    /// Tests the `covered` pixels of a block, updates it, and returns those that pass.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, depth: Floats<S>, covered: Mask<S>, stored: &mut Lanes) -> Mask<S> {
        let Some(stencil) = &self.stencil else { return self.apply_depth(depth, covered, stored) };
        let (old, reference) = (stored.words(depth.token()) >> 24, Words::splat(depth.token(), stencil.reference));
        let stencil_passes = stencil.comparison.holds(reference & stencil.compare_mask, old & stencil.compare_mask);
        let passing = self.apply_depth(depth, covered & stencil_passes, stored);
        let [failed, hidden, passed] = each!(at in [0, 1, 2] => act(stencil.actions[at], old, reference));
        let (new, pixels) =
            (stencil_passes.select(passing.select(passed, hidden), failed), stored.words(depth.token()));
        *stored = Lanes::of(covered.select(merge_bits(stencil.write_mask << 24, new << 24, pixels), pixels));
        passing
    }

    /// The same without the stencil.
    #[inline(always)]
    pub fn apply_depth<S: Simd>(&self, depth: Floats<S>, covered: Mask<S>, stored: &mut Lanes) -> Mask<S> {
        let (pixels, passing) = (stored.words(depth.token()), covered & self.depth_passes(depth, stored));
        *stored = Lanes::of(passing.select(merge_bits(self.depth_mask, self.fixed(depth), pixels), pixels));
        passing
    }
}

/// A stencil action. Only the low byte of the result counts.
#[inline(always)]
fn act<S: Simd>(action: u32, old: Words<S>, reference: Words<S>) -> Words<S> {
    match action {
        0 => old,
        1 => Words::splat(old.token(), 0),
        2 => reference,
        3 => old.min(254) + 1,
        4 => old.max(1) - 1,
        5 => !old,
        6 => old + 1,
        _ => old - 1,
    }
}
