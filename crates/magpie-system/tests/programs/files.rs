//! The SD card and the RomFS.

use magpie_system::{Card, Console, Settings};

use crate::{finish, lines, program, start};

const ROMFS_LINES: [&str; 4] = [
    "own file name.txt: Pica pica",
    "own file rhyme.txt: One for sorrow, two for joy.",
    "archive name.txt: Pica pica",
    "archive rhyme.txt: One for sorrow, two for joy.",
];

fn run_with_a_card() -> Console {
    let mut card = Card::default();
    card.add_file("/IN.TXT", "from the host").unwrap();
    finish(start("files.3dsx", Settings::default().card(card).path("/3ds/files/files.3dsx")), 0)
}

#[test]
fn the_romfs_is_read_in_both_of_libctrus_ways() {
    assert_eq!(lines(&run_with_a_card())[..4], ROMFS_LINES);
}

#[test]
fn an_elf_has_the_romfs_of_the_3dsx_beside_it() {
    let both = program("files.elf").with_companion(program("files.3dsx"));
    assert_eq!(lines(&finish(Console::new(&both, Settings::default()).unwrap(), 0))[..4], ROMFS_LINES);
}

#[test]
fn files_are_read_written_listed_and_refused() {
    let expected = [
        "/in.txt: 13 bytes, from the host",
        "folder again: c82044be",
        "/saves/SLOT1.SAV: 7 bytes, level 9",
        "write when open to read: c92044e6",
        "/saves holds old/ scrap (0) Slot1.sav (7)",
        "delete a full folder: c92044f0",
        "/saves holds Slot1.sav (7)",
        "/missing.txt: c8804478",
        "/../outside.txt: e0e046be",
        "unknown command: d900182f",
        "unknown service: d8e06406",
    ];
    assert_eq!(lines(&run_with_a_card())[4..], expected);
}

#[test]
fn the_card_keeps_what_the_program_saved() {
    let console = run_with_a_card();
    let files = ["/saves/slot1.sav", "/saves/draft", "/saves/scrap"].map(|path| console.card().file(path));
    assert_eq!(files, [Some(&b"level 9"[..]), None, None]);
}

#[test]
fn each_thing_that_was_lacking_is_named_in_one_note() {
    let notes = run_with_a_card().notes();
    let mentions = |name: &str| notes.iter().filter(|note| note.contains(name)).count();
    assert_eq!(["sdmc:/missing.txt", "0x08ff", "nest:u", "in.txt"].map(mentions), [1, 1, 1, 0], "{notes:#?}");
}
