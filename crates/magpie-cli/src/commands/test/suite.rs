//! Finds the dumps and snapshots under a folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use magpie_dump::{Dump, Form};
use walkdir::WalkDir;

use super::case::{Case, SNAPSHOTS, View};
use super::settings::Configuration;

/// Files with these endings are cases even if they are broken.
const DUMP_ENDINGS: [&str; 3] = [".ctf", ".mgd", ".mgs"];

pub struct Suite {
    /// In the order of their names.
    pub cases: Vec<Case>,
    /// The snapshots of each dump that is gone, by its name. Their paths are from the suite's folder.
    pub orphans: BTreeMap<String, BTreeSet<PathBuf>>,
}

impl Suite {
    pub fn find(folder: &Path) -> Result<Self> {
        let mut snapshots: BTreeMap<PathBuf, BTreeSet<PathBuf>> = BTreeMap::new();
        let mut others = Vec::new();
        for file in files_under(folder)? {
            match dump_of_snapshot(&file) {
                Some(dump) => drop(snapshots.entry(dump).or_default().insert(file)),
                None => others.push(file),
            }
        }
        others
            .retain(|file| has_dump_ending(file) || snapshots.contains_key(file) || opens_as_dump(&folder.join(file)));
        let names: Vec<String> = others.iter().map(|file| name_of(file)).collect();
        ensure!(!names.is_empty(), "{}: there are no dumps or scripts in this folder", folder.display());
        let configuration = Configuration::read(&folder.join("magpie.toml"), &names)?;
        let cases = others.into_iter().zip(names).map(|(file, name)| Case {
            settings: configuration.settings_of(&name),
            snapshots: snapshots.remove(&file).unwrap_or_default(),
            folder: folder.to_owned(),
            file,
            name,
        });
        let cases: Vec<Case> = cases.filter(|case| !case.settings.skip).collect();
        ensure!(!cases.is_empty(), "{}: magpie.toml skips every dump", folder.display());
        Ok(Self { cases, orphans: snapshots.into_iter().map(|(dump, files)| (name_of(&dump), files)).collect() })
    }
}

/// A path as results show it: with `/` on every system, and without characters that XML or a terminal cannot take.
pub fn name_of(path: &Path) -> String {
    printable(&path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
}

pub fn printable(text: &str) -> String {
    let is_unprintable = |character: char| character.is_control() || ['\u{FFFE}', '\u{FFFF}'].contains(&character);
    text.replace(is_unprintable, "\u{FFFD}")
}

/// Paths from `folder`, without hidden files. Links to folders are not followed, as they could lead in a circle.
fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    ensure!(folder.is_dir(), "{}: there is no such folder", folder.display());
    let entries = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in entries.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
        let entry = entry.with_context(|| format!("cannot search {}", folder.display()))?;
        // A broken link stays, so that its case fails.
        if entry.path().is_file() || !entry.path().exists() {
            files.push(entry.path().strip_prefix(folder)?.to_owned());
        }
    }
    Ok(files)
}

fn dump_of_snapshot(file: &Path) -> Option<PathBuf> {
    let (name, own_folder) = (file.file_name()?.to_str()?, file.parent()?);
    let shared_folder = own_folder.parent()?;
    let dump = shared_folder.with_file_name(own_folder.file_name()?);
    (shared_folder.ends_with(SNAPSHOTS) && View::is_file_name(name)).then_some(dump)
}

fn has_dump_ending(file: &Path) -> bool {
    let name = file.to_string_lossy().to_ascii_lowercase();
    DUMP_ENDINGS.iter().any(|ending| name.strip_suffix(".gz").unwrap_or(&name).ends_with(ending))
}

/// Prose can begin like a script, so one under another name has to parse to its end.
fn opens_as_dump(path: &Path) -> bool {
    Dump::open(path).is_ok_and(|mut dump| {
        dump.next().is_some_and(|first| first.is_ok()) && (dump.form() != Form::Script || dump.all(|next| next.is_ok()))
    })
}
