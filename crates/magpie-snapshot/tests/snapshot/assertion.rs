//! insta reads its environment once and reports by panicking, so each assertion here runs in a process of its own.

use std::io::Cursor;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use magpie_cmdlist::CommandList;
use magpie_cmdlist::strip::Strip;
use magpie_emu::{Command::RunWords, Emulator};
use magpie_snapshot::{Picture, Tolerance, assert_framebuffer, decode_png, insta};
use tempfile::TempDir;

use crate::grey_with;

const STORED: &str = "snapshot__assertion__subject.snap.png";
const DIFFERENCE: &str = "snapshot__assertion__subject.snap.new.diff.png";

#[test]
#[ignore = "the other tests run it"]
fn subject() {
    let Some(folder) = env::var_os("SUBJECT_FOLDER") else { return };
    let change = env::var("SUBJECT_CHANGE").unwrap().parse().unwrap();
    insta::with_settings!({ snapshot_path => PathBuf::from(folder) }, {
        assert_framebuffer!(grey_with(&[([1, 2], change), ([4, 3], change)]), tolerance = Tolerance::default().channel(1));
    });
}

struct Snapshots(TempDir);

impl Snapshots {
    fn accepted() -> Self {
        let snapshots = Self(TempDir::new().unwrap());
        snapshots.assert(0, "always").unwrap();
        snapshots
    }

    /// Runs the subject with `INSTA_UPDATE` at `update`. A failure gives what it printed.
    fn assert(&self, change: u8, update: &str) -> Result<(), String> {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["--ignored", "--exact", "assertion::subject"]).env("INSTA_UPDATE", update);
        command.env("SUBJECT_FOLDER", self.0.path()).env("SUBJECT_CHANGE", change.to_string());
        let output = command.env_remove("INSTA_FORCE_PASS").env_remove("RUST_TEST_NOCAPTURE").output().unwrap();
        if output.status.success() { Ok(()) } else { Err(String::from_utf8(output.stdout).unwrap()) }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn picture(&self, name: &str) -> Picture {
        decode_png(Cursor::new(fs::read(self.path(name)).unwrap())).unwrap()
    }
}

#[test]
fn a_new_snapshot_fails_and_waits_for_review() {
    let snapshots = Snapshots(TempDir::new().unwrap());
    snapshots.assert(0, "new").unwrap_err();
    assert_eq!(snapshots.picture("snapshot__assertion__subject.snap.new.png"), grey_with(&[]));
    assert!(!snapshots.path(STORED).exists());
}

#[test]
fn a_change_is_counted_and_drawn_until_it_is_undone() {
    let snapshots = Snapshots::accepted();
    let printed = snapshots.assert(2, "no").unwrap_err();
    assert!(printed.contains("2 pixels changed by up to 2, within 4×2 at (1, 2)"), "{printed}");
    assert_eq!(snapshots.picture(DIFFERENCE).pixel(4, 3), Some([255, 0, 64, 255]));
    assert_eq!(snapshots.assert(0, "no"), Ok(()));
    assert!(!snapshots.path(DIFFERENCE).exists());
}

#[test]
fn an_update_replaces_only_what_is_past_the_tolerance() {
    let snapshots = Snapshots::accepted();
    for (change, green) in [(1, 120), (2, 122)] {
        snapshots.assert(change, "always").unwrap();
        assert_eq!(snapshots.picture(STORED).pixel(1, 2), Some([120, green, 120, 255]));
    }
}

#[test]
fn a_snapshot_that_was_saved_again_matches() {
    let snapshots = Snapshots::accepted();
    let greyscale = png::Encoder::new(fs::File::create(snapshots.path(STORED)).unwrap(), 8, 6);
    greyscale.write_header().unwrap().write_image_data(&[120; 48]).unwrap();
    assert_eq!(snapshots.assert(0, "no"), Ok(()));
}

#[test]
fn a_damaged_or_lost_png_fails() {
    let snapshots = Snapshots::accepted();
    fs::write(snapshots.path(STORED), "text").unwrap();
    assert!(snapshots.assert(0, "no").unwrap_err().contains("this is not a whole PNG"));
    fs::remove_file(snapshots.path(STORED)).unwrap();
    assert!(snapshots.assert(0, "no").unwrap_err().contains("there is no PNG beside the .snap file"));
}

#[test]
#[should_panic = "`Emulator::new().top_screen()` gives no picture"]
fn a_screen_that_is_off_fails() {
    assert_framebuffer!("off", Emulator::new().top_screen());
}

/// A triangle, and then a list without FINALIZE.
fn hung() -> Emulator {
    let mut list = CommandList::default();
    list.triangular_strip(&Strip::new(&[2.0, 0.0, 0.0, 0.0, 4.0, 0.0, 4.0, 4.0, 0.0])).unwrap();
    let mut emulator = Emulator::new();
    emulator.run(&list).unwrap().run([RunWords([0; 4].into())]).unwrap();
    emulator
}

fn picture_before_a_hang() -> Option<Picture> {
    hung().top_screen()
}

#[test]
#[should_panic = "error[missing-finalize]"]
fn taking_the_findings_hides_no_error() {
    let mut emulator = hung();
    emulator.take_findings();
    assert_framebuffer!(emulator.top_screen());
}

#[test]
#[should_panic = "a console would not show this picture\nerror[missing-finalize]"]
fn a_list_that_would_hang_fails() {
    assert_framebuffer!(picture_before_a_hang());
}

#[test]
fn an_error_can_be_allowed_by_name() {
    assert_framebuffer!(picture_before_a_hang(), allow = ["missing-finalize"], tolerance = Tolerance::default());
}

#[test]
#[should_panic = "no finding is called `missing-finalise`"]
fn a_mistyped_name_fails() {
    assert_framebuffer!(grey_with(&[]), allow = ["missing-finalise"]);
}
