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
fn a_repeated_picture_is_written_for_each_frame() {
    let folder = Folder::new().with("still.mgs", format!("{THREE_COLORS}end_frame\nend_frame\n{THREE_COLORS}"));
    folder.succeeds("run still.mgs");
    let first_pixel = |frame| folder.picture(&format!("frames/bottom_000{frame}.png")).2[..3].to_vec();
    assert_eq!([1, 2, 3, 4].map(first_pixel), [[0, 255, 0], [0, 0, 255], [0, 0, 255], [255, 0, 0]]);
}

#[test]
fn the_files_are_the_same_on_any_number_of_threads() {
    let folder = Folder::new().with("long.mgs", format!("{THREE_COLORS}end_frame\nend_frame\n").repeat(6));
    let [alone, shared] = [1, 6].map(|threads| {
        folder.succeeds(&format!("run long.mgs --threads {threads} --out {threads}"));
        let names = folder.names_in(&threads.to_string());
        Vec::from_iter(names.into_iter().map(|name| (folder.read(&format!("{threads}/{name}")), name)))
    });
    assert!(alone.len() == 24 && alone == shared);
}

#[test]
fn a_run_replaces_the_earlier_one_whole_or_not_at_all() {
    let folder = colors().with_fixture("cube.mgs").with("cut.mgs", "clear 1 1 1\npresent bottom\nend_frame\nbogus\n");
    folder.succeeds("run colors.mgs");
    let folder = folder.with("frames/top_2024.png", "mine").with("frames/notes.txt", "mine");
    let before = (folder.names_in("frames"), folder.read("frames/bottom_0000.png"));
    folder.refuses("run cut.mgs", "cut.mgs:4");
    assert!((folder.names_in("frames"), folder.read("frames/bottom_0000.png")) == before);
    assert!(folder.succeeds("run cube.mgs").errors.contains("kept 1 file that this run did not write"));
    assert_eq!(folder.names_in("frames"), ["notes.txt", "top_0000.png", "top_2024.png"]);
    folder.make_read_only("frames/top_0000.png");
    folder.refuses("run cube.mgs", "top_0000.png: it is read-only");
}

#[test]
fn an_animation_has_every_frame_of_both_screens() {
    let strip =
        |x| format!("clear 0 0 1\ntriangular_strip {{\n{x} 9 0\n{x} 99 0\n200 50 0\n}}\npresent top\nend_frame\n");
    let folder =
        Folder::new().with("both.mgs", format!("{THREE_COLORS}end_frame\n{}{}end_frame\n", strip(20), strip(90)));
    folder.succeeds("run both.mgs");
    folder.succeeds("run both.mgs --out new/both.apng");
    let mut reader = png::Decoder::new(std::io::Cursor::new(folder.read("new/both.apng"))).read_info().unwrap();
    assert_eq!((reader.info().size(), reader.info().animation_control().unwrap().num_frames), ((400, 480), 6));
    let paste = |canvas: &mut [u8], [left, top, width]: [u32; 3], samples: &[u8]| {
        for (y, line) in (top..).zip(samples.chunks(3 * width as usize)) {
            canvas[3 * (400 * y + left) as usize..][..line.len()].copy_from_slice(line);
        }
    };
    let (mut shown, mut part) = (vec![0; 400 * 480 * 3], vec![0; 400 * 480 * 3]);
    for frame in 0..6 {
        let length = reader.next_frame(&mut part).unwrap().buffer_size();
        let control = reader.info().frame_control().unwrap();
        assert_eq!((control.delay_num, control.delay_den), (1, 60));
        paste(&mut shown, [control.x_offset, control.y_offset, control.width], &part[..length]);
        let mut expected = vec![0; shown.len()];
        paste(&mut expected, [40, 240, 320], &folder.picture(&format!("frames/bottom_000{frame}.png")).2);
        if frame >= 3 {
            paste(&mut expected, [0, 0, 400], &folder.picture(&format!("frames/top_000{frame}.png")).2);
        }
        assert!(shown == expected, "frame {frame}");
    }
    folder.refuses("run both.mgs --out a.gif", "or FILE.apng for an animation");
    folder.refuses("run both.mgs --out a.apng --stop-at 0", "give --out a folder");
    folder.with("fill.mgs", "fill 0x18000000 64 0").refuses("run fill.mgs --out a.apng", "no animation to write");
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
fn a_blank_frame_makes_no_long_dump_and_no_program_run_twice() {
    let unseen = "clear 0 0 1\ntriangular_strip {\n-9 -9 0\n-5 -9 0\n-9 -5 0\n}\npresent top\n";
    let folder = Folder::new().with("late.mgs", "end_frame\n".repeat(40) + unseen);
    let errors = folder.succeeds("run late.mgs -v").errors;
    assert!(errors.contains("note: frame 40 looks blank") && errors.matches(" opened ").count() == 1, "{errors}");
    let seen = unseen.replace("-5 -9", "90 -9").replace("-9 -5", "-9 90") + "clear 0 0 0\npresent bottom\n";
    let folder = folder.with("seen.mgs", "end_frame\n".repeat(40) + &seen);
    assert!(!folder.succeeds("run seen.mgs").errors.contains("blank"));
    let errors = folder.with("gpu.3dsx", fixture("programs/gpu.3dsx")).succeeds("run gpu.3dsx --frames ..3 -v").errors;
    assert_eq!(errors.matches(" opened ").count(), 1, "{errors}");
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

#[test]
fn saved_memory_cannot_take_the_name_of_a_picture() {
    let folder = Folder::new().with("colors.mgs", THREE_COLORS);
    folder.succeeds("run colors.mgs --out frames");
    let errors = folder.exits(2, "run colors.mgs --out frames --save 0x18000000:16=frames/bottom_0000.png").errors;
    assert!(errors.contains("a picture may have that name"), "{errors}");
}
