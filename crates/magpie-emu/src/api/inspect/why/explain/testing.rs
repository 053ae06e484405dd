//! Draws whose fragments all fail a test.

use magpie_pica::register::choices::{Choice, Comparison, Scissor};
use magpie_pica::register::*;

use super::{Evidence, Span};
use crate::api::inspect::why::fragments::{marked, tests_of};
use crate::api::inspect::why::repaint::Repainter;
use crate::api::inspect::{Cause, FragmentTest, Loss, MemoryContent};
use crate::render::color::ALPHA;

impl Evidence<'_> {
    /// Explains the last test that any fragment gets to.
    pub(super) fn rejection(&self, repainter: &mut Repainter) -> Option<Loss> {
        let hurdle = self.fragments.hurdles.iter().rfind(|hurdle| hurdle.arrivals.count > 0)?;
        let earlier: Vec<_> = tests_of(self.view).into_iter().take_while(|&test| test != hurdle.test).collect();
        let (arrived, stored) = (repainter.fragments(self.view, self.subject, &earlier), self.subject.before.depths());
        let span =
            |words: &[u32], value: &dyn Fn(u32) -> u32| Span::of(marked(&hurdle.arrivals).map(|at| value(words[at])));
        let greatest = self.view.target.depth.map_or(0, |buffer| buffer.format.greatest_depth());
        Some(match hurdle.test {
            FragmentTest::Scissor => self.scissored(),
            FragmentTest::EarlyDepth => self.blame(
                Cause::DepthTest,
                &[earlydepth_func::ID, earlydepth_data::ID],
                "every fragment fails the early depth test",
                "Clear the early depth buffer in each frame, to the farthest depth, and give its test the direction \
                 of the depth test; or switch it off.",
            ),
            FragmentTest::Alpha => self.fails_alpha(span(arrived.colors(), &|color| color & ALPHA)),
            FragmentTest::Stencil => self.fails_stencil(span(stored, &|word| word >> 24)),
            FragmentTest::Depth => {
                let [own, stored] = [arrived.depths(), stored].map(|words| span(words, &|word| word & greatest));
                self.fails_depth(own, stored, greatest)
            }
        })
    }

    fn scissored(&self) -> Loss {
        let [left, bottom, right, top] =
            [scissortest_pos::X, scissortest_pos::Y, scissortest_dim::X, scissortest_dim::Y]
                .map(|field| self.registers().get(field));
        let keeps_outside = self.registers().choice(scissortest_mode::MODE) == Some(Scissor::Outside);
        let (place, kept) = if keeps_outside { ("inside", "outside") } else { ("outside", "inside") };
        self.blame(
            Cause::Scissor,
            &[scissortest_mode::ID, scissortest_pos::ID, scissortest_dim::ID],
            format!(
                "it lies {place} the scissor box from ({left}, {bottom}) to ({right}, {top}), whose {kept} is kept"
            ),
            "Switch the scissor test off, or move its box (C3D_SetScissor). The box is in the target's coordinates, \
             and a screen's target lies on its side: x runs up the picture, and y to the left.",
        )
    }

    fn fails_alpha(&self, alpha: Span<u32>) -> Loss {
        let function: Comparison = self.registers().chosen(fragop_alpha_test::FUNCTION);
        let (name, reference) = (function.name(), self.registers().get(fragop_alpha_test::REFERENCE));
        if function == Comparison::Never {
            let remedy = "Give the alpha test a function (C3D_AlphaTest), or switch it off.";
            return self.blame(Cause::AlphaTest, &[fragop_alpha_test::ID], never_text("alpha"), remedy);
        }
        let is_transparent = alpha.single() == Some(0);
        if is_transparent && let Some(loss) = self.colors_not_loaded() {
            return loss;
        }
        let remedy = match self.missing(MemoryContent::Texture) {
            Some(_) if is_transparent => "Load the texture: its memory holds nothing but zeros.",
            _ if is_transparent => "Check where the combiners take their alpha from, or switch the test off.",
            _ => "Change the test's function or reference (C3D_AlphaTest), or switch it off. Alpha runs from 0 to 255.",
        };
        let message = format!("every fragment fails the alpha test `{name} {reference}`, with an alpha of {alpha}");
        self.blame(Cause::AlphaTest, &[fragop_alpha_test::ID], message, remedy)
    }

    fn fails_stencil(&self, stored: Span<u32>) -> Loss {
        let function: Comparison = self.registers().chosen(stencil_test::FUNCTION);
        if function == Comparison::Never {
            let remedy = "Give the stencil test a function (C3D_StencilTest), unless the draw is only meant to write \
                          stencil values.";
            return self.blame(Cause::StencilTest, &[stencil_test::ID, stencil_op::ID], never_text("stencil"), remedy);
        }
        let (name, reference) = (function.name(), self.registers().get(stencil_test::REFERENCE));
        self.blame(
            Cause::StencilTest,
            &[stencil_test::ID, stencil_op::ID],
            format!(
                "every fragment fails the stencil test `{reference} {name} stored`, where the buffer holds {stored}"
            ),
            "Check that an earlier draw or the clear writes the stencil value that this one expects, with a write mask \
             that is not 0; or switch the test off (C3D_StencilTest).",
        )
    }

    fn fails_depth(&self, own: Span<u32>, stored: Span<u32>, greatest: u32) -> Loss {
        let function: Comparison = self.registers().chosen(depth_color_mask::FUNCTION);
        if function == Comparison::Never {
            let remedy = "Give the depth test another function (C3D_DepthTest), or switch it off.";
            return self.blame(Cause::DepthTest, &[depth_color_mask::ID], never_text("depth"), remedy);
        }
        let left_over = self.depths_left_by.map(|frame| format!("; nothing has cleared it since frame {frame}"));
        // The stored depth that no fragment can beat.
        let unbeatable = match function {
            Comparison::Less | Comparison::LessEqual => Some(0),
            Comparison::Greater | Comparison::GreaterEqual => Some(greatest),
            _ => None,
        };
        let (reason, remedy) = if self.registers().float(depthmap_scale::VALUE) == 0.0 {
            (
                "; DEPTHMAP_SCALE is 0, so depth does not depend on z",
                "Set the depth map. A scale of −1 and an offset of 0 are usual (C3D_DepthMap).",
            )
        } else if own.single() == Some(0) && self.registers().float(depthmap_scale::VALUE) > 0.0 {
            (
                "; z is never positive, so a positive DEPTHMAP_SCALE needs an offset",
                "Set the depth map. A scale of −1 and an offset of 0 are usual (C3D_DepthMap).",
            )
        } else if unbeatable.is_some() && stored.single() == unbeatable {
            (
                ", which nothing can beat",
                "Make the test and the clear value agree. With the usual depth map nearer is greater, so clear depth \
                 to 0 and test with GPU_GREATER.",
            )
        } else if let Some(reason) = &left_over {
            (&reason[..], "Clear the depth buffer in each frame (C3D_RenderTargetClear with C3D_CLEAR_ALL).")
        } else if (own.least, own.most) == (stored.least, stored.most) {
            (", which is the same", "Let equal depths pass (GPU_GEQUAL), or move the draw nearer.")
        } else {
            (
                "",
                "It may simply be hidden behind what was drawn before. If not, check the test's direction, and that \
                 the depth buffer is cleared in each frame.",
            )
        };
        let [own, stored] = [own, stored].map(|span| span.text(|depth| format!("{depth:#x}")));
        let name = function.name();
        let message = format!(
            "every fragment fails the depth test `{name}`: its depth is {own}, and the buffer holds {stored}{reason}"
        );
        self.blame(Cause::DepthTest, &[depth_color_mask::ID, depthmap_scale::ID, depthmap_offset::ID], message, remedy)
    }
}

fn never_text(test: &str) -> String {
    format!("the {test} test is on, and its function is `never`")
}
