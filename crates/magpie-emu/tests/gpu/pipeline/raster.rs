//! Which pixels a triangle covers, where they lie in memory, and their depths.

use magpie_pica::register::*;

use super::random::Random;
use super::*;

fn white(list: &mut CommandList, position: impl Fn(f32, f32) -> Vector) -> Outcome {
    list.set_shader(&pass_through(&COLORED))?;
    cover(list, |x, y| [position(x, y), [1.0; 4]])
}

fn blocked_canvas() -> CommandList {
    let mut list = CommandList::default();
    list.set_target(&Target::new(VRAM.start, 64, 64).depth(Some((SPARE_VRAM, DepthFormat::D24S8))).block32(true))
        .unwrap();
    list.clear_color(CLEAR).unwrap();
    list.clear_depth(0.0, 0).unwrap();
    list
}

#[test]
fn a_mesh_covers_each_pixel_once() -> Outcome {
    for seed in 0..24 {
        let mut random = Random(seed);
        // Inner vertices lie on centres and corners of pixels, where edges tie. Outer ones may need clipping.
        let reach = [0.0, 3.0, 700.0, 30_000.0][seed as usize % 4];
        let mut coordinate = |line: usize| match line {
            0 => -reach / 64.0,
            8 => 1.0 + reach / 64.0,
            _ => (8.0 * line as f32 + (random.below(7) as f32 - 3.0) / 2.0) / 64.0,
        };
        let grid: Vec<_> = (0..81).map(|nth| at(coordinate(nth % 9), coordinate(nth / 9), 0.5)).collect();
        // A cell is cut along whichever diagonal lies inside it.
        let area = |[a, b, c]: [Vector; 3]| (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1]);
        let triangles = (0..64).map(|cell| cell / 8 * 9 + cell % 8).flat_map(|first| {
            let [a, b, c, d] = [0, 1, 10, 9].map(|step| grid[first + step]);
            if area([a, b, c]) > 0.0 && area([a, c, d]) > 0.0 { [a, b, c, d, c, a] } else { [a, b, d, d, c, b] }
        });
        let mut list = canvas(64, 64);
        list.set_blend(adding())?;
        list.set_shader(&pass_through(&COLORED))?;
        let vertices: Vec<_> = triangles.map(|position| [position, [1.5 / 256.0, 0.0, 0.0, 0.0]]).collect();
        list.draw_immediate(Primitive::Triangles, &vertices)?;
        assert_window(&list, |_, _| [1, 0, 0, 255]);
    }
    Ok(())
}

#[test]
fn a_centre_on_an_edge_goes_to_the_greater_side() -> Outcome {
    for (shift, covered) in [(0.0, 1..5), (1.0 / 256.0, 2..6)] {
        let mut list = canvas(8, 8);
        let place = |share: f32| (1.5 + shift + 4.0 * share) / 8.0;
        white(&mut list, |x, y| at(place(x), place(y), 0.5))?;
        assert_window(&list, |x, y| full_where(covered.contains(&x) && covered.contains(&y)));
    }
    Ok(())
}

#[test]
fn the_depth_range_and_the_user_plane_cut_triangles() -> Outcome {
    let mut list = canvas(8, 8);
    list.set_clip_plane(Some([0.0, -1.0, 0.0, 0.25]))?;
    white(&mut list, |x, y| at(x, y, 2.0 * x - 0.5))?;
    assert_window(&list, |x, y| full_where((2..6).contains(&x) && y < 5));
    Ok(())
}

#[test]
fn the_scissor_box_can_be_a_hole() -> Outcome {
    let mut list = canvas(16, 16);
    list.set_scissor(Scissor::Outside, Window::new(6, 9).origin([3, 2]))?;
    paint(&mut list, FULL, 0.5)?;
    assert_window(&list, |x, y| full_where(!((3..9).contains(&x) && (2..11).contains(&y))));
    Ok(())
}

#[test]
fn an_unflipped_buffer_has_the_same_pixels_in_rows_from_zero() -> Outcome {
    for is_flipped in [true, false] {
        let mut list = canvas(8, 8);
        write_field(&mut list, framebuffer_dim::FLIP, is_flipped.into())?;
        write_field(&mut list, renderbuf_dim::FLIP, is_flipped.into())?;
        list.set_culling(Culling::Back)?;
        list.set_scissor(Scissor::Outside, Window::new(1, 1).origin([1, 2]))?;
        white(&mut list, |x, y| at(x / 2.0, (0.5 + 3.0 * y) / 8.0, 0.5))?;
        let is_covered = |x, y| x < 4 && y < 3 && (x, y) != (1, 2);
        assert_window(&list, |x, y| full_where(is_covered(x, if is_flipped { y } else { 7 - y })));
    }
    Ok(())
}

