//! The `magpie.toml` of a case's folder, and of every folder above that.
//!
//! Settings belong to a place in the file system and not to a run, so a case has the same ones whichever folder
//! `magpie test` is given.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{self, Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use wildmatch::WildMatch;

use super::names::name_of;
use super::settings::Settings;
use super::table::Table;
use crate::output;

pub const FILE_NAME: &str = "magpie.toml";
const MOST_BYTES: u64 = 1 << 20;

/// Every `magpie.toml` in and above a suite's folder.
pub struct Configuration {
    /// The absolute path of that folder.
    root: PathBuf,
    /// By the absolute path of the folder that each lies in.
    files: BTreeMap<PathBuf, SettingsFile>,
}

struct SettingsFile {
    path: PathBuf,
    top: Table,
    /// In the order of the text.
    cases: Vec<CaseTable>,
}

struct CaseTable {
    key: String,
    pattern: WildMatch,
    line: usize,
    table: Table,
}

/// A case that a table defines, by naming a program.
pub struct Defined {
    /// Its name as a path from the suite's folder, unless it lies outside that.
    pub place: Option<PathBuf>,
    pub program: PathBuf,
}

impl Configuration {
    /// `inner` are the files within `folder`, as paths from there.
    pub fn read(folder: &Path, inner: &[PathBuf]) -> Result<Self> {
        // A linked folder is part of the suite that links to it. If no suite does, it is part of the one that it lies in.
        let written = path::absolute(folder)?;
        let climbs = folder.components().any(|part| part == Component::ParentDir);
        let is_in_a_suite = written.ancestors().skip(1).any(|above| above.join(FILE_NAME).is_file());
        let root = if climbs || (folder.exists() && !is_in_a_suite) { fs::canonicalize(folder)? } else { written };
        let outer = root.ancestors().skip(1).map(|above| above.join(FILE_NAME)).filter(|path| path.is_file());
        let outer = outer.map(|path| (path.clone(), path));
        let inner = inner.iter().map(|path| (root.join(path), folder.join(path)));
        let mut files = BTreeMap::new();
        for (mut place, path) in outer.chain(inner) {
            place.pop();
            files.insert(place, SettingsFile::read(&path).with_context(|| path.display().to_string())?);
        }
        Ok(Self { root, files })
    }

    pub fn defined_cases(&self) -> impl Iterator<Item = Defined> {
        self.files.iter().flat_map(move |(folder, file)| {
            file.cases.iter().filter_map(move |case| {
                let program = case.table.program.clone()?;
                let place = folder.join(&case.key).strip_prefix(&self.root).ok().map(Path::to_owned);
                Some(Defined { place, program })
            })
        })
    }

    /// The folders within the suite that `sd` names. They hold a program's data, which may look like damaged lists.
    pub fn cards(&self) -> BTreeSet<PathBuf> {
        let Ok(root) = fs::canonicalize(&self.root) else { return BTreeSet::new() };
        let tables = self.files.values().flat_map(|file| file.cases.iter().map(|case| &case.table).chain([&file.top]));
        let cards = tables.filter_map(|table| fs::canonicalize(table.sd.as_ref()?).ok());
        cards.filter(|card| *card != root).filter_map(|card| Some(card.strip_prefix(&root).ok()?.into())).collect()
    }

    /// The settings of the case at `place`. Each key comes from the last table that applies and has it.
    pub fn settings_of(&self, place: &Path) -> Settings {
        let mut settings = Settings::default();
        for (file, name) in self.files_over(place) {
            let cases = file.cases.iter().filter(|case| case.pattern.matches(&name));
            settings = cases.fold(settings.overridden_by(&file.top), |all, case| all.overridden_by(&case.table));
        }
        settings
    }

    /// Whether a table has exactly the name of the case at `place`.
    pub fn names(&self, place: &Path) -> bool {
        self.files_over(place).iter().any(|(file, name)| file.cases.iter().any(|case| case.key == *name))
    }

    /// The files that apply at `place`, from the outermost, each with the name that the case has there.
    fn files_over(&self, place: &Path) -> Vec<(&SettingsFile, String)> {
        let path = self.root.join(place);
        let named = |folder| Some((self.files.get(folder)?, name_of(path.strip_prefix(folder).ok()?)));
        let mut files: Vec<_> = path.ancestors().skip(1).filter_map(named).collect();
        files.reverse();
        files
    }

    /// Refuses a table that applies to none of `places`. One above the suite may be meant for another folder.
    pub fn require_matches(&self, places: &[&Path]) -> Result<()> {
        for (folder, file) in &self.files {
            let Ok(inner) = folder.strip_prefix(&self.root) else { continue };
            let names: Vec<_> = places.iter().filter_map(|place| place.strip_prefix(inner).ok()).map(name_of).collect();
            for CaseTable { key, pattern, line, .. } in &file.cases {
                ensure!(
                    names.iter().any(|name| pattern.matches(name)),
                    "{}: line {line}: `{key}` matches no dump or program; it is compared with whole names, such as `{}`. \
                     To define a case of that name, give the table a `program`",
                    file.path.display(),
                    names.first().map_or("menu/title.ctf", String::as_str)
                );
            }
        }
        Ok(())
    }
}

impl SettingsFile {
    fn read(path: &Path) -> Result<Self> {
        output::protect(path);
        ensure!(fs::metadata(path)?.len() <= MOST_BYTES, "the file is past the limit of {MOST_BYTES} bytes");
        let text = fs::read_to_string(path)?;
        let mut top: Table = toml::from_str(&text)?;
        ensure!(top.program.is_none(), "`program` belongs in a table that names its case, such as [case.title]");
        let folder = path.parent().unwrap_or(path);
        top.resolve_paths(folder);
        let mut tables: Vec<_> = std::mem::take(&mut top.case).into_iter().collect();
        tables.sort_by_key(|(key, _)| key.span().start);
        let (mut cases, mut line, mut counted_to) = (Vec::new(), 1, 0);
        for (key, mut table) in tables {
            table.resolve_paths(folder);
            line += text[counted_to..key.span().start].matches('\n').count();
            counted_to = key.span().start;
            let key = key.into_inner();
            ensure!(table.case.is_empty(), "line {line}: a case cannot hold other cases");
            ensure!(
                table.program.is_none() || is_plain_name(&key),
                "line {line}: a table with a `program` needs a plain name, such as `title` or `menu/title`"
            );
            cases.push(CaseTable { pattern: WildMatch::new(&key), key, line, table });
        }
        Ok(Self { path: path.to_owned(), top, cases })
    }
}

/// Refuses settings under a name that would not be read: in another case, or with the ending that Notepad adds.
pub fn refuse_misnamed(file: &Path) -> Result<()> {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let is_misnamed = name.strip_suffix(".txt").unwrap_or(&name) == FILE_NAME;
    ensure!(!is_misnamed, "{}: settings are read only from a file called exactly {FILE_NAME}", file.display());
    Ok(())
}

/// Whether a name can be that of a folder of snapshots: on every system, within the suite, and not hidden.
fn is_plain_name(name: &str) -> bool {
    let is_odd = |character: char| character.is_control() || r#"*?\:"<>|"#.contains(character);
    !name.contains(is_odd) && name.split('/').all(|part| !part.is_empty() && !part.starts_with('.'))
}
