//! What the shader units hold, and what went wrong while they ran.

use magpie_pica::assembly::Disassembly;
use magpie_pica::register::{attribbuffers_loc, geostage_config, numvertices};
use magpie_pica::shader::{Instruction, Opcode};

use super::{Hazards, Scene};
use crate::base::finding::{Code, Findings, Mistake, Subject, address};
use crate::processor::Processor;
use crate::render::draw::Draw;
use crate::render::geometry::fault::{Fault, Faults, Site};
use crate::render::geometry::shader::{Shader, ShaderUnit};
use crate::render::geometry::shader_kind::ShaderKind;
use crate::render::geometry::vertex::{Attribute, Vertices};

/// Only the geometry shader's unit holds more code than this (documented: libctru).
const VERTEX_UNIT_WORDS: usize = 512;

/// The uploads and entry points with which the units' code was last found sound.
#[derive(Default)]
pub struct CodeCheck(Option<([u32; 2], u16, Option<u16>)>);

impl CodeCheck {
    #[inline]
    pub fn check(&mut self, scene: &Scene<'_>, findings: &mut Findings) {
        let (units, vertex) = (&scene.processor.units, &scene.draw.shader);
        let geometry = scene.draw.geometry.as_ref().map(|geometry| &geometry.shader);
        let state = Some((units.each_ref().map(|unit| unit.uploads.count), vertex.entry, geometry.map(|it| it.entry)));
        if state == self.0 {
            return;
        }
        let reports = findings.reports;
        check_end(&units[0], vertex, findings);
        check_length(units[0].code(), vertex.entry, findings);
        match geometry {
            Some(geometry) => check_end(&units[1], geometry, findings),
            None => check_fourth_unit(units, vertex.entry, findings),
        }
        self.0 = state.filter(|_| findings.reports == reports);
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
        let site = Site { stage: shader.stage, word: upload.end as u16 };
        let mistake = Code::ShaderPastCode.about(Some(site.subject()));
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
fn check_fourth_unit([vertex, fourth]: &[ShaderUnit; 2], entry: u16, findings: &mut Findings) {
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

impl Hazards {
    /// Turns what went wrong with a rendered draw's vertices into findings.
    #[inline]
    pub fn report_faults(&self, draw: &Draw, faults: &Faults, processor: &Processor, findings: &mut Findings) {
        // A recording lacks a geometry shader that was uploaded before it began.
        let lacks_geometry_code = self.is_resumed && !processor.has_geometry_code;
        for &(fault, site) in &faults.0 {
            if !(lacks_geometry_code && site.is_some_and(|site| site.stage == ShaderKind::Geometry)) {
                report_fault(draw, fault, site, findings);
            }
        }
    }
}

#[cold]
fn report_fault(draw: &Draw, fault: Fault, site: Option<Site>, findings: &mut Findings) {
    let found = site.and_then(|site| {
        let shader = if site.stage == ShaderKind::Vertex { &draw.shader } else { &draw.geometry.as_ref()?.shader };
        Some((shader.program.operations.get(usize::from(site.word))?.instruction, &shader.program.descriptors))
    });
    let text = || match found {
        Some((instruction, descriptors)) => format!("`{}`", Disassembly::in_table(instruction, descriptors)),
        None => "an instruction".into(),
    };
    let at = |code: Code| code.about(site.map(Site::subject)).with(found.map_or(0, |(instruction, _)| instruction.0));
    let mut report = |mistake, message: &dyn Fn() -> String| findings.report_at(draw.place, mistake, message);
    match fault {
        Fault::EndlessShader => report(at(Code::EndlessShader), &|| format!("the shader keeps running {}", text())),
        Fault::PastTheCode => report(at(Code::ShaderPastCode), &|| "the shader runs past its code without END".into()),
        Fault::UndefinedOpcode => report(at(Code::UndefinedOpcode), &|| format!("{} is not defined here", text())),
        Fault::BreakOutsideLoop => report(at(Code::BreakOutsideLoop), &|| format!("{} runs in no loop", text())),
        Fault::StackOverflow => report(at(Code::ShaderStackOverflow), &|| format!("{} is nested too deeply", text())),
        Fault::ConsecutiveMova => report(at(Code::ConsecutiveMova), &|| format!("{} follows another MOVA", text())),
        Fault::TwoInputs => report(at(Code::TwoInputs), &|| format!("{} reads two input registers", text())),
        Fault::OutputWrittenTwice => {
            report(at(Code::OutputWrittenTwice), &|| format!("{} writes an output for the second time", text()));
        }
        Fault::OutputNotWritten { register, components } => {
            report(at(Code::OutputNotWritten).with(u32::from(register) << 4 | u32::from(components)), &|| {
                let names = "xyzw".chars().enumerate().filter(|(at, _)| components >> at & 1 != 0);
                let names: String = names.map(|(_, name)| name).collect();
                format!("o{register}.{names} is mapped, and is not written before {}", text())
            });
        }
        Fault::NanPosition => match nan_from_list(draw) {
            Some((detail, name)) => {
                let mistake = Mistake::from(Code::NanInUse).with(detail);
                report(mistake, &|| format!("{name} holds a NaN, and so does a vertex's position"));
            }
            None => report(Code::NanPosition.into(), &|| "the shader gives a vertex a NaN as its position".into()),
        },
        Fault::ArrayOutsideMemory { attribute } => {
            let Attribute::Array { address, .. } = draw.layout.attributes()[usize::from(attribute)] else { return };
            let mistake = Code::AddressOutsideMemory.at(attribbuffers_loc::ID).with(address);
            report(mistake, &|| address::describe(format_args!("the array of attribute {attribute}"), address));
        }
        Fault::TooMuchWork => {
            report(Code::DrawTooLarge.at(numvertices::ID), &|| "this draw needs too many steps or triangles".into());
        }
    }
}

/// The first uniform, or else attribute, to which commands have given a NaN: a number for it, and its name.
fn nan_from_list(draw: &Draw) -> Option<(u32, String)> {
    let has_nan = |value: &[f32; 4]| value.iter().any(|component| component.is_nan());
    let mut shaders = [&draw.shader].into_iter().chain(draw.geometry.as_ref().map(|geometry| &geometry.shader));
    let uniform = shaders.find_map(|shader| Some((shader.stage, shader.uniforms.values().iter().position(has_nan)?)));
    if let Some((stage, index)) = uniform {
        let owner = if stage == ShaderKind::Vertex { "vertex" } else { "geometry" };
        return Some(((stage as u32 + 1) << 8 | index as u32, format!("uniform c{index} of the {owner} shader")));
    }
    let is_given = match &draw.vertices {
        Vertices::Immediate { values, .. } => values.iter().any(has_nan),
        _ => draw.layout.attributes().iter().any(|it| matches!(it, Attribute::Fixed(value) if has_nan(value))),
    };
    is_given.then(|| (0, "an attribute from the list".into()))
}
