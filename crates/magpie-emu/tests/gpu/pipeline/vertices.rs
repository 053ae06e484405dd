//! From arrays and immediate values to the rasteriser's vertices.

use magpie_pica::register::*;

use super::*;

fn corners() -> [[Vector; 2]; 4] {
    [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)].map(|(x, y)| [at(x, y, 0.5), [1.0; 4]])
}

#[test]
fn each_attribute_format_is_read_and_filled_out() -> Outcome {
    use AttributeFormat::*;
    let (bytes, shorts, floats) = ([0x80, 0xFF, 0x7F, 2], [i16::MIN, -1, i16::MAX, 2], [-0.5f32, 3.0, 1e6, 2.0]);
    let types: [(_, &[u8], _); 4] = [
        ([I8x1, I8x2, I8x3, I8x4], &bytes, [-128.0, -1.0, 127.0, 2.0]),
        ([U8x1, U8x2, U8x3, U8x4], &bytes, [128.0, 255.0, 127.0, 2.0]),
        ([I16x1, I16x2, I16x3, I16x4], bytemuck::cast_slice(&shorts), [-32768.0, -1.0, 32767.0, 2.0]),
        ([F32x1, F32x2, F32x3, F32x4], bytemuck::cast_slice(&floats), floats),
    ];
    for (formats, data, values) in types {
        for (count, format) in (1..).zip(formats) {
            let mut list = canvas(8, 8);
            // The vertex that is drawn is the second, so the stride counts.
            list.load(FREE_MEMORY, &[&vec![9; data.len() / 4 * count], data].concat())?;
            // A fixed value that is switched on supplies nothing beside an array.
            list.set_attributes(&[], &[(3, [7.0; 4])])?;
            list.set_attributes(&[VertexArray::new(FREE_MEMORY, vec![ArrayEntry::Input(3, format)])], &[])?;
            write_field(&mut list, attribbuffers_format_high::FIXED, 1)?;
            list.set_shader(&shader("mov o0, v3 \n end", &[Semantic::POSITION]))?;
            list.draw_arrays(Primitive::Triangles, 1, 1)?;
            let mut expected = [0.0, 0.0, 0.0, 1.0];
            expected[..count].copy_from_slice(&values[..count]);
            assert_eq!(results(&list), [expected], "{format:?}");
        }
    }
    Ok(())
}

#[test]
fn addresses_of_arrays_and_textures_have_28_bits() -> Outcome {
    let mut list = canvas(8, 8);
    let texture = upload(&mut list, SPARE_VRAM, 8, |_, _| [1, 2, 3, 4]);
    list.set_texture(0, Some(&texture))?;
    show(&mut list, Source::Texture0)?;
    load_vertices(&mut list, &corners())?;
    list.set_shader(&pass_through(&[Semantic::POSITION, Semantic::TEXCOORD0]))?;
    list.write_register(texunit0_addr::ID, 0xF000_0000 | (SPARE_VRAM / 8))?;
    list.write_register(attribbuffer_offset::ID, 0xF000_0000 | (FREE_MEMORY - VRAM.start))?;
    list.draw_arrays(Primitive::Strip, 0, 4)?;
    assert_eq!(only_color(&list), [1, 2, 3, 4]);
    Ok(())
}

#[test]
fn a_primitive_goes_on_in_the_next_draw_and_the_next_list() -> Outcome {
    let strip = [(0.0, 0.0), (1.0, 0.0), (0.0, 0.5), (1.0, 0.5), (0.0, 1.0), (1.0, 1.0)];
    let fan = [(0.0, 0.0), (1.0, 0.0), (1.0, 0.5), (1.0, 1.0), (0.5, 1.0), (0.0, 1.0)];
    let triangles = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (0.0, 1.0), (1.0, 0.0), (1.0, 1.0)];
    for (primitive, points) in [(Primitive::Strip, strip), (Primitive::Fan, fan), (Primitive::Triangles, triangles)] {
        for (split, ends_list) in (1..6).flat_map(|split| [(split, false), (split, true)]) {
            let mut list = canvas(8, 8);
            list.set_culling(Culling::Back)?;
            // Each channel is a quarter of a step above a whole number at every pixel's centre.
            let color = |x: f32, y: f32| [(16.0 * x + 0.25) / 256.0, (16.0 * y + 0.25) / 256.0, 0.0, 1.0];
            load_vertices(&mut list, &points.map(|(x, y)| [at(x, y, 0.5), color(x, y)]))?;
            list.set_shader(&pass_through(&COLORED))?;
            list.draw_arrays(primitive, 0, split)?;
            if ends_list {
                list.load(SPARE_VRAM, &[0])?;
            }
            draw_on(&mut list, split, 6 - split)?;
            assert_window(&list, |x, y| [2 * x as u8 + 1, 2 * y as u8 + 1, 0, 255]);
        }
    }
    Ok(())
}

