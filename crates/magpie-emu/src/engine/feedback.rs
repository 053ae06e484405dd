//! The two things that draws leave behind in registers.

use magpie_pica::register::{gas_accmax_feedback, sh_booluniform};

use super::Engine;
use crate::base::memory::Memory;
use crate::processor::Changes;
use crate::render::draw::DrawReport;
use crate::render::geometry::shader::HAS_RUN;
use crate::render::geometry::shader_kind::ShaderKind;
use crate::render::output::greatest_gas_density;

impl Engine {
    /// The draws of the pass have been rendered, with these `reports`.
    pub(super) fn feed_back(&mut self, memory: &Memory, reports: &[DrawReport]) {
        let registers = &mut self.processor.registers;
        // A draw with a geometry shader ends its pass, so no later write to the booleans is lost here.
        if reports.last().is_some_and(|report| report.geometry_instructions > 0) {
            registers.0[usize::from(sh_booluniform::IDS[ShaderKind::Geometry as usize])] |= u32::from(HAS_RUN);
        }
        if self.pass.draws().iter().any(|draw| draw.plan.output.accumulates_gas()) {
            let known = registers.get(gas_accmax_feedback::VALUE);
            let greatest = known.max(greatest_gas_density(&self.pass.target, memory));
            registers.0[usize::from(gas_accmax_feedback::ID)] = gas_accmax_feedback::VALUE.encode(greatest);
            self.processor.changes |= Changes::PLAN;
        }
    }
}
