//! The smaller services and supervisor calls.

use magpie_system::Settings;

use crate::{finish, lines, start};

#[test]
fn a_console_that_lies_idle_answers_without_a_note() {
    let console = finish(start("services.3dsx", Settings::default()), 0);
    let expected = [
        "a negative sleep: over at once",
        "acceleration: 0 -512 0",
        "titles: 0",
        "microphone: 00000000",
        "new code: 1",
        "new code: 2",
    ];
    assert_eq!(lines(&console), expected);
    assert_eq!(console.notes(), [""; 0]);
}
