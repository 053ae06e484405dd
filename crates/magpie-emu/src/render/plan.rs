//! Everything that happens to a draw's triangles, decoded once from the registers.

use std::sync::Arc;

use magpie_pica::register::*;

use crate::base::registers::Registers;
use crate::render::fragment::{Combiner, Fog, Input, Lighting, Procedural, Tables, Varyings};
use crate::render::geometry::primitive::Viewport;
use crate::render::geometry::vertex::semantic;
use crate::render::output::Output;
use crate::render::raster::EarlyDepth;
use crate::render::target::Target;
use crate::render::texture::Sampler;

pub struct Plan {
    pub viewport: Viewport,
    pub is_w_buffer: bool,
    pub early_depth: Option<EarlyDepth>,
    pub varyings: Varyings,
    /// Whether fragments need their depth after they are queued.
    pub needs_depth: bool,
    pub reads_texture: [bool; 4],
    pub samplers: [Option<Sampler>; 3],
    pub procedural: Option<Box<Procedural>>,
    pub lighting: Option<Arc<Lighting>>,
    pub combiner: Combiner,
    pub fog: Option<Box<Fog>>,
    pub output: Output,
}

impl Plan {
    /// Leaves out whatever cannot reach a pixel. `sampler` is asked only for units that are on and are read.
    pub fn new(
        registers: &Registers,
        tables: &Tables,
        target: &Target,
        combiner: Combiner,
        lighting: impl FnOnce() -> Arc<Lighting>,
        mut sampler: impl FnMut(usize) -> Option<Sampler>,
    ) -> Self {
        let output = Output::new(registers, target);
        let is_lit = registers.flag(lighting_enable0::ENABLE) && !registers.flag(lighting_enable1::DISABLE);
        let lighting = (is_lit && combiner.reads_lighting() && output.needs_color()).then(lighting);
        let fog = Fog::new(registers, tables).map(Box::new);
        let reads_texture: [bool; 4] = std::array::from_fn(|unit| {
            let is_read = combiner.reads(Input::TEXTURES[unit])
                || lighting.as_ref().is_some_and(|lighting| lighting.reads_texture(unit))
                || fog.as_ref().is_some_and(|fog| fog.reads_texture(unit));
            is_read && output.needs_color()
        });
        let switches =
            [texunit_config::ENABLE0, texunit_config::ENABLE1, texunit_config::ENABLE2, texunit_config::ENABLE3];
        let is_sampled = |unit: usize| reads_texture[unit] && registers.flag(switches[unit]);
        let samplers = std::array::from_fn(|unit| is_sampled(unit).then(|| sampler(unit)).flatten());
        let procedural = is_sampled(3).then(|| Box::new(Procedural::new(registers, tables)));
        Self {
            viewport: Viewport::new(registers, target),
            is_w_buffer: !registers.flag(depthmap_enable::Z_BUFFER),
            early_depth: EarlyDepth::new(registers),
            varyings: varyings(&combiner, lighting.is_some(), &samplers, procedural.as_deref()),
            needs_depth: output.needs_depth() || fog.is_some(),
            reads_texture,
            samplers,
            procedural,
            lighting,
            combiner,
            fog,
            output,
        }
    }
}

fn varyings(
    combiner: &Combiner,
    is_lit: bool,
    samplers: &[Option<Sampler>; 3],
    procedural: Option<&Procedural>,
) -> Varyings {
    let mut read = if combiner.reads(Input::Primary) { 0b1111 << semantic::COLOR } else { 0 };
    read |= if is_lit { 0b1111 << semantic::QUATERNION | 0b111 << semantic::VIEW } else { 0 };
    let mut sloped = 0;
    let coordinates = samplers.iter().flatten().map(|sampler| (sampler.semantics(), sampler.needs_slopes()));
    for (semantics, needs_slopes) in coordinates.chain(procedural.map(|it| (it.semantics(), it.needs_slopes()))) {
        read |= semantics;
        sloped |= if needs_slopes { semantics } else { 0 };
    }
    Varyings::new(read, sloped)
}
