use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::shader::{Descriptor, Instruction, Opcode};

const BLOCKS: &str = "\
.proc main
  mova a0.xy, v2
  cmp c1.x, lt, ge, r0.wzy
  ifc cmp.x && !cmp.y
    for i2
      mad r1.xw, -r0, r2, c7[aL].y
      breakc !cmp.y
      nop
    .end
    nop
  .else
    callu b3, proc_13
    nop
  .end
label_10:
  jmpu !b1, label_10
  setemit 2, prim inv
  end
.end
.proc proc_13
  sge o1.z, v0, c95
.end
";

#[test]
fn blocks_list_as_they_were_written() {
    let program = assemble(BLOCKS).unwrap();
    assert_eq!(Listing::new(&program.code, &program.descriptors).to_string(), BLOCKS);
    let flow = |index: usize| (Instruction(program.code[index]).target(), Instruction(program.code[index]).count());
    assert_eq!([2, 3, 8, 10].map(flow), [(8, 2), (6, 0), (13, 1), (10, 1)]);
    assert_eq!(program.address("PROC_13"), Some(13));
}

#[test]
fn blocks_are_padded_as_picasso_pads_them() {
    let unpadded: Vec<_> = BLOCKS.lines().filter(|line| line.trim() != "nop").collect();
    let [shouted, written] = [&unpadded.join("\r\n").to_uppercase(), BLOCKS].map(|text| assemble(text).unwrap());
    assert_eq!((shouted.code, shouted.descriptors), (written.code, written.descriptors));
}

#[test]
fn names_that_differ_only_in_case_are_two_names() {
    let code = |text: &str| assemble(text).map(|program| program.code);
    let aliases = ".alias Tint c0\n.alias tint c1\n";
    assert_eq!(code(&format!("{aliases}mov r0, Tint\nmov r1, tint")), code("mov r0, c0\nmov r1, c1"));
    assert!(code(&format!("{aliases}mov r0, TINT")).is_err());
    assert_eq!(code(".alias Tint c0\nmov r0, TINT"), code("mov r0, c0"));
    assert_eq!(code("Top: nop\ntop: jmpu b0, Top\njmpu b0, top"), code("nop\njmpu b0, 0\njmpu b0, 1"));
}

#[test]
fn words_match_the_documented_layout() {
    let program = assemble(".alias matrix c2\n.alias p r1.wzyx\ndp4 o3.y, matrix[a0.x + 2], -p.wzyx\nend").unwrap();
    assert_eq!(program.code, [2 << 26 | 3 << 21 | 1 << 19 | 0x24 << 12 | 0x11 << 7, 0x22 << 26]);
    assert_eq!(program.descriptors, [0b0100 | 0x1B << 5 | 1 << 13 | 0x1B << 14]);
}

#[test]
fn mad_gets_a_descriptor_within_its_reach() {
    let swizzles =
        (0..64).map(|n| [n & 3, n >> 2 & 3, n >> 4].map(|component| ["x", "y", "z", "w"][component]).concat());
    let text: String = swizzles.map(|swizzle| format!("mov r0, v0.{swizzle}\n")).collect();
    let program = assemble(&(text + "mad r0.x, r1, r2, r3")).unwrap();
    let mad = Disassembly::in_table(Instruction(program.code[64]), &program.descriptors);
    assert_eq!(mad.to_string(), "mad r0.x, r1, r2, r3");
}

#[test]
fn an_edited_instruction_leaves_a_shared_descriptor_alone() {
    let program = assemble("mov r0, v0 @0\nmov r1.x, v0 @0\n.opdesc 0x36f").unwrap();
    assert_eq!(program.descriptors, [0x36F, 0x368]);
}

#[test]
fn errors_point_at_the_fault() {
    for (text, line, part) in [
        ("nop\nadd r0, r1, c0", 2, "c0"),
        ("mov r16, v0", 1, "r16"),
        ("mov r0, v0.xyzwx", 1, ".xyzwx"),
        ("\n\nifu b0\nnop", 3, "ifu b0"),
        ("call nowhere", 1, "nowhere"),
        (".org 4095\nfor i0\n.end", 3, ".end"),
        (".fvec matrix[4]", 1, ".fvec matrix[4]"),
    ] {
        let error = assemble(text).unwrap_err();
        assert_eq!((error.line, &text[error.span]), (line, part));
    }
}

/// Random bits seldom make a flow instruction that text can say, so some words lose their spare bits.
fn word() -> impl Strategy<Value = u32> {
    (any::<u32>(), prop::sample::select(&[!0, !0xF80, 0xFFC0_3C03, 0xFCC0_3C00, 0xFC00_0000][..]))
        .prop_map(|(word, mask)| word & mask)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_word_survives_text(words in prop::collection::vec((word(), any::<u32>()), 16)) {
        for (word, descriptor) in words {
            let shown = Disassembly::new(Instruction(word), Descriptor(descriptor));
            let text = format!("{shown:#}");
            let program = assemble(&text).unwrap();
            prop_assert_eq!(&program.code, &[word]);
            if !text.starts_with(".word") {
                let again = Disassembly::in_table(Instruction(word), &program.descriptors);
                prop_assert_eq!(again.to_string(), shown.to_string());
            } else {
                prop_assert!(Instruction(word).opcode() != Opcode::Add || descriptor & 0xF == 0);
            }
        }
    }

    #[test]
    fn any_program_survives_a_listing(
        code in prop::collection::vec(word(), 0..20),
        descriptors in prop::collection::vec(any::<u32>(), 128),
        origin in 0..3u16,
    ) {
        let program = assemble(&format!("{:#}", Listing::new(&code, &descriptors).at(origin))).unwrap();
        prop_assert_eq!((program.origin, program.code, program.descriptors), (origin, code, descriptors));
    }

    #[test]
    fn damaged_text_is_refused_within_its_bounds(cut in 0..BLOCKS.len(), length in 0..9usize, extra in "[ -~é\n]{0,3}") {
        let text = [&BLOCKS[..cut], &extra, BLOCKS.get(cut + length..).unwrap_or("")].concat();
        if let Err(error) = assemble(&text) {
            prop_assert!(text.get(error.span).is_some());
        }
    }
}
