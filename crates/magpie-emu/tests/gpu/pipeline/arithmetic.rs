//! What each shader instruction computes, wherever its operands come from.

use super::*;

const INF: f32 = f32::INFINITY;
const NAN: f32 = f32::NAN;
/// The least normal float24.
const LEAST: f32 = 1.0 / (1u64 << 62) as f32;

/// Runs `code`, which takes `A`, `B` and `C` and writes `o0`. Each operand in turn is an input, a uniform, a relative
/// uniform and the copy of a uniform, as far as the instruction has such a form.
#[track_caller]
fn check<const N: usize>(code: &str, operands: [Vector; N], expected: Vector) {
    let mut start = canvas(8, 8);
    load_vertices(&mut start, &[operands]).unwrap();
    load_uniforms(&mut start, &operands).unwrap();
    let mut uniform_forms = 0;
    for (varied, form) in (0..N).flat_map(|nth| ["r#", "v#", "c#", "c#[a0.x]", "r1#"].map(|form| (nth, form))) {
        let mut text = code.to_owned();
        for (nth, name) in ["A", "B", "C"].into_iter().enumerate().take(N) {
            let operand = if nth == varied { form } else { "r#" };
            text =
                format!("mov r#, v# \n mov r1#, c# \n {}", text.replace(name, operand)).replace('#', &nth.to_string());
        }
        let Ok(program) = assemble(&format!("mova a0.x, c95 \n {text} \n end")) else {
            assert!(form.starts_with('c'), "{text}");
            continue;
        };
        uniform_forms += usize::from(form == "c#");
        let mut list = start.clone();
        list.set_shader(&Shader::new(&program, &[Semantic::POSITION]).unwrap()).unwrap();
        list.draw_arrays(Primitive::Triangles, 0, 1).unwrap();
        let seen = results(&list)[0];
        let is_same =
            seen.iter().zip(expected).all(|(&seen, wanted)| seen == wanted || seen.is_nan() && wanted.is_nan());
        assert!(is_same, "{operands:?} give {seen:?}, not {expected:?}, in\n{text}");
    }
    assert!(uniform_forms > 0, "{code}");
}

/// Code that goes on to show `cmp.x` and `cmp.y` as the x and y of `o0`.
fn showing_comparisons(code: &str) -> String {
    let show = |axis: &str| format!("ifc cmp.{axis} \n sge r5.{axis}, r6, r6 \n .end");
    format!("mov r5, c95 \n mov r6, c95 \n {code} \n {} \n {} \n mov o0, r5", show("x"), show("y"))
}

#[test]
fn ordinary_numbers_give_the_documented_results() {
    let operands = [[2.0, -3.0, 0.5, 4.0], [5.0, 7.0, 0.5, -8.0], [1.0, 2.0, 3.0, 4.0]];
    for (code, expected) in [
        ("add o0, A, -B.wzyx", [10.0, -3.5, -6.5, -1.0]),
        ("mul o0, A, B", [10.0, -21.0, 0.25, -32.0]),
        ("mad o0, A, B, C", [11.0, -19.0, 3.25, -28.0]),
        ("dp3 o0, A, B", [-10.75; 4]),
        ("dp4 o0, A, B", [-42.75; 4]),
        ("dph o0, A, B", [-18.75; 4]),
        ("dst o0, A, B", [1.0, -21.0, 0.5, -8.0]),
        ("sge o0, A, B", [0.0, 0.0, 1.0, 1.0]),
        ("slt o0, A, B", [1.0, 1.0, 0.0, 0.0]),
        ("max o0, A, B", [5.0, 7.0, 0.5, 4.0]),
        ("min o0, A, B", [2.0, -3.0, 0.5, -8.0]),
        ("flr o0, -A", [-2.0, 3.0, -1.0, -4.0]),
        ("rcp o0, A", [0.5; 4]),
        ("rsq o0, A.wzyx", [0.5; 4]),
        ("ex2 o0, A.yxzw", [0.125; 4]),
        ("lg2 o0, A.zyxw", [-1.0; 4]),
        ("mov r5, B \n mov r5.xz, A.wzyx \n add r5.yw, r5.wzyx, r5.yyyy \n mov o0, r5", [4.0, 4.0, -3.0, 11.0]),
    ] {
        check(code, operands, expected);
    }
}

