//! Small draws share batches of vertices, and nothing shows it.

use magpie_emu::Options;

use super::*;

const SIDE: u32 = 64;
/// A quad's side is an eighth of the window's.
const QUADS: u32 = 64;

/// A unit square for each draw, which `c0` scales, `c1` moves and `c2` colours. `color` gives each draw's `c2`.
fn grid(code: &str, color: impl Fn(u32) -> Vector) -> Result<CommandList, magpie_cmdlist::Error> {
    let mut list = canvas(SIDE, SIDE).allow_hazards();
    list.set_shader(&shader(&format!("mul r0, c0, v0 \n add o0, c1, r0 \n {code} \n end"), &COLORED))?;
    load_vertices(&mut list, &[(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)].map(|(x, y)| [[x, y, 0.0, 1.0]]))?;
    let indices = FREE_MEMORY + 0x1000;
    list.load(indices, &[0, 1, 2, 2, 1, 3])?;
    for nth in 0..QUADS {
        let [x, y, z, _] = at((nth % 8) as f32 / 8.0, (nth / 8) as f32 / 8.0, 0.5);
        load_uniforms(&mut list, &[[0.25, 0.25, 0.0, 1.0], [x, y, z, 0.0], color(nth)])?;
        if nth % 5 == 0 {
            // Some draws of a batch then have another plan.
            list.set_blend(adding().filter(|_| nth % 2 == 0))?;
        }
        if nth % 3 == 0 {
            list.draw_elements(Primitive::Triangles, indices, IndexFormat::U8, 6)?;
        } else {
            list.draw_arrays(Primitive::Strip, 0, 4)?;
        }
    }
    Ok(list)
}

fn own_color(nth: u32) -> Vector {
    [nth as f32 / 256.0, (QUADS - nth) as f32 / 256.0, 0.0, 1.0]
}

#[test]
fn each_draw_has_its_own_uniforms() -> Outcome {
    for code in ["mov o1, c2", "mova a0.x, v0.z \n mov o1, c2[a0.x]"] {
        assert_window(&grid(code, own_color)?, |x, y| {
            let nth = y / 8 * 8 + x / 8;
            [nth as u8, (QUADS - nth) as u8, 0, 255]
        });
    }
    Ok(())
}

/// Helpers begin on a long list while it runs, and a short one is not theirs to touch.
#[test]
fn long_and_short_lists_in_turn_draw_the_same_on_any_threads() -> Outcome {
    let mut list = grid("mov o1, c2", own_color)?;
    list.set_blend(adding())?;
    for nth in 0..100 {
        for _ in 0..if nth % 4 == 0 { 120 } else { 1 } {
            list.draw_arrays(Primitive::Strip, 0, 4)?;
        }
        // A load ends the list.
        list.load(FREE_MEMORY + 0x2000, &[0])?;
        let [x, y, z, _] = at((nth % 8) as f32 / 8.0, (nth / 8 % 8) as f32 / 8.0, 0.5);
        load_uniforms(&mut list, &[[0.25, 0.25, 0.0, 1.0], [x, y, z, 0.0], [0.0, 0.0, 1.0 / 256.0, 0.0]])?;
    }
    let alone = render(&list);
    assert!(alone != render(&grid("mov o1, c2", own_color)?));
    for threads in [2, 8] {
        let mut emulator = Emulator::with_options(&Options::default().threads(threads.try_into().unwrap()));
        assert!(emulator.run(&list)?.top_screen().unwrap() == alone, "on {threads} threads");
    }
    Ok(())
}

#[test]
fn extreme_values_and_mistakes_stay_with_their_draws() -> Outcome {
    let color = |nth| match nth % 11 {
        3 => [f32::INFINITY, 0.5, 0.5, 1.0],
        7 => [1e-30, f32::NAN, 0.5, 1.0],
        _ => own_color(nth),
    };
    for code in ["mul o1, c2, v0.xyww", "mov o1.xyz, c2", "mov o1, c2 \n mov o1, c2"] {
        let list = grid(code, color)?;
        let (mut together, mut singly) = (Emulator::new(), Emulator::new());
        for command in &list {
            together.execute(&command)?;
            // With an observer, each draw is a pass of its own.
            singly.execute_with(&command, |_| {})?;
        }
        assert_eq!(window(&together, &list, VRAM.start), window(&singly, &list, VRAM.start), "{code}");
        assert_eq!(together.findings(), singly.findings(), "{code}");
    }
    Ok(())
}
