use magpie_cmdlist::shader::Shader;
use magpie_cmdlist::{Capacity, CommandList};

use super::*;

const VERTEX: &str = ".fvec scale, rows[2]\n.ivec turns\n.bool on[2]\n.constf one(1, 1, 1, 1)\n.out p position\n\
                      .proc main\nmul p, scale, v0\nend\n.end";
const GEOMETRY: &str = ".gsh point c9\n.fvec scale\n.out p position\n.proc main\nend\n.end";

#[test]
fn a_source_is_bound_and_its_uniforms_are_set_by_name() -> Result<(), magpie_cmdlist::Error> {
    let script = format!(
        "shader vertex {{\n{VERTEX}\n}}\nshader geometry vertices=3 {{\n{GEOMETRY}\n}}\n\
         uniform SCALE 1 2 3 4\nuniform rows {{\n0 0 0 1\n0 0 1 0\n}}\nuniform turns 3 0 -1 0\nuniform on off on"
    );
    let [vertex, geometry] = [Shader::from_source(VERTEX)?, Shader::from_source(GEOMETRY)?];
    let mut list = CommandList::bare(Capacity::default());
    list.set_shader(&vertex)?;
    list.set_shaders(&vertex, &geometry, 3)?;
    list.set_uniform(&vertex, "scale", &[1.0, 2.0, 3.0, 4.0])?;
    list.set_uniform(&geometry, "scale", &[1.0, 2.0, 3.0, 4.0])?;
    list.set_uniform(&vertex, "rows", &[[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 0.0]])?;
    list.set_uniform(&vertex, "turns", &[3, 0, 255, 0])?;
    list.set_uniform(&vertex, "on", &[false, true])?;
    assert_eq!(words(&script), list.open_run());
    Ok(())
}

#[test]
fn names_last_from_one_list_to_the_next_and_mistakes_have_their_line() {
    let script = |line: &str| read(&format!("list {{\nshader vertex {{\n{VERTEX}\n}}\n}}\nlist {{\n{line}\n}}"));
    assert!(script("uniform scale 1 1 1 1").is_ok());
    for (line, cause) in [
        ("uniform scal 1 1 1 1", "`scale`"),
        ("uniform scale 1 1 1", "expected W"),
        ("uniform scale 1 1 1 1 2 2 2 2", "must be from 1 to 1"),
    ] {
        let message = script(line).unwrap_err().to_string();
        assert!(message.starts_with("test.mgs:15") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_script_may_hold_what_the_builder_refuses() {
    let script = "target 0x20000008 rgba8 64 64\ntexture 0x20100060 rgb565 8 8\ndepth_test greater\n\
                  triangular_strip {\n0 0 0\n9 0 0\n0 9 0\n}";
    assert_eq!(read(script).unwrap().len(), 1);
}