#[test]
fn every_result_keeps_16_bits_of_mantissa() {
    let bit = |place: i32| 2f32.powi(place);
    check("add r5, A, B \n add o0, r5, -r0", [[bit(15), bit(16), bit(18), bit(20)], [1.0; 4]], [1.0, 1.0, 0.0, 0.0]);
    let (side, square) = (1.0 + bit(-10), 1.0 + bit(-9));
    check("mul o0, A, B", [[side; 4]; 2], [square; 4]);
    check("mad o0, A, B, C", [[side; 4], [side; 4], [0.0; 4]], [square; 4]);
    check("dst r5, A, B \n mov o0, r5.y", [[side; 4]; 2], [square; 4]);
    for product in ["dp3", "dp4", "dph"] {
        check(&format!("{product} o0, A, B"), [[side, 0.0, 0.0, 0.0]; 2], [square; 4]);
    }
    let nearest = |exact: f64, last_bit: i32| ((exact / 2f64.powi(last_bit)).round() * 2f64.powi(last_bit)) as f32;
    check("rcp o0, A", [[3.0; 4]], [nearest(1.0 / 3.0, -18); 4]);
    check("rsq o0, A", [[3.0; 4]], [nearest(3f64.sqrt().recip(), -17); 4]);
    check("ex2 o0, A", [[0.5; 4]], [nearest(2f64.sqrt(), -16); 4]);
    check("lg2 o0, A", [[3.0; 4]], [nearest(3f64.log2(), -16); 4]);
    check("mov o0, A", [[1.0 + bit(-20), 1.0 + bit(-16), 2.0 - bit(-20), 0.0]], [1.0, 1.0 + bit(-16), 2.0, 0.0]);
}

#[test]
fn what_is_too_large_for_7_bits_of_exponent_is_infinite() {
    let (large, greatest) = (2f32.powi(32), 2f32.powi(63));
    check("mul o0, A, B", [[large; 4], [large, -large, large / 2.0, 1.0]], [INF, -INF, greatest, large]);
    check("add o0, A, B", [[greatest; 4], [greatest, 0.0, -greatest, 1.0]], [INF, greatest, 0.0, greatest]);
    check("dp3 o0, A, B", [[large; 4]; 2], [INF; 4]);
    check("ex2 o0, A", [[64.0; 4]], [INF; 4]);
    check("mov o0, A", [[f32::MAX, f32::MIN, greatest, NAN]], [INF, -INF, greatest, NAN]);
}

#[test]
fn one_is_zero_after_63_halvings() {
    for (halvings, result) in [(62, LEAST), (63, 0.0)] {
        let code = format!("mov r5, A \n {} mov o0, r5", "mul r5, B, r5 \n ".repeat(halvings));
        check(&code, [[1.0; 4], [0.5; 4]], [result; 4]);
    }
}

#[test]
fn products_treat_infinity_and_subnormals_as_the_chip_does() {
    for (a, b, product) in [
        (0.0, INF, 0.0),
        (-0.0, -INF, 0.0),
        (0.0, NAN, NAN),
        (2.0, -INF, -INF),
        (LEAST, 1.0, LEAST),
        (LEAST, 0.5, 0.0),
        (LEAST.sqrt(), LEAST.sqrt() / 2.0, 0.0),
        (LEAST / 2.0, 1.0 / LEAST, 0.0),
        (LEAST / 2.0, INF, 0.0),
    ] {
        for (a, b) in [(a, b), (b, a)] {
            check("mul o0, A, B", [[a; 4], [b; 4]], [product; 4]);
            check("mad o0, A, B, C", [[a; 4], [b; 4], [0.0; 4]], [product; 4]);
            check("dst r5, A, B \n mov o0, r5.y", [[a; 4], [b; 4]], [product; 4]);
            check("dp3 o0, A, B", [[a, 0.0, 0.0, NAN], [b, 0.0, 0.0, NAN]], [product; 4]);
            check("dph o0, A, B", [[0.0, a, a, NAN], [0.0, b, b, 0.0]], [2.0 * product; 4]);
            check("dp4 o0, A, B", [[a; 4], [b; 4]], [4.0 * product; 4]);
        }
    }
}

