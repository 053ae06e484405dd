//! Changes to a draw's registers that bring out one fact about it.
//!
//! The debugging tools have no pipeline of their own. They run a draw again through the one that renders, on buffers
//! of their own, and ask their questions in the way that a program could: with other registers.

use std::sync::Arc;

use magpie_pica::register::choices::{Choice, FogMode, FragmentMode, LogicOperation, Source};
use magpie_pica::register::*;

use crate::base::registers::Registers;
use crate::engine::DrawView;
use crate::render::fragment::{Combiner, Lighting};
use crate::render::plan::Plan;
use crate::render::target::Target;

pub const STAGES: usize = texenv_source::IDS.len();
pub const TEXTURE_SWITCHES: [Field; 4] =
    [texunit_config::ENABLE0, texunit_config::ENABLE1, texunit_config::ENABLE2, texunit_config::ENABLE3];

/// A test that can reject a fragment. They run in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FragmentTest {
    /// The scissor box.
    Scissor,
    /// The coarse depth test in the rasteriser.
    EarlyDepth,
    /// The alpha test.
    Alpha,
    /// The stencil test.
    Stencil,
    /// The depth test.
    Depth,
}

impl FragmentTest {
    /// Every test, in order.
    pub const ALL: &[Self] = &[Self::Scissor, Self::EarlyDepth, Self::Alpha, Self::Stencil, Self::Depth];

    /// `scissor`, `early-depth`, `alpha`, `stencil` or `depth`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Scissor => "scissor",
            Self::EarlyDepth => "early-depth",
            Self::Alpha => "alpha",
            Self::Stencil => "stencil",
            Self::Depth => "depth",
        }
    }

    /// The field that is zero when the test is off.
    pub(super) fn switch(self) -> Field {
        match self {
            Self::Scissor => scissortest_mode::MODE,
            Self::EarlyDepth => earlydepth_test1::ENABLE,
            Self::Alpha => fragop_alpha_test::ENABLE,
            Self::Stencil => stencil_test::ENABLE,
            Self::Depth => depth_color_mask::DEPTH_TEST,
        }
    }
}

impl Registers {
    pub(super) fn set_at(&mut self, instance: usize, field: Field, value: u32) {
        let word = &mut self.0[usize::from(field.ids[instance])];
        *word = *word & !field.mask() | field.encode(value);
    }

    pub(super) fn set(&mut self, field: Field, value: u32) {
        self.set_at(0, field, value);
    }

    pub(super) fn choose(&mut self, field: Field, choice: impl Choice) {
        self.set(field, choice.code());
    }

    /// Whether the colour buffer holds colours, and not a shadow map or densities of gas.
    pub(super) fn draws_colors(&self) -> bool {
        !matches!(self.choice(color_operation::MODE), Some(FragmentMode::Gas | FragmentMode::Shadow))
    }

    /// Whether fragments meet `test`. Those of shadow maps and gas meet only the rasteriser's.
    pub(super) fn applies(&self, test: FragmentTest) -> bool {
        self.flag(test.switch())
            && (self.draws_colors() || matches!(test, FragmentTest::Scissor | FragmentTest::EarlyDepth))
    }

    /// Lets through every fragment that meets none of `tests`, to write its whole colour with a logic `operation`.
    pub(super) fn show_plainly(&mut self, tests: &[FragmentTest], operation: LogicOperation) {
        use depth_color_mask::{ALPHA, BLUE, GREEN, RED};
        for test in FragmentTest::ALL.iter().filter(|test| !tests.contains(test)) {
            self.set(test.switch(), 0);
        }
        for channel in [RED, GREEN, BLUE, ALPHA] {
            self.set(channel, 1);
        }
        self.set(colorbuffer_write::ALLOW, u32::MAX);
        self.choose(color_operation::MODE, FragmentMode::Color);
        self.set(color_operation::BLEND, 0);
        self.choose(logic_op::OPERATION, operation);
    }

    /// Makes each fragment that passes write its depth.
    pub(super) fn write_depths(&mut self) {
        self.set(depthbuffer_write::ALLOW, u32::MAX);
        self.set(depth_color_mask::DEPTH_WRITE, 1);
    }

    /// Makes the combiner stages from `first` on pass `source` through, with no fog after them.
    pub(super) fn end_with(&mut self, first: usize, source: Source) {
        self.choose(texenv_update_buffer::FOG_MODE, FogMode::Off);
        for stage in first..STAGES {
            for ids in [texenv_operand::IDS, texenv_combiner::IDS, texenv_scale::IDS] {
                self.0[usize::from(ids[stage])] = 0;
            }
            for field in [texenv_source::RGB0, texenv_source::ALPHA0] {
                self.set_at(stage, field, source.code());
            }
        }
    }
}

impl DrawView<'_> {
    /// A plan for other registers that shares the draw's decoded textures and lighting tables.
    pub(super) fn plan_with(&self, registers: &Registers, target: &Target, combiner: Combiner) -> Arc<Plan> {
        let (own, tables) = (&self.draw.plan.fragment, &self.processor.tables);
        let lighting = || own.lighting.clone().unwrap_or_else(|| Arc::new(Lighting::new(registers, tables)));
        Arc::new(Plan::new(registers, tables, target, combiner, lighting, |unit| own.samplers[unit].clone()))
    }
}
