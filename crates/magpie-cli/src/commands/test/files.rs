//! The files under a suite's folder, and what each is taken for.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use magpie_dump::{Dump, Form};
use magpie_snapshot::{is_own_png, is_png};
use walkdir::WalkDir;

use crate::output::head_of;
use crate::program;

/// Files with these endings are cases even if they are broken.
const CASE_ENDINGS: [&str; 4] = [".3dsx", ".ctf", ".mgd", ".mgs"];
/// Bare lists are saved under these endings, and so are many other things.
const LIST_ENDINGS: [&str; 6] = [".bin", ".c", ".h", ".hex", ".rs", ".txt"];

pub enum Content {
    Case,
    /// It is no case, for this reason, though its name suggests that it was meant as one.
    Doubtful(String),
    Other,
}

/// Paths from `folder`, without hidden files, and with those in linked folders.
pub fn under(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let mut files = Vec::new();
    for entry in entries.filter_entry(|entry| !is_hidden(entry.path())) {
        let path = match entry {
            Ok(entry) if entry.file_type().is_file() => entry.into_path(),
            Ok(_) => continue,
            // A link in a circle leads only to files that are found anyway.
            Err(error) if error.loop_ancestor().is_some() => continue,
            Err(error) => match error.path().filter(|path| path.is_symlink() && !path.exists()) {
                Some(broken_link) if is_hidden(broken_link) => continue,
                Some(broken_link) => broken_link.to_owned(),
                None => return Err(error).with_context(|| format!("cannot search {}", folder.display())),
            },
        };
        files.push(path.strip_prefix(folder)?.to_owned());
    }
    Ok(files)
}

pub fn content_of(path: &Path) -> Content {
    // A broken link may have led to a whole folder of cases, so it must fail.
    if is_named_as_case(path) || !path.exists() {
        return Content::Case;
    }
    if program::is_program(path) {
        // The ELF beside a .3dsx is the same build, and an ELF for another machine is nothing to test.
        let is_companion = has_ending(path, &[".elf"]) && path.with_extension("3dsx").is_file();
        return match (!is_companion).then(|| program::read(path)) {
            Some(Ok(_)) => Content::Case,
            // A program that is damaged is a case too, and fails.
            Some(Err(_)) if is_for_the_console(&head_of(path)) => Content::Case,
            Some(Err(cause)) if has_ending(path, &[".elf"]) => Content::Doubtful(cause.root_cause().to_string()),
            _ => Content::Other,
        };
    }
    let unusable = |error: magpie_dump::Error| {
        if has_ending(path, &LIST_ENDINGS) { Content::Doubtful(error.cause) } else { Content::Other }
    };
    match Dump::open(path) {
        Err(error) if error.is_foreign() => unusable(error),
        // Prose can begin like a script, so one under another name has to parse to its end.
        Ok(mut script) if script.form() == Form::Script => {
            match script.try_fold(0, |count, next| next.map(|_| count + 1)) {
                Ok(0_u64) => Content::Other,
                Ok(_) => Content::Case,
                Err(error) => unusable(error),
            }
        }
        // A dump or a list that is damaged is a case too, and fails.
        _ => Content::Case,
    }
}

/// Whether a file begins as a 3DSX does, and not as prose about one, or as a linked ELF for ARM does.
fn is_for_the_console(head: &[u8]) -> bool {
    const ELF_TYPE_AND_MACHINE: std::ops::Range<usize> = 16..20;
    const EXECUTABLE_FOR_ARM: &[u8] = &[2, 0, 40, 0];
    // The magic is followed by the header's length, which is below 256.
    matches!(head, [b'3', b'D', b'S', b'X', _, 0, ..]) || head.get(ELF_TYPE_AND_MACHINE) == Some(EXECUTABLE_FOR_ARM)
}

pub fn is_named_as_case(file: &Path) -> bool {
    has_ending(file, &CASE_ENDINGS)
}

fn has_ending(file: &Path, endings: &[&str]) -> bool {
    let name = file.to_string_lossy().to_ascii_lowercase();
    endings.iter().any(|ending| name.strip_suffix(".gz").unwrap_or(&name).ends_with(ending))
}

/// Whether `file` is surely a snapshot, although its case is gone from `place`.
///
/// Snapshots lack Magpie's mark if version 0.1 wrote them or an optimiser has saved them again. Then it is the name
/// of their folder that tells.
pub fn is_orphan(file: &Path, place: &Path) -> bool {
    let head = head_of(file);
    is_own_png(&head) || (is_png(&head) && (is_named_as_case(place) || has_ending(place, &LIST_ENDINGS)))
}
