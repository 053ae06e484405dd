//! The standard streams, and files that are written safely.
//!
//! Every subcommand writes its files through this module, so that these rules hold for all of them:
//! - A file appears whole or not at all, and Ctrl-C leaves no temporary file.
//! - An input, a read-only file and another output of the same run are never replaced or deleted.
//! - A file that is replaced keeps its permissions.

mod batch;
mod file;
mod folder;
mod interrupt;

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::{Context, Result};
use serde::Serialize;

pub use self::batch::Batch;
pub use self::file::{
    check, create_directory, head_of, protect, protect_card_file, remove, write_atomically, write_bytes, write_rgb_png,
};
pub use self::folder::{Folder, numbered_png, parse_numbered_png};

/// Writes a line to standard error. If nobody listens there, the work still counts.
pub fn tell(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Writes a line to standard output. A closed pipe is no error, so the work goes on and the exit status stays true.
pub fn print(line: impl Display) -> Result<()> {
    ignore_closed_pipe(writeln!(io::stdout(), "{line}").context("cannot write standard output"))
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(value)?)
}

/// Forgives an error which means only that the reader of standard output has had enough, as `head` does.
pub fn ignore_closed_pipe(printed: Result<()>) -> Result<()> {
    match printed.as_ref().err().and_then(|error| error.downcast_ref::<io::Error>()) {
        Some(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        _ => printed,
    }
}

/// `1 frame`, `2 frames`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
