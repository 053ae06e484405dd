//! The emulator's findings, for a terminal.

use magpie_emu::Finding;

use crate::output::tell;

/// Writes each finding of the dump called `file` to standard error.
pub fn print(file: &str, findings: &[Finding]) {
    for Finding { code, place, message, count, .. } in findings {
        let list = place.list.map(|address| format!(", list {address:#010x}")).unwrap_or_default();
        let word = place.word.map(|word| format!(", word {word}")).unwrap_or_default();
        let repeats = if *count > 1 { format!(" ({count} times in all)") } else { String::new() };
        tell(format_args!("{code:?}: {message}\n  --> {file}, frame {}{list}{word}{repeats}", place.frame));
    }
}
