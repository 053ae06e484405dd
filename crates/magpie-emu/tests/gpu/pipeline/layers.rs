//! Draws that lie over one another. A pass leaves out the pixels that later draws replace, and none may miss them.

use super::random::Random;
use super::*;

/// Shares of the window, at any depth, with any mixture of the states that decide whether a draw hides another.
fn add_layer(list: &mut CommandList, random: &mut Random) -> Outcome {
    let stencil = StencilTest::new(Comparison::GreaterEqual, 2).pass(StencilAction::Increment);
    list.set_blend(random.one_in(3).then(Blend::default))?;
    list.set_alpha_test(random.one_in(4).then_some((Comparison::Greater, 128)))?;
    list.set_stencil_test(random.one_in(6).then_some(stencil))?;
    list.set_depth_test(random.one_in(2).then_some(Comparison::Greater), random.one_in(2))?;
    list.set_color_mask([(); 4].map(|()| !random.one_in(12)))?;
    let count = 3 * (1 + random.below(8));
    let mut share = || random.below(101) as f32 / 100.0;
    let vertices: Vec<_> = (0..count).map(|_| [at(share(), share(), share()), [(); 4].map(|()| share())]).collect();
    list.draw_immediate(Primitive::Triangles, &vertices)
}

#[test]
fn a_pass_draws_what_its_draws_do_one_at_a_time() -> Outcome {
    for seed in 0..24 {
        let (mut list, mut random) = (canvas(72, 40), Random(seed));
        list.set_shader(&pass_through(&COLORED))?;
        (0..16).try_for_each(|_| add_layer(&mut list, &mut random))?;
        // An observer has each draw rendered before the next.
        let mut singly = Emulator::new();
        list.into_iter().try_for_each(|command| singly.execute_with(&command, |_| {}))?;
        let (together, target) = (run(&list), list.target().unwrap());
        for buffer in [target.address, target.depth.unwrap().0] {
            assert!(window(&together, &list, buffer) == window(&singly, &list, buffer), "seed {seed}");
        }
    }
    Ok(())
}

#[test]
fn every_layer_counts_when_a_band_has_more_than_are_shaded_at_once() -> Outcome {
    let mut list = canvas(32, 1024);
    list.set_depth_test(None, false)?;
    list.set_blend(adding())?;
    (0..40).try_for_each(|_| paint(&mut list, [1, 2, 3, 0], 0.5))?;
    assert_eq!(only_color(&list), [40, 80, 120, 255]);
    Ok(())
}
