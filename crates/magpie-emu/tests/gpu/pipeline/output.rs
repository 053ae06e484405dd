//! Blending, the tests, and the formats of the buffers.

use magpie_cmdlist::ColorFormat;
use magpie_pica::register::*;

use super::*;

const SOURCE: Color = [200, 100, 50, 150];
const DESTINATION: Color = [40, 90, 160, 170];
const CONSTANT: Color = [10, 250, 128, 70];

/// The word of the first pixel's stencil and depth.
fn stored_depth(list: &CommandList) -> u32 {
    word(&run(list), list.target().unwrap().depth.unwrap().0, 0)
}

/// A factor's weight for one channel. From 2 to 13, each odd factor is one minus the one before.
fn weight(factor: BlendFactor, channel: usize) -> u8 {
    let saturated = if channel == 3 { 255 } else { SOURCE[3].min(255 - DESTINATION[3]) };
    let weights = [
        0,
        SOURCE[channel],
        DESTINATION[channel],
        SOURCE[3],
        DESTINATION[3],
        CONSTANT[channel],
        CONSTANT[3],
        saturated,
    ];
    weights[factor as usize / 2] ^ (255 * (factor as u8 % 2))
}

#[test]
fn every_blend_equation_takes_rounded_products() -> Outcome {
    let product = |value: u8, weight: u8| ((u16::from(value) * u16::from(weight) + 127) / 255) as u8;
    for (equation, nth) in (0..8).flat_map(|equation| (0..15).map(move |nth| (equation, nth))) {
        let factor = |step: usize| BlendFactor::ALL[(nth + step * (equation as usize + 1)) % 15];
        let (factors, equations) = ([[factor(0), factor(1)], [factor(2), factor(3)]], [equation, (equation + 1) % 5]);
        let mut list = canvas(8, 8);
        list.clear_color(DESTINATION)?;
        list.set_blend(Some(Blend::default().color_factors(factors[0]).alpha_factors(factors[1]).constant(CONSTANT)))?;
        write_field(&mut list, blend_func::RGB_EQUATION, equations[0])?;
        write_field(&mut list, blend_func::ALPHA_EQUATION, equations[1])?;
        paint(&mut list, SOURCE, 0.5)?;
        let expected = std::array::from_fn(|channel| {
            let [new, old] = factors[channel / 3].map(|factor| weight(factor, channel));
            let (new, old) = (product(SOURCE[channel], new), product(DESTINATION[channel], old));
            match equations[channel / 3] {
                1 => new.saturating_sub(old),
                2 => old.saturating_sub(new),
                3 => new.min(old),
                4 => new.max(old),
                _ => new.saturating_add(old),
            }
        });
        let emulator = if equation < 5 { run(&list) } else { run_faulty(&list, Code::ReservedValue) };
        assert_eq!(word(&emulator, VRAM.start, 0).to_be_bytes(), expected, "{equations:?} with {factors:?}");
    }
    Ok(())
}

#[test]
fn each_logic_operation_gives_its_truth_table() -> Outcome {
    for (table, &operation) in (0..).zip(LogicOperation::ALL) {
        let mut list = canvas(8, 8);
        list.clear_color([0x55; 4])?;
        list.set_logic_operation(operation)?;
        list.set_color_mask([true, true, false, true])?;
        paint(&mut list, [0x33; 4], 0.5)?;
        assert_eq!(only_color(&list), [0x11 * table, 0x11 * table, 0x55, 0x11 * table], "{operation:?}");
    }
    Ok(())
}

