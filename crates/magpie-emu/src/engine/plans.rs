//! The decoded forms of the registers, each kept until a write outdates it.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::registers::Registers;
use crate::processor::{Changes, Processor};
use crate::render::fragment::texture::{Description, Mode, Sampler, TextureCache};
use crate::render::fragment::{Combiner, CombinerSettings, Lighting};
use crate::render::geometry::shader::Shader;
use crate::render::geometry::vertex::{Layout, OutputMap};
use crate::render::plan::Plan;
use crate::render::target::Target;

/// Past this many compiled combiners, they are all forgotten.
const MAX_COMBINERS: usize = 256;

#[derive(Default)]
pub struct Plans {
    pub textures: TextureCache,
    pub samples_own_target: bool,
    layout: Option<Arc<Layout>>,
    output_map: OutputMap,
    combiners: FxHashMap<CombinerSettings, Combiner>,
    lighting: Option<Arc<Lighting>>,
    plan: Option<Arc<Plan>>,
}

impl Plans {
    pub fn layout(&mut self, processor: &mut Processor) -> Arc<Layout> {
        if take(&mut processor.changes, Changes::LAYOUT) {
            self.layout = None;
        }
        let decode = || Arc::new(Layout::new(&processor.registers, &processor.fixed_attributes));
        self.layout.get_or_insert_with(decode).clone()
    }

    pub fn output_map(&mut self, processor: &mut Processor, last_shader: &Shader) -> OutputMap {
        if take(&mut processor.changes, Changes::OUTPUT_MAP) {
            self.output_map = OutputMap::new(&processor.registers, last_shader);
        }
        self.output_map.clone()
    }

    /// The plan as of the last [`Self::update`].
    pub fn plan(&self) -> Arc<Plan> {
        self.plan.clone().expect("a plan is updated before it is used")
    }

    pub fn update(&mut self, processor: &mut Processor, target: &Target) {
        let Processor { registers, tables, changes, .. } = processor;
        changes.remove(Changes::PLAN);
        if take(changes, Changes::LIGHTING) {
            self.lighting = None;
        }
        if self.combiners.len() > MAX_COMBINERS {
            self.combiners.clear();
        }
        let combiner = match (take(changes, Changes::COMBINER), &self.plan) {
            (false, Some(plan)) => &plan.fragment.combiner,
            _ => self.combiners.entry(Combiner::settings(registers)).or_insert_with(|| Combiner::new(registers)),
        };
        let combiner = combiner.clone().with_constants(registers);
        let lighting = || self.lighting.get_or_insert_with(|| Arc::new(Lighting::new(registers, tables))).clone();
        let sampler = |unit| sampler(registers, unit, &mut self.textures);
        self.plan = Some(Arc::new(Plan::new(registers, tables, target, combiner, lighting, sampler)));
    }

    /// The memory of the textures that the plan samples.
    pub fn sampled_ranges(&self) -> impl Iterator<Item = Range<u32>> {
        let samplers = self.plan.iter().flat_map(|plan| plan.fragment.samplers.iter().flatten());
        samplers.flat_map(|sampler| sampler.image.description.ranges())
    }
}

/// Says whether `part` has changed, and marks it as current.
fn take(changes: &mut Changes, part: Changes) -> bool {
    let has_changed = changes.contains(part);
    changes.remove(part);
    has_changed
}

fn sampler(registers: &Registers, unit: usize, textures: &mut TextureCache) -> Option<Sampler> {
    let mode = Mode::new(registers, unit)?;
    Some(Sampler::new(registers, unit, mode, textures.get(Description::new(registers, unit, mode)?)))
}
