//! What a draw saw and did, and how that differs from another.

use std::sync::Arc;

use magpie_dump::FieldValue;
use magpie_emu::{DrawMesh, DrawView, Picture, Place, ShaderMemory};
use magpie_pica::register::{self, Role};
use serde::Serialize;

use super::pictures::Pictures;
use crate::features::TEXTURE_UNITS;

pub struct Draw {
    pub number: u64,
    pub place: Place,
    /// Its colour buffer just after it.
    pub color: Option<Picture>,
    registers: Vec<u32>,
    shaders: [Option<Shader>; 2],
    textures: [Option<Arc<Picture>>; TEXTURE_UNITS],
    vertex_count: usize,
    mesh: DrawMesh,
}

struct Shader {
    program: [Vec<u32>; 2],
    uniforms: Vec<[f32; 4]>,
}

impl From<ShaderMemory<'_>> for Shader {
    fn from(memory: ShaderMemory<'_>) -> Self {
        Self { program: [memory.code.into(), memory.descriptors.into()], uniforms: memory.uniforms.into() }
    }
}

#[derive(Serialize)]
pub struct RegisterChange {
    pub name: String,
    pub id: u16,
    pub a: u32,
    pub b: u32,
    pub fields: Vec<FieldChange>,
}

#[derive(Serialize)]
pub struct FieldChange {
    pub name: String,
    pub a: String,
    pub b: String,
}

/// A difference in what a draw reads besides registers.
#[derive(Serialize)]
pub struct InputChange {
    pub name: String,
    pub message: String,
}

impl Draw {
    pub fn of(view: &DrawView<'_>, pictures: &mut Pictures) -> Self {
        Self {
            number: view.number(),
            place: view.place(),
            color: pictures.color(view),
            registers: view.registers().into(),
            shaders: [Some(view.vertex_shader().into()), view.geometry_shader().map(Shader::from)],
            textures: std::array::from_fn(|unit| pictures.texture(view, unit)),
            vertex_count: view.vertex_count(),
            mesh: view.mesh(),
        }
    }

    /// Triggers, ports, and the registers that only steer lists and uploads, say how a state was reached and not what
    /// it is, so they are left out.
    pub fn register_changes(&self, other: &Self) -> Vec<RegisterChange> {
        let pairs = (0..).zip(self.registers.iter().zip(&other.registers)).filter(|(_, (a, b))| a != b);
        let changes = pairs.filter_map(|(id, (&a, &b))| {
            let instance = register::by_id(id).filter(|it| it.register.role == Role::State && !only_steers(id))?;
            let fields = instance.register.fields.iter().filter(|field| field.decode(a) != field.decode(b));
            let fields = fields.map(|field| {
                let [a, b] = [a, b].map(|word| FieldValue::of(field, word).to_string());
                FieldChange { name: field.name.to_ascii_lowercase(), a, b }
            });
            Some(RegisterChange { name: instance.to_string(), id, a, b, fields: fields.collect() })
        });
        changes.collect()
    }

    pub fn input_changes(&self, other: &Self) -> Vec<InputChange> {
        let mut changes = Vec::new();
        let mut add = |name: String, message: String| changes.push(InputChange { name, message });
        for (unit, shaders) in ["vertex", "geometry"].iter().zip(self.shaders.iter().zip(&other.shaders)) {
            let (Some(a), Some(b)) = shaders else { continue };
            if a.program != b.program {
                add(format!("{unit} shader"), "the code differs".into());
            }
            vector_changes(&a.uniforms, &b.uniforms).for_each(|(at, text)| add(format!("{unit} uniform c{at}"), text));
        }
        for (unit, textures) in self.textures.iter().zip(&other.textures).enumerate() {
            let (Some(a), Some(b)) = textures else { continue };
            if let Some(difference) = magpie_snapshot::Tolerance::default().compare(a, b) {
                add(format!("texture {unit}"), difference.to_string());
            }
        }
        self.vertex_change(other).into_iter().for_each(|message| add("vertices".into(), message));
        changes
    }

    fn vertex_change(&self, other: &Self) -> Option<String> {
        if self.vertex_count != other.vertex_count {
            return Some(format!("{} → {}", self.vertex_count, other.vertex_count));
        }
        let first = self.mesh.vertices.iter().zip(&other.mesh.vertices).find_map(|(a, b)| {
            let (attribute, text) = vector_changes(&a.inputs, &b.inputs).next()?;
            Some(format!("first at vertex {}, attribute {attribute}: {text}", a.index))
        });
        first.or_else(|| (self.mesh.triangles != other.mesh.triangles).then(|| "they make other triangles".into()))
    }
}

fn only_steers(id: u16) -> bool {
    use register::*;
    let of_lists = [cmdbuf_addr::IDS, cmdbuf_size::IDS];
    let of_shaders = [sh_codetransfer_config::IDS, sh_opdescs_config::IDS, sh_floatuniform_config::IDS];
    let of_tables =
        [fixedattrib_index::IDS, lighting_lut_index::IDS, proctex_lut::IDS, fog_lut_index::IDS, gas_lut_index::IDS];
    of_lists.iter().chain(&of_shaders).chain(&of_tables).any(|ids| ids.contains(&id))
}

/// The index of each vector that differs, with both values. Bits are compared, so a NaN equals itself.
fn vector_changes(a: &[[f32; 4]], b: &[[f32; 4]]) -> impl Iterator<Item = (usize, String)> {
    let pairs = a.iter().zip(b).enumerate().filter(|(_, (a, b))| a.map(f32::to_bits) != b.map(f32::to_bits));
    pairs.map(|(index, (a, b))| (index, format!("{a:?} → {b:?}")))
}
