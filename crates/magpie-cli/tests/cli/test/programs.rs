//! Programs as cases.

use super::*;

const ORANGE: [u8; 3] = [255, 128, 0];
const NAVY: [u8; 3] = [0, 0, 128];

impl Folder {
    /// Copies the build of one of the test programs, a .3dsx and its ELF, to `folder`.
    fn with_build(self, folder: &str, program: &str) -> Self {
        ["3dsx", "elf"].iter().fold(self, |all, ending| {
            all.with(&format!("{folder}/{program}.{ending}"), fixture(&format!("programs/{program}.{ending}")))
        })
    }

    fn first_pixel(&self, name: &str) -> Vec<u8> {
        self.picture(name).2[..3].to_vec()
    }
}

#[test]
fn a_program_is_one_case_and_keeps_its_last_frame() {
    let folder = Folder::new().with_build(".", "input");
    assert_eq!(folder.cases("--update"), ["input.3dsx"]);
    assert_eq!(folder.names_in("snapshots/input.3dsx"), ["top_0059.png"]);
    let printed = folder.succeeds("test .");
    assert_eq!((&*printed.out, &*printed.errors), ("1 passed, 0 failed; 1 picture\n", ""));

    let folder = folder.with("magpie.toml", "keys = 'A@50..70'\nslider = 0.5");
    let out = folder.exits(1, "test .").out;
    assert!(out.contains("top_0059.png: 96000 pixels changed") && out.contains("| slider 50\n"), "{out}");
    assert!(folder.text("magpie-failures.html").contains("--slider 0.5"));
    folder.with("magpie.toml", "keys = 'START@5'").fails("test .", "top_0059.png: this picture is no longer shown");
}

#[test]
fn cases_run_one_build_outside_the_suite_with_their_own_keys_and_frames() {
    let settings = "\
        [case.idle]\nprogram = '../build/input.3dsx'\nframes = '3'\n\
        [case.'menu/press']\nprogram = '../build/input.3dsx'\nkeys = 'A@2..5'\nframes = [3, 70]\n";
    let folder = Folder::new().with_build("build", "input").with("suite/magpie.toml", settings);
    assert!(folder.succeeds("test suite --update").out.ends_with("2 passed, 0 failed; 3 pictures, 3 updated\n"));
    let snapshots = ["snapshots/idle/top_0003", "menu/snapshots/press/top_0003", "menu/snapshots/press/top_0070"];
    assert_eq!(snapshots.map(|name| folder.first_pixel(&format!("suite/{name}.png"))), [NAVY, ORANGE, NAVY]);
    assert_eq!(folder.succeeds("test suite/menu").out, "1 passed, 0 failed; 2 pictures\n");

    fs::remove_dir_all(folder.path("build")).unwrap();
    folder.fails("test suite --prune", "0 passed, 2 failed");
    assert!(folder.path("suite/snapshots/idle/top_0003.png").exists());
}

#[test]
fn a_program_that_defined_cases_run_is_no_case_itself() {
    let folder =
        Folder::new().with_build(".", "input").with("magpie.toml", "[case.a]\nprogram = 'input.3dsx'\nframes = '0'");
    assert_eq!(folder.cases("--update"), ["a"]);
}

#[test]
fn the_files_of_a_card_are_no_cases() {
    let like_a_cut_list = "0x00000001, 0x000f0110, 0x00000001, 0x000f0111, 0x0000";
    let folder = Folder::new().with_build("card", "input").with("card/level.txt", like_a_cut_list);
    let folder = folder.with("card/save.bin", "score").with("magpie.toml", "sd = 'card'\nframes = '0'");
    assert!(folder.succeeds("test . --update").out.ends_with("1 passed, 0 failed; 1 picture, 1 updated\n"));
}

#[test]
fn a_crash_or_an_early_exit_fails_its_case_alone() {
    let settings = "[case.'input.3dsx']\nkeys = 'START@2'\nframes = '9'\n[case.'hello.3dsx']\nargs = '3'";
    let folder = ["crash", "hello", "input"].iter().fold(accepted(), |all, name| all.with_build(".", name));
    let folder = folder.with("magpie.toml", settings);
    let results: serde_json::Value = serde_json::from_str(&folder.exits(1, "test . --update --json").out).unwrap();
    let kinds = [1, 2, 3].map(|case| results["cases"][case]["problems"][0]["kind"].as_str().unwrap());
    assert_eq!((kinds, &results["passed"]), (["crash", "crash", "error"], &2.into()));
    assert!(results["cases"][1]["problems"][0]["message"].as_str().unwrap().contains("0x00000000"));
    assert_eq!(folder.names_in("snapshots"), ["colors.mgs"]);
}

#[test]
fn run_writes_the_frames_before_a_crash() {
    let folder = Folder::new().with_build(".", "crash").with("colors.mgs", THREE_COLORS);
    folder.succeeds("run colors.mgs");
    assert!(folder.exits(1, "run crash.3dsx").errors.contains("0x00000000"));
    assert!(folder.path("frames/top_0001.png").exists() && !folder.path("frames/bottom_0002.png").exists());
    folder.exits(1, "run crash.3dsx --out crash.apng");
    assert!(folder.path("crash.apng").exists());
}

#[test]
fn a_damaged_program_fails_under_any_name() {
    for (file, name) in [("programs/scene.3dsx", "game"), ("programs/scene.elf", "game.elf")] {
        accepted().with(name, &fixture(file)[..3000]).fails("test .", &format!("FAILED  {name}"));
    }
    accepted().with("notes", "3DSX files go here.\n").succeeds("test .");
}

#[test]
fn a_key_after_the_last_frame_fails_unless_frames_are_listed() {
    let folder = Folder::new().with_build(".", "input").with("magpie.toml", "keys = 'A@100'");
    folder.fails("test . --update", "a press in frame 100, and the last frame is 59");
    folder.with("magpie.toml", "keys = 'A@100'\nframes = '3'").succeeds("test . --update");
}

#[test]
fn a_build_takes_the_place_on_the_card_of_the_program_that_it_replaces() {
    let settings = "[case.a]\nprogram = '../card/3ds/game/hello.3dsx'\nsd = '../card'\nargs = '3'";
    let folder = Folder::new().with_build("card/3ds/game", "hello").with_build("build", "hello");
    let folder = folder.with("suite/magpie.toml", settings);
    folder.fails("test suite --program build/hello.3dsx", "argument 0: sdmc:/3ds/game/hello.3dsx");
}

#[test]
fn a_build_that_only_other_folders_run_is_listed_as_skipped() {
    let folder = Folder::new().with_build("build", "input").with("suite/menu/colors.mgs", THREE_COLORS);
    let folder = folder.with("suite/magpie.toml", "[case.title]\nprogram = '../build/input.3dsx'");
    let out = folder.succeeds("test suite/menu --update --program build/input.3dsx").out;
    assert!(out.contains("input.3dsx: the cases that run it lie outside this folder"), "{out}");
}
