//! `--sd DIR`: a copy of a folder, as an SD card in memory.
//!
//! The copy is made before the program starts, so nothing that the program does can reach the host's files.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use magpie_snapshot::is_own_png;
use magpie_system::{Card, CardError, limits};
use walkdir::{DirEntry, WalkDir};

use crate::output::{protect_card_file, tell};

pub fn copy_of(folder: &Path) -> Result<Card> {
    let root = fs::canonicalize(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    ensure!(root.is_dir(), "{}: the SD card must be a folder", folder.display());
    let shown = |path: &Path| folder.join(path.strip_prefix(&root).unwrap_or(path));
    let stays_inside = |entry: &DirEntry| {
        let is_inside =
            !entry.path_is_symlink() || fs::canonicalize(entry.path()).is_ok_and(|it| it.starts_with(&root));
        if !is_inside {
            tell(format_args!(
                "note: {} leads out of its folder, and is not on the SD card",
                shown(entry.path()).display()
            ));
        }
        is_inside
    };

    // The sizes are added up first, so that a folder which is too large is refused before any of it is read.
    let (mut entries, mut bytes) = (Vec::new(), 0);
    for entry in
        WalkDir::new(&root).min_depth(1).follow_links(true).sort_by_file_name().into_iter().filter_entry(stays_inside)
    {
        let entry = match entry {
            // A link that leads nowhere, or round in a circle, has nothing to copy.
            Err(error) if error.path().is_some_and(Path::is_symlink) => continue,
            entry => entry.with_context(|| format!("cannot read {}", folder.display()))?,
        };
        if entry.file_type().is_file() {
            bytes += entry.metadata()?.len();
        }
        entries.push(entry);
        ensure!(
            bytes <= limits::CARD_BYTES && entries.len() <= limits::CARD_ENTRIES,
            "{}: {}",
            folder.display(),
            CardError::Full
        );
    }

    let mut card = Card::default();
    for entry in entries {
        let path = names_joined(entry.path().strip_prefix(&root)?);
        let mut add = || {
            // A pipe or a device is left out, since reading it might never end.
            if entry.file_type().is_file() {
                let bytes = fs::read(entry.path())?;
                if !is_result_of_a_run(entry.path(), &bytes) {
                    protect_card_file(entry.path());
                }
                card.add_file(&path, bytes)?;
            } else if entry.file_type().is_dir() {
                card.add_folder(&path)?;
            }
            anyhow::Ok(())
        };
        add().with_context(|| format!("cannot put {} on the SD card", shown(entry.path()).display()))?;
    }
    Ok(card)
}

/// With `--sd .` the last run's pictures and reports are on the card too, and the next run must replace them.
fn is_result_of_a_run(path: &Path, bytes: &[u8]) -> bool {
    const JUNIT_ROOT: &[u8] = b"<testsuites";
    let is_junit = bytes.split(|&byte| byte == b'\n').take(2).any(|line| line.starts_with(JUNIT_ROOT));
    is_junit || is_own_png(bytes) || path.extension().is_some_and(|ending| ending == "apng" || ending == "html")
}

/// Where `file` is on a card that is a copy of `folder`, if it is inside that.
pub fn path_on_card(file: &Path, folder: &Path) -> Option<String> {
    // The file itself may be a link to a build's output, so only the way to it is resolved.
    let parent = fs::canonicalize(std::path::absolute(file).ok()?.parent()?).ok()?;
    Some(names_joined(&parent.strip_prefix(fs::canonicalize(folder).ok()?).ok()?.join(file.file_name()?)))
}

fn names_joined(path: &Path) -> String {
    path.iter().flat_map(|name| ["/".into(), name.to_string_lossy()]).collect()
}
