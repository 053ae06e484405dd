//! The viewport, the scissor box, the interpolators' clocks and the early depth test.

use magpie_pica::register::choices::Scissor;
use magpie_pica::register::*;

use super::Scene;
use crate::base::finding::{Code, Findings};
use crate::base::registers::Registers;
use crate::render::semantic;

/// Each bit of `SH_OUTATTR_CLOCK`, with a bit for each semantic that it serves.
const CLOCKS: [(Field, u32); 7] = [
    (sh_outattr_clock::POSITION_Z, POSITION_Z),
    (sh_outattr_clock::COLOR, 0b1111 << semantic::COLOR),
    (sh_outattr_clock::TEXCOORD0, 0b11 << semantic::TEXCOORD[0]),
    (sh_outattr_clock::TEXCOORD1, 0b11 << semantic::TEXCOORD[1]),
    (sh_outattr_clock::TEXCOORD2, 0b11 << semantic::TEXCOORD[2]),
    (sh_outattr_clock::TEXCOORD0_W, 1 << semantic::TEXCOORD0_W),
    (sh_outattr_clock::LIGHTING, 0b1111 << semantic::QUATERNION | 0b111 << semantic::VIEW),
];
const POSITION_Z: u32 = 1 << (semantic::POSITION + 2);

#[inline]
pub fn check(scene: &Scene<'_>, findings: &mut Findings) {
    let registers = &scene.processor.registers;
    check_viewport(registers, findings);
    check_scissor(registers, findings);
    if scene.draw.plan.raster.early_depth.is_some() && !scene.target.is_block32 {
        let mistake = Code::EarlyDepthWithoutBlocks.at(framebuffer_block32::ID);
        findings.report(mistake, || "the early depth test is on, and the buffers are in 8×8 tiles".into());
    }
}

#[inline]
fn check_viewport(registers: &Registers, findings: &mut Findings) {
    for (half_size, name) in [(viewport_width::VALUE, "width"), (viewport_height::VALUE, "height")] {
        if registers.float(half_size) == 0.0 {
            findings.report(Code::EmptyViewport.at(half_size.ids[0]), || format!("the viewport has no {name}"));
        }
    }
}

#[inline]
fn check_scissor(registers: &Registers, findings: &mut Findings) {
    if !matches!(registers.choice(scissortest_mode::MODE), Some(Scissor::Inside | Scissor::Outside)) {
        return;
    }
    let axes = [(scissortest_pos::X, scissortest_dim::X, "width"), (scissortest_pos::Y, scissortest_dim::Y, "height")];
    for (first, last, name) in axes {
        // A box that ends at 0 has −1 as its last pixel, which the field's ten bits alone would show as 1023.
        let is_minus_one = (registers.word(scissortest_dim::ID) >> last.shift) as i16 == -1;
        if is_minus_one || registers.get(last) < registers.get(first) {
            let mistake = Code::EmptyScissor.at(scissortest_dim::ID).with(registers.word(scissortest_dim::ID));
            return findings.report(mistake, || format!("the scissor box has no {name}"));
        }
    }
}

/// Only an output that is both mapped and used needs its clock.
pub fn check_clocks(scene: &Scene<'_>, findings: &mut Findings) {
    let (registers, plan) = (&scene.processor.registers, &scene.draw.plan);
    let mut used = 0;
    if plan.output.needs_color() {
        used = plan.primitive.varyings.semantics().iter().map(|semantic| 1 << semantic).sum();
    }
    if plan.output.reads_depth_buffer() || plan.fragment.depth.is_some() {
        used |= POSITION_Z;
    }
    for (clock, served) in CLOCKS {
        if used & served != 0 && !registers.flag(clock) && scene.draw.output_map.semantics() & used & served != 0 {
            findings.report(Code::OutputNotClocked.at(sh_outattr_clock::ID).with(clock.shift), || {
                format!(
                    "`{}` of SH_OUTATTR_CLOCK is clear, and the draw uses that output",
                    clock.name.to_ascii_lowercase()
                )
            });
        }
    }
}
