//! The four texture units.

use magpie_cmdlist::TextureFormat;
use magpie_pica::register::*;

use super::*;

fn textured(side: u32, make: impl FnOnce(&mut CommandList) -> Texture) -> CommandList {
    let mut list = canvas(side, side);
    let texture = make(&mut list);
    list.set_texture(0, Some(&texture)).unwrap();
    show(&mut list, Source::Texture0).unwrap();
    list
}

/// A texture whose red rises by 32 a texel with s, and whose green does with t.
fn ramps(list: &mut CommandList) -> Texture {
    upload(list, FREE_MEMORY, 8, |column, row| [32 * column as u8, 32 * (7 - row as u8), 0, 255])
}

fn procedural(texture: &ProceduralTexture) -> CommandList {
    let mut list = canvas(8, 8);
    list.set_procedural_texture(Some(texture)).unwrap();
    show(&mut list, Source::Texture3).unwrap();
    list
}

#[test]
fn each_wrap_mode_acts_on_its_own_axis() -> Outcome {
    const BORDER: Color = [1, 2, 3, 4];
    let wrapped = |mode: u32, texel: i32| match mode {
        0 => Some(texel.clamp(0, 7)),
        1 => (0..8).contains(&texel).then_some(texel),
        3 => Some(texel.rem_euclid(16).min(15 - texel.rem_euclid(16))),
        4 if texel > 7 => Some(7),
        5 if texel > 7 => None,
        _ => Some(texel.rem_euclid(8)),
    };
    for (along_s, along_t) in (0..8).map(|mode| (mode, (mode + 3) % 8)) {
        let mut list = textured(32, |list| ramps(list).border(BORDER));
        let modes = texunit_param::WRAP_S.encode(along_s) | texunit_param::WRAP_T.encode(along_t);
        list.write_register(texunit_param::ID, modes)?;
        cover_textured(&mut list, |x, y| [4.0 * x - 1.5, 4.0 * y - 1.5, 0.0])?;
        assert_window(&list, |x, y| match (wrapped(along_s, x as i32 - 12), wrapped(along_t, y as i32 - 12)) {
            (Some(s), Some(t)) => [32 * s as u8, 32 * t as u8, 0, 255],
            _ => BORDER,
        });
    }
    Ok(())
}

#[test]
fn the_linear_filter_weighs_four_texels() -> Outcome {
    for (wrap, [s, t], expected) in [
        (Wrap::ClampToEdge, [2.75, 5.25], [72, 152, 0, 255]),
        (Wrap::ClampToEdge, [0.25, 7.75], [0, 224, 0, 255]),
        (Wrap::Mirror, [-0.25, 9.0], [0, 208, 0, 255]),
        (Wrap::Repeat, [0.25, 7.75], [56, 168, 0, 255]),
        (Wrap::ClampToBorder, [7.75, 1.5], [168, 24, 25, 255]),
    ] {
        let mut list = textured(8, |list| ramps(list).magnify(Filter::Linear).wrap([wrap; 2]).border([0, 0, 100, 255]));
        cover_textured(&mut list, |_, _| [s / 8.0, t / 8.0, 0.0])?;
        assert_eq!(only_color(&list), expected, "{wrap:?} at {s}, {t}");
    }
    Ok(())
}

#[test]
fn the_longest_step_picks_the_mip_level() -> Outcome {
    for (texels_a_pixel, bias, levels, filter, level) in [
        ([0.5, 0.5], 0.0, [0, 2], Filter::Nearest, 0.0),
        ([2.0, 1.0], 0.0, [0, 2], Filter::Nearest, 1.0),
        ([1.0, -4.0], 0.0, [0, 2], Filter::Nearest, 2.0),
        ([64.0, 1.0], 0.0, [0, 1], Filter::Linear, 1.0),
        ([0.5, 0.5], 0.0, [1, 2], Filter::Nearest, 1.0),
        ([4.0, 4.0], -1.25, [0, 2], Filter::Nearest, 1.0),
        ([4.0, 4.0], -1.25, [0, 2], Filter::Linear, 0.75),
        ([3.0, 3.0], 0.0, [0, 2], Filter::Linear, 3f32.log2()),
    ] {
        let mut list = textured(8, |list| {
            let texels = [[0; 4].repeat(32 * 32), [51; 4].repeat(16 * 16), [102; 4].repeat(8 * 8)];
            list.load(FREE_MEMORY, &texels.concat()).unwrap();
            Texture::new(FREE_MEMORY, 32, 32, TextureFormat::Rgba8).levels(levels).level_bias(bias).mip_filter(filter)
        });
        cover_textured(&mut list, |x, y| [x * texels_a_pixel[0] / 4.0, y * texels_a_pixel[1] / 4.0, 0.0])?;
        assert_near(&list, [0.2 * level; 4]);
    }
    Ok(())
}

#[test]
fn a_texture_shows_what_the_same_list_last_drew_to_it() -> Outcome {
    let mut list = textured(8, |_| Texture::new(SPARE_VRAM, 8, 8, TextureFormat::Rgba8));
    let screen = list.target()?;
    for color in [[1, 0, 20, 0], [0, 2, 10, 0]] {
        list.set_target(&Target::new(SPARE_VRAM, 8, 8))?;
        list.set_blend(None)?;
        show(&mut list, Source::Primary)?;
        paint(&mut list, color, 0.5)?;
        list.set_target(&screen)?;
        list.set_blend(adding())?;
        show(&mut list, Source::Texture0)?;
        cover_textured(&mut list, |x, y| [x, y, 0.0])?;
    }
    assert_eq!(only_color(&list), [1, 2, 30, 255]);
    Ok(())
}

