//! One file at a time.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail};
use magpie_dump::Draft;
use magpie_emu::Picture;
use magpie_snapshot::encode_rgb_png;

use super::interrupt::uninterrupted;

/// How much of a file is read to tell who wrote it.
const HEAD_BYTES: u64 = 1024;

/// The files that this run must not change, by their real paths. A hard link needs no care, since an output replaces
/// a name and never the content behind it.
static IN_USE: Mutex<BTreeMap<PathBuf, Use>> = Mutex::new(BTreeMap::new());

#[derive(Clone, Copy)]
enum Use {
    Input,
    OnCard,
    Output,
}

/// Notes that `path` is read by this run, so that no output replaces it. `-` is standard input.
pub fn protect(path: &Path) {
    // The shell may have connected standard input to a file.
    note_use(if path == Path::new("-") { Path::new("/dev/stdin") } else { path }, Use::Input);
}

/// The same for a file that is copied onto a program's SD card, unless it is known already as something more.
pub fn protect_card_file(path: &Path) {
    if let Ok(real) = fs::canonicalize(path) {
        IN_USE.lock().unwrap_or_else(PoisonError::into_inner).entry(real).or_insert(Use::OnCard);
    }
}

fn note_use(path: &Path, purpose: Use) {
    if let Ok(real) = fs::canonicalize(path) {
        IN_USE.lock().unwrap_or_else(PoisonError::into_inner).insert(real, purpose);
    }
}

fn may_change(path: &Path) -> Result<()> {
    if !path.exists() {
        return Ok(());
    }
    let real = fs::canonicalize(path)?;
    match IN_USE.lock().unwrap_or_else(PoisonError::into_inner).get(&real) {
        Some(Use::Input) => bail!("it is an input of this command"),
        Some(Use::OnCard) => bail!("it is on the program's SD card; write outside that folder"),
        Some(Use::Output) => bail!("it is another output of this command"),
        None => Ok(Draft::check(path)?),
    }
}

/// Refuses an output that could not be written in the end, before any work is done for it.
pub fn check(path: &Path) -> Result<()> {
    if is_stream(path) { Ok(()) } else { may_change(path).with_context(|| cannot_write(path)) }
}

/// A device or a pipe is written in place. So is an open descriptor, even if the shell has connected it to a file.
fn is_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|descriptor| path.starts_with(descriptor))
        || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

pub(super) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

pub fn create_directory(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot create the folder {}", path.display()))
}

/// Gives `write` a new file, which replaces `path` only if all goes well.
pub fn write_atomically<T>(path: &Path, write: impl FnOnce(&mut BufWriter<&File>) -> Result<T>) -> Result<T> {
    let failure = || cannot_write(path);
    let fill = |file: &File| {
        let mut buffered = BufWriter::new(file);
        let outcome = write(&mut buffered)
            .map_err(|error| if error.is::<io::Error>() { error.context(failure()) } else { error })?;
        buffered.flush().with_context(failure).map(|()| outcome)
    };
    if is_stream(path) {
        return fill(&File::options().append(true).open(path).with_context(failure)?);
    }
    may_change(path).with_context(failure)?;
    let (draft, file) = Draft::create(path).with_context(failure)?;
    let outcome = fill(&file)?;
    uninterrupted(|| draft.commit()).with_context(failure)?;
    note_use(path, Use::Output);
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

/// Writes one of many files. The caller has checked its path, and holds back Ctrl-C.
pub(super) fn put(path: &Path, content: impl Read) -> Result<()> {
    Draft::write(path, content).with_context(|| cannot_write(path))?;
    tracing::info!(file = %path.display(), "wrote");
    Ok(())
}

/// Deletes what an earlier run wrote.
pub fn remove(path: &Path) -> Result<()> {
    check_removal(path)?;
    fs::remove_file(path).with_context(|| cannot_delete(path))?;
    tracing::info!(file = %path.display(), "deleted");
    Ok(())
}

pub(super) fn check_removal(path: &Path) -> Result<()> {
    may_change(path).with_context(|| cannot_delete(path))
}

fn cannot_delete(path: &Path) -> String {
    format!("cannot delete {}", path.display())
}

/// The first bytes of a regular file, or none if it cannot be read. A pipe is left alone, as reading would use it up.
pub fn head_of(path: &Path) -> Vec<u8> {
    let mut head = Vec::new();
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
    }
    head
}
