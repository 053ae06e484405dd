//! The two formats, arguments, the exit status, and damaged files.

use magpie_system::{Program, Settings};

use crate::{finish, fixture, lines, start};

#[test]
fn both_formats_get_their_arguments_and_give_their_status() {
    for file in ["hello.3dsx", "hello.elf"] {
        let settings = Settings::default().path("/3ds/hello").arguments(["101", "two words", "", "é"]);
        let expected = [
            "argument 0: sdmc:/3ds/hello",
            "argument 1: 101",
            "argument 2: two words",
            "argument 3: ",
            "argument 4: é",
        ];
        assert_eq!(lines(&finish(start(file, settings), 101))[4..], expected, "{file}");
    }
}

#[test]
fn a_relocated_3dsx_runs_as_its_elf_does() {
    let [relocated, linked] = ["threads.3dsx", "threads.elf"].map(|file| {
        let console = finish(start(file, Settings::default().path("/threads")), 0);
        (console.output().to_string(), console.system().instructions())
    });
    assert_eq!(relocated, linked);
}

#[test]
fn a_3dsx_that_is_cut_anywhere_is_refused_at_its_end() {
    let whole = fixture("hello.3dsx");
    for length in 4..whole.len() {
        let error = Program::from_bytes("cut.3dsx", &whole[..length]).unwrap_err();
        assert_eq!((error.file.as_str(), error.offset), ("cut.3dsx", Some(length as u64)));
        assert!(error.cause.contains("cut short"), "{error}");
    }
}

#[test]
fn damage_is_named_with_its_place() {
    let cases: [(&str, usize, &[u8], &str); 5] = [
        ("hello.3dsx", 0, b"\x89PNG", "neither"),
        ("hello.3dsx", 16, &[0xFF; 4], "MiB"),
        ("files.3dsx", 40, &[0xFF; 4], "RomFS"),
        ("hello.elf", 18, &[62, 0], "not for the 3DS"),
        ("hello.elf", 24, &[0; 4], "entry point"),
    ];
    for (file, offset, damage, cause) in cases {
        let mut bytes = fixture(file);
        bytes[offset..][..damage.len()].copy_from_slice(damage);
        let error = Program::from_bytes(file, bytes).unwrap_err();
        assert!(error.offset == Some(offset as u64) && error.cause.contains(cause), "{error}");
    }
}

#[test]
fn a_3dsx_that_is_cut_in_its_romfs_is_refused() {
    let whole = fixture("files.3dsx");
    let romfs = u32::from_le_bytes(whole[40..44].try_into().unwrap()) as usize;
    // The last file is followed by padding.
    let end = whole.iter().rposition(|&byte| byte != 0).unwrap() + 1;
    assert!(end - romfs > 100);
    for length in romfs..end {
        let error = Program::from_bytes("cut.3dsx", &whole[..length]).unwrap_err();
        assert!(error.offset == Some(length as u64) && error.cause.contains("in the RomFS"), "{error}");
    }
}
