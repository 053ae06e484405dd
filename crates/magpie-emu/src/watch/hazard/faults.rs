//! Puts into words what went wrong while a draw's vertices were worked on.

use magpie_pica::assembly::Disassembly;
use magpie_pica::register::{attribbuffers_loc, fog_lut_index, numvertices};

use super::Hazards;
use crate::base::finding::{Code, Findings, Mistake, address};
use crate::processor::Processor;
use crate::render::draw::Draw;
use crate::render::geometry::fault::{Fault, Faults, Incident, Site};
use crate::render::geometry::shader_kind::ShaderKind;
use crate::render::geometry::vertex::{Attribute, Vertices};

impl Hazards {
    /// Turns the faults of a rendered draw into findings.
    #[inline]
    pub fn report_faults(&self, draw: &Draw, faults: &Faults, processor: &Processor, findings: &mut Findings) {
        for incident in faults.iter().filter(|&incident| !self.may_come_from_the_past(incident, processor)) {
            if let Some((mistake, message)) = describe(draw, incident) {
                findings.report_at(draw.place, mistake, || message);
            }
        }
    }

    /// A recording lacks a geometry shader or a fog table that was uploaded before it began.
    fn may_come_from_the_past(&self, incident: Incident, processor: &Processor) -> bool {
        let is_in_geometry_shader = incident.site.is_some_and(|site| site.kind == ShaderKind::Geometry);
        let lacks_code = is_in_geometry_shader && !processor.has_geometry_code;
        self.is_resumed && (lacks_code || matches!(incident.fault, Fault::FogEntryNotSent { .. }))
    }
}

/// The instruction at which a fault arose.
struct Culprit {
    word: u32,
    /// Its disassembly, in backticks.
    text: String,
}

impl Culprit {
    fn at(draw: &Draw, site: Site) -> Option<Self> {
        let shader = match site.kind {
            ShaderKind::Vertex => &draw.shader,
            ShaderKind::Geometry => &draw.geometry.as_ref()?.shader,
        };
        let instruction = shader.program.operations.get(usize::from(site.word))?.instruction;
        let text = format!("`{}`", Disassembly::in_table(instruction, &shader.program.descriptors));
        Some(Self { word: instruction.0, text })
    }
}

#[cold]
fn describe(draw: &Draw, Incident { fault, site }: Incident) -> Option<(Mistake, String)> {
    let culprit = site.and_then(|site| Culprit::at(draw, site));
    let Culprit { word, text } = culprit.unwrap_or_else(|| Culprit { word: 0, text: "an instruction".into() });
    let at = |code: Code| code.about(site.map(Site::subject)).with(word);
    Some(match fault {
        Fault::EndlessShader => (at(Code::EndlessShader), format!("the shader keeps running {text}")),
        Fault::PastTheCode => (at(Code::ShaderPastCode), "the shader runs past its code without END".into()),
        Fault::UndefinedOpcode => (at(Code::UndefinedOpcode), format!("{text} is not defined here")),
        Fault::BreakOutsideLoop => (at(Code::BreakOutsideLoop), format!("{text} runs in no loop")),
        Fault::StackOverflow => (at(Code::ShaderStackOverflow), format!("{text} is nested too deeply")),
        Fault::ConsecutiveMova => (at(Code::ConsecutiveMova), format!("{text} follows another MOVA")),
        Fault::TwoInputs => (at(Code::TwoInputs), format!("{text} reads two input registers")),
        Fault::VertexShaderReadsB15 => (at(Code::VertexShaderReadsB15), format!("{text} depends on b15")),
        Fault::OutputWrittenTwice => {
            (at(Code::OutputWrittenTwice), format!("{text} writes an output for the second time"))
        }
        Fault::OutputAmended => {
            (at(Code::OutputAmended), format!("{text} changes an output that has just been written"))
        }
        Fault::OutputNotWritten { register, components } => {
            let names: String =
                (0..).zip("xyzw".chars()).filter(|(bit, _)| components >> bit & 1 != 0).map(|(_, name)| name).collect();
            let mistake = at(Code::OutputNotWritten).with(u32::from(register) << 4 | u32::from(components));
            (mistake, format!("o{register}.{names} is not written before {text}"))
        }
        Fault::NanPosition => describe_nan(draw),
        Fault::ArrayOutsideMemory { attribute } => {
            let Attribute::Array { address, .. } = draw.layout.attributes()[usize::from(attribute)] else {
                return None;
            };
            let mistake = Code::AddressOutsideMemory.at(attribbuffers_loc::ID).with(address);
            (mistake, address::describe(format_args!("the array of attribute {attribute}"), address))
        }
        Fault::FogEntryNotSent { entry } => {
            let message = format!("this draw reads entry {entry} of the fog table, which was never sent");
            (Code::FogTableNotSent.at(fog_lut_index::ID), message)
        }
        Fault::TooMuchWork => {
            (Code::DrawTooLarge.at(numvertices::ID), "this draw needs too many steps or triangles".into())
        }
    })
}

/// A position is NaN. That is known to be harmful if the NaN comes from the list, as a uniform or as an attribute.
fn describe_nan(draw: &Draw) -> (Mistake, String) {
    let has_nan = |value: &[f32; 4]| value.iter().any(|component| component.is_nan());
    let from_list = |detail: u32, name: &str| {
        (Mistake::from(Code::NanInUse).with(detail), format!("{name} holds a NaN, and so does a vertex's position"))
    };
    let geometry_shader = draw.geometry.as_ref().map(|geometry| (&geometry.shader, "geometry"));
    for (shader, owner) in [(&draw.shader, "vertex")].into_iter().chain(geometry_shader) {
        if let Some(index) = shader.uniforms.values().iter().position(has_nan) {
            let detail = (shader.kind as u32 + 1) << 8 | index as u32;
            return from_list(detail, &format!("uniform c{index} of the {owner} shader"));
        }
    }
    let is_in_attribute = match &draw.vertices {
        Vertices::Immediate { values, .. } => values.iter().any(has_nan),
        _ => draw.layout.attributes().iter().any(|it| matches!(it, Attribute::Fixed(value) if has_nan(value))),
    };
    if is_in_attribute {
        return from_list(0, "an attribute from the list");
    }
    (Code::NanPosition.into(), "the shader gives a vertex a NaN as its position".into())
}
