//! What each dump and script in `fixtures/` shows.

use std::path::Path;

use magpie_dump::Dump;
use magpie_emu::{Command, Emulator, Screen};
use magpie_snapshot::assert_framebuffer;

fn assert_screens(path: &Path) {
    let name = path.file_name().unwrap().display();
    let commands: Vec<Command> = Dump::open(path).unwrap().map(Result::unwrap).collect();
    let mistakes: &[&str] = match name.to_string().as_str() {
        "broken.mgs" => &["missing-finalize", "output-not-written"],
        "version1.mgd" => &["copy-too-small"],
        "version1.mgs" => &["finalize-dropped"],
        _ => &[],
    };
    let mut emulator = Emulator::new();
    for (frame, commands) in commands.split_inclusive(|command| *command == Command::EndFrame).enumerate() {
        emulator.run(commands).unwrap();
        assert_framebuffer!(format!("{name}_top_{frame}"), emulator.top_screen(), allow = mistakes);
        for screen in [Screen::TopRight, Screen::Bottom] {
            if let Some(picture) = emulator.screen(screen) {
                assert_framebuffer!(format!("{name}_{}_{frame}", screen.name()), picture, allow = mistakes);
            }
        }
    }
}

#[test]
fn every_fixture_shows_its_snapshots() {
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures").read_dir().unwrap();
    let is_dump =
        |path: &Path| path.extension().is_some_and(|ending| ["ctf", "mgd", "mgs"].iter().any(|it| ending == *it));
    let dumps: Vec<_> = entries.map(|entry| entry.unwrap().path()).filter(|path| is_dump(path)).collect();
    assert!(!dumps.is_empty());
    dumps.iter().for_each(|path| assert_screens(path));
}
