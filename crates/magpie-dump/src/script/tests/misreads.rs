use super::*;

/// Reads `text` without being told its form.
fn detected(text: &str) -> Result<Vec<Command>, Error> {
    Dump::from_reader("test.mgs", Cursor::new(text.to_owned()), None)?.collect()
}

#[track_caller]
fn assert_refused(text: &str, line: u32, parts: &[&str]) {
    let error = detected(text).unwrap_err().to_string();
    let message = error.lines().next().unwrap();
    assert!(message.starts_with(&format!("test.mgs:{line}: ")), "{text}: {error}");
    assert!(parts.iter().all(|part| message.contains(part)), "{text}: {error}");
}

fn strip(flags: &str, extra: &str) -> String {
    format!("triangular_strip_with_data {flags} {{\n0 0 0 {extra}\n90 0 0 {extra}\n0 90 0 {extra}\n}}\n")
}

#[test]
fn a_typo_is_named_with_the_nearest_word() {
    let rows = "{\n50 200 0\n120 40 0\n250 200 0\n}\n";
    for (text, line, typo, meant) in [
        (format!("claer 0 0 0\ntriangular_strip {rows}"), 1, "claer", "clear"),
        (format!("triangle_strip {rows}"), 1, "triangle_strip", "triangular_strip"),
        ("# A note\nfill_colour 1 0 0".into(), 2, "fill_colour", "fill_color"),
        ("lst {\nFINALIZE 1\n}".into(), 1, "lst", "list"),
        ("list {\nGPUREG_VIEWPORT_WITDH 0\n}".into(), 2, "GPUREG_VIEWPORT_WITDH", "VIEWPORT_WIDTH"),
        ("list {\nshadre vertex {\n}\n}".into(), 2, "shadre", "shader"),
        ("list {\nDEPTH_COLOR_MASK depth_tset\n}".into(), 2, "depth_tset", "depth_test"),
        ("list {\nDEPTH_COLOR_MASK function=grater\n}".into(), 2, "grater", "greater"),
        ("write FILL0_STRAT 0".into(), 1, "FILL0_STRAT", "FILL0_START"),
        ("load 0x20000000 as rock u8 1\nload 0x20000010 again rokc".into(), 2, "rokc", "rock"),
    ] {
        assert_refused(&text, line, &[&format!("`{typo}`"), &format!("did you mean `{meant}`?")]);
    }
    assert_refused("pixel_store GL_PACK_ALINGMENT 1", 1, &["GL_INVALID_ENUM", "`GL_PACK_ALIGNMENT`?"]);
    assert_refused(&format!("My triangle\ntriangular_strip {rows}"), 1, &["no statement `My`"]);
    assert_refused("VIEWPORT_XY x=1", 1, &["inside `list"]);
}

#[test]
fn a_colour_on_another_scale_is_refused() {
    for statement in ["clear", "fill_color", "perimeter_color", "light ambient"] {
        assert_refused(&format!("{statement} 0 128 255"), 1, &["GL_INVALID_VALUE", "128 of 255 is 0.502"]);
        assert_refused(&format!("{statement} 0xff 0x80 0"), 1, &["write a decimal"]);
    }
    assert_refused(&strip("3 vertex_color", "255 0 0"), 2, &["from 0 to 1"]);
    assert_refused(&strip("1 vertex_blend", "50"), 2, &["from 0 to 1"]);
    assert_refused(&strip("1 vertex_intensity", "200"), 2, &["full brightness"]);
    assert!(detected("fill_color 1.0001 -0.0001 0x3f000000\nlight ambient 2 2 2").is_ok());
    assert!(detected(&strip("2 vertex_blend", "0.5 255")).is_ok());
}

#[test]
fn an_illumination_word_is_an_integer_in_any_base() {
    let lit = |words: &str| format!("light ambient 1 1 1\n{}", strip("2 illumination", words));
    assert_eq!(detected(&lit("15 0.0")), detected(&lit("0xf 0x0")));
    assert_ne!(detected(&lit("15 0")).unwrap(), detected(&lit("0 0")).unwrap());
    assert_refused(&lit("0.5 0"), 3, &["expected an integer"]);
}

#[test]
fn a_comma_that_may_be_part_of_a_number_is_refused() {
    assert_refused("load 0x20000000 f32 0,5", 1, &["write `0.5` or `0 5`"]);
    assert_refused("load 0x20000000 {\nu8 1,2,3 f32 1 -0,25, 1,5e3\n}", 2, &["`-0.25`"]);
    assert_refused("clear 0,1 0 1", 1, &["`0.1`"]);
    assert_refused("clear_depth 0,5", 1, &["`0.5`"]);
    assert_refused("load 0x20000000 u16 1,024", 1, &["write `1024` or `1 024`"]);
    assert_refused("list {\nNUMVERTICES 3,000\n}", 2, &["`3000`"]);
    for statement in ["line_width 1,5", "fill_color 1 0,5 0", "list {\nDEPTHMAP_SCALE value=0,5\n}"] {
        assert!(detected(statement).unwrap_err().cause.contains("write it with a point"), "{statement}");
    }
}

#[test]
fn a_comma_that_can_only_part_numbers_does_so() {
    for text in [
        "load 0x20000000 f32 0, 5",
        "load 0x20000000 f32 0,5,1",
        "load 0x20000000 f32 0.5,1 1,0",
        "load 0x20000000 f32 1 u8 0,5 255,000 u16 100,200",
        "clear 0,1,0",
        "triangular_strip {\n0,0 0\n90,0 0\n0,90 0\n}",
    ] {
        assert_eq!(detected(text).unwrap(), detected(&text.replace(',', " ")).unwrap(), "{text}");
    }
}

