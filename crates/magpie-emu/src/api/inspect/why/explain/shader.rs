//! What a vertex shader reads and was never given.

use magpie_pica::register::{sh_attributes_permutation_low, sh_entrypoint, sh_inputbuffer_config};

use super::Evidence;
use crate::api::inspect::{Cause, Loss};
use crate::base::simd::{LANES, set_bits};
use crate::render::draw::Draw;
use crate::render::geometry::fault::Faults;
use crate::render::geometry::shader::Machine;
use crate::render::geometry::vertex::Selection;
use crate::render::semantic;

impl Evidence<'_> {
    /// Blames missing code, a uniform that is zero or an input that no attribute feeds, if there is one. `symptom` says
    /// what is wrong with the positions.
    pub(super) fn unset_in_shader(&self, cause: Cause, symptom: &str) -> Option<Loss> {
        let blame =
            |ids: &[u16], reason: String, remedy| self.blame(cause, ids, format!("{symptom}: {reason}"), remedy);
        let (entry, words) = (self.view.draw.shader.entry, self.view.vertex_shader().code.len());
        if usize::from(entry) >= words {
            return Some(blame(
                &[sh_entrypoint::ID],
                format!("no vertex shader has been uploaded to word {entry}, where it starts"),
                "Bind a shader program before the draw (C3D_BindProgram).",
            ));
        }
        if let Some(names) = register_names('c', &self.zero_uniforms_behind_position()) {
            return Some(blame(
                &[],
                format!("the position depends on {names}, where the uniforms are all zero"),
                "Set every matrix before the draw (C3D_FVUnifMtx4x4), at the location that this shader has for it \
                 (shaderInstanceGetUniformLocation).",
            ));
        }
        let names = register_names('v', &self.unfed_inputs())?;
        Some(blame(
            &[sh_attributes_permutation_low::ID, sh_inputbuffer_config::ID],
            format!("the shader reads {names}, which no attribute feeds"),
            "Give each input register that the shader reads an attribute (AttrInfo_AddLoader).",
        ))
    }

    fn unfed_inputs(&self) -> Vec<usize> {
        let shader = &self.view.draw.shader;
        let is_fed =
            |&input: &usize| (0..shader.input_count).any(|attribute| shader.input_register(attribute) == input);
        // The inputs are the first 16 registers.
        set_bits((shader.program.registers_read as u16).into()).filter(|input| !is_fed(input)).collect()
    }

    /// The float uniforms that are all zero, and that the position depends on.
    ///
    /// Trying them finds that through any branches and calls. One zero matrix would hide the effect of another, so all
    /// are given values first, and then each is changed in turn.
    fn zero_uniforms_behind_position(&self) -> Vec<usize> {
        let (view, mut draw) = (self.view, self.view.draw.clone());
        if draw.geometry.is_some() {
            return Vec::new();
        }
        let (mut selection, mut machine) = (Selection::default(), Box::<Machine>::default());
        selection.select_distinct(&draw.vertices, view.memory);
        let vertices = &selection.numbers[..selection.numbers.len().min(LANES)];
        let mut positions = |draw: &Draw| {
            machine.begin_draw(&draw.shader, [0; 16]);
            draw.shade(view.level, view.memory, vertices, &mut machine, &mut Faults::default());
            [0, 1, 2, 3].map(|axis| {
                let values = draw.output_map.get(machine.outputs(), semantic::POSITION + axis);
                (0..vertices.len()).map(|lane| values.float(lane).to_bits()).collect::<Vec<_>>()
            })
        };

        let uniforms = view.vertex_shader().uniforms;
        let mut zeros: Vec<_> = (0..uniforms.len()).filter(|&index| uniforms[index] == [0.0; 4]).collect();
        zeros.iter().for_each(|&index| draw.shader.uniforms.set(index, stand_in(index)));
        let usual = positions(&draw);
        zeros.retain(|&index| {
            let mut changed = draw.clone();
            changed.shader.uniforms.set(index, stand_in(index).map(|value| -3.0 * value));
            positions(&changed) != usual
        });
        zeros
    }
}

/// An irregular value for a uniform, so that the rows of a matrix do not cancel out.
fn stand_in(index: usize) -> [f32; 4] {
    std::array::from_fn(|axis| 1.0 + ((index * 7 + axis * axis * 3) % 11) as f32 / 16.0)
}

/// Such as `c0–c3, c8`, unless there are no `numbers`. They must be in order.
fn register_names(letter: char, numbers: &[usize]) -> Option<String> {
    let name = |run: &[usize]| match run {
        [first, .., last] => format!("{letter}{first}–{letter}{last}"),
        _ => format!("{letter}{}", run[0]),
    };
    numbers.chunk_by(|number, next| number + 1 == *next).map(name).reduce(|all, next| format!("{all}, {next}"))
}