#[test]
fn each_outcome_of_the_tests_takes_its_stencil_action() -> Outcome {
    use StencilAction::*;
    let actions = [Keep, Zero, Replace, Increment, Decrement, Invert, IncrementWrap, DecrementWrap];
    for (old, results) in [(0, [0, 0, 0x5A, 1, 0, 255, 1, 255]), (255, [255, 0, 0x5A, 255, 254, 0, 0, 254])] {
        for (action, new) in actions.into_iter().zip(results) {
            let (never, always) =
                (StencilTest::new(Comparison::Never, 0x5A), StencilTest::new(Comparison::Always, 0x5A));
            for (test, depth, is_drawn) in [
                (never.fail(action), 0.75, false),
                (always.depth_fail(action), 0.25, false),
                (always.pass(action), 0.75, true),
            ] {
                let mut list = canvas(8, 8);
                list.clear_depth(0.5, old)?;
                list.set_depth_test(Some(Comparison::Greater), false)?;
                list.set_stencil_test(Some(test))?;
                paint(&mut list, FULL, depth)?;
                assert_eq!((stored_depth(&list) >> 24, only_color(&list)), (new, full_where(is_drawn)), "{test:?}");
            }
        }
    }
    Ok(())
}

#[test]
fn stencil_masks_pick_bits_and_a_failed_alpha_test_changes_nothing() -> Outcome {
    for (alpha, expected) in [(101, 0xC3FF_FFFF), (100, 0x3300_0000)] {
        let mut list = canvas(8, 8);
        list.clear_depth(0.0, 0x33)?;
        list.set_alpha_test(Some((Comparison::Greater, 100)))?;
        list.set_depth_test(Some(Comparison::Greater), true)?;
        let test = StencilTest::new(Comparison::Equal, 0x53).compare_mask(0x0F).write_mask(0xF0);
        list.set_stencil_test(Some(test.pass(StencilAction::Invert).fail(StencilAction::Zero)))?;
        paint(&mut list, [alpha; 4], 1.0)?;
        assert_eq!(stored_depth(&list), expected);
    }
    Ok(())
}

#[test]
fn any_value_but_zero_allows_a_whole_write_and_depth_needs_no_test() -> Outcome {
    for allow in 0..4 {
        let mut list = canvas(8, 8);
        list.set_depth_test(None, true)?;
        write_field(&mut list, colorbuffer_write::ALLOW, allow)?;
        write_field(&mut list, depthbuffer_write::ALLOW, allow)?;
        paint(&mut list, SOURCE, 1.0)?;
        let expected = if allow == 0 { (CLEAR, 0) } else { (SOURCE, 0xFF_FFFF) };
        assert_eq!((only_color(&list), stored_depth(&list)), expected, "with {allow}");
    }
    Ok(())
}

#[test]
fn without_a_depth_buffer_the_depth_test_passes() -> Outcome {
    let mut list = canvas(8, 8).allow_hazards();
    list.set_target(&Target::new(VRAM.start, 8, 8))?;
    list.set_depth_test(Some(Comparison::Greater), true)?;
    paint(&mut list, FULL, 0.0)?;
    assert_eq!(only_color(&list), FULL);
    Ok(())
}

#[test]
fn narrow_buffers_keep_the_top_bits_after_every_fragment() -> Outcome {
    let formats: [(_, &[u8]); 4] = [
        (ColorFormat::Rgb8, &[0x4F, 0x8A, 0xCE]),
        (ColorFormat::Rgb565, &(0x19u16 << 11 | 0x21 << 5 | 0x09).to_le_bytes()),
        (ColorFormat::Rgba5551, &(0x19u16 << 11 | 0x10 << 6 | 0x09 << 1 | 1).to_le_bytes()),
        (ColorFormat::Rgba4, &0xC849u16.to_le_bytes()),
    ];
    for (format, pixel) in formats {
        let mut list = CommandList::default();
        list.set_target(&Target::new(VRAM.start, 8, 8).format(format))?;
        paint(&mut list, [0xCE, 0x84, 0x4F, 0x9F], 0.5)?;
        // Six steps of green come to something only where the buffer holds one step.
        list.set_blend(adding())?;
        (0..6).try_for_each(|_| paint(&mut list, [0, 1, 0, 0], 0.5))?;
        assert_eq!(run(&list).read_memory(VRAM.start, 64 * pixel.len()).unwrap(), pixel.repeat(64), "{format:?}");
    }
    Ok(())
}
