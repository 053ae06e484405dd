//! Decides which steps of shading a draw needs.

use std::sync::Arc;

use magpie_pica::register::{lighting_enable0, lighting_enable1, texunit_config};

use super::combiner::{Combiner, Input};
use super::fog::Fog;
use super::lighting::Lighting;
use super::procedural::Procedural;
use super::tables::Tables;
use super::texture::Sampler;
use crate::base::registers::Registers;
use crate::render::output::Output;
use crate::render::raster::DepthMode;
use crate::render::semantic;
use crate::render::varyings::Varyings;

/// The texture unit that computes its texels.
pub const PROCEDURAL_UNIT: usize = 3;

/// What shading takes from a draw's plan. A step whose result nothing reads is left out.
pub struct FragmentPlan {
    pub varyings: Varyings,
    /// How to compute each fragment's depth, if fog or the output needs that after shading.
    pub depth: Option<DepthMode>,
    pub reads_texture: [bool; 4],
    pub samplers: [Option<Sampler>; 3],
    pub procedural: Option<Box<Procedural>>,
    pub lighting: Option<Arc<Lighting>>,
    pub combiner: Combiner,
    pub fog: Option<Box<Fog>>,
}

impl FragmentPlan {
    pub fn new(
        registers: &Registers,
        tables: &Tables,
        output: &Output,
        combiner: Combiner,
        lighting: impl FnOnce() -> Arc<Lighting>,
        mut sampler: impl FnMut(usize) -> Option<Sampler>,
    ) -> Self {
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
        let samplers = std::array::from_fn(|unit| if is_sampled(unit) { sampler(unit) } else { None });
        let procedural = is_sampled(PROCEDURAL_UNIT).then(|| Box::new(Procedural::new(registers, tables)));
        Self {
            varyings: varyings(&combiner, lighting.is_some(), &samplers, procedural.as_deref()),
            depth: (output.needs_depth() || fog.is_some()).then(|| DepthMode::new(registers)),
            reads_texture,
            samplers,
            procedural,
            lighting,
            combiner,
            fog,
        }
    }
}

fn varyings(
    combiner: &Combiner,
    is_lit: bool,
    samplers: &[Option<Sampler>; 3],
    procedural: Option<&Procedural>,
) -> Varyings {
    // Each has a bit for each semantic.
    let (mut read, mut sloped) = (0, 0);
    if combiner.reads(Input::Primary) {
        read |= 0b1111 << semantic::COLOR;
    }
    if is_lit {
        read |= 0b1111 << semantic::QUATERNION | 0b111 << semantic::VIEW;
    }
    let of_samplers = samplers.iter().flatten().map(|sampler| (sampler.semantics(), sampler.needs_slopes()));
    let of_procedural = procedural.map(|procedural| (procedural.semantics(), procedural.needs_slopes()));
    for (coordinates, needs_slopes) in of_samplers.chain(of_procedural) {
        read |= coordinates;
        if needs_slopes {
            sloped |= coordinates;
        }
    }
    Varyings::new(read, sloped)
}