#[test]
fn a_restart_forgets_the_vertices_before_it() -> Outcome {
    let mut list = canvas(8, 8);
    load_vertices(&mut list, &corners())?;
    list.set_shader(&pass_through(&COLORED))?;
    list.draw_arrays(Primitive::Strip, 0, 2)?;
    list.draw_arrays(Primitive::Strip, 2, 2)?;
    assert_eq!(only_color(&list), CLEAR);
    Ok(())
}

#[test]
fn immediate_vertices_see_the_state_at_their_time() -> Outcome {
    let mut list = canvas(8, 8);
    list.set_shader(&shader("mov o0, v0 \n mov o1, c0 \n end", &COLORED))?;
    for (left, red) in [(0.0, 0.25), (0.5, 0.5)] {
        list.set_float_uniforms(Unit::Vertex, 0, &[[red, 0.0, 0.0, 1.0]])?;
        cover(&mut list, |x, y| [at(left + x / 2.0, y, 0.5)])?;
    }
    assert_window(&list, |x, _| [if x < 4 { 64 } else { 128 }, 0, 0, 255]);
    Ok(())
}

#[test]
fn the_output_map_counts_only_the_outputs_that_are_on() -> Outcome {
    let mut list = canvas(8, 8);
    list.set_shader(&shader("mov o2, v0 \n mov o9, v1 \n end", &COLORED))?;
    write_field(&mut list, sh_outmap_mask::OUTPUTS, 1 << 2 | 1 << 9)?;
    cover(&mut list, |x, y| [at(x, y, 0.5), [0.25, 0.5, 0.75, 1.0]])?;
    assert_eq!(only_color(&list), [64, 128, 192, 255]);
    Ok(())
}

#[test]
fn a_colour_loses_its_sign_and_stops_at_one_before_it_is_spread() -> Outcome {
    let mut list = canvas(8, 8);
    list.set_shader(&pass_through(&COLORED))?;
    cover(&mut list, |x, y| [at(x, y, 0.5), [x - 0.5, 1.0 + 9.0 * y, -0.1, -3.0]])?;
    assert_eq!(only_color(&list), [128, 255, 25, 255]);

    list.clear_color(CLEAR)?;
    list.set_shader(&pass_through(&[Semantic::POSITION]))?;
    cover(&mut list, |x, y| [at(x, y, 0.5)])?;
    assert_eq!(only_color(&list), FULL, "with no output for it");
    Ok(())
}

#[test]
fn a_vertex_may_end_where_memory_does() -> Outcome {
    let mut list = canvas(8, 8);
    list.set_shader(&pass_through(&COLORED))?;
    list.load(VRAM.end - 8, &[1, 2, 3, 4, 5, 6, 7, 8])?;
    let entries = vec![ArrayEntry::Input(0, AttributeFormat::U8x2), ArrayEntry::Input(1, AttributeFormat::U8x2)];
    list.set_attributes(&[VertexArray::new(VRAM.end - 8, entries)], &[])?;
    list.draw_arrays(Primitive::Triangles, 0, 2)?;
    assert_eq!(results(&list), [[3.0, 4.0, 0.0, 1.0], [7.0, 8.0, 0.0, 1.0]]);
    run(&list);
    draw_on(&mut list, 0, 3)?;
    assert_eq!(results(&list)[2], [0.0, 0.0, 0.0, 1.0]);
    let codes: Vec<_> = Emulator::new().run(&list)?.findings().iter().map(|finding| finding.code).collect();
    assert_eq!(codes, [Code::AddressOutsideMemory; 2]);
    Ok(())
}

#[test]
fn a_skipped_draw_makes_no_mistake() -> Outcome {
    let mut list = canvas(8, 8);
    list.set_shader(&pass_through(&COLORED))?;
    load_vertices(&mut list, &corners())?;
    list.draw_arrays(Primitive::Strip, 0, 4)?;
    list.write_register(register::attribbuffers_loc::ID, 0)?;
    write_field(&mut list, register::start_draw_func0::CONFIGURING, 0)?;
    list.write_register(register::drawelements::ID, 1)?;
    run_faulty(&list, Code::AddressOutsideMemory);
    let mut emulator = Emulator::new();
    emulator.skip_draws_after(0);
    assert_eq!(emulator.run(&list)?.findings(), []);
    Ok(())
}
