//! The combiners, fog and gas.

use super::*;

fn constant(color: Color) -> Combiner {
    Combiner::of(Combine::Replace, [Source::Constant]).constant(color)
}

#[test]
fn each_combiner_function_rounds_and_clamps() -> Outcome {
    use Combine::*;
    for (function, [a, b, c], expected) in [
        (Replace, [200, 100, 64], 200),
        (Modulate, [200, 101, 0], 79),
        (Modulate, [200, 102, 0], 80),
        (Modulate, [100, 2, 0], 1),
        (Add, [200, 50, 0], 250),
        (Add, [200, 100, 0], 255),
        (AddSigned, [200, 100, 0], 172),
        (AddSigned, [20, 100, 0], 0),
        (AddSigned, [200, 200, 0], 255),
        (Interpolate, [200, 100, 64], 125),
        (Subtract, [200, 50, 0], 150),
        (Subtract, [50, 200, 0], 0),
        (MultiplyAdd, [200, 100, 64], 142),
        (MultiplyAdd, [200, 200, 200], 255),
        (AddMultiply, [100, 50, 64], 38),
        (AddMultiply, [200, 100, 64], 64),
        // The sizes are 145 and 65, and then 144 and 64.
        (Dot3Rgba, [200, 160, 0], 3 * 37),
        (Dot3Rgba, [55, 95, 0], 3 * 36),
        (Dot3Rgba, [200, 95, 0], 0),
    ] {
        let mut list = canvas(8, 8);
        list.set_combiner_buffer([c; 4], 0, 0)?;
        let sources = [Source::Previous, Source::Constant, Source::PreviousBuffer];
        list.set_combiner(1, &Combiner::of(function, sources).constant([b; 4]))?;
        paint(&mut list, [a; 4], 0.5)?;
        assert_eq!(only_color(&list), [expected; 4], "{function:?} of {a}, {b} and {c}");
    }
    Ok(())
}

#[test]
fn operands_and_scales_are_apart_for_colour_and_alpha() -> Outcome {
    let stage = Combiner::of(Combine::Replace, [Source::Primary]);
    let taking = |color, alpha| stage.color_operands([color; 3]).alpha_operands([alpha; 3]);
    for (combiner, expected) in [
        (taking(ColorOperand::OneMinusColor, AlphaOperand::Red), [245, 235, 185, 10]),
        (taking(ColorOperand::Alpha, AlphaOperand::OneMinusGreen), [40, 40, 40, 235]),
        (taking(ColorOperand::OneMinusRed, AlphaOperand::Blue), [245, 245, 245, 70]),
        (taking(ColorOperand::Green, AlphaOperand::OneMinusAlpha), [20, 20, 20, 215]),
        (taking(ColorOperand::Blue, AlphaOperand::Alpha), [70, 70, 70, 40]),
        (stage.color_scale(CombinerScale::X4).alpha_scale(CombinerScale::X2), [40, 80, 255, 80]),
    ] {
        let mut list = canvas(8, 8);
        list.set_combiner(0, &combiner)?;
        paint(&mut list, [10, 20, 70, 40], 0.5)?;
        assert_eq!(only_color(&list), expected);
    }
    Ok(())
}

#[test]
fn the_combiner_buffer_lags_a_stage_behind() -> Outcome {
    // Stage n gives n + 1. Stages 0 and 2 store their colour, and stage 1 its alpha.
    for (reader, [color, alpha]) in [[0, 0], [9, 9], [1, 9], [1, 2], [3, 2], [3, 2]].into_iter().enumerate() {
        let mut list = canvas(8, 8);
        list.set_combiner_buffer([9; 4], 0b101, 0b010)?;
        (0..reader).try_for_each(|stage| list.set_combiner(stage, &constant([stage as u8 + 1; 4])))?;
        list.set_combiner(reader, &Combiner::of(Combine::Replace, [Source::PreviousBuffer]))?;
        paint(&mut list, FULL, 0.5)?;
        assert_eq!(only_color(&list), [color, color, color, alpha], "in stage {reader}");
    }
    Ok(())
}

