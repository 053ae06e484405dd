//! The decoded forms of the registers, each kept until a write outdates it.

use std::ops::Range;
use std::sync::Arc;

use crate::fragment::{Combiner, Lighting, Plan};
use crate::processor::{Changes, Processor};
use crate::registers::Registers;
use crate::shader::Shader;
use crate::target::Target;
use crate::texture::{Description, Mode, Sampler, TextureCache};
use crate::vertex::{Layout, OutputMap};

pub struct Plans {
    pub textures: TextureCache,
    pub samples_own_target: bool,
    layout: Arc<Layout>,
    output_map: OutputMap,
    lighting: Option<Arc<Lighting>>,
    plan: Arc<Plan>,
}

impl Default for Plans {
    /// The plans of registers that are all zero.
    fn default() -> Self {
        let Processor { registers, tables, fixed_attributes, .. } = &Processor::default();
        let combiner = Combiner::new(registers);
        let lighting = || Arc::new(Lighting::new(registers, tables));
        Self {
            textures: TextureCache::default(),
            samples_own_target: false,
            layout: Arc::new(Layout::new(registers, fixed_attributes)),
            output_map: OutputMap::default(),
            lighting: None,
            plan: Arc::new(Plan::new(registers, tables, &Target::default(), combiner, lighting, |_| None)),
        }
    }
}

impl Plans {
    pub fn layout(&mut self, processor: &mut Processor) -> Arc<Layout> {
        if take(&mut processor.changes, Changes::LAYOUT) {
            self.layout = Arc::new(Layout::new(&processor.registers, &processor.fixed_attributes));
        }
        self.layout.clone()
    }

    pub fn output_map(&mut self, processor: &mut Processor, last_shader: &Shader) -> OutputMap {
        if take(&mut processor.changes, Changes::OUTPUT_MAP) {
            self.output_map = OutputMap::new(&processor.registers, last_shader);
        }
        self.output_map.clone()
    }

    /// The plan as of the last [`Self::update`].
    pub fn plan(&self) -> Arc<Plan> {
        self.plan.clone()
    }

    pub fn update(&mut self, processor: &mut Processor, target: &Target) {
        let Processor { registers, tables, changes, .. } = processor;
        changes.remove(Changes::PLAN);
        if take(changes, Changes::LIGHTING) {
            self.lighting = None;
        }
        let combiner = if take(changes, Changes::COMBINER) {
            Combiner::new(registers)
        } else {
            self.plan.combiner.clone().with_constants(registers)
        };
        let lighting = || self.lighting.get_or_insert_with(|| Arc::new(Lighting::new(registers, tables))).clone();
        let sampler = |unit| sampler(registers, unit, &mut self.textures);
        self.plan = Arc::new(Plan::new(registers, tables, target, combiner, lighting, sampler));
    }

    /// The memory of the textures that the plan samples.
    pub fn sampled_ranges(&self) -> impl Iterator<Item = Range<u32>> {
        self.plan.samplers.iter().flatten().flat_map(|sampler| sampler.image.description.ranges())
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
