//! What the rasteriser takes from a draw's plan.

use super::{DepthMode, EarlyDepth};
use crate::base::registers::Registers;
use crate::render::output::DepthStencil;

pub struct RasterPlan {
    pub depth_mode: DepthMode,
    pub early_depth: Option<EarlyDepth>,
    /// The output's tests, which run here whenever that gives the same picture.
    pub tests: DepthStencil,
}

impl RasterPlan {
    pub fn new(registers: &Registers, tests: DepthStencil) -> Self {
        Self { depth_mode: DepthMode::new(registers), early_depth: EarlyDepth::new(registers), tests }
    }
}
