//! A pixel's history agrees with the picture, and names the test that rejected each fragment.

use magpie_cmdlist::shader::Shader;
use magpie_cmdlist::state::*;
use magpie_cmdlist::{Command, CommandList};
use magpie_emu::{BufferCopy, BufferKind, Emulator, FragmentTest, PixelHistory, PixelSearch, PixelWriter, Screen};
use std::borrow::Borrow;

use crate::scene::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 100];

fn commands(list: &CommandList) -> Vec<Command> {
    list.into_iter().map(|command| Borrow::<Command>::borrow(&command).clone()).collect()
}

fn history(list: &CommandList, position: [u32; 2]) -> PixelHistory {
    let (mut first, mut second, mut search) = (Emulator::new(), Emulator::new(), PixelSearch::default());
    for command in commands(list) {
        search.note(&first, &command);
        first.execute(&command).unwrap();
    }
    let mut history = search.history(&first, Screen::Top, position).unwrap();
    commands(list).iter().for_each(|command| second.execute_around(command, |draw| history.observe(draw)).unwrap());
    history
}

#[test]
fn each_test_is_named_when_it_rejects() -> Outcome {
    type Setter = fn(&mut CommandList) -> Outcome;
    let cases: [(Option<FragmentTest>, Setter); 7] = [
        (None, |_| Ok(())),
        (Some(FragmentTest::Scissor), |list| list.set_scissor(Scissor::Inside, Window::new(1, 1))),
        (Some(FragmentTest::Scissor), |list| list.set_scissor(Scissor::Outside, Window::new(32, 64))),
        (Some(FragmentTest::EarlyDepth), |list| list.set_early_depth_test(Some((EarlyComparison::Greater, 0xFF_FFFF)))),
        (Some(FragmentTest::Alpha), |list| {
            list.set_depth_test(Some(Comparison::Never), true)?;
            list.set_alpha_test(Some((Comparison::Greater, 100)))
        }),
        (Some(FragmentTest::Stencil), |list| list.set_stencil_test(Some(StencilTest::new(Comparison::Equal, 8)))),
        (Some(FragmentTest::Depth), |list| list.set_depth_test(Some(Comparison::Less), true)),
    ];
    for (test, set) in cases {
        let mut list = canvas(64, 32).allow_hazards();
        list.set_blend(None)?;
        list.set_depth_test(Some(Comparison::Always), true)?;
        paint(&mut list, RED, 0.25)?;
        set(&mut list)?;
        paint(&mut list, GREEN, 0.5)?;
        let history = history(&list, [41, 5]);
        let [first, second] = &Vec::from(history.fragments)[..] else { panic!("two fragments for {test:?}") };
        assert_eq!(history.origin.map(|origin| origin.writer), Some(PixelWriter::Fill));
        assert_eq!((first.rejected_by, first.before.color, first.after.depth), (None, [0, 0, 0, 255], Some(0x3F_FFFF)));
        assert_eq!((second.draw, second.rejected_by, second.before), (1, test, first.after));
        assert_eq!((second.depth, second.vertex_color, second.stages), (0x7F_FFFF, GREEN, [GREEN; 6]));
        assert_eq!(second.after.color, if test.is_some() { RED } else { GREEN });
        assert_eq!(Some(second.after.color), render(&list).pixel(41, 5));
    }
    Ok(())
}

#[test]
fn fragments_of_one_draw_see_each_other_and_culled_triangles_are_counted() -> Outcome {
    let mut list = canvas(8, 8);
    list.set_depth_test(Some(Comparison::Greater), true)?;
    let shader: Shader = pass_through(&[Semantic::POSITION, Semantic::COLOR]);
    list.set_shader(&shader)?;
    // The first has no area, and the others are so large that they are clipped.
    let triangle = |(size, depth): (f32, f32)| {
        [[-1.0, -1.0], [size, -1.0], [-1.0, size]].map(|[across, down]| [clip(across, down, depth), [1.0; 4]])
    };
    let triangles = [(-1.0, 0.9), (900.0, 0.5), (900.0, 0.25), (900.0, 0.75)].map(triangle);
    list.draw_immediate(Primitive::Triangles, triangles.as_flattened())?;
    let fragments = history(&list, [2, 5]).fragments;
    let outcomes: Vec<_> = fragments.iter().map(|fragment| (fragment.triangle, fragment.rejected_by)).collect();
    assert_eq!(outcomes, [(1, None), (2, Some(FragmentTest::Depth)), (3, None)]);
    Ok(())
}

#[test]
fn a_long_history_keeps_its_end() -> Outcome {
    let mut list = canvas(8, 8);
    list.set_shader(&pass_through(&[Semantic::POSITION]))?;
    let triangle = [[0.0, 0.0], [2.0, 0.0], [0.0, 2.0]].map(|[across, down]| [clip(across, down, 0.5)]);
    list.draw_immediate(Primitive::Triangles, &triangle.repeat(PixelHistory::MAX_FRAGMENTS + 2))?;
    let history = history(&list, [1, 1]);
    assert_eq!((history.earlier_fragments, history.fragments[0].triangle), (2, 2));
    Ok(())
}

#[test]
fn changed_pixels_add_up_to_the_picture() -> Outcome {
    let mut list = canvas(24, 16);
    paint(&mut list, RED, 0.25)?;
    list.set_scissor(Scissor::Inside, Window::new(3, 5).origin([6, 7]))?;
    paint(&mut list, GREEN, 0.5)?;
    let (mut emulator, mut copy) = (Emulator::new(), BufferCopy::default());
    let mut counts = Vec::new();
    for command in commands(&list) {
        emulator.execute_around(&command, |draw| {
            let changed = copy.update(draw, BufferKind::Color);
            assert!(changed.is_sorted());
            let picture = draw.buffer(BufferKind::Color).unwrap();
            for (pixel, word) in (0..).zip(copy.pixels()) {
                assert_eq!(picture.pixel(pixel / 16, 15 - pixel % 16), Some(word.to_be_bytes()));
            }
            counts.push(changed.len());
        })?;
    }
    assert_eq!(counts, [24 * 16, 24 * 16, 0, 15]);
    Ok(())
}
