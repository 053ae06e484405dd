//! Geometry shaders.

use magpie_cmdlist::shader::GeometryMode;

use super::*;

const INDICES: u32 = FREE_MEMORY + 0x1000;

/// Draws two triangles that cover the lower half of the window. Only the first vertex of each is red.
fn drawn_through(mode: GeometryMode, code: &str) -> CommandList {
    let mut list = canvas(8, 8);
    let corner = |x, y, red| [at(x, y, 0.5), [red, 0.0, 0.0, 1.0]];
    let corners = [corner(0.0, 0.0, 0.25), corner(1.0, 0.0, 0.0), corner(0.0, 0.5, 0.0), corner(1.0, 0.5, 0.25)];
    let is_variable = matches!(mode, GeometryMode::Variable { .. });
    let indices: &[u8] = if is_variable { &[3, 0, 1, 2, 4, 3, 2, 1, 0] } else { &[0, 1, 2, 3, 2, 1] };
    load_vertices(&mut list, &corners).unwrap();
    list.load(INDICES, indices).unwrap();
    list.set_culling(Culling::Back).unwrap();
    list.set_shaders(&pass_through(&COLORED), &shader(code, &COLORED).geometry(mode), 3).unwrap();
    list.set_integer_uniform(Unit::Geometry, 0, [255, 0, 0, 0]).unwrap();
    list.draw_elements(Primitive::Geometry, INDICES, IndexFormat::U8, indices.len() as u32).unwrap();
    list
}

/// Emits one triangle. `color` is code that writes `o1`.
fn emitting([a, b, c]: [&str; 3], color: &str, flags: &str) -> String {
    let vertex = |slot: &str, position: &str| format!("setemit {slot} \n mov o0, {position} \n {color} \n emit \n");
    [vertex("0", a), vertex("1", b), vertex(&format!("2, {flags}"), c)].concat() + "end"
}

#[test]
fn each_mode_puts_its_vertices_in_their_registers() {
    let fixed = GeometryMode::Fixed { vertices: 3, first_uniform: 10 };
    for (mode, code) in [
        (GeometryMode::Point, emitting(["v0", "v2", "v4"], "mov o1, v1", "prim")),
        (GeometryMode::Point, emitting(["v2", "v0", "v4"], "mov o1, v1", "prim inv")),
        (fixed, emitting(["c10", "c12", "c14"], "mov o1, c11", "prim")),
        (GeometryMode::Variable { full_vertices: 1 }, emitting(["c1", "c3", "c4"], "mov o1, c2", "prim")),
        (GeometryMode::Variable { full_vertices: 2 }, emitting(["c1", "c3", "c5"], "mov o1, c2", "prim")),
    ] {
        assert_window(&drawn_through(mode, &code), |_, y| [if y < 4 { 64 } else { 0 }, 0, 0, 255]);
    }
}

#[test]
fn the_variable_mode_gives_each_primitive_its_size() {
    let code = emitting(["c1", "c3", "c4"], "mov r0, c2 \n mul o1, c0.x, r0", "prim");
    let list = drawn_through(GeometryMode::Variable { full_vertices: 1 }, &code);
    let red = |x, y| if 2 * x + 4 * y < 13 { 192 } else { 255 };
    assert_window(&list, |x, y| [if y < 4 { red(x, y) } else { 0 }, 0, 0, 255]);
}

#[test]
fn an_output_that_is_not_written_is_that_of_two_emits_before() {
    let code = "
        setemit 0 \n mov o0, v0 \n mov o1, v1 \n emit
        setemit 1 \n mov o0, v0 \n mov o1, v1.w \n emit
        setemit 1 \n mov o0, v2 \n emit
        setemit 2 \n emit
        setemit 2, prim \n mov o0, v4 \n emit
        setemit 2 \n emit
        end";
    assert_window(&drawn_through(GeometryMode::Point, code), |_, y| [if y < 4 { 64 } else { 0 }, 0, 0, 255]);
}

#[test]
fn endless_or_excessive_output_is_dropped() {
    for (ending, code) in [
        ("again: \n emit \n jmpu !b0, again \n end", Code::EndlessShader),
        ("for i0 \n for i0 \n emit \n .end \n .end \n end", Code::DrawTooLarge),
    ] {
        let program = emitting(["v0", "v2", "v4"], "mov o1, v1", "prim").replace("end", ending);
        let list = drawn_through(GeometryMode::Point, &program);
        let pixels = window(&run_faulty(&list, code), &list, VRAM.start);
        assert!(pixels.iter().all(|pixel| pixel.2.to_be_bytes() == CLEAR), "{code}");
    }
}
