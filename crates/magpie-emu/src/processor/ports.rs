//! The data ports, which fill shader units, attributes and tables (documented: 3dbrew, GPU/Internal Registers).

use std::sync::Arc;

use magpie_pica::float::unpack_vector;
use magpie_pica::port::{IMMEDIATE_VERTICES, Port, Unit};
use magpie_pica::register::choices::{Choice, GeometryStage, ProceduralTable};
use magpie_pica::register::*;

use super::{Action, Changes, Partial, Processor};
use crate::render::geometry::shader::ShaderUnit;

/// What a change to any table outdates.
const TABLE_CHANGES: Changes = Changes::PLAN.union(Changes::LIGHTING);

/// The noise and the two maps have half as many entries as the colours and their differences.
pub fn procedural_table_length(table: u32) -> usize {
    if table < ProceduralTable::Color.code() { 128 } else { 256 }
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
                self.has_geometry_code |= unit == Unit::Geometry;
                let index = self.next_index(Port::Code(unit));
                self.reached_units(unit).iter_mut().for_each(|unit| unit.set_code(index, value));
            }
            Action::Descriptor(unit) => {
                let index = self.next_index(Port::Descriptors(unit));
                self.reached_units(unit).iter_mut().for_each(|unit| unit.set_descriptor(index, value));
            }
            Action::UniformIndex(unit) => self.partial_uniforms[unit as usize] = Partial::default(),
            Action::Shared(twin) => self.share(twin, value, changed),
            Action::AttributeIndex => {
                self.partial_attribute = Partial::default();
                self.immediate.clear();
            }
            Action::Attribute => self.take_attribute(value),
            Action::LightingTable => self.take_lighting_entry(value),
            Action::ProceduralTable => self.take_procedural_entry(value),
            Action::FogTable => self.take_fog_entry(value),
            Action::GasTable => self.take_gas_entry(value),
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
    fn next_index(&mut self, port: Port) -> usize {
        let (field, word) = (port.index(), &mut self.registers.0[usize::from(port.index_register())]);
        let index = field.decode(*word);
        *word = *word & !field.mask() | field.encode(index + 1) & field.mask();
        index as usize
    }

    /// The fourth unit runs vertices too, unless it is set apart for geometry. It then takes the vertex shader's code,
    /// uniforms and output mask in place of its own (measured: citra-emu/citra pulls 7367 and 7381).
    fn shares_fourth_unit(&self) -> bool {
        !self.registers.flag(vsh_com_mode::SEPARATE) && !self.has_geometry_shader()
    }

    fn reached_units(&mut self, unit: Unit) -> &mut [ShaderUnit] {
        let unit = unit as usize;
        if self.shares_fourth_unit() { &mut self.units[unit..] } else { &mut self.units[unit..=unit] }
    }

    fn share(&mut self, twin: u16, value: u32, changed: u32) {
        if self.shares_fourth_unit() {
            self.registers.0[usize::from(twin)] = value;
        }
        if changed != 0 && sh_outmap_mask::IDS.contains(&twin) {
            self.changes |= Changes::OUTPUT_MAP;
        }
    }

    pub fn has_geometry_shader(&self) -> bool {
        self.registers.choice(geostage_config::GEOMETRY_SHADER) == Some(GeometryStage::On)
    }

    #[inline(always)]
    pub(super) fn take_uniform(&mut self, unit: Unit, word: u32) {
        let is_float32 = self.registers.instance(unit as usize).flag(sh_floatuniform_config::FLOAT32);
        let Some([w, z, y, x]) = self.partial_uniforms[unit as usize].push(word, if is_float32 { 4 } else { 3 }) else {
            return;
        };
        let value = if is_float32 { [x, y, z, w].map(f32::from_bits) } else { unpack_vector([w, z, y]) };
        let index = self.next_index(Port::Uniforms(unit));
        for unit in self.reached_units(unit) {
            unit.set_uniform(index, value);
        }
    }

    fn take_attribute(&mut self, word: u32) {
        let Some([first, second, third, _]) = self.partial_attribute.push(word, 3) else { return };
        let value = unpack_vector([first, second, third]);
        let index = self.registers.get(fixedattrib_index::INDEX);
        if index == IMMEDIATE_VERTICES {
            self.immediate.push(value);
        } else if let Some(attribute) = self.fixed_attributes.get_mut(index as usize) {
            *attribute = value;
            self.changes |= Changes::LAYOUT;
            self.next_index(Port::Attributes);
        }
    }

    fn take_lighting_entry(&mut self, entry: u32) {
        let (index, number) = (self.next_index(Port::LightingTables), self.registers.get(lighting_lut_index::TABLE));
        if let Some(table) = self.tables.lighting.get_mut(number as usize) {
            self.changes |= set_entry(table, index, entry);
        }
    }

    fn take_procedural_entry(&mut self, entry: u32) {
        let (index, number) = (self.next_index(Port::ProceduralTables), self.registers.get(proctex_lut::TABLE));
        if let Some(table) = self.tables.procedural.get_mut(number as usize) {
            self.changes |= set_entry(table, index % procedural_table_length(number), entry);
        }
    }

    fn take_fog_entry(&mut self, entry: u32) {
        let index = self.next_index(Port::FogTable) % self.tables.fog.len();
        if self.tables.fog_sent >> index & 1 == 0 {
            self.tables.fog_sent |= 1 << index;
            self.changes |= TABLE_CHANGES;
        }
        self.changes |= set_entry(&mut self.tables.fog, index, entry);
    }

    fn take_gas_entry(&mut self, entry: u32) {
        let index = self.next_index(Port::GasTable);
        self.changes |= set_entry(&mut self.tables.gas, index, entry);
    }
}

/// Returns what that outdates. Queued draws keep the table as it was, so it is copied if any has it.
fn set_entry<const LENGTH: usize>(table: &mut Arc<[u32; LENGTH]>, index: usize, entry: u32) -> Changes {
    if table[index % LENGTH] == entry {
        return Changes::empty();
    }
    Arc::make_mut(table)[index % LENGTH] = entry;
    TABLE_CHANGES
}
