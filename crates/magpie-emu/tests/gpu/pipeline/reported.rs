//! Behaviour that others have seen on a console, or have read from its documents.

use magpie_cmdlist::shader::GeometryMode;
use magpie_pica::register::*;

use super::*;

const GREEN: Color = [0, 255, 0, 255];

/// The corners of a strip that covers the window, with these shares of red.
fn strip(reds: [f32; 4]) -> [[Vector; 2]; 4] {
    std::array::from_fn(|nth| [at((nth % 2) as f32, (nth / 2) as f32, 0.5), [reds[nth], 0.0, 0.0, 1.0]])
}

/// A geometry shader that emits its three vertices with the colour that `coloring` leaves in `r0`.
fn relay(coloring: &str, flags: &str) -> Shader {
    let emit = |slot: &str, position: &str| format!("setemit {slot} \n mov o0, {position} \n mov o1, r0 \n emit \n");
    let code = [format!("{coloring} \n"), emit("0", "v0"), emit("1", "v2"), emit(&format!("2, prim {flags}"), "v4")];
    shader(&(code.concat() + "end"), &COLORED).geometry(GeometryMode::Point)
}

/// A list with one triangle that covers the window, and `geometry` bound.
fn covering_through(geometry: &Shader) -> CommandList {
    let mut list = canvas(8, 8);
    let corners = [(0.0, 0.0), (2.0, 0.0), (0.0, 2.0)].map(|(x, y)| [at(x, y, 0.5), [0.0, 1.0, 0.0, 1.0]]);
    load_vertices(&mut list, &corners).unwrap();
    list.set_shaders(&pass_through(&COLORED), geometry, 3).unwrap();
    list
}

#[test]
fn culling_mode_3_drops_nothing() -> Outcome {
    for order in [[0, 1, 2, 3], [1, 0, 3, 2]] {
        let mut list = canvas(8, 8);
        list.set_shader(&pass_through(&COLORED))?;
        write_field(&mut list, faceculling_config::MODE, 3)?;
        list.draw_immediate(Primitive::Strip, &order.map(|nth| strip([1.0; 4])[nth]))?;
        assert_eq!(only_color(&list), [255, 0, 0, 255]);
    }
    Ok(())
}

#[test]
fn flat_shading_gives_each_triangle_its_third_colour() -> Outcome {
    let mut list = canvas(8, 8);
    list.set_shader(&pass_through(&COLORED))?;
    write_field(&mut list, flat_shading::ENABLE, 1)?;
    list.draw_immediate(Primitive::Strip, &strip([1.0, 0.0, 0.25, 0.5]))?;
    assert_window(&list, |x, y| [if x + y < 7 { 64 } else { 128 }, 0, 0, 255]);
    Ok(())
}

#[test]
fn a_triangle_that_reaches_a_million_pixels_off_the_window_is_drawn_as_any_other() -> Outcome {
    let mut list = canvas(8, 8);
    list.set_shader(&pass_through(&COLORED))?;
    let corners = [(0.5, 0.5), (125_000.0, 0.5), (0.5, 125_000.0)].map(|(x, y)| [at(x, y, 0.5), [1.0; 4]]);
    list.draw_immediate(Primitive::Triangles, &corners)?;
    assert_window(&list, |x, y| full_where(x >= 4 && y >= 4));
    Ok(())
}

#[test]
fn a_strip_or_fan_takes_colours_into_a_draw_that_is_the_first_to_read_them() -> Outcome {
    for (primitive, order) in [(Primitive::Strip, [0, 1, 2, 3]), (Primitive::Fan, [0, 1, 3, 2])] {
        for ends_list in [false, true] {
            let mut list = canvas(8, 8);
            load_vertices(&mut list, &order.map(|nth| strip([0.25; 4])[nth]))?;
            list.set_shader(&pass_through(&COLORED))?;
            show(&mut list, Source::Constant)?;
            list.draw_arrays(primitive, 0, 2)?;
            if ends_list {
                list.load(SPARE_VRAM, &[0])?;
            }
            show(&mut list, Source::Primary)?;
            draw_on(&mut list, 2, 2)?;
            list.write_register(framebuffer_flush::ID, 1)?;
            assert_eq!(only_color(&list), [64, 0, 0, 255]);
        }
    }
    Ok(())
}

