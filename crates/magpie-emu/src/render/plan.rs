//! Everything that happens to a draw's triangles, decoded once from the registers.

use std::sync::Arc;

use crate::base::registers::Registers;
use crate::render::fragment::texture::Sampler;
use crate::render::fragment::{Combiner, FragmentPlan, Lighting, Tables};
use crate::render::geometry::primitive::{PrimitivePlan, Viewport};
use crate::render::output::Output;
use crate::render::raster::RasterPlan;
use crate::render::target::Target;

/// A part for each unit, in the order of the pipeline. No unit reads a register.
pub struct Plan {
    pub primitive: PrimitivePlan,
    pub raster: RasterPlan,
    pub fragment: FragmentPlan,
    pub output: Output,
}

impl Plan {
    /// Leaves out whatever cannot reach a pixel, so `lighting` and `sampler` are called only for what is on and is read.
    pub fn new(
        registers: &Registers,
        tables: &Tables,
        target: &Target,
        combiner: Combiner,
        lighting: impl FnOnce() -> Arc<Lighting>,
        sampler: impl FnMut(usize) -> Option<Sampler>,
    ) -> Self {
        let output = Output::new(registers, target);
        let fragment = FragmentPlan::new(registers, tables, &output, combiner, lighting, sampler);
        let primitive =
            PrimitivePlan { viewport: Viewport::new(registers, target), varyings: fragment.varyings.clone() };
        let raster = RasterPlan::new(registers, output.depth_stencil);
        Self { primitive, raster, fragment, output }
    }
}
