use magpie_cmdlist::state::*;
use magpie_cmdlist::strip::*;
use magpie_cmdlist::{ColorFormat, CommandList, TextureFormat};

use super::*;

#[test]
fn drawing_statements_are_the_builder_s_calls() -> Result<(), magpie_cmdlist::Error> {
    let script = "
        target 0x18100000 rgb565 64 32 0x18400000 d16
        texture 0x20000000 etc1a4 16 8 filter=linear wrap=mirror
        depth_test less_equal write=off
        transform 1 0 0 0  0 2 0 0  0 0 0 -0.5  0 0 0 1
        fill_color 0.1 0.2 0.3
        perimeter_color 0.4 0.5 0.6
        interior_style hatch 1 2 0.25 crossed
        edged on
        perimeter_type dash_dot
        perimeter_repeat_length 0.5
        line_width 3
        drawing_mode 6
        write_enable red blue
        cull_back_faces on
        light ambient 1 1 1
        light off
        light directional 1 0.5 0  0 0 1
        illumination_words 1
        deformation_mode imaginary 0.5 2
        vertex_format 9 TEXTURE_MAP | DEFORMATION|illumination facet_normal counter_clockwise
        triangular_strip {
          0 0 0  0 0  0 0 0 0 0 0  0xf
          1 0 0  1 0  0.1 0 0 0.2 0 0  0x7
          0 1 0  0 1  0 0 0 0 0 0  0x0
          facet_normal 0 0.6 0.8
        }";
    let vertex = VertexFlags::TEXTURE_MAP | VertexFlags::DEFORMATION | VertexFlags::ILLUMINATION;
    let state = StripState::default()
        .transform(Some([[1.0, 0.0, 0.0, 0.0], [0.0, 2.0, 0.0, 0.0], [0.0, 0.0, 0.0, -0.5], [0.0, 0.0, 0.0, 1.0]]))
        .fill_color([0.1, 0.2, 0.3])
        .perimeter_color([0.4, 0.5, 0.6])
        .interior_style(InteriorStyle::Hatch { direction: [1.0, 2.0], spacing: 0.25, crossed: true })
        .edged(true)
        .perimeter_type(LineType::DashDot)
        .perimeter_repeat_length(0.5)
        .line_width(3.0)
        .drawing_mode(LogicOperation::Xor)
        .write_enable([true, false, true, false])
        .cull_back_faces(true)
        .lights(vec![StripLight::Directional { color: [1.0, 0.5, 0.0], towards: [0.0, 0.0, 1.0] }])
        .illumination_words(1)
        .deformation(Deformation::default().imaginary(true).factor([0.5, 2.0]))
        .vertex_format(VertexFormat::new(9, vertex, FacetFlags::FACET_NORMAL | FacetFlags::COUNTER_CLOCKWISE));
    let vertices = [
        [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, f32::from_bits(15)],
        [1.0, 0.0, 0.0, 1.0, 0.0, 0.1, 0.0, 0.0, 0.2, 0.0, 0.0, f32::from_bits(7)],
        [0.0, 1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
    ];
    let target =
        Target::new(0x1810_0000, 64, 32).format(ColorFormat::Rgb565).depth(Some((0x1840_0000, DepthFormat::D16)));
    let texture = Texture::new(FCRAM.start, 16, 8, TextureFormat::Etc1A4).wrap([Wrap::Mirror; 2]);
    let mut list = CommandList::default();
    list.set_target(&target)?;
    list.set_texture(0, Some(&texture.magnify(Filter::Linear).minify(Filter::Linear)))?;
    list.set_depth_test(Some(Comparison::LessEqual), false)?;
    list.set_strip_state(state)?;
    let undrawn = list.used_bytes();
    list.triangular_strip(&Strip::new(vertices.as_flattened()).facet_normals(&[0.0, 0.6, 0.8]))?;
    assert!(list.used_bytes() > undrawn);
    assert_eq!(read(script).unwrap(), list.commands().map(|command| command.into_owned()).collect::<Vec<_>>());
    Ok(())
}

#[test]
fn drawing_state_outlives_other_statements() {
    let (state, strip) =
        ("target 0x18100000 rgb8 8 8\ndepth_test less\nedged on\n", "triangular_strip {\n0 0 0\n5 0 0\n0 5 0\n}\n");
    let commands = read(&format!("{state}{strip}end_frame\n{strip}")).unwrap();
    assert!(matches!(commands[..], [Command::RunWords(_), Command::EndFrame, _]));
    assert_eq!(commands[0], commands[2]);
}