#[test]
fn only_the_geometry_primitive_is_inverted() -> Outcome {
    for (primitive, expected) in [(Primitive::Geometry, CLEAR), (Primitive::Triangles, GREEN)] {
        let mut list = covering_through(&relay("mov r0, v1", "inv"));
        list.set_culling(Culling::Back)?;
        list.draw_arrays(primitive, 0, 3)?;
        assert_eq!(only_color(&list), expected);
    }
    Ok(())
}

#[test]
fn emitted_vertices_make_a_strip() -> Outcome {
    let mut list = covering_through(&relay("mov r0, v1", ""));
    // Each primitive has no area. Only the strip's triangles between the two have any.
    let corners = [(0.0, 0.0), (0.0, 0.0), (2.0, 0.0), (0.0, 2.0), (0.0, 2.0), (0.0, 2.0)];
    load_vertices(&mut list, &corners.map(|(x, y)| [at(x, y, 0.5), [0.0, 1.0, 0.0, 1.0]]))?;
    let mut separate = list.clone();
    separate.draw_arrays(Primitive::Geometry, 0, 6)?;
    list.draw_arrays(Primitive::Strip, 0, 6)?;
    assert_eq!([only_color(&separate), only_color(&list)], [CLEAR, GREEN]);
    Ok(())
}

#[test]
fn a_geometry_shader_s_b15_stays_set_until_the_list_clears_it() -> Outcome {
    let mut list = covering_through(&relay("ifu b15 \n mov r0, v1 \n .else \n mov r0, v1.w \n .end", ""));
    list.draw_arrays(Primitive::Geometry, 0, 3)?;
    assert_eq!(only_color(&list), FULL);
    draw_on(&mut list, 0, 3)?;
    assert_eq!(only_color(&list), GREEN);
    list.write_register(sh_booluniform::IDS[1], 0)?;
    draw_on(&mut list, 0, 3)?;
    assert_eq!(only_color(&list), FULL);
    Ok(())
}

#[test]
fn vertex_uniforms_reach_a_geometry_unit_that_is_idle_and_shared() -> Outcome {
    let coloring = "mov r0, c9 \n ifu b3 \n for i2 \n add r0, c0, r0 \n .end \n .end \n mov r0.w, v1";
    for (stage, mode, expected) in [(0, 0, [192, 0, 0, 255]), (0, 1, CLEAR), (2, 0, CLEAR)] {
        let mut list = covering_through(&relay(coloring, ""));
        write_field(&mut list, geostage_config::GEOMETRY_SHADER, stage)?;
        write_field(&mut list, vsh_com_mode::SEPARATE, mode)?;
        load_uniforms(&mut list, &[[0.25, 0.0, 0.0, 0.0]])?;
        list.write_register(sh_booluniform::ID, 1 << 3)?;
        list.write_register(vsh_intuniform_i::IDS[2], 2)?;
        write_field(&mut list, geostage_config::GEOMETRY_SHADER, 2)?;
        write_field(&mut list, vsh_com_mode::SEPARATE, 1)?;
        list.draw_arrays(Primitive::Geometry, 0, 3)?;
        assert_eq!(only_color(&list), expected);
    }
    Ok(())
}

#[test]
fn a_geometry_shader_runs_though_its_unit_is_not_set_apart() -> Outcome {
    let mut list = covering_through(&relay("mov r0, v1", ""));
    write_field(&mut list, vsh_com_mode::SEPARATE, 0)?;
    draw_on(&mut list, 0, 3)?;
    assert_eq!(only_color(&list), GREEN);
    Ok(())
}

#[test]
fn the_scissor_box_includes_its_last_pixel_and_has_ten_bits() -> Outcome {
    let mut list = canvas(16, 16);
    list.set_scissor(Scissor::Inside, Window::new(1, 1))?;
    list.write_register(scissortest_pos::ID, 0xFC00_FC00 | 2 << 16 | 3)?;
    list.write_register(scissortest_dim::ID, 0xFC00_FC00 | 10 << 16 | 8)?;
    list.set_shader(&pass_through(&[Semantic::POSITION]))?;
    cover(&mut list, |x, y| [at(x, y, 0.5)])?;
    assert_window(&list, |x, y| full_where((3..=8).contains(&x) && (2..=10).contains(&y)));
    Ok(())
}

