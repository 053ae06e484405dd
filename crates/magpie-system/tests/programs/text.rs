//! What programs print, the system font, and the applets.

use magpie_emu::Emulator;
use magpie_snapshot::assert_framebuffer;
use magpie_system::{Event, Settings, Stream, System};

use crate::{finish, lines, program, start};

#[test]
fn each_line_comes_on_its_own_stream_without_escape_codes() {
    let (mut system, mut gpu) = (System::new(&program("hello.3dsx"), Settings::default()).unwrap(), Emulator::new());
    let mut printed = Vec::new();
    while let Ok(event) = system.next_event(&gpu) {
        match event {
            Event::Text(stream, text) => printed.push((stream, String::from_utf8(text).unwrap())),
            Event::Command(command) => gpu.execute(&command).unwrap(),
            other => panic!("{other:?}"),
        }
    }
    let expected = [
        (Stream::Debug, "Hello, debugger\n"),
        (Stream::Console, "Hello, console\n"),
        (Stream::StandardOutput, "Hello, standard output\n"),
        (Stream::StandardError, "Hello, standard error\n"),
        (Stream::Debug, "argument 0: sdmc:/hello.3dsx\n"),
    ];
    assert_eq!(printed, expected.map(|(stream, text)| (stream, text.to_string())));
}

#[test]
fn typed_text_is_drawn_in_the_system_font() {
    let mut console = start("text.3dsx", Settings::default().texts(["Magpie"]));
    console.run_frame().unwrap();
    assert_eq!(lines(&console), ["typed: Magpie"]);
    assert_eq!(console.gpu().findings(), []);
    assert_framebuffer!("font", console.gpu().top_screen());
}

#[test]
fn the_keyboard_takes_no_more_than_the_program_has_room_for() {
    let mut console = start("text.3dsx", Settings::default().texts(["Élster, pie, urraca"]));
    console.run_frame().unwrap();
    assert_eq!(lines(&console), ["typed: ?lster, pie,"]);
}

#[test]
fn the_error_applets_message_is_printed_and_a_lack_of_text_is_noted() {
    let console = finish(start("text.3dsx", Settings::default()), 1);
    assert_eq!(lines(&console), ["The error applet shows: A name is needed."]);
    assert!(matches!(&console.notes()[..], [note] if note.contains("keyboard")), "{:?}", console.notes());
}
