//! How vertices reach the shaders, and leave them.

use magpie_pica::register::*;

use super::Scene;
use crate::base::finding::{Code, Fields, Findings, Subject};
use crate::base::registers::Registers;
use crate::processor::Changes;
use crate::render::geometry::shader::Shader;
use crate::render::geometry::vertex::Vertices;

#[inline]
pub fn check(scene: &Scene<'_>, changes: Changes, findings: &mut Findings) {
    let (registers, draw) = (&scene.processor.registers, scene.draw);
    let inputs = registers.get(vsh_num_attr::COUNT_MINUS_1) + 1;
    let mut check_inputs = |field: Field| {
        let count = registers.get(field) + 1;
        if count != inputs {
            report_inputs(field.ids[0], count, inputs, findings);
        }
    };
    check_inputs(sh_inputbuffer_config::COUNT_MINUS_1);
    if !matches!(draw.vertices, Vertices::Immediate { .. }) {
        check_inputs(attribbuffers_format_high::COUNT_MINUS_1);
        for &(loader, size) in &draw.layout.wrong_strides {
            report_stride(registers, loader.into(), size, findings);
        }
    }
    let rasterized = draw.geometry.as_ref().map_or(&draw.shader, |geometry| &geometry.shader);
    check_outputs(registers, &draw.shader, rasterized, findings);
    if draw.geometry.is_some() {
        Fields::new(registers, findings).check(gsh_misc0::MODE);
    }
    if changes.contains(Changes::OUTPUT_MAP) {
        check_output_map(registers, findings);
    }
}

#[cold]
fn report_inputs(id: u16, count: u32, inputs: u32, findings: &mut Findings) {
    findings.report(Code::AttributeCountMismatch.at(id).with(count << 8 | inputs), || {
        format!("the number of attributes is {count} in {}, and {inputs} in VSH_NUM_ATTR", Subject::Register(id))
    });
}

#[cold]
fn report_stride(registers: &Registers, loader: usize, size: u8, findings: &mut Findings) {
    let stride = registers.instance(loader).get(attribbuffer_config2::STRIDE);
    let mistake = Code::StrideMismatch.at(attribbuffer_config2::IDS[loader]).with(stride << 8 | u32::from(size));
    findings
        .report(mistake, || format!("vertex buffer {loader} has a stride of {stride}, and entries of {size} bytes"));
}

/// `rasterized` is whichever shader runs last.
#[inline]
fn check_outputs(registers: &Registers, vertex: &Shader, rasterized: &Shader, findings: &mut Findings) {
    let vertex_total = |index: usize| registers.instance(index).get(vsh_outmap_total::COUNT_MINUS_1) + 1;
    let counts = [
        (vertex, vsh_outmap_total::IDS[0], vertex_total(0)),
        (vertex, vsh_outmap_total::IDS[1], vertex_total(1)),
        (rasterized, sh_outmap_total::ID, registers.get(sh_outmap_total::COUNT)),
        (rasterized, primitive_config::ID, registers.get(primitive_config::OUTPUTS_MINUS_1) + 1),
    ];
    if let Some((shader, id, count)) =
        counts.into_iter().find(|(shader, _, count)| shader.outputs.count_ones() != *count)
    {
        let (enabled, mask) = (shader.outputs.count_ones(), sh_outmap_mask::IDS[shader.stage as usize]);
        findings.report(Code::OutputCountMismatch.at(id).with(count << 8 | enabled), || {
            let [register, mask] = [id, mask].map(Subject::Register);
            format!("the number of outputs is {count} in {register}, and {enabled} in {mask}")
        });
    }
}

fn check_output_map(registers: &Registers, findings: &mut Findings) {
    Fields::new(registers, findings).check(geostage_config::GEOMETRY_SHADER);
    for slot in 0..registers.get(sh_outmap_total::COUNT) as usize {
        let mut fields = Fields::new(registers, findings).instance(slot);
        fields.check(sh_outmap_o::X);
        fields.check(sh_outmap_o::Y);
        fields.check(sh_outmap_o::Z);
        fields.check(sh_outmap_o::W);
    }
}
