//! Each value here is worked out from 3dbrew's GPU/Internal Registers.

use magpie_cmdlist::shader::{GeometryMode, Shader};
use magpie_cmdlist::state::*;
use magpie_cmdlist::{CommandList, TextureFormat};
use magpie_pica::assembly::assemble;

use crate::{Outcome, assert_registers, values};

#[test]
fn targets_and_early_depth() -> Outcome {
    let mut list = CommandList::default();
    list.set_target(&Target::new(0x1800_0100, 256, 416).depth(Some((0x1830_0000, DepthFormat::D24))).block32(true))?;
    list.set_early_depth_test(Some((EarlyComparison::Less, 0xAB_CDEF)))?;
    assert_registers(&list, &[(0x11D, 0x0300_0020), (0x11C, 0x0306_0000), (0x11E, 0x0119_F100), (0x06E, 0x0119_F100)]);
    assert_registers(
        &list,
        &[(0x116, 2), (0x117, 2), (0x115, 2), (0x11B, 1), (0x041, 0x46_0000), (0x042, 0x3800_0000)],
    );
    assert_registers(&list, &[(0x061, 3), (0x062, 1), (0x118, 1), (0x06A, 0xAB_CDEF), (0x063, 1)]);
    Ok(())
}

#[test]
fn shadows_and_cube_maps() -> Outcome {
    let mut list = CommandList::default();
    let faces = [1, 2, 3, 4, 5].map(|face| 0x2200_0000 + face * 0x800);
    let cube = Texture::new(0x2200_0000, 16, 16, TextureFormat::Rgba8).mode(TextureMode::ShadowCube).other_faces(faces);
    list.set_texture(0, Some(&cube.wrap([Wrap::Repeat, Wrap::Mirror]).levels([0, 1]).level_bias(-1.0)))?;
    list.set_shadow_lookup(true, 0.25)?;
    list.set_fragment_mode(FragmentMode::Shadow)?;
    list.set_shadow_softness(2.0, 1.0)?;
    assert_registers(&list, &[(0x083, 0x4010_2300), (0x084, 0x1_1F00), (0x085, 0x0440_0000), (0x08A, 0x500)]);
    assert_registers(&list, &[(0x080, 0x1001), (0x08B, 0x40_0000), (0x100, 0xE4_0003), (0x130, 0xC000_4200)]);
    Ok(())
}

#[test]
fn lighting() -> Outcome {
    let spot = Light::new([1.0, -2.0, 0.5, 1.0]).spot(Some(([0.0, 0.0, 3.0], LightTable::signed(|x| -x))));
    let lights = vec![Light::new([0.0, 0.0, 1.0, 0.0]), spot.diffuse([1.0, 0.0, 0.2])];
    let fresnel = Lookup::new(LookupInput::NormalView, LightTable::unsigned(|x| x)).scale(LookupScale::Half);
    let mut list = CommandList::default();
    list.set_lighting(Some(&Lighting::new(lights).fresnel(Some(fresnel)).shadow(Some(Shadow::new(0)))))?;
    assert_registers(&list, &[(0x08F, 1), (0x1C6, 0), (0x1C2, 1), (0x1C3, 0x8803_041D), (0x1C4, 0xFFF7_FDFC)]);
    assert_registers(&list, &[(0x1D0, 0x0222_0222), (0x1D1, 0x2400), (0x1D2, 0x7000), (0x149, 1), (0x159, 0)]);
    assert_registers(&list, &[(0x152, 0x0FF0_0033), (0x154, 0xC000_3C00), (0x155, 0x3800), (0x157, 0x1800)]);
    assert_eq!(values(&list, 0x1C5), [0x300, 0x900]);
    // A rising half, then the signed table's 0 and its falling −0.5.
    let entries = values(&list, 0x1C8);
    assert_eq!([entries[128], entries[256], entries[256 + 192]], [0x8800, 0, 0x81_0800]);
    Ok(())
}