#[test]
fn a_subnormal_that_a_shader_makes_is_zero_in_a_later_product() {
    let operands = [[1.5 * LEAST; 4], [-LEAST; 4], [1.0 / LEAST; 4]];
    check("add r5, A, B \n mul o0, C, r5", operands, [0.0; 4]);
    check("mul r5, A, B \n mul r5, C, r5 \n mul o0, C, r5", operands, [0.0; 4]);
}

#[test]
fn an_odd_product_in_one_vertex_leaves_the_others_alone() -> Outcome {
    for (odd, pair) in [(0, [0.0, INF]), (21, [LEAST / 2.0, 1.0 / LEAST]), (39, [LEAST, 0.5])] {
        let operands = |nth| if nth == odd { pair } else { [nth as f32, 3.0] };
        let mut list = canvas(8, 8);
        load_vertices(&mut list, &(0..40).map(|nth| operands(nth).map(|it| [it; 4])).collect::<Vec<_>>())?;
        // The first operand is overwritten, so the product cannot simply be worked out again.
        list.set_shader(&shader("mov r0, v0 \n mul r0, v1, r0 \n mov o0, r0 \n end", &[Semantic::POSITION]))?;
        list.draw_arrays(Primitive::Triangles, 0, 40)?;
        let expected: Vec<_> = (0..40).map(|nth| [if nth == odd { 0.0 } else { 3.0 * nth as f32 }; 4]).collect();
        assert_eq!(results(&list), expected);
    }
    Ok(())
}

#[test]
fn functions_of_one_number_know_no_negative_zero() {
    let inputs = [0.0, -0.0, INF, -INF, -4.0, NAN];
    for (function, outputs) in [
        ("rcp", [INF, INF, 0.0, 0.0, -0.25, NAN]),
        ("rsq", [INF, INF, 0.0, NAN, NAN, NAN]),
        ("lg2", [-INF, -INF, INF, NAN, NAN, NAN]),
        ("ex2", [1.0, 1.0, INF, 0.0, 0.0625, NAN]),
    ] {
        for (input, output) in inputs.into_iter().zip(outputs) {
            check(&format!("{function} o0, A"), [[input, 9.0, 9.0, 9.0]], [output; 4]);
        }
    }
    check("rcp o0, -A", [[0.0; 4]], [INF; 4]);
}

#[test]
fn nan_fails_every_order() {
    let operands = [[NAN, 1.0, INF, -INF], [1.0, NAN, -INF, -INF]];
    check("max o0, A, B", operands, [1.0, NAN, INF, -INF]);
    check("min o0, A, B", operands, [1.0, NAN, -INF, -INF]);
    check("sge o0, A, B", operands, [0.0, 0.0, 1.0, 1.0]);
    check("slt o0, A, B", operands, [0.0; 4]);
    check("add o0, A, B", operands, [NAN, NAN, NAN, -INF]);
    for (test, holds) in [("eq", 0.0), ("ne", 1.0), ("lt", 0.0), ("le", 0.0), ("gt", 0.0), ("ge", 0.0)] {
        check(&showing_comparisons(&format!("cmp A, {test}, {test}, B")), operands, [holds, holds, 0.0, 0.0]);
    }
}

#[test]
fn comparisons_see_subnormals() {
    let operands = [[LEAST / 2.0; 4], [0.0; 4]];
    check("max o0, A, B", operands, [LEAST / 2.0; 4]);
    check(&showing_comparisons("cmp A, gt, eq, B"), operands, [1.0, 0.0, 0.0, 0.0]);
}

#[test]
fn litp_clamps_and_compares() {
    let greatest = 128.0 - 1.0 / 256.0;
    for (input, output, [x, y]) in [
        ([0.5, 20.0, 9.0, 0.25], [0.5, 20.0, 0.0, 0.25], [1.0, 1.0]),
        ([-0.5, 200.0, 9.0, 0.0], [0.0, greatest, 0.0, 0.0], [0.0, 1.0]),
        ([0.0, -200.0, 9.0, -2.0], [0.0, -greatest, 0.0, 0.0], [1.0, 0.0]),
    ] {
        check("litp o0, A", [input], output);
        check(&showing_comparisons("litp r7, A"), [input], [x, y, 0.0, 0.0]);
    }
}
