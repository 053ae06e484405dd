//! What applies to a case: the `magpie.toml` of its folder, and of every folder above that.
//!
//! Settings belong to a place in the file system and not to a run, so a case has the same ones whichever folder
//! `magpie test` is given.

use std::collections::BTreeMap;
use std::fs;
use std::path::{self, Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use magpie_emu::BufferKind;
use magpie_snapshot::{Region, Tolerance};
use wildmatch::WildMatch;

use super::names::name_of;
use super::table::{FrameList, Ignored, Limits, Table};
use crate::output;
use crate::policy::Policy;

pub const FILE_NAME: &str = "magpie.toml";
const MOST_BYTES: u64 = 1 << 20;

#[derive(Default)]
pub struct Settings {
    pub skip: bool,
    pub frames: Option<FrameList>,
    pub buffers: Vec<BufferKind>,
    pub budget_ms: Option<f64>,
    pub policy: Policy,
    tolerance: Limits,
    ignore: Vec<Ignored>,
}

impl Settings {
    /// The tolerance for the screen or buffer called `view`.
    pub fn tolerance(&self, view: &str) -> Tolerance {
        let limits = Tolerance::default().channel(self.tolerance.channel).pixels(self.tolerance.pixels);
        let ignored =
            self.ignore.iter().filter(|ignored| ignored.screen.as_ref().is_none_or(|only| only.0.name() == view));
        ignored.fold(limits, |tolerance, &Ignored { x, y, width, height, .. }| {
            tolerance.ignore(Region { x, y, width, height })
        })
    }

    /// Takes each key that `table` has.
    fn overridden_by(self, table: &Table) -> Self {
        Self {
            skip: table.skip.unwrap_or(self.skip),
            frames: table.frames.clone().or(self.frames),
            buffers: table.buffers.as_ref().map_or(self.buffers, |all| all.iter().map(|buffer| buffer.0).collect()),
            budget_ms: table.budget_ms.map(|budget| budget.0).or(self.budget_ms),
            policy: Policy {
                allow: table.allow.clone().unwrap_or(self.policy.allow),
                deny: table.deny.clone().unwrap_or(self.policy.deny),
            },
            tolerance: table.tolerance.unwrap_or(self.tolerance),
            ignore: table.ignore.clone().unwrap_or(self.ignore),
        }
    }
}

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
        // Links stay as they are written where they can, so that a linked folder is part of the suite that links to it.
        let climbs = folder.components().any(|part| part == Component::ParentDir);
        let root = if climbs { fs::canonicalize(folder) } else { path::absolute(folder) }?;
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
                let program = file.path.with_file_name("").join(case.table.program.as_ref()?);
                let place = folder.join(&case.key).strip_prefix(&self.root).ok().map(Path::to_owned);
                Some(Defined { place, program })
            })
        })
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
                    "{}: line {line}: `{key}` matches no dump or program; it is compared with whole names, such as `{}`",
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
        let mut tables: Vec<_> = std::mem::take(&mut top.case).into_iter().collect();
        tables.sort_by_key(|(key, _)| key.span().start);
        let (mut cases, mut line, mut counted_to) = (Vec::new(), 1, 0);
        for (key, table) in tables {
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

/// Whether a name can be that of a folder of snapshots: on every system, within the suite, and not hidden.
fn is_plain_name(name: &str) -> bool {
    let is_odd = |character: char| character.is_control() || r#"*?\:"<>|"#.contains(character);
    !name.contains(is_odd) && name.split('/').all(|part| !part.is_empty() && !part.starts_with('.'))
}