#[test]
fn a_shadow_map_keeps_the_nearest_caster_and_the_light_past_it() -> Outcome {
    for (depth, bias, light) in [(0.4, 0.0, 50), (0.6, 0.0, 0), (0.6, 0.125, 50)] {
        let mut list = canvas(8, 8);
        let screen = list.target()?;
        list.set_target(&Target::new(SPARE_VRAM, 8, 8))?;
        list.clear_color(FULL)?;
        list.set_fragment_mode(FragmentMode::Shadow)?;
        list.set_shadow_softness(0.0, 2.0)?;
        // Two casters, a penumbra before them, and a darker one behind.
        for (green, depth) in [(0, 0.5), (0, 0.75), (100, 0.25), (10, 0.75)] {
            paint(&mut list, [0, green, 0, 0], depth)?;
        }
        list.set_fragment_mode(FragmentMode::Color)?;
        list.set_target(&screen)?;
        list.set_texture(0, Some(&Texture::new(SPARE_VRAM, 8, 8, TextureFormat::Rgba8).mode(TextureMode::Shadow)))?;
        list.set_shadow_lookup(false, bias)?;
        show(&mut list, Source::Texture0)?;
        cover_textured(&mut list, |x, y| [x, y, depth])?;
        assert_eq!(only_color(&list), [light; 4], "at {depth}");
    }
    Ok(())
}

#[test]
fn a_shadow_cube_compares_the_longest_axis_with_its_face() -> Outcome {
    let start = textured(8, |list| {
        let faces: Vec<_> = (1..=6).flat_map(|face| [0x80, 0, 0, 40 * face].repeat(64)).collect();
        list.load(FREE_MEMORY, &faces).unwrap();
        let others = [1, 2, 3, 4, 5].map(|face| FREE_MEMORY + 256 * face);
        Texture::new(FREE_MEMORY, 8, 8, TextureFormat::Rgba8).mode(TextureMode::ShadowCube).other_faces(others)
    });
    for (face, distance) in (0..6).flat_map(|face| [(face, 0.45), (face, 0.55)]) {
        let mut direction = [0.3, -0.3, 0.3];
        direction[usize::from(face / 2)] = if face % 2 == 0 { distance } else { -distance };
        let mut list = start.clone();
        cover_textured(&mut list, |_, _| direction)?;
        assert_eq!(only_color(&list), [if distance < 0.5 { 40 * (face + 1) } else { 0 }; 4], "{direction:?}");
    }
    Ok(())
}

#[test]
fn a_procedural_shape_picks_a_colour() -> Outcome {
    use ProceduralShape::*;
    let greys = ProceduralTexture::new(vec![[0; 4], [102; 4], [204; 4]]);
    let shapes = [U, U2, V, V2, Add, Add2, Sqrt2, Min, Max, Rmax];
    for (shape, value) in shapes.into_iter().zip([0.3, 0.09, 0.4, 0.16, 0.35, 0.125, 0.5, 0.3, 0.4, 0.425]) {
        let mut list =
            procedural(&greys.clone().shape(shape).clamp([ProceduralClamp::Repeat, ProceduralClamp::Mirror]));
        cover_textured(&mut list, |_, _| [2.3, -1.6, 0.0])?;
        assert_near(&list, [0.8 * value; 4]);
    }
    Ok(())
}

#[test]
fn a_procedural_mip_level_has_its_own_part_of_the_colour_table() -> Outcome {
    use ProceduralFilter::*;
    // The level is log₂ of the bias times the entries that a pixel's step crosses.
    for (filter, entries_a_pixel, bias, level) in [
        (Nearest, 8.0, 1.0, 0.0),
        (NearestMipNearest, 0.5, 1.0, 0.0),
        (NearestMipNearest, 2.0, 1.0, 1.0),
        (NearestMipNearest, 7.0, 1.0, 3.0),
        (LinearMipNearest, 8.0, 4.0, 5.0),
        (NearestMipNearest, 1024.0, 1.0, 6.0),
        (NearestMipLinear, 6.0, 1.0, 6f32.log2()),
        (LinearMipLinear, 24.0, 1.0, 24f32.log2()),
    ] {
        let mut list = procedural(&ProceduralTexture::new(vec![[0; 4]; 128]).filter(filter).level_bias(bias));
        list.write_register(proctex_lut::ID, proctex_lut::TABLE.encode(4))?;
        // The levels begin at 0, 0x80, 0xC0, 0xE0 and so on.
        for entry in 0..=u8::MAX {
            list.write_register(proctex_lut_data::ID, u32::from_le_bytes([30 * entry.leading_ones() as u8; 4]))?;
        }
        cover_textured(&mut list, |x, _| [x * entries_a_pixel / 16.0, 0.0, 0.0])?;
        assert_near(&list, [30.0 * level / 255.0; 4]);
    }
    Ok(())
}
