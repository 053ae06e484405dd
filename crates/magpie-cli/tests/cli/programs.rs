//! Programs as the input of each subcommand, their options, and `magpie exec`.

use super::*;

fn with_program(file: &str) -> Folder {
    Folder::new().with(file, fixture(&format!("programs/{file}")))
}

#[test]
fn every_subcommand_that_reads_a_dump_takes_a_program_by_its_content() {
    let folder = Folder::new().with("game", fixture("programs/gpu.3dsx"));
    for arguments in [
        "run game",
        "check game",
        "profile game",
        "info game",
        "why game",
        "bench game --repeat 1",
        "diff game game",
        "extract game --draw 0",
        "pixel game 10 10",
        "disasm game",
        "report game",
    ] {
        folder.succeeds(arguments);
    }
}

#[test]
fn a_recording_replays_to_the_programs_own_pictures() {
    let folder = with_program("scene.3dsx");
    folder.succeeds("run scene.3dsx --keys A@1 --frames ..2 --out live");
    folder.succeeds("convert scene.3dsx scene.mgd --keys A@1 --frames ..2");
    folder.succeeds("run scene.mgd --out replayed");
    for name in ["top_0001.png", "bottom_0001.png"] {
        assert!(folder.read(&format!("live/{name}")) == folder.read(&format!("replayed/{name}")), "{name}");
    }
}

#[test]
fn sixty_frames_run_and_what_is_printed_goes_to_standard_error() {
    let folder = with_program("input.3dsx");
    let printed = folder.succeeds("info input.3dsx --json --slider 0.25 --keys B@59,X@60");
    assert_eq!(serde_json::from_str::<serde_json::Value>(&printed.out).unwrap()["frames"], 60);
    assert_eq!(printed.errors, "slider 25\n59: buttons 00000002, pad 0 0\n");
}

#[test]
fn exec_passes_on_arguments_output_and_status_as_cargo_needs() {
    let printed = with_program("hello.elf").exits(101, "exec hello.elf 101 --exact -- --keys");
    assert_eq!(printed.out, "Hello, console\nHello, standard output\n");
    for line in ["Hello, debugger\n", "Hello, standard error\n", "argument 2: --exact\n", ": --keys\n"] {
        assert!(printed.errors.contains(line), "{}", printed.errors);
    }
}

#[test]
fn exec_never_takes_a_failure_for_a_success() {
    with_program("hello.3dsx").exits(1, "exec hello.3dsx 256");
    assert!(with_program("crash.elf").exits(1, "exec crash.elf null").errors.contains("write_to_null"));
    let folder = with_program("input.3dsx");
    assert!(folder.exits(1, "exec --max-frames 5 input.3dsx").errors.contains("still running after 5 frames"));
    folder.succeeds("exec --max-frames 5 --keys START@3 input.3dsx");
}

#[test]
fn the_card_is_a_copy_and_a_program_inside_it_keeps_its_path() {
    let folder = Folder::new().with("card/In.txt", "from the host").with("outside.txt", "secret");
    let folder = folder.with("card/3ds/files.3dsx", fixture("programs/files.3dsx"));
    let errors = folder.succeeds("exec --sd card card/3ds/files.3dsx").errors;
    assert!(errors.contains("13 bytes, from the host") && errors.contains("sdmc:/missing.txt"), "{errors}");
    assert!(!errors.contains("secret"), "{errors}");
    assert_eq!(folder.names_in("card"), ["3ds", "In.txt"]);

    let folder = folder.with("card/3ds/hello.3dsx", fixture("programs/hello.3dsx"));
    assert!(folder.succeeds("exec --sd card card/3ds/hello.3dsx").errors.contains("0: sdmc:/3ds/hello.3dsx\n"));
}

#[test]
fn no_output_replaces_a_file_of_the_card_but_an_earlier_result() {
    let folder = Folder::new().with("level.bin", "the user's").with("input.3dsx", fixture("programs/input.3dsx"));
    let errors = folder.exits(2, "run input.3dsx --frames 1 --sd . --save 0x18000000:16=level.bin").errors;
    assert!(errors.contains("level.bin: it is on the program's SD card"), "{errors}");
    assert_eq!(folder.read("level.bin"), b"the user's");

    let folder = folder.with("scene.3dsx", fixture("programs/scene.3dsx"));
    let folder = folder
        .with("suite/magpie.toml", "sd = '..'\nframes = '1'")
        .with("suite/a.3dsx", fixture("programs/scene.3dsx"));
    for _ in 0..2 {
        folder.succeeds("run scene.3dsx --frames 1 --sd . --out frames");
        folder.succeeds("run scene.3dsx --frames 1 --sd . --out frames.apng");
        folder.exits(1, "test suite --junit results.xml");
    }
}

#[cfg(unix)]
#[test]
fn links_are_followed_only_inside_the_card() {
    let read_through = |target: &str| {
        let folder = with_program("files.3dsx").with("card/inside.txt", "shared").with("outside.txt", "secret");
        for (link, target) in [("card/in.txt", target), ("card/up", ".."), ("card/circle", ".")] {
            std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
        }
        folder.succeeds("exec --sd card files.3dsx").errors
    };
    assert!(read_through("inside.txt").contains("6 bytes, shared"));
    for target in ["../outside.txt", "up/outside.txt"] {
        let errors = read_through(target);
        assert!(!errors.contains("secret") && errors.contains("in.txt leads out of its folder"), "{errors}");
    }
}

#[test]
fn a_damaged_program_or_a_bad_option_is_refused() {
    let folder = with_program("hello.3dsx").with("cut.3dsx", &fixture("programs/hello.3dsx")[..100]);
    folder.refuses("run cut.3dsx", "cut.3dsx: at byte 100: the file is cut short");
    folder.refuses("exec cut.3dsx", "cut.3dsx: at byte 100: the file is cut short");
    folder.refuses("run hello.3dsx --font cut.3dsx", "not a BCFNT font");
    folder.refuses("run hello.3dsx --sd hello.3dsx", "must be a folder");
    folder.refuses("run hello.3dsx --slider 2", "from 0 to 1");
    folder.refuses("run hello.3dsx --keys Q@1", "Q@1");
}
