//! Gives fragments their colours. Each step runs over a whole queue of them, so its set-up is paid once.

mod combiner;
mod fog;
mod interpolate;
mod lighting;
mod plan;
mod procedural;
mod queue;
mod tables;

pub use self::combiner::Combiner;
use self::combiner::Input;
pub use self::interpolate::{Interpolated, Varyings};
pub use self::lighting::Lighting;
pub use self::plan::Plan;
pub use self::queue::{Column, Queue, Span};
pub use self::tables::Tables;
use crate::lanes::Level;
use crate::primitive::Mesh;
use crate::raster::{Band, FoundBlocks};
use crate::texture::SamplerRoom;

/// One thread's working room for fragments.
#[derive(Default)]
pub struct FragmentStage {
    pub found: FoundBlocks,
    pub queue: Queue,
    values: Interpolated,
    /// The combiners' inputs, and then their results.
    colors: Vec<Column>,
    sampler_room: SamplerRoom,
    lighting_room: lighting::Room,
}

impl FragmentStage {
    /// Shades the queue, writes it to the band, and empties it.
    pub fn shade(&mut self, level: Level, plan: &Plan, mesh: &Mesh, band: &mut Band<'_>) {
        if !self.queue.is_empty() && plan.output.needs_color() {
            let result = self.color(level, plan, mesh);
            plan.output.merge(level, &self.queue, &self.colors[result], &self.values.depth, band);
        }
        self.queue.clear();
    }

    /// Returns the column of `colors` that has the result.
    fn color(&mut self, level: Level, plan: &Plan, mesh: &Mesh) -> usize {
        let Self { queue, values, colors, sampler_room, lighting_room, .. } = self;
        let span = queue.span();
        if colors.len() < plan.combiner.columns() {
            colors.resize_with(plan.combiner.columns(), Column::default);
        }
        values.interpolate(level, plan, mesh, queue, &mut colors[Input::Primary as usize]);
        for (unit, texels) in colors[Input::Texture0 as usize..][..4].iter_mut().enumerate() {
            match (plan.samplers.get(unit), &plan.procedural) {
                (Some(Some(sampler)), _) => sampler.sample(level, span, values, sampler_room, texels),
                (None, Some(procedural)) => procedural.sample(level, span, values, texels),
                _ if plan.reads_texture[unit] => texels.fill(span, plan::DISABLED_TEXTURE),
                _ => {}
            }
        }
        let (lit, textures) = colors[Input::Diffuse as usize..].split_at_mut(2);
        match &plan.lighting {
            Some(lighting) => lighting.apply(level, span, values, textures, lighting_room, lit),
            None if plan.combiner.reads_lighting() => lit.iter_mut().for_each(|column| column.fill(span, 0)),
            None => {}
        }
        let result = plan.combiner.apply(level, span, colors);
        if let Some(fog) = &plan.fog {
            fog.apply(level, span, &values.depth, colors, result);
        }
        result
    }
}
