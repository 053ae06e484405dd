//! The data ports, which fill shader units, attributes and tables (documented: 3dbrew, GPU/Internal Registers).

use std::sync::Arc;

use magpie_pica::float::unpack_vector;
use magpie_pica::register::*;

use super::{Action, Changes, Partial, Processor};
use crate::render::geometry::shader::ShaderUnit;

/// The fixed attribute that stands for immediate vertices.
const IMMEDIATE: usize = 15;

/// The noise and the two maps have half as many entries as the colours and their differences.
pub fn procedural_table_length(table: u32) -> usize {
    if table < 4 { 128 } else { 256 }
}

impl Partial {
    /// Adds a word, and returns them all once there are `length`.
    #[inline(always)]
    fn push(&mut self, word: u32, length: usize) -> Option<[u32; 4]> {
        self.words[self.count % 4] = word;
        self.count += 1;
        (self.count >= length).then(|| std::mem::take(self).words)
    }
}

impl Processor {
    /// `changed` has the bits of the register that the write has changed.
    pub(super) fn act(&mut self, action: Action, value: u32, changed: u32) {
        match action {
            Action::Code(unit) => {
                self.has_geometry_code |= unit == 1;
                let index = self.next_index(sh_codetransfer_config::INDEX, unit.into());
                self.reached_units(unit.into()).iter_mut().for_each(|unit| unit.set_code(index, value));
            }
            Action::Descriptor(unit) => {
                let index = self.next_index(sh_opdescs_config::INDEX, unit.into());
                self.reached_units(unit.into()).iter_mut().for_each(|unit| unit.set_descriptor(index, value));
            }
            Action::UniformIndex(unit) => self.partial_uniforms[usize::from(unit)] = Partial::default(),
            Action::AttributeIndex => {
                self.partial_attribute = Partial::default();
                self.immediate.clear();
            }
            Action::Attribute => self.take_attribute(value),
            Action::LightingTable | Action::ProceduralTable | Action::FogTable | Action::GasTable => {
                self.take_table_entry(action, value);
            }
            Action::ConfigurePrimitive => self.continues_primitive &= changed & primitive_config::MODE.mask() == 0,
            Action::ConfigureTextures if changed & !texunit_config::CLEAR_CACHE.mask() != 0 => {
                self.changes |= Changes::PLAN
            }
            Action::RestartPrimitive => self.continues_primitive = false,
            _ => {}
        }
    }

    /// Reads a port's index, and moves it on.
    #[inline(always)]
    fn next_index(&mut self, field: Field, instance: usize) -> usize {
        let word = &mut self.registers.0[usize::from(field.ids[instance])];
        let index = field.decode(*word);
        *word = *word & !field.mask() | field.encode(index + 1) & field.mask();
        index as usize
    }

    /// The fourth unit runs vertices too, and takes their code, unless it is set apart for geometry.
    fn reached_units(&mut self, unit: usize) -> &mut [ShaderUnit] {
        let is_apart = self.registers.flag(vsh_com_mode::SEPARATE) || self.has_geometry_shader();
        if is_apart { &mut self.units[unit..=unit] } else { &mut self.units[unit..] }
    }

    pub fn has_geometry_shader(&self) -> bool {
        self.registers.get(geostage_config::GEOMETRY_SHADER) == 2
    }

    #[inline(always)]
    pub(super) fn take_uniform(&mut self, unit: usize, word: u32) {
        let is_float32 = self.registers.instance(unit % 2).flag(sh_floatuniform_config::FLOAT32);
        let Some([w, z, y, x]) = self.partial_uniforms[unit % 2].push(word, if is_float32 { 4 } else { 3 }) else {
            return;
        };
        let value = if is_float32 { [x, y, z, w].map(f32::from_bits) } else { unpack_vector([w, z, y]) };
        let index = self.next_index(sh_floatuniform_config::INDEX, unit % 2);
        self.units[unit % 2].set_uniform(index, value);
    }

    fn take_attribute(&mut self, word: u32) {
        let Some([first, second, third, _]) = self.partial_attribute.push(word, 3) else { return };
        let value = unpack_vector([first, second, third]);
        let index = self.registers.get(fixedattrib_index::INDEX) as usize;
        if index == IMMEDIATE {
            self.immediate.push(value);
        } else if let Some(attribute) = self.fixed_attributes.get_mut(index) {
            *attribute = value;
            self.changes |= Changes::LAYOUT;
            self.next_index(fixedattrib_index::INDEX, 0);
        }
    }

    fn take_table_entry(&mut self, port: Action, entry: u32) {
        fn set<const LENGTH: usize>(table: Option<&mut Arc<[u32; LENGTH]>>, index: usize, entry: u32) -> bool {
            let stale = table.filter(|table| table[index % LENGTH] != entry);
            stale.map(|table| Arc::make_mut(table)[index % LENGTH] = entry).is_some()
        }
        let has_changed = match port {
            Action::LightingTable => {
                let index = self.next_index(lighting_lut_index::INDEX, 0);
                set(self.tables.lighting.get_mut(self.registers.get(lighting_lut_index::TABLE) as usize), index, entry)
            }
            Action::ProceduralTable => {
                let (index, table) = (self.next_index(proctex_lut::INDEX, 0), self.registers.get(proctex_lut::TABLE));
                set(self.tables.procedural.get_mut(table as usize), index % procedural_table_length(table), entry)
            }
            Action::FogTable => {
                let index = self.next_index(fog_lut_index::INDEX, 0);
                set(Some(&mut self.tables.fog), index, entry)
            }
            _ => {
                let index = self.next_index(gas_lut_index::INDEX, 0);
                set(Some(&mut self.tables.gas), index, entry)
            }
        };
        if has_changed {
            self.changes |= Changes::PLAN | Changes::LIGHTING;
        }
    }
}
