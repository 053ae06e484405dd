//! A homebrew program as an input: its options, and its run as a stream of commands.

mod card;
mod options;
mod outcome;
mod running;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};
use magpie_system::{Program, limits};

pub use self::options::Options;
pub use self::outcome::{Failure, take_failures};
pub use self::running::{Running, Transcript};
use crate::output::{head_of, protect};

/// How many frames of a program run when nothing says where to stop.
pub const DEFAULT_FRAMES: u64 = 60;

pub fn is_program(path: &Path) -> bool {
    // Looking into a pipe would use up what it holds.
    path.is_file() && Program::is_program(&head_of(path))
}

/// Reads a program, with the other file of the same build if that lies beside it.
pub fn read(path: &Path) -> Result<Program> {
    let program = read_alone(path)?;
    let companion = path.with_extension(if program.format() == "elf" { "3dsx" } else { "elf" });
    if !is_program(&companion) {
        return Ok(program);
    }
    Ok(match read_alone(&companion) {
        Ok(other) => program.with_companion(other),
        Err(error) => {
            crate::output::tell(format_args!("note: {error:#}; the program runs without it"));
            program
        }
    })
}

fn read_alone(path: &Path) -> Result<Program> {
    protect(path);
    let name = path.display().to_string();
    read_from(&name, File::open(path).with_context(|| format!("cannot read {name}"))?)
}

pub fn read_from(name: &str, reader: impl Read) -> Result<Program> {
    let bytes = read_at_most(reader, limits::PROGRAM_BYTES).with_context(|| format!("cannot read {name}"))?;
    Ok(Program::from_bytes(name, bytes)?)
}

/// Stops one byte past `limit`, which is enough for the library to refuse it.
fn read_at_most(reader: impl Read, limit: usize) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(limit as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
}
