//! Gives fragments their colours.
//!
//! Each step runs over a whole queue of fragments, and hands on a [`Column`] of values. Its set-up and its branches
//! are then paid once for hundreds of fragments, which gives most of what compiling each draw to machine code would.
//!
//! ```text
//! queue → interpolate ─┬─ vertex colour ───────────────┐
//!                      ├─ textures 0 to 3 ─┬───────────┼─► combiners → fog
//!                      └─ normal, view ────┴─ lighting ┘
//! ```

mod combiner;
mod fog;
mod interpolate;
mod lighting;
mod plan;
mod procedural;
mod queue;
mod ramp;
mod tables;
pub mod texture;

use self::combiner::Input;
pub use self::combiner::{Combiner, CombinerSettings};
use self::interpolate::{Fragments, Interpolated};
pub use self::lighting::Lighting;
use self::lighting::LightingScratch;
pub use self::plan::FragmentPlan;
use self::queue::Queue;
pub use self::tables::Tables;
use self::texture::SamplerScratch;
use crate::base::simd::Level;
use crate::render::color;
use crate::render::column::Column;
use crate::render::geometry::primitive::Mesh;
use crate::render::output::Shaded;
use crate::render::raster::Surface;

/// What a texture unit that is off gives: opaque black (assumed).
const DISABLED_TEXTURE: u32 = color::ALPHA;

/// One thread's working memory for fragments.
pub struct FragmentStage {
    pub queue: Queue,
    values: Box<Interpolated>,
    /// The combiners' inputs in the order of [`Input`], and then their results.
    colors: Vec<Column>,
    sampler_scratch: SamplerScratch,
    /// It is large, and many programs never light a fragment.
    lighting_scratch: Option<Box<LightingScratch>>,
}

impl Default for FragmentStage {
    fn default() -> Self {
        Self {
            queue: Queue::default(),
            values: bytemuck::zeroed_box(),
            colors: Vec::new(),
            sampler_scratch: SamplerScratch::default(),
            lighting_scratch: None,
        }
    }
}

impl FragmentStage {
    /// Shades the fragments in the queue.
    pub fn shade(&mut self, level: Level, plan: &FragmentPlan, mesh: &Mesh, surfaces: &[Surface]) -> Shaded<'_> {
        let Self { queue, values, colors, sampler_scratch, lighting_scratch } = self;
        let span = queue.span();
        if colors.len() < plan.combiner.columns() {
            colors.resize_with(plan.combiner.columns(), Column::default);
        }
        values.interpolate(level, plan, Fragments { queue, surfaces, mesh }, &mut colors[Input::Primary as usize]);

        for (unit, texels) in colors[Input::Texture0 as usize..][..4].iter_mut().enumerate() {
            match (plan.samplers.get(unit), &plan.procedural) {
                (Some(Some(sampler)), _) => sampler.sample(level, span, values, sampler_scratch, texels),
                (None, Some(procedural)) => procedural.sample(level, span, values, texels),
                _ if plan.reads_texture[unit] => texels.fill(span, DISABLED_TEXTURE),
                _ => {}
            }
        }

        let (lit, textures) = colors[Input::Diffuse as usize..].split_at_mut(2);
        if let Some(lighting) = &plan.lighting {
            lighting.apply(
                level,
                span,
                values,
                textures,
                lighting_scratch.get_or_insert_with(LightingScratch::boxed),
                lit,
            );
        } else if plan.combiner.reads_lighting() {
            lit.iter_mut().for_each(|column| column.fill(span, 0));
        }

        let result = plan.combiner.apply(level, span, colors);
        if let Some(fog) = &plan.fog {
            fog.apply(level, span, &values.depth, colors, result);
        }
        Shaded { colors: &colors[result], depths: &values.depth }
    }
}