#[test]
fn the_viewport_s_corner_has_a_sign() -> Outcome {
    let mut list = canvas(16, 16);
    list.write_register(viewport_xy::ID, (1024 - 6) << 16 | (1024 - 4))?;
    list.set_shader(&pass_through(&[Semantic::POSITION]))?;
    cover(&mut list, |x, y| [at(x, y, 0.5)])?;
    assert_window(&list, |x, y| full_where(x < 12 && y < 10));
    Ok(())
}

#[test]
fn a_geometry_shader_starts_with_two_inputs() {
    let address = magpie_pica::map::internal_address(sh_inputbuffer_config::IDS[1]);
    assert_eq!(Emulator::new().read_register(address), Some(sh_inputbuffer_config::COUNT_MINUS_1.encode(1)));
}

#[test]
fn a_jump_that_ends_a_loop_is_never_taken() -> Outcome {
    let looping = "mov r0, c95 \n for i0 \n add r0, c0, r0 \n jmpu !b0, done \n .end";
    let mut program = assemble(&format!("{looping} \n add r0, c1, r0 \n done: \n mov o0, r0 \n end")).unwrap();
    // The assembler pads a loop that ends with a jump, so its end is moved back onto the jump.
    program.code[1] -= 1 << 10;
    let mut list = canvas(8, 8);
    list.set_shader(&Shader::new(&program, &[Semantic::POSITION])?)?;
    load_uniforms(&mut list, &[[1.0; 4], [10.0; 4]])?;
    list.set_integer_uniform(Unit::Vertex, 0, [3, 0, 1, 0])?;
    list.draw_immediate(Primitive::Triangles, &[[[0.0; 4]]])?;
    assert_eq!(results(&list), [[14.0; 4]]);
    Ok(())
}

#[test]
fn the_last_of_four_returns_in_a_row_is_missed() -> Outcome {
    // Words 0, 3, 6 and 9 each call the next with a length of 1, and word 12 does nothing. So each routine ends where
    // the one that it calls returns to.
    let call = |target: u32| format!(".word {:#x}", 0x24 << 26 | target << 10 | 1);
    let step = |level: u32| format!("{} \n mov o0, c{level} \n end \n", call(3 * level + 3));
    let text = (0..4).map(step).collect::<String>() + "nop \n end";
    let mut list = canvas(8, 8);
    list.set_shader(&shader(&text, &[Semantic::POSITION]))?;
    load_uniforms(&mut list, &[0.0, 1.0, 2.0, 3.0].map(|level| [level; 4]))?;
    list.draw_immediate(Primitive::Triangles, &[[[0.0; 4]]])?;
    assert_eq!(results(&list), [[1.0; 4]]);
    Ok(())
}

#[test]
fn gas_takes_the_greatest_density_that_was_drawn_as_full() -> Outcome {
    // The ramp is level from its eighth colour on, since the table's differences are coarser than its colours.
    let colors = std::array::from_fn(|step| [30 * step.min(7) as u8, 0, 0]);
    for (given, is_reset, red) in [(None, true, 210.0), (None, false, 120.0), (Some(2.0), true, 60.0)] {
        let mut list = canvas(8, 8);
        let screen = list.target()?;
        list.set_fog(Some(&Fog::new([0; 3], FogTable::new(|_| 1.0))))?;
        list.set_fog(None)?;
        list.set_target(&Target::new(SPARE_VRAM, 8, 8))?;
        list.set_fragment_mode(FragmentMode::Gas)?;
        for density in [255, 128] {
            list.clear_color([0; 4])?;
            if is_reset {
                list.reset_gas_density()?;
            }
            paint(&mut list, [density, 0, 0, 0], 0.5)?;
        }
        list.set_target(&screen)?;
        list.set_fragment_mode(FragmentMode::Color)?;
        list.set_texture(0, Some(&Texture::new(SPARE_VRAM, 8, 8, magpie_cmdlist::TextureFormat::Rgba8)))?;
        list.set_gas(Some(&Gas::new(colors).greatest_density(given)))?;
        cover_textured(&mut list, |x, y| [x, y, 0.0])?;
        assert_near(&list, [red / 255.0, 0.0, 0.0, 1.0]);
    }
    Ok(())
}