#[test]
fn a_habit_from_another_language_is_named() {
    for (statement, hint) in [
        ("clear 1 0 0 // red", "a comment begins with `#`"),
        ("clear 1 0 0;", "needs no `;`"),
        ("fill_color(1, 0, 0)", "no brackets"),
        ("fill_color #ff8000", "three numbers from 0 to 1"),
        ("fill_color 1 0.5f 0", "not `0.5f`"),
        ("list { FINALIZE 1 }", "the line after its `{`"),
    ] {
        assert_refused(&format!("end_frame\n{statement}"), 2, &[hint]);
    }
    let error = detected("list {\nshader vertex {\nmvo o0, v0 ; a comment\n}\n}").unwrap_err().to_string();
    assert!(error.contains("mvo") && !error.contains("needs no"), "{error}");
}

#[test]
fn a_refusal_of_the_builder_names_the_argument_its_value_and_the_rule() {
    for (statement, parts) in [
        ("texture 0x18200000 rgba8 100 64", ["GL_INVALID_VALUE", "width is 100", "power of two"]),
        ("target 0x18000000 rgba8 64 60", ["GL_INVALID_VALUE", "height is 60", "multiple of 8"]),
        ("clear_depth 2", ["GL_INVALID_VALUE", "is 2", "from 0 to 1"]),
        ("load 0x100 u32 1", ["GL_INVALID_VALUE", "0x00000100", "VRAM"]),
        ("pixel_store GL_PACK_ALIGNMENT 3", ["GL_INVALID_VALUE", "is 3", "1, 2, 4 or 8"]),
        ("block_copy 0x20000000 0 0 0x18000008 0 0 16", ["GL_ERROR_8075_DMP", "0x18000008", "16 bytes"]),
        ("transfer 0x18000000 rgb565 0x20000000 rgb8 64 64", ["GL_INVALID_OPERATION", "Rgb565", "another size"]),
    ] {
        assert_refused(statement, 1, &parts);
    }
}

#[test]
fn a_number_that_would_do_nothing_is_refused() {
    assert_refused("list {\nVIEWPORT_WIDTH 120\n}", 2, &["`value=120`"]);
    assert_refused("list {\nDEPTHMAP_SCALE -1\n}", 2, &["`value=-1`"]);
    assert_eq!(words("VIEWPORT_WIDTH 4579328"), words("VIEWPORT_WIDTH value=120"));
    assert_refused("write 0x68 1", 1, &["not an id"]);
    assert_refused("load 0x20000000 f32 1e99", 1, &["expected a number"]);
}

#[test]
fn aliases_and_labels_that_differ_in_case_are_two() {
    let shader = |text: &str| words(&format!("shader vertex {{\n{text}\nend\n}}"));
    assert_eq!(shader(".alias Tint c0\n.alias tint c1\nmov o0, Tint\nmov o1, tint"), shader("mov o0, c0\nmov o1, c1"));
    assert_eq!(
        shader("jmpc cmp.x, done\njmpc cmp.x, Done\ndone: nop\nDone: nop"),
        shader("jmpc cmp.x, 2\njmpc cmp.x, 3\nnop\nnop")
    );
}

#[test]
fn libctru_s_names_are_registers() {
    for (name, id) in [
        ("VSH_FLOATUNIFORM_DATA", 0x2C1),
        ("GPUREG_VSH_CODETRANSFER_DATA", 0x2CC),
        ("GSH_OPDESCS_DATA", 0x2A6),
        ("ATTRIBBUFFERA_OFFSET", 0x221),
        ("gpureg_attribbufferb_config2", 0x226),
        ("GPUREG_02FF", 0x2FF),
    ] {
        assert_eq!(words(&format!("{name} 7")), [7, 0xF_0000 | id], "{name}");
    }
}

#[test]
fn a_stray_character_is_named_at_its_line() {
    assert_refused("clear 1 0 0\npresent\0 top\n", 2, &["stray NUL"]);
    assert_refused(&format!("clear 1 0 0\n{}", "\0".repeat(500)), 2, &["stray NUL"]);
    assert_refused("clear 1 0 0\n\x1a", 2, &["stray control character (byte 0x1a)"]);
}

#[test]
fn memory_that_nothing_loaded_is_not_shown_word_by_word_nor_without_end() {
    let (mut disassembler, run) = (Disassembler::new(), Command::RunList { address: FCRAM.start, size: 0xFF_FFF0 });
    assert_eq!(disassembler.decode(&run).lists[0].lines, [(Some(0), "# 4194300 words of 0, which do nothing".into())]);
    let longest = Command::RunList { address: 0, size: u32::MAX };
    (0..3).for_each(|_| disassembler.skip(&longest));
    let past = disassembler.decode(&run);
    assert!(past.lists.is_empty() && past.statement.contains("no more are shown"));
    disassembler.skip(&Command::EndFrame);
    assert_eq!(disassembler.decode(&Command::RunList { address: FCRAM.start, size: 16 }).lists.len(), 1);

    let zeros = [Command::RunWords([0; 101].into())];
    assert_eq!(read(&write(&zeros)).unwrap(), zeros);
}
