//! Gives fragments their colours. Each step runs over a whole queue of them, so its set-up is paid once.

mod combiner;
mod fog;
mod interpolate;
mod lighting;
mod plan;
mod procedural;
mod queue;
mod tables;
pub mod texture;

use self::combiner::Input;
pub use self::combiner::{Combiner, Settings as CombinerSettings};
pub use self::interpolate::Interpolated;
pub use self::lighting::Lighting;
pub use self::plan::FragmentPlan;
use self::queue::Queue;
pub use self::tables::Tables;
use self::texture::SamplerRoom;
use crate::base::simd::Level;
use crate::render::color;
use crate::render::column::Column;
use crate::render::geometry::primitive::Mesh;
use crate::render::output::Shaded;
use crate::render::raster::Surface;

/// What a texture unit that is off gives: opaque black (assumed).
const DISABLED_TEXTURE: u32 = color::ALPHA;

/// One thread's working room for fragments.
pub struct FragmentStage {
    pub queue: Queue,
    values: Box<Interpolated>,
    /// The combiners' inputs, and then their results.
    colors: Vec<Column>,
    sampler_room: SamplerRoom,
    lighting_room: Option<Box<lighting::Room>>,
}

impl Default for FragmentStage {
    fn default() -> Self {
        let (queue, colors, sampler_room, lighting_room) = Default::default();
        Self { queue, values: bytemuck::zeroed_box(), colors, sampler_room, lighting_room }
    }
}

impl FragmentStage {
    /// Shades the fragments in the queue.
    pub fn shade(&mut self, level: Level, plan: &FragmentPlan, mesh: &Mesh, surfaces: &[Surface]) -> Shaded<'_> {
        let Self { queue, values, colors, sampler_room, lighting_room, .. } = self;
        let span = queue.span();
        if colors.len() < plan.combiner.columns() {
            colors.resize_with(plan.combiner.columns(), Column::default);
        }
        values.interpolate(
            level,
            &plan.varyings,
            plan.depth,
            mesh,
            surfaces,
            queue,
            &mut colors[Input::Primary as usize],
        );
        for (unit, texels) in colors[Input::Texture0 as usize..][..4].iter_mut().enumerate() {
            match (plan.samplers.get(unit), &plan.procedural) {
                (Some(Some(sampler)), _) => sampler.sample(level, span, values, sampler_room, texels),
                (None, Some(procedural)) => procedural.sample(level, span, values, texels),
                _ if plan.reads_texture[unit] => texels.fill(span, DISABLED_TEXTURE),
                _ => {}
            }
        }
        let (lit, textures) = colors[Input::Diffuse as usize..].split_at_mut(2);
        match &plan.lighting {
            Some(lighting) => lighting.apply(level, span, values, textures, lighting_room.get_or_insert_default(), lit),
            None if plan.combiner.reads_lighting() => lit.iter_mut().for_each(|column| column.fill(span, 0)),
            None => {}
        }
        let result = plan.combiner.apply(level, span, colors);
        if let Some(fog) = &plan.fog {
            fog.apply(level, span, &values.depth, colors, result);
        }
        Shaded { colors: &colors[result], depths: &values.depth }
    }
}