#[test]
fn a_block_of_32_holds_its_tiles_in_rows() -> Outcome {
    // Column 43 of row 50 is in block 3, tile 9 of that, and column 3 of row 2 of that.
    let index = 3 * 1024 + 9 * 64 + 0b1101;
    let mut list = blocked_canvas();
    list.set_depth_test(None, true)?;
    list.set_scissor(Scissor::Inside, Window::new(1, 1).origin([43, 63 - 50]))?;
    paint(&mut list, FULL, 0.5)?;
    let emulator = run(&list);
    for (address, cleared) in [(VRAM.start, u32::from_be_bytes(CLEAR)), (SPARE_VRAM, 0)] {
        let drawn: Vec<_> = (0..64 * 64).filter(|&index| word(&emulator, address, index) != cleared).collect();
        assert_eq!(drawn, [index]);
    }
    Ok(())
}

#[test]
fn colours_and_a_w_buffer_follow_the_perspective() -> Outcome {
    for is_w_buffer in [false, true] {
        let mut list = canvas(8, 8);
        list.set_depth_test(None, true)?;
        list.set_depth_map(DepthMap::default().scale(-0.5).offset(0.125).w_buffer(is_w_buffer))?;
        list.set_shader(&pass_through(&COLORED))?;
        cover(&mut list, |x, y| [at(x, y, 0.25).map(|axis| axis * (1.0 + x)), [x, 0.0, 0.0, 1.0]])?;
        // 1/w falls evenly from 1 to a half, and red is w − 1.
        let w = |x: u32| 1.0 / (1.0 - (f64::from(x) + 0.5) / 16.0);
        assert_window(&list, |x, _| [(256.0 * (w(x) - 1.0)) as u8, 0, 0, 255]);
        for (x, _, depth) in window(&run(&list), &list, list.target()?.depth.unwrap().0) {
            let expected = 0.25 * if is_w_buffer { w(x) } else { 1.0 } * f64::from(0xFF_FFFF);
            assert!((f64::from(depth) - expected).abs() < 4.0, "{depth} is not {expected} at {x}");
        }
    }
    Ok(())
}

#[test]
fn early_depth_compares_twelve_bits_and_lets_ties_through() -> Outcome {
    let step = 1.0 / 4096.0;
    for (function, depth, is_drawn) in [
        (EarlyComparison::Greater, 0.5 + 1.5 * step, true),
        (EarlyComparison::Greater, 0.5 + 0.25 * step, true),
        (EarlyComparison::GreaterEqual, 0.5 - 0.5 * step, false),
        (EarlyComparison::Less, 0.5 - 0.5 * step, true),
        (EarlyComparison::Less, 0.5 + 0.75 * step, true),
        (EarlyComparison::LessEqual, 0.5 + 1.5 * step, false),
    ] {
        let mut list = blocked_canvas();
        list.set_early_depth_test(Some((function, 0x80_0800)))?;
        paint(&mut list, FULL, depth)?;
        assert_eq!(only_color(&list), full_where(is_drawn), "{function:?} at {depth}");
    }
    Ok(())
}

#[test]
fn early_depth_that_is_not_cleared_loses_pixels() -> Outcome {
    for (tests_alpha, is_cleared, is_drawn) in [(false, false, false), (false, true, true), (true, false, true)] {
        let mut list = blocked_canvas();
        list.set_early_depth_test(Some((EarlyComparison::Greater, 0)))?;
        list.set_depth_test(Some(Comparison::Greater), true)?;
        list.set_alpha_test(tests_alpha.then_some((Comparison::Greater, 0)))?;
        paint(&mut list, CLEAR, 0.75)?;
        list.clear_depth(0.0, 0)?;
        write_field(&mut list, earlydepth_clear::START, is_cleared.into())?;
        paint(&mut list, FULL, 0.5)?;
        assert_eq!(only_color(&list), full_where(is_drawn), "{tests_alpha}, {is_cleared}");
    }
    Ok(())
}
