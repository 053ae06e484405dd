//! The code that the shader units hold.

use magpie_pica::register::geostage_config;
use magpie_pica::shader::{Instruction, Opcode, VERTEX_UNIT_WORDS};

use super::Scene;
use crate::base::finding::{Code, Findings, Subject};
use crate::render::geometry::shader::{Shader, ShaderUnit};

/// All that the checks of the code depend on.
#[derive(Clone, Copy, PartialEq)]
struct Version {
    /// How many words each unit has been sent.
    uploads: [u32; 2],
    vertex_entry: u16,
    geometry_entry: Option<u16>,
}

#[derive(Default)]
pub struct CodeCheck {
    last_sound: Option<Version>,
}

impl CodeCheck {
    #[inline]
    pub fn check(&mut self, scene: &Scene<'_>, findings: &mut Findings) {
        let [vertex_unit, fourth_unit] = &scene.processor.units;
        let (vertex, geometry) = (&scene.draw.shader, scene.draw.geometry.as_ref().map(|geometry| &geometry.shader));
        let version = Version {
            uploads: [vertex_unit.uploads.count, fourth_unit.uploads.count],
            vertex_entry: vertex.entry,
            geometry_entry: geometry.map(|shader| shader.entry),
        };
        if self.last_sound == Some(version) {
            return;
        }
        let reports = findings.reports;
        check_end(vertex_unit, vertex, findings);
        check_length(vertex_unit.code(), vertex.entry, findings);
        match geometry {
            Some(geometry) => check_end(fourth_unit, geometry, findings),
            None => check_fourth_unit(vertex_unit, fourth_unit, vertex.entry, findings),
        }
        self.last_sound = (findings.reports == reports).then_some(version);
    }
}

/// The interpreter sees a shader leave all code. This sees one run on into the code of an earlier upload.
fn check_end(unit: &ShaderUnit, shader: &Shader, findings: &mut Findings) {
    let (upload, entry) = (&unit.uploads.latest, usize::from(shader.entry));
    let leaves = |&word: &u32| match Instruction(word).opcode() {
        Opcode::End => true,
        Opcode::Jmpc | Opcode::Jmpu | Opcode::Call | Opcode::Callc | Opcode::Callu => {
            !(entry..upload.end).contains(&Instruction(word).target().into())
        }
        _ => false,
    };
    if upload.contains(&entry)
        && upload.end < shader.program.operations.len()
        && !unit.code()[entry..upload.end].iter().rev().any(leaves)
    {
        let mistake = Code::ShaderPastCode.about(Some(shader.site(upload.end as u16).subject()));
        findings.report(mistake, || "the shader has no END, and runs on into the code of an earlier one".into());
    }
}

fn check_length(code: &[u32], entry: u16, findings: &mut Findings) {
    if code.len() > VERTEX_UNIT_WORDS
        && let Some(word) = reachable(code, entry.into()).find(|&word| word >= VERTEX_UNIT_WORDS)
    {
        let mistake = Code::VertexShaderTooLong.about(Some(Subject::VertexInstruction(word as u16)));
        findings.report(mistake, || format!("the vertex shader reaches instruction {word}"));
    }
}

/// Without a geometry shader, the fourth unit runs vertices too, with whatever code it has.
fn check_fourth_unit(vertex: &ShaderUnit, fourth: &ShaderUnit, entry: u16, findings: &mut Findings) {
    if vertex.code() == fourth.code() && vertex.descriptors() == fourth.descriptors() {
        return;
    }
    let differs = |&at: &usize| {
        let (word, descriptor) = (vertex.code()[at], Instruction(vertex.code()[at]).descriptor());
        let has_descriptor = Instruction(word).opcode().source_count() > 0;
        fourth.code().get(at).copied().unwrap_or(0) != word
            || has_descriptor && vertex.descriptors()[descriptor] != fourth.descriptors()[descriptor]
    };
    if let Some(at) = reachable(vertex.code(), entry.into()).find(differs) {
        findings.report(Code::GeometryCodeLeftBehind.at(geostage_config::ID).with(vertex.code()[at]), || {
            format!("the fourth shader unit has other code than the vertex shader's, from instruction {at}")
        });
    }
}

/// The words that a shader may run, whatever its conditions are.
fn reachable(code: &[u32], entry: usize) -> impl Iterator<Item = usize> {
    let mut is_reached = vec![false; code.len()];
    let mut stretches = vec![(entry, code.len())];
    while let Some((start, end)) = stretches.pop() {
        for at in start..end.min(code.len()) {
            if std::mem::replace(&mut is_reached[at], true) {
                break;
            }
            let instruction = Instruction(code[at]);
            let (target, count) = (usize::from(instruction.target()), usize::from(instruction.count()));
            match instruction.opcode() {
                Opcode::End => break,
                Opcode::Call | Opcode::Callc | Opcode::Callu => stretches.push((target, target + count)),
                Opcode::Ifc | Opcode::Ifu | Opcode::Jmpc | Opcode::Jmpu => stretches.push((target, end)),
                Opcode::Loop => stretches.push((target + 1, end)),
                _ => {}
            }
        }
    }
    is_reached.into_iter().enumerate().filter_map(|(at, is_reached)| is_reached.then_some(at))
}