#[test]
fn distance_attenuation_maps_its_range_to_the_table() -> Outcome {
    let light = Light::new([0.0, 0.0, 0.0, 1.0]).attenuation(Some(([2.0, 6.0], LightTable::unsigned(|x| 1.0 - x))));
    let mut list = CommandList::default();
    list.set_lighting(Some(&Lighting::new(vec![light])))?;
    assert_registers(&list, &[(0x14A, 0xB_E000), (0x14B, 0x3_D000), (0x1C4, 0xFEFF_FFFF), (0x1C5, 0x1000)]);
    Ok(())
}

#[test]
fn fog_and_gas() -> Outcome {
    let mut list = CommandList::default();
    list.set_combiner_buffer([0; 4], 0b0001, 0b1000)?;
    list.set_fog(Some(&Fog::new([1, 2, 3], FogTable::new(|depth| 1.0 - depth)).flip(true)))?;
    assert_registers(&list, &[(0x0E0, 0x1_8105), (0x0E1, 0x03_0201)]);
    assert_eq!(values(&list, 0x0E8)[64], 0x400 << 13 | 0x1FF0);

    let mut colors = [[255, 0, 7]; 9];
    colors[0] = [0, 255, 7];
    list.set_gas(Some(&Gas::new(colors).delta_z(2.5).greatest_density(Some(0.5)).input(GasInput::Light)))?;
    assert_registers(
        &list,
        &[(0x0E0, 0x1_8107), (0x126, 0x0100_0280), (0x0E5, 0x4000), (0x120, 0xFF00), (0x122, 0x100)],
    );
    let table = values(&list, 0x124);
    assert_eq!((table.len(), table[0], table[1], table[8]), (16, 0xFF7F, 0, 0x07_FF00));
    Ok(())
}

#[test]
fn procedural_textures() -> Outcome {
    let texture = ProceduralTexture::new(vec![[0, 100, 0, 255], [200, 0, 0, 255]]).shape(ProceduralShape::Min);
    let mut list = CommandList::default();
    list.set_procedural_texture(Some(&texture.coordinates(1).noise(Some(Noise::new([0.5, -1.0], [1.0, 2.0])))))?;
    assert_registers(
        &list,
        &[(0x080, 0x1500), (0x0A8, 0x9DD2), (0x0A9, 0x0800), (0x0AA, 0xF000), (0x0AB, 0x4000_3C00)],
    );
    assert_registers(&list, &[(0x0AC, 0x1081), (0x0AD, 0xE0C0_8000)]);
    assert_eq!(values(&list, 0x0AF), [0, 0x200, 0x400, 0x500, 0x480, 0x580]);
    assert_eq!(values(&list, 0x0B0)[256..], [0xFF00_6400, 0xFF00_00C8, 0xCE64, 0, 0xFF00_3264, 0]);
    Ok(())
}

#[test]
fn geometry_shaders_in_each_mode() -> Outcome {
    let vertex = Shader::new(&assemble("end").unwrap(), &[Semantic::POSITION, Semantic::COLOR])?;
    for (mode, [stage, misc, inputs]) in [
        (GeometryMode::Point, [2, 0, 0x0800_0005]),
        (GeometryMode::Variable { full_vertices: 3 }, [0x8000_0002, 1, 0x0800_0101]),
        (GeometryMode::Fixed { vertices: 4, first_uniform: 16 }, [2, 0x0110_1302, 0x0800_0101]),
    ] {
        let mut list = CommandList::default();
        list.set_shaders(&vertex, &vertex.clone().geometry(mode), 3)?;
        assert_registers(&list, &[(0x229, stage), (0x252, misc), (0x289, inputs), (0x244, 1), (0x28B, 0x7654_3210)]);
        list.set_shader(&vertex)?;
        assert_registers(&list, &[(0x229, 0), (0x252, 0), (0x289, 0xA000_0000), (0x244, 0)]);
        assert_eq!(values(&list, 0x2CC).len(), 2, "the vertex shader is sent again");
    }
    Ok(())
}
