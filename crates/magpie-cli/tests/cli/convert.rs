use super::*;

#[test]
fn the_picture_survives_every_form() {
    let folder = Folder::new().with_fixture("cube.mgs");
    let notes = folder.succeeds("convert cube.mgs first.ctf").errors;
    assert!(notes.contains("their results are memory loads"), "{notes}");
    for step in ["first.ctf second.mgd", "second.mgd third.mgs", "third.mgs last.CTF"] {
        assert!(!folder.succeeds(&format!("convert {step}")).errors.contains("note"));
    }
    assert!(folder.read("first.ctf") == folder.read("last.CTF"));
    folder.succeeds("run cube.mgs --out before");
    folder.succeeds("run last.CTF --out after");
    assert!(folder.read("before/top_0000.png") == folder.read("after/top_0000.png"));
}

#[test]
fn a_text_list_becomes_its_words() {
    let folder = Folder::new().with("list.txt", "00000001 000f0110\n12345678 000f0010\n");
    folder.succeeds("convert list.txt list.raw --to binary");
    assert_eq!(folder.read("list.raw"), b"\x01\0\0\0\x10\x01\x0f\0\x78\x56\x34\x12\x10\0\x0f\0");
    folder.refuses("convert list.txt list.raw", "end the name in .ctf");
}

#[test]
fn a_failed_conversion_leaves_the_earlier_output() {
    let folder = Folder::new().with("bad.mgs", format!("{THREE_COLORS}fill nonsense\n")).with("out.mgd", "earlier");
    folder.refuses("convert bad.mgs out.mgd", "bad.mgs:10");
    assert_eq!(folder.read("out.mgd"), b"earlier");
    assert_eq!(folder.names_in("."), ["bad.mgs", "out.mgd"]);
}

#[test]
fn a_cut_keeps_only_its_frames() {
    let folder = Folder::new().with("colors.mgs", THREE_COLORS);
    folder.succeeds("convert colors.mgs green.mgd --frames 1");
    folder.succeeds("run green.mgd --out out");
    assert_eq!(folder.names_in("out"), ["bottom_0000.png"]);
    assert!(folder.picture("out/bottom_0000.png").2 == [0, 255, 0].repeat(320 * 240));
    folder.refuses("convert colors.mgs none.mgd --frames 3", "there is no frame 3");
}

#[test]
fn a_cut_has_the_state_and_only_the_memory_that_it_needs() {
    let second_frame = "\
load 0x20800000 hex 01
end_frame
fill 0x18000000 384000 0
fill 0x18300000 384000 0
list {
  START_DRAW_FUNC0 configuring=off
  DRAWELEMENTS 1
  FRAMEBUFFER_FLUSH start
  FINALIZE 0x12345678
}
transfer 0x18000000 rgba8 0x20100000 rgb8 240 400
";
    let folder = Folder::new().with("two.mgs", [&fixture("cube.mgs")[..], second_frame.as_bytes()].concat());
    folder.succeeds("convert two.mgs cut.mgd --frames 2");
    folder.succeeds("run two.mgs --out whole");
    folder.succeeds("run cut.mgd --out cut");
    let picture = folder.picture("cut/top_0000.png");
    assert!(picture == folder.picture("whole/top_0002.png") && picture.2.iter().any(|&sample| sample != 0));
    // The texture, the vertices and the indices.
    assert_eq!(folder.json("info cut.mgd --json")["memory"]["loaded_bytes"], 768 + 768 + 36);
}

#[test]
fn a_long_list_in_a_citrace_leaves_the_screens_alone() {
    let dots = "edged on\nperimeter_type dot\nperimeter_repeat_length 0.5\n";
    let strip = "triangular_strip {\n10 10 0\n390 10 0\n10 230 0\n390 230 0\n}\n";
    let folder = Folder::new().with("a.mgs", format!("clear 0 0.5 0\npresent bottom\n{dots}{strip}present top\n"));
    folder.succeeds("convert a.mgs a.ctf");
    folder.succeeds("run a.ctf --out out");
    assert!(folder.picture("out/bottom_0000.png").2 == [0, 128, 0].repeat(320 * 240));
}

#[test]
fn a_conversion_that_would_change_a_picture_is_refused() {
    // The screen shows zeros, where a CiTrace would have the list.
    let script = "show top 0x2e000000 rgb8\nend_frame\nlist {\nFINALIZE 0x12345678\n}\n";
    let folder = Folder::new().with("a.mgs", script).with_fixture("cube.mgs");
    folder.refuses("convert a.mgs a.ctf", "frame 1 would draw another picture");
    folder.refuses("convert cube.mgs cube.bin", "--lists-only");
    folder.refuses("convert cube.mgs cube.mgd --lists-only", "writes a bare list");
    assert_eq!(folder.names_in("."), ["a.mgs", "cube.mgs"]);
    assert!(folder.succeeds("convert cube.mgs cube.bin --lists-only").errors.contains("holds no memory"));
    assert_eq!(folder.json("info cube.bin --json")["draws"], folder.json("info cube.mgs --json")["draws"]);
}

#[test]
fn a_frame_past_a_limit_is_copied_whole_but_not_cut() {
    let draw =
        b"list {\nNUMVERTICES count=3000000\nSTART_DRAW_FUNC0 configuring=off\nDRAWARRAYS 1\nFINALIZE 0x12345678\n}\n";
    let folder = Folder::new().with("a.mgs", [&fixture("cube.mgs")[..], draw].concat());
    folder.refuses("convert a.mgs cut.mgd --frames 1", "magpie explain");
    folder.succeeds("convert a.mgs whole.mgd");
    assert_eq!(folder.names_in("."), ["a.mgs", "whole.mgd"]);
}

#[test]
fn a_cut_begins_earlier_if_no_command_can_restore_its_state() {
    // With no screen in use, a frame without a draw shows the colour buffer of the last one.
    let script =
        "end_frame\nend_frame\ntriangular_strip {\n0 0 0\n90 0 0\n0 90 0\n}\nend_frame\nend_frame\nend_frame\n";
    let folder = Folder::new().with("a.mgs", script);
    assert!(folder.succeeds("convert a.mgs cut.mgd --frames 4").errors.contains("the work of frame 2"));
    folder.succeeds("run a.mgs --out whole");
    folder.succeeds("run cut.mgd --out cut");
    assert_eq!(folder.names_in("cut"), ["top_0000.png"]);
    assert!(folder.picture("cut/top_0000.png") == folder.picture("whole/top_0004.png"));
    let piped = folder.command("convert - piped.mgd --frames 4").write_stdin(script).assert().code(2);
    assert!(String::from_utf8_lossy(&piped.get_output().stderr).contains("convert from a file"));
}

#[test]
fn a_cut_as_a_script_has_its_shader_as_assembly_and_no_empty_table() {
    let folder = Folder::new().with("two.mgs", [&fixture("cube.mgs")[..], b"end_frame\nend_frame\n"].concat());
    folder.succeeds("convert two.mgs cut.mgs --frames 1");
    let cut = String::from_utf8(folder.read("cut.mgs")).unwrap();
    assert!(cut.contains("shader vertex {") && !cut.contains("FOG_LUT_DATA"), "{cut}");
}
