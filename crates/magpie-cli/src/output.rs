//! Files that appear whole or not at all, pictures, and the standard streams.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use magpie_dump::Draft;
use magpie_emu::Picture;
use magpie_snapshot::{encode_png, encode_rgb_png};
use serde::Serialize;

/// Writes a line to standard error. If nobody listens there, the work still counts.
pub fn tell(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Writes a line to standard output. A closed pipe is no error, so the exit status stays true.
pub fn print(line: impl Display) -> Result<()> {
    writeln!(io::stdout(), "{line}")
        .context("cannot write standard output")
        .or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(value)?)
}

/// Whether `error` means only that the reader of our output has had enough, as `head` does.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// `1 frame`, `2 frames`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn create_directory(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot create the folder {}", path.display()))
}

/// Gives `write` a new file, which replaces `path` only if all goes well.
pub fn write_atomically<T>(path: &Path, write: impl FnOnce(&mut BufWriter<&File>) -> Result<T>) -> Result<T> {
    let failure = || format!("cannot write {}", path.display());
    let fill = |file: &File| {
        let mut buffered = BufWriter::new(file);
        let outcome = write(&mut buffered)
            .map_err(|error| if error.is::<io::Error>() { error.context(failure()) } else { error })?;
        buffered.flush().with_context(failure).map(|()| outcome)
    };
    // A device or a pipe is written in place.
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return fill(&File::create(path).with_context(failure)?);
    }
    let (draft, file) = Draft::create(path).with_context(failure)?;
    let outcome = fill(&file)?;
    draft.commit().with_context(failure)?;
    tracing::info!(file = %path.display(), "wrote");
    Ok(outcome)
}

pub fn write_bytes(path: &Path, bytes: &[u8]) -> Result<()> {
    write_atomically(path, |file| Ok(file.write_all(bytes)?))
}

/// Writes a PNG without alpha, as a screen shows it.
pub fn write_rgb_png(path: &Path, picture: &Picture) -> Result<()> {
    write_bytes(path, &encode_rgb_png(picture).with_context(|| path.display().to_string())?)
}

pub fn write_rgba_png(path: &Path, picture: &Picture) -> Result<()> {
    write_bytes(path, &encode_png(picture).with_context(|| path.display().to_string())?)
}
