//! The state that draws see, as numbered slots of text: one for each register, and then for each float uniform.
//!
//! A slot's text is its parts with tabs between them: a register's word and fields, or a uniform's components.

use std::fmt::Write;

use magpie_dump::FieldValue;
use magpie_emu::DrawView;
use magpie_pica::register::{self, Instance, Role};
use magpie_pica::shader::FLOAT_UNIFORMS;
use serde_json::{Value, json};

/// The first register of each group.
const GROUPS: [(u16, &str); 6] = [
    (0, "Rasteriser"),
    (register::texunit_config::ID, "Textures"),
    (register::texenv_source::ID, "Combiners and fog"),
    (register::color_operation::ID, "Framebuffer"),
    (register::light_specular0::ID, "Lighting"),
    (register::attribbuffers_loc::ID, "Vertices and shaders"),
];
const SHADERS: [&str; 2] = ["vertex", "geometry"];

/// A slot, and its new text.
pub type Change = (usize, String);

/// What the last draw saw.
pub struct State {
    registers: Vec<(Instance, u32)>,
    uniforms: [[[u32; 4]; FLOAT_UNIFORMS]; SHADERS.len()],
}

impl Default for State {
    fn default() -> Self {
        let instances = (0..register::COUNT as u16).filter_map(register::by_id);
        let registers = instances.filter(|it| it.register.role == Role::State).map(|it| (it, 0)).collect();
        Self { registers, uniforms: [[[0; 4]; FLOAT_UNIFORMS]; SHADERS.len()] }
    }
}

impl State {
    /// What each slot is.
    pub fn slots(&self) -> Vec<Value> {
        let registers = self.registers.iter().map(|(instance, _)| {
            let group = GROUPS.iter().rfind(|(first, _)| *first <= instance.id).map(|(_, name)| name);
            let fields: Value = instance.register.fields.iter().map(|field| field.name.to_lowercase()).collect();
            json!({ "name": instance.to_string(), "group": group, "summary": instance.register.summary, "fields": fields })
        });
        let uniform =
            |shader, index| json!({ "name": format!("c{index}"), "group": shader, "summary": "", "fields": [] });
        let uniforms = SHADERS.iter().flat_map(|shader| (0..FLOAT_UNIFORMS).map(move |index| uniform(shader, index)));
        registers.chain(uniforms).collect()
    }

    /// The text of each slot.
    pub fn values(&self) -> Vec<String> {
        let registers = self.registers.iter().map(|&(instance, word)| register_text(instance, word));
        registers.chain(self.uniforms.as_flattened().iter().map(uniform_text)).collect()
    }

    /// Moves on to a draw, and returns the slots that it changes.
    pub fn update(&mut self, draw: &DrawView<'_>) -> Vec<Change> {
        let (mut changes, words) = (Vec::new(), draw.registers());
        for (slot, (instance, known)) in self.registers.iter_mut().enumerate() {
            let word = words[usize::from(instance.id)];
            if std::mem::replace(known, word) != word {
                changes.push((slot, register_text(*instance, word)));
            }
        }
        for (unit, shader) in [Some(draw.vertex_shader()), draw.geometry_shader()].iter().flatten().enumerate() {
            let slots = self.registers.len() + unit * FLOAT_UNIFORMS..;
            for (slot, (known, vector)) in slots.zip(self.uniforms[unit].iter_mut().zip(shader.uniforms)) {
                let bits = vector.map(f32::to_bits);
                if std::mem::replace(known, bits) != bits {
                    changes.push((slot, uniform_text(known)));
                }
            }
        }
        changes
    }
}

fn register_text(instance: Instance, word: u32) -> String {
    instance.register.fields.iter().fold(format!("{word:#010x}"), |mut text, field| {
        let _ = write!(text, "\t{}", FieldValue::of(field, word));
        text
    })
}

fn uniform_text(bits: &[u32; 4]) -> String {
    let [x, y, z, w] = bits.map(f32::from_bits);
    format!("{x:?}\t{y:?}\t{z:?}\t{w:?}")
}