#[test]
fn previous_in_the_first_stage_is_its_third_source() -> Outcome {
    for (third, expected) in [(Source::Constant, 7), (Source::Primary, 255), (Source::Previous, 0)] {
        let mut list = canvas(8, 8);
        list.set_combiner(
            0,
            &Combiner::of(Combine::Replace, [Source::Previous, Source::Primary, third]).constant([7; 4]),
        )?;
        paint(&mut list, FULL, 0.5)?;
        assert_eq!(only_color(&list), [expected; 4], "{third:?}");
    }
    Ok(())
}

#[test]
fn fog_mixes_by_its_table_and_leaves_alpha() -> Outcome {
    for (flip, clear) in [(false, 0.09), (true, 0.49)] {
        let mut list = canvas(8, 8);
        list.set_fog(Some(&Fog::new([0, 102, 255], FogTable::new(|depth| depth * depth)).flip(flip)))?;
        paint(&mut list, [255, 102, 0, 51], 0.3)?;
        assert_near(&list, [clear, 0.4, 1.0 - clear, 0.2]);
    }
    Ok(())
}

#[test]
fn the_density_pass_of_gas_keeps_two_sums() -> Outcome {
    // The surface is at 0.25, and gas has its full density half of the depth range before it.
    let layers = [(100, 0.5), (200, 0.875), (77, 0.125)];
    for (repeats, [plain, thinned]) in [(1, [300, 250]), (220, [0xFFFF, 55_000])] {
        let mut list = canvas(8, 8);
        list.clear_color([0; 4])?;
        list.clear_depth(0.25, 0)?;
        list.set_depth_test(Some(Comparison::Greater), true)?;
        list.set_gas(Some(&Gas::new([[0; 3]; 9]).delta_z(2.0)))?;
        list.set_gas(None)?;
        list.set_fragment_mode(FragmentMode::Gas)?;
        layers.repeat(repeats).into_iter().try_for_each(|(red, depth)| paint(&mut list, [red, 9, 9, 9], depth))?;
        assert_eq!(u32::from_be_bytes(only_color(&list)), plain << 16 | thinned);
    }
    Ok(())
}

#[test]
fn the_shading_pass_of_gas_indexes_its_colours_and_the_fog_table() -> Outcome {
    let colors = std::array::from_fn(|step| [30 * step as u8, 240 - 30 * step as u8, 0]);
    let gas = Gas::new(colors).greatest_density(Some(4.0)).attenuation(0.25);
    let lit = gas
        .clone()
        .input(GasInput::Light)
        .planar_light([0.2, 0.6, 0.4])
        .view_light([0.0, 0.4, 0.0])
        .light_direction(0.6);
    // The plain sum is a density of 2, and the thinned one of 1.
    for (gas, red, index) in [
        (gas.clone(), 0, 0.5),
        (gas.depth_density(true), 0, 0.25),
        (lit.clone(), 0, 0.2 + 0.4 * 0.6),
        (lit, 255, 0.2 + 0.4 * (1.0 - 0.4 * 0.5) + 0.4 * 0.6),
    ] {
        let mut list = canvas(8, 8);
        let sums = upload(&mut list, FREE_MEMORY, 8, |_, _| (510u32 << 16 | 255).to_be_bytes());
        list.set_texture(0, Some(&sums))?;
        list.set_combiner(0, &constant([red, 0, 0, 0]))?;
        list.set_fog(Some(&Fog::new([0; 3], FogTable::new(|input| 1.0 - input))))?;
        list.set_gas(Some(&gas))?;
        cover_textured(&mut list, |x, y| [x, y, 0.0])?;
        assert_near(&list, [index * 240.0 / 255.0, (1.0 - index) * 240.0 / 255.0, 0.0, 0.75]);
    }
    Ok(())
}
