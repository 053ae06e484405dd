//! Finds the cases and snapshots under a folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Serialize;

use super::case::Case;
use super::configuration::{self, Configuration, Defined};
use super::files::{self, Content};
use super::names::{case_of_snapshot, name_of, printable};
use crate::output;

/// The snapshots of each case, by its place. All paths are from the suite's folder.
type Snapshots = BTreeMap<PathBuf, BTreeSet<PathBuf>>;
/// The file that each case runs, by its place.
type Sources = BTreeMap<PathBuf, PathBuf>;

#[derive(Default)]
pub struct Suite {
    /// In the order of their names.
    pub cases: Vec<Case>,
    /// The snapshots of each case that is gone, by its name. Their paths are from the suite's folder.
    pub orphans: BTreeMap<String, BTreeSet<PathBuf>>,
    pub skipped: Vec<Skipped>,
}

/// Something that a user might expect to be tested, and that is not.
#[derive(Serialize)]
pub struct Skipped {
    pub name: String,
    pub reason: String,
}

impl Suite {
    /// `builds` are the files of `--program`.
    pub fn find(folder: &Path, builds: &[PathBuf]) -> Result<Self> {
        let is_yet_to_be_made = !folder.exists() && !builds.is_empty();
        ensure!(
            !folder.is_file(),
            "{}: this is a file; name a folder for its snapshots, as in `magpie test tests --program FILE`",
            folder.display()
        );
        ensure!(folder.is_dir() || is_yet_to_be_made, "{}: there is no such folder", folder.display());
        let (mut snapshots, mut settings_files, mut others) = (Snapshots::new(), Vec::new(), Vec::new());
        for file in if is_yet_to_be_made { Vec::new() } else { files::under(folder)? } {
            match case_of_snapshot(&file) {
                Some(place) => drop(snapshots.entry(place).or_default().insert(file)),
                None if file.ends_with(configuration::FILE_NAME) => settings_files.push(file),
                None => {
                    configuration::refuse_misnamed(&folder.join(&file))?;
                    others.push(file);
                }
            }
        }
        let configuration = Configuration::read(folder, &settings_files)?;
        let mut suite = Self::default();
        let (mut sources, cards) = (Sources::new(), configuration.cards());
        for place in others {
            let path = folder.join(&place);
            let content = if snapshots.contains_key(&place) {
                Content::Case
            } else if cards.iter().any(|card| place.starts_with(card)) && !files::is_named_as_case(&path) {
                Content::Other
            } else {
                files::content_of(&path)
            };
            match content {
                Content::Case => drop(sources.insert(place, path)),
                Content::Doubtful(reason) => suite.skip(&place, &reason),
                Content::Other => {}
            }
        }
        add_defined_cases(&mut sources, &configuration, &snapshots)?;
        let mut own_files = sources.clone();
        for unused in use_builds(&mut sources, &configuration, builds)? {
            suite.skip(unused, "the cases that run it lie outside this folder");
        }
        configuration.require_matches(&Vec::from_iter(sources.keys().map(PathBuf::as_path)))?;

        let has_sources = !sources.is_empty();
        for (place, file) in sources {
            output::protect(&file);
            let mut settings = configuration.settings_of(&place);
            settings.program.stands_for = own_files.remove(&place);
            let snapshots = snapshots.remove(&place).unwrap_or_default();
            if settings.skip {
                suite.skip(&place, "magpie.toml skips it");
            } else {
                suite.cases.push(Case {
                    name: name_of(&place),
                    folder: folder.into(),
                    place,
                    file,
                    snapshots,
                    settings,
                });
            }
        }
        ensure!(!has_sources || !suite.cases.is_empty(), "{}: magpie.toml skips every dump", folder.display());
        suite.add_orphans(folder, snapshots);
        ensure!(
            has_sources || !suite.orphans.is_empty(),
            "{}: there are no dumps or scripts, and no programs, in this folder{}",
            folder.display(),
            suite.skipped.first().map(|first| format!(" ({}: {})", first.name, first.reason)).unwrap_or_default()
        );
        Ok(suite)
    }

    fn skip(&mut self, path: &Path, reason: &str) {
        self.skipped.push(Skipped { name: name_of(path), reason: printable(reason) });
    }

    fn add_orphans(&mut self, folder: &Path, snapshots: Snapshots) {
        for (place, found) in snapshots {
            let (own, foreign): (BTreeSet<_>, BTreeSet<_>) =
                found.into_iter().partition(|file| files::is_orphan(&folder.join(file), &place));
            if !own.is_empty() {
                self.orphans.insert(name_of(&place), own);
            }
            if let Some(file) = foreign.first() {
                self.skip(file, "it is named like a snapshot, but it has no case, and Magpie did not write it");
            }
        }
    }
}

/// A program that such cases run is no longer a case itself, unless it has snapshots or a table of its own.
fn add_defined_cases(sources: &mut Sources, configuration: &Configuration, snapshots: &Snapshots) -> Result<()> {
    let defined: Vec<Defined> = configuration.defined_cases().collect();
    let programs: BTreeSet<_> = defined.iter().filter_map(|case| fs::canonicalize(&case.program).ok()).collect();
    if !programs.is_empty() {
        sources.retain(|place, file| {
            let is_run_by_others = fs::canonicalize(file).is_ok_and(|real| programs.contains(&real));
            !is_run_by_others || snapshots.contains_key(place) || configuration.names(place)
        });
    }
    for Defined { place, program } in defined {
        let Some(place) = place else { continue };
        let name = name_of(&place);
        ensure!(
            sources.insert(place, program).is_none(),
            "magpie.toml defines `{name}`, and another case has that name"
        );
    }
    Ok(())
}

/// Each build takes the place of the files that have its name. If no case has such a file, it is a case of its own.
///
/// Returns the names of those that only cases outside the suite's folder run.
fn use_builds<'a>(
    sources: &mut Sources,
    configuration: &Configuration,
    builds: &'a [PathBuf],
) -> Result<Vec<&'a Path>> {
    let (mut names, mut unused) = (BTreeSet::new(), Vec::new());
    for build in builds {
        ensure!(build.is_file(), "{}: there is no such file", build.display());
        let name = build.file_name().unwrap_or_default();
        ensure!(names.insert(name), "two of the programs are called {}", name.display());
        let mut is_used = false;
        for file in sources.values_mut().filter(|file| file.ends_with(name)) {
            file.clone_from(build);
            is_used = true;
        }
        if is_used {
            continue;
        }
        if configuration.defined_cases().any(|case| case.program.ends_with(name)) {
            unused.push(Path::new(name));
        } else {
            sources.insert(name.into(), build.clone());
        }
    }
    Ok(unused)
}
