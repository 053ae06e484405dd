use std::process::{Command, Stdio};

use super::*;

fn colors() -> Folder {
    Folder::new().with("colors.mgs", THREE_COLORS)
}

#[test]
fn every_frame_becomes_a_picture_even_an_unended_last_one() {
    let folder = colors();
    assert_eq!(folder.succeeds("run colors.mgs --out out").out, "Wrote 3 pictures of 3 frames to out\n");
    assert_eq!(folder.names_in("out"), ["bottom_0000.png", "bottom_0001.png", "bottom_0002.png"]);
    assert!(folder.picture("out/bottom_0002.png") == (320, 240, [0, 0, 255].repeat(320 * 240)));
}

#[test]
fn frames_choose_the_pictures_and_end_the_replay() {
    let folder = colors();
    folder.succeeds("run colors.mgs --out out --frames 1..2 --save 0x18000000:4=last.bin");
    assert_eq!(folder.names_in("out"), ["bottom_0001.png"]);
    assert_eq!(folder.read("last.bin"), 0x00FF_00FFu32.to_le_bytes());
    folder.refuses("run colors.mgs --frames 3..", "there is no frame 3: the last is 2");
}

#[test]
fn standard_input_is_a_dump_and_loads_come_first() {
    let folder = Folder::new().with("data.bin", [1, 2, 3, 4]);
    let mut run = folder.command("run - --load 0x20000000=data.bin --save 0x20000000:4=saved.bin");
    run.write_stdin("load 0x20000001 hex ff\n").assert().success();
    assert_eq!(folder.read("saved.bin"), [1, 0xFF, 3, 4]);
}

#[test]
fn findings_are_counted_and_do_not_fail_the_run() {
    let folder =
        Folder::new().with("stray.mgs", "write 0x10400010 0x100\nwrite 0x10400014 0x200\nwrite 0x1040001c 1\n");
    let errors = folder.succeeds("run stray.mgs").errors;
    let (note, count) = errors.split_once('\n').unwrap();
    assert!(note.starts_with("note: nothing is drawn"), "{note}");
    assert_eq!(count, "Found 1 warning in stray.mgs; `magpie check` explains each\n");
}

#[test]
fn unusable_input_exits_2_with_the_file_the_place_and_the_cause() {
    let folder =
        colors().with("empty", "").with("letter.txt", "Dear reader,\n").with("cut.mgd", &fixture("version1.mgd")[..99]);
    folder.refuses("run missing.ctf", "error: missing.ctf: ");
    folder.refuses("run empty", "empty: at byte 0: the file is empty");
    folder.refuses("run letter.txt", "letter.txt:1: this is no dump");
    folder.refuses("run cut.mgd", "cut.mgd: at byte 12: the file is cut short");
    folder.refuses("run colors.mgs --format ctf", "not a CiTrace");
    folder.refuses("run colors.mgs --save 0x14000000:4=saved.bin", "addresses are physical");
    folder.refuses("run colors.mgs --load 0x185fffff=letter.txt", "cannot load letter.txt");
    folder.refuses("run colors.mgs --out empty", "cannot create the folder empty");
    let folder = folder.with("odd.mgs", "# Not on 16 bytes.\nblock_copy 0x20000001 0 0 0x20001000 0 0 16\n");
    folder.refuses("run odd.mgs", "odd.mgs:2: GL_ERROR_8075_DMP");
}

#[test]
fn a_closed_pipe_is_no_crash() {
    let folder = colors();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut run = Command::new(env!("CARGO_BIN_EXE_magpie"));
    run.current_dir(folder.path(".")).args(["run", "colors.mgs", "-v"]).stdin(Stdio::null());
    assert!(run.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap().success());
}

#[test]
fn bench_counts_frames_and_gives_a_time() {
    let times = colors().json("bench colors.mgs --repeat 2 --threads 1 --json");
    assert_eq!(times["frames"], 3);
    assert!(times["min_ms"].as_f64().unwrap() > 0.0);
}
