//! Branches, loops, calls and relative reads.

use magpie_pica::register::*;

use super::*;

/// A list with a program whose `c0` to `c95` hold their own numbers.
fn programmed(text: &str) -> CommandList {
    let mut list = canvas(8, 8);
    list.set_shader(&shader(text, &[Semantic::POSITION])).unwrap();
    load_uniforms(&mut list, &(0..96).map(|index| [index as f32; 4]).collect::<Vec<_>>()).unwrap();
    list
}

fn shade(list: &CommandList, inputs: &[Vector]) -> Vec<Vector> {
    let mut list = list.clone();
    list.draw_immediate(Primitive::Triangles, inputs.as_chunks::<1>().0).unwrap();
    results(&list)
}

#[test]
fn vertices_that_part_ways_get_what_they_would_alone() -> Outcome {
    let mut list = programmed(
        "
        .proc main
            mov r0, v0
            mov r1, c0
            for i1
                cmp c0[aL], ge, lt, r0
                breakc cmp.x
                ifc cmp.y
                    add r1.x, c0[aL], r1
                    cmp c1, eq, eq, r0.z
                    callc cmp.x, double
                .else
                    add r1.y, c1, r1
                .end
                add r1.z, c1, r1
            .end
            cmp c4, lt, lt, r0
            jmpc cmp.x && !cmp.y, done
            call double
            mova a0.y, r0
            mov r1.w, c10[a0.y]
        done:
            mov o0, r1
            end
        .end
        .proc double
            add r1.x, r1, r1
        .end",
    );
    list.set_integer_uniform(Unit::Vertex, 1, [4, 1, 2, 0])?;
    let model = |[x, y, z, _]: Vector| {
        let mut sums = [0.0; 4];
        for counter in [1.0, 3.0, 5.0, 7.0, 9.0].into_iter().take_while(|&counter| counter < x) {
            if counter < y {
                sums[0] = (sums[0] + counter) * (1.0 + z);
            } else {
                sums[1] += 1.0;
            }
            sums[2] += 1.0;
        }
        if x > 4.0 && y <= 4.0 { sums } else { [2.0 * sums[0], sums[1], sums[2], 10.0 + y] }
    };
    let inputs: Vec<_> = (0..75).map(|nth| [nth % 13, nth % 11, nth % 2, 0].map(|it| it as f32)).collect();
    let expected: Vec<_> = inputs.iter().copied().map(model).collect();
    assert_eq!(shade(&list, &inputs), expected);
    assert_eq!(inputs.chunks(1).flat_map(|alone| shade(&list, alone)).collect::<Vec<_>>(), expected);
    Ok(())
}

#[test]
fn a_relative_read_truncates_wraps_and_gives_ones_past_the_uniforms() {
    let (offsets, expected): (Vec<_>, Vec<_>) = [
        (2.9, 12.0),
        (-2.9, 8.0),
        (85.0, 95.0),
        (86.0, 1.0),
        (120.0, 2.0),
        (127.0, 9.0),
        (-11.0, 1.0),
        (-43.0, 95.0),
        (-127.0, 11.0),
        (130.0, 10.0),
        (-130.0, 10.0),
        (f32::INFINITY, 10.0),
    ]
    .map(|(offset, value)| ([offset; 4], [value; 4]))
    .into_iter()
    .unzip();
    for axis in ["x", "y"] {
        let list = programmed(&format!("mova a0.{axis}, v0 \n mov o0, c10[a0.{axis}] \n end"));
        assert_eq!(shade(&list, &offsets), expected);
    }
}

#[test]
fn byte_masks_reach_booleans_loops_and_the_entry_point() -> Outcome {
    let mut list = programmed(
        "end
        mov r0, c0
        ifu b0
            mov r0.x, c1
        .end
        ifu b8
            mov r0.y, c1
        .end
        for i0
            add r0.z, c0[aL], r0
        .end
        mov o0, r0
        end",
    );
    list.set_integer_uniform(Unit::Vertex, 0, [2, 5, 1, 0])?;
    list.write_register_masked(vsh_intuniform_i::ID, 0b0010, u32::from_le_bytes([9, 10, 9, 9]))?;
    list.write_register_masked(sh_booluniform::ID, 0b0010, u32::MAX)?;
    list.write_register_masked(sh_entrypoint::ID, 0b0001, 0x0101)?;
    assert_eq!(shade(&list, &[[0.0; 4]]), [[0.0, 1.0, 10.0 + 11.0 + 12.0, 0.0]]);
    Ok(())
}
