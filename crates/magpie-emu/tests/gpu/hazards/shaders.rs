//! Mistakes in shaders.

use magpie_cmdlist::shader::{GeometryMode, Shader, Unit};
use magpie_pica::assembly::assemble;

use super::*;

const ENDING: &str = "mov o0, v0\n mov o1, v1\n end";
/// Holds for the red vertex alone.
const IS_RED: &str = "cmp c0, lt, lt, v1";

fn shader(text: &str) -> Shader {
    Shader::new(&assemble(text).unwrap(), &OUTPUTS).unwrap()
}

pub fn draw_vertex_program(list: &mut CommandList, text: &str) -> Outcome {
    list.set_shader(&shader(text)).and_then(|()| draw(list))
}

/// Draws with a vertex shader that runs `text`, and then writes its outputs.
pub fn draw_after(list: &mut CommandList, text: &str) -> Outcome {
    draw_vertex_program(list, &format!("{text}\n {ENDING}"))
}

fn draw_geometry_program(list: &mut CommandList, text: &str) -> Outcome {
    list.set_shaders(&pass_through(&OUTPUTS), &shader(text).geometry(GeometryMode::Point), 1)?;
    list.draw_arrays(Primitive::Geometry, 0, 3)
}

fn nested(list: &mut CommandList, opening: &str, depth: usize) -> Outcome {
    list.set_boolean_uniform(Unit::Vertex, 0, true)?;
    draw_after(list, &[format!("{opening}\n").repeat(depth), "nop\n .end\n".repeat(depth)].concat())
}

pub const CASES: &[Case] = &[
    (Code::OutputNotWritten, |list, wrong| {
        draw_vertex_program(list, &format!("mov o0, v0\n mov o1.{}, v1\n end", pick(wrong, "xyz", "xyzw")))
    }),
    (Code::OutputNotWritten, |list, wrong| {
        let other = pick(wrong, "nop", "mov o1, v0");
        draw_vertex_program(
            list,
            &format!("mov o0, v0\n {IS_RED}\n ifc cmp.x\n {other}\n .else\n mov o1, v1\n .end\n end"),
        )
    }),
    (Code::OutputNotWritten, |list, wrong| {
        let (both, second) = ("mov o0, v0\n mov o1, v1\n emit", "mov o0, v0\n emit");
        draw_geometry_program(list, &format!("{both}\n {}\n {second}\n end", pick(wrong, second, both)))
    }),
    (Code::OutputWrittenTwice, |list, wrong| draw_after(list, pick(wrong, "mov o1.w, v0", "mov o2, v0\n mov o2, v0"))),
    (Code::OutputWrittenTwice, |list, wrong| {
        list.set_integer_uniform(Unit::Vertex, 0, [wrong.into(), 0, 1, 0])?;
        draw_vertex_program(list, "mov o0, v0\n for i0\n mov o1, v1\n .end\n end")
    }),
    (Code::OutputWrittenTwice, |list, wrong| {
        let between = pick(wrong, "nop", "emit");
        draw_geometry_program(
            list,
            &format!("mov o0, v0\n mov o1, v1\n {between}\n mov o0, v0\n mov o1, v1\n emit\n end"),
        )
    }),
    (Code::ConsecutiveMova, |list, wrong| {
        list.set_integer_uniform(Unit::Vertex, 0, [wrong.into(), 0, 1, 0])?;
        draw_after(list, "for i0\n mova a0.x, v0\n nop\n mova a0.y, v0\n .end")
    }),
    (Code::TwoInputs, |list, wrong| draw_after(list, pick(wrong, "mad r0, v0, c0, v1", "mad r0, v0, c0, v0"))),
    (Code::TwoInputs, |list, wrong| {
        draw_geometry_program(list, pick(wrong, "add r0, v0, v1\n end", "add r0, v1, v1\n end"))
    }),
    (Code::BreakOutsideLoop, |list, wrong| draw_after(list, pick(wrong, "break", "for i0\n break\n nop\n .end"))),
    (Code::BreakOutsideLoop, |list, wrong| {
        draw_after(list, &format!("{IS_RED}\n breakc cmp.{}", pick(wrong, 'x', 'y')))
    }),
    (Code::EndlessShader, |list, wrong| {
        draw_after(list, &format!("{IS_RED}\n again:\n jmpc cmp.{}, again", pick(wrong, 'x', 'y')))
    }),
    (Code::ShaderPastCode, |list, wrong| draw_vertex_program(list, &ENDING.replace("end", pick(wrong, "nop", "end")))),
    (Code::ShaderPastCode, |list, wrong| {
        // Only the END of the shader before is left.
        draw_vertex_program(list, pick(wrong, "mov o0, v0\n mov o1, v1", ENDING))
    }),
    (Code::ShaderStackOverflow, |list, wrong| nested(list, "for i0", pick(wrong, 5, 4))),
    (Code::ShaderStackOverflow, |list, wrong| nested(list, "ifu b0", pick(wrong, 9, 8))),
    (Code::UndefinedOpcode, |list, wrong| draw_after(list, pick(wrong, ".word 0x40000000", "nop"))),
    (Code::NanInUse, |list, wrong| {
        write(list, &[(sh_floatuniform_config::ID, sh_floatuniform_config::FLOAT32.mask() | u32::from(!wrong))])?;
        write(list, &[(vsh_floatuniform_data::ID, f32::NAN.to_bits()); 4])?;
        draw_vertex_program(list, "add o0, c0, v0\n add o1, c1, v1\n end")
    }),
    (Code::NanPosition, |list, wrong| {
        let output = pick(wrong, "add o0, r0, -r0\n mov o1, v1", "mov o0, v0\n add o1, r0, -r0");
        draw_vertex_program(list, &format!("rcp r0, c0\n {output}\n end"))
    }),
    (Code::EndlessShader, |list, wrong| {
        let vertex = "again:\n setemit 2, prim\n mov o0, v0\n mov o1, v1\n emit";
        draw_geometry_program(list, &format!("{vertex}\n jmpu {}, again\n end", pick(wrong, "!b0", "b0")))
    }),
    (Code::VertexShaderTooLong, |list, wrong| {
        let entry = pick(wrong, 510, 509);
        write(list, &[(sh_codetransfer_config::ID, entry), (sh_entrypoint::ID, entry)])?;
        let code = assemble(ENDING).unwrap().code;
        draw_with(list, &code.into_iter().map(|word| (vsh_codetransfer_data::ID, word)).collect::<Vec<_>>())
    }),
    (Code::GeometryCodeLeftBehind, |list, wrong| {
        // Code that lies past the vertex shader's does no harm.
        draw_geometry_program(list, pick(wrong, "nop\n end", ".org 16\n nop\n end"))?;
        draw_with(list, &[(geostage_config::ID, 0), (vsh_com_mode::ID, 0)])
    }),
    (Code::GeometryCodeLeftBehind, |list, wrong| {
        draw_geometry_program(list, "nop\n end")?;
        let code = assemble(ENDING).unwrap().code.into_iter().map(|word| (vsh_codetransfer_data::ID, word));
        let upload: Vec<_> = [(sh_codetransfer_config::ID, 0)].into_iter().chain(code).collect();
        let switch = vec![(geostage_config::ID, 0), (vsh_com_mode::ID, 0)];
        draw_with(list, &pick(wrong, [&upload, &switch], [&switch, &upload]).map(Vec::as_slice).concat())
    }),
];
