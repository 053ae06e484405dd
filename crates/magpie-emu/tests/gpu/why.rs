//! The verdicts on draws, against what a change of each one's colour does to the picture.

use magpie_cmdlist::CommandList;
use magpie_cmdlist::state::{Blend, Comparison, Scissor, Window};
use magpie_emu::{Cause, FragmentTest, Why};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::scene::*;

/// A rectangle of one colour.
#[derive(Clone, Debug)]
struct Layer {
    corner: [i16; 2],
    size: [u16; 2],
    alpha: u8,
    depth: f32,
    tests_depth: bool,
}

fn layers() -> impl Strategy<Value = Vec<Layer>> {
    let alpha = prop::sample::select(vec![0, 128, 255, 255]);
    let layer = ([0..8i16, 0..8i16], [1..=16u16, 1..=16u16], alpha, 0.1..0.9f32, any::<bool>());
    let layer =
        layer.prop_map(|(corner, size, alpha, depth, tests_depth)| Layer { corner, size, alpha, depth, tests_depth });
    prop::collection::vec(layer, 1..=5)
}

/// Paints each layer grey, or the one numbered `marked` red.
fn scene(layers: &[Layer], marked: Option<usize>) -> Result<CommandList, magpie_cmdlist::Error> {
    let mut list = canvas(24, 24);
    list.set_blend(Some(Blend::default()))?;
    for (number, layer) in layers.iter().enumerate() {
        let window = Window::new(layer.size[0].into(), layer.size[1].into()).origin(layer.corner.map(Into::into));
        list.set_scissor(Scissor::Inside, window)?;
        list.set_depth_test(layer.tests_depth.then_some(Comparison::Greater), true)?;
        let grey = 20 + 24 * number as u8;
        paint(&mut list, [if marked == Some(number) { 255 } else { grey }, grey, grey, layer.alpha], layer.depth)?;
    }
    Ok(list)
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(19), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_draw_is_visible_just_where_its_color_matters(layers in layers()) {
        let list = scene(&layers, None).unwrap();
        let (picture, verdicts) = (render(&list), Why::of(&list).unwrap());
        prop_assert_eq!(verdicts.len(), layers.len());
        for (number, verdict) in verdicts.iter().enumerate() {
            let marked = render(&scene(&layers, Some(number)).unwrap());
            let changed = picture.pixels().iter().zip(marked.pixels()).filter(|(plain, marked)| plain != marked).count();
            prop_assert_eq!(verdict.counts.visible, changed as u64, "{:#?}", verdict);
            prop_assert_eq!(verdict.loss.is_none(), changed > 0);
        }
    }
}

#[test]
fn each_test_is_charged_with_the_fragments_that_it_rejects_first() -> Outcome {
    let mut list = canvas(16, 16);
    list.set_depth_test(Some(Comparison::Greater), true)?;
    list.set_scissor(Scissor::Inside, Window::new(4, 16))?;
    paint(&mut list, [255, 0, 0, 255], 0.75)?;
    list.set_scissor(Scissor::Inside, Window::new(16, 10))?;
    list.set_alpha_test(Some((Comparison::Greater, 9)))?;
    paint(&mut list, [0, 255, 0, 255], 0.5)?;
    paint(&mut list, [0, 0, 255, 0], 0.9)?;

    let verdicts = Why::of(&list)?;
    let counts = &verdicts[1].counts;
    assert_eq!((counts.vertices, counts.triangles, counts.fragments, counts.written), (4, 2, 256, 120));
    assert_eq!(counts.rejected, [(FragmentTest::Scissor, 96), (FragmentTest::Depth, 40)]);
    assert_eq!(verdicts[2].counts.rejected, [(FragmentTest::Scissor, 96), (FragmentTest::Alpha, 160)]);
    assert_eq!(verdicts.iter().map(|it| it.cause()).collect::<Vec<_>>(), [None, None, Some(Cause::AlphaTest)]);
    Ok(())
}
