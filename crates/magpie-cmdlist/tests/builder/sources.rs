//! Shaders from picasso sources. The expected registers follow from the rules in picasso's manual.

use magpie_cmdlist::shader::{Bank, Shader, Unit};
use magpie_cmdlist::{CommandList, Error};
use magpie_pica::float::unpack_vector;

use crate::{Outcome, assert_registers, values};

const VERTEX: &str = "\
.fvec projection[4], Tint, tint, _private, light$color
.ivec turns
.bool flags[2]
.constf ones(1.0f, -2., .5, 1e1)
.consti loop(3, 0, -1, 0)
.constfa table[3]
.constfa (1, 2, 3, 4)
.end
.setb flags[1] true
.in position
.in extra v5
.out outPosition position
.out outTexture texcoord0.xy
.out - texcoord0w outTexture.z
.out outColor clr o4
.entry start
.proc helper
  mov outTexture, table[a0.x + 1]
.end
.proc start
start:
  call helper
  dp4 outPosition, projection[3], position
  MOV outColor, Tint
  end
.end
";

const GEOMETRY: &str = "\
.gsh fixed c48 c8 4
.fvec projection[4]
.constf half(0.5, 0.5, 0.5, 0.5)
.out position position
.proc main
  call helper
  setemit 0
  emit
  end
.end
";

#[test]
fn uniforms_fill_their_banks_from_the_bottom() -> Outcome {
    let shader = Shader::from_source(VERTEX)?;
    let places: Vec<_> = shader.uniforms().iter().map(|it| (it.name.as_str(), it.bank, it.first, it.count)).collect();
    let expected = [
        ("position", Bank::Input, 0, 1),
        ("extra", Bank::Input, 5, 1),
        ("projection", Bank::Float, 0, 4),
        ("Tint", Bank::Float, 4, 1),
        ("tint", Bank::Float, 5, 1),
        ("light.color", Bank::Float, 7, 1),
        ("turns", Bank::Integer, 0, 1),
        ("flags", Bank::Boolean, 0, 2),
    ];
    assert_eq!(places, expected);
    Ok(())
}

#[test]
fn constants_outputs_and_the_entry_reach_the_registers() -> Outcome {
    let mut list = CommandList::default();
    list.set_shader(&Shader::from_source(VERTEX)?)?;
    assert_eq!(values(&list, 0x2C0), [95, 92, 93, 94]);
    let vectors: Vec<_> = values(&list, 0x2C1).as_chunks().0.iter().map(|&words| unpack_vector(words)).collect();
    assert_eq!(vectors, [[1.0, -2.0, 0.5, 10.0], [1.0, 2.0, 3.0, 4.0], [0.0; 4], [0.0; 4]]);
    assert_registers(&list, &[(0x2B4, 0x00FF_0003), (0x2B0, 0x7FFF_0002), (0x2BA, 0x7FFF_0001), (0x2BD, 0b1_0011)]);
    assert_registers(&list, &[(0x050, 0x0302_0100), (0x051, 0x1F10_0D0C), (0x052, 0x0B0A_0908)]);
    Ok(())
}

#[test]
fn line_ends_and_a_byte_order_mark_do_not_matter() -> Outcome {
    for text in [VERTEX.replace('\n', "\r\n"), VERTEX.replace('\n', "\r"), format!("\u{FEFF}{VERTEX}")] {
        assert_eq!(Shader::from_source(&text)?, Shader::from_source(VERTEX)?);
    }
    Ok(())
}

#[test]
fn linked_files_share_procedures_and_the_uniforms_of_vertex_shaders() -> Outcome {
    let library = ".nodvle\n.fvec shared[2]";
    let second = ".fvec own, Tint\n.out p position\n.entry helper";
    let shaders = Shader::from_sources(&[library, VERTEX, second, GEOMETRY])?;
    let [vertex, second, geometry] = &shaders[..] else { panic!("{} shaders", shaders.len()) };
    assert_eq!([vertex.uniform("Tint"), second.uniform("Tint"), second.uniform("own")], [Some(6), Some(6), Some(10)]);
    assert_eq!((geometry.unit(), geometry.uniform("projection")), (Unit::Geometry, Some(48)));
    let mut list = CommandList::default();
    list.set_shaders(vertex, geometry, 1)?;
    assert_registers(&list, &[(0x252, 0x0108_2302), (0x290, 95), (0x28A, 0x7FFF_0005)]);
    Ok(())
}

#[test]
fn instructions_share_descriptors_where_they_can() -> Outcome {
    let mut list = CommandList::default();
    let source = ".out p position\n.proc main\nmov r0.x, v0.yzzz\nmov r1.x, v0.ywww\nmov p, v0\nend\n.end";
    list.set_shader(&Shader::from_source(source)?)?;
    assert_eq!(values(&list, 0x2D6).len(), 2);
    Ok(())
}

#[test]
fn a_mistake_names_its_line_and_its_cause() {
    for (line, cause) in [
        (".fvec tint, tint", "at `tint`: this name is taken"),
        (".fvec many[90], more[7]", "at `more[7]`: no uniform register is left"),
        (".constf third(1/3, 0, 0, 0)", "at `1/3`: expected a number"),
        (".out uv texcoord3", "at `texcoord3`: expected position"),
        (".out - color o0.w", "an earlier output has these components"),
        (".gsh point c0", ".gsh comes once, before"),
        (".constfa table[]", "has no .end"),
        ("add r0, v0, v1", "two input registers"),
        ("call nowhere", "at `nowhere`: this procedure is not defined"),
    ] {
        let error = Shader::from_source(&format!(".out p position\r\n.proc main\nend\n.end\n{line}")).unwrap_err();
        assert!(error.reason().starts_with("line 5 of the source") && error.reason().contains(cause), "{error}");
    }
}

#[test]
fn uniforms_are_set_by_name() -> Outcome {
    let (shader, mut list) = (Shader::from_source(VERTEX)?, CommandList::default());
    list.set_uniform(&shader, "tint", &[1.0, 0.0, 0.0, 0.0])?;
    list.set_uniform(&shader, "turns", &[1, 2, 3, 4])?;
    list.set_uniform(&shader, "flags", &[false, true])?;
    assert_registers(&list, &[(0x2C0, 5), (0x2C1, 0x3F_0000), (0x2B1, 0x0403_0201), (0x2B0, 0x7FFF_0002)]);

    let columns = magpie_cmdlist::mint::ColumnMatrix4::from([[0.0; 4], [0.0; 4], [0.0; 4], [7.0, 0.0, 0.0, 0.0]]);
    list.set_matrix(&shader, "projection", columns)?;
    assert_eq!(unpack_vector(values(&list, 0x2C1)[3..6].try_into().unwrap()), [0.0, 0.0, 0.0, 7.0]);

    let reason = |outcome: Result<(), Error>| outcome.unwrap_err().reason().to_owned();
    assert!(
        reason(list.set_uniform(&shader, "tnit", &true)).contains(r#"no uniform `tnit`: it has ["projection", "Tint""#)
    );
    assert_eq!(reason(list.set_uniform(&shader, "tint", &true)), "`tint` takes floats, and is given booleans");
    assert!(reason(list.set_uniform(&shader, "tint", &[[0.0; 4]; 2])).contains("`tint` is 2, and must be from 1 to 1"));
    Ok(())
}
