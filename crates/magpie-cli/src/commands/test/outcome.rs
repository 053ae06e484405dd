//! What came of a case. These are the fields of the JSON.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use magpie_emu::Finding;
use magpie_snapshot::Difference;
use serde::Serialize;

use super::case::Shot;
use super::names::{name_of, printable};
use crate::difference::DifferenceFields;

/// A long dump can fail in every frame, and the first few say it all.
const SHOWN_OF_A_KIND: usize = 4;

#[derive(Serialize)]
pub struct Outcome {
    pub name: String,
    pub passed: bool,
    /// How many pictures it showed.
    pub pictures: u64,
    pub problems: Vec<Problem>,
    /// The snapshots that were written.
    pub updated: Vec<String>,
    pub seconds: f64,
    /// The snapshots that it had and has not shown, as paths from the suite's folder.
    #[serde(skip)]
    pub stale: BTreeSet<PathBuf>,
}

impl Outcome {
    pub fn new(name: &str, stale: BTreeSet<PathBuf>) -> Self {
        let (problems, updated) = Default::default();
        Self { name: name.into(), passed: true, pictures: 0, problems, updated, seconds: 0.0, stale }
    }

    pub fn add(&mut self, problem: Problem) {
        self.passed = false;
        self.problems.push(problem);
    }

    /// Every problem was with a snapshot, and those have been written anew.
    pub fn accept_pictures(&mut self) {
        self.updated = std::mem::take(&mut self.problems).into_iter().filter_map(|problem| problem.snapshot).collect();
        self.passed = true;
    }

    /// Makes a problem of each stale snapshot. `what` says why it is stale.
    pub fn fail_if_stale(&mut self, what: &str) {
        self.problems.extend(self.stale.iter().map(|path| Problem::of_snapshot(Kind::Stale, path, None, what)));
        self.passed &= self.stale.is_empty();
    }

    /// The first few problems of each kind, and a line that counts the others.
    pub fn abridged(&self) -> (Vec<&Problem>, Option<String>) {
        let mut shown: Vec<&Problem> = Vec::new();
        for problem in &self.problems {
            if shown.iter().filter(|earlier| earlier.kind == problem.kind).count() < SHOWN_OF_A_KIND {
                shown.push(problem);
            }
        }
        let others = self.problems.len() - shown.len();
        (shown, (others > 0).then(|| format!("and {others} more")))
    }

    pub fn lines(&self) -> Vec<String> {
        let (shown, others) = self.abridged();
        shown.iter().map(|problem| problem.message.clone()).chain(others).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Changed,
    Missing,
    Unreadable,
    Stale,
    Finding,
    Budget,
    Error,
}

#[derive(Serialize)]
pub struct Problem {
    pub kind: Kind,
    pub message: String,
    pub frame: Option<u64>,
    pub snapshot: Option<String>,
    pub difference: Option<DifferenceFields>,
    code: Option<&'static str>,
}

impl Problem {
    fn new(kind: Kind, frame: Option<u64>, message: &str) -> Self {
        let message = message.lines().map(printable).collect::<Vec<_>>().join("\n");
        Self { kind, message, frame, snapshot: None, difference: None, code: None }
    }

    fn of_snapshot(kind: Kind, path: &Path, frame: Option<u64>, what: &str) -> Self {
        let message = format!("{}: {what}", path.file_name().unwrap_or_default().display());
        Self { snapshot: Some(name_of(path)), ..Self::new(kind, frame, &message) }
    }

    fn of_shot(kind: Kind, shot: &Shot, what: &str) -> Self {
        Self::of_snapshot(kind, &shot.snapshot, Some(shot.frame), what)
    }

    pub fn changed(shot: &Shot, difference: Difference) -> Self {
        Self { difference: Some(difference.into()), ..Self::of_shot(Kind::Changed, shot, &difference.to_string()) }
    }

    pub fn missing(shot: &Shot) -> Self {
        Self::of_shot(Kind::Missing, shot, "there is no snapshot")
    }

    pub fn unreadable(shot: &Shot, cause: &anyhow::Error) -> Self {
        Self::of_shot(Kind::Unreadable, shot, &cause.root_cause().to_string())
    }

    pub fn denied(finding: &Finding) -> Self {
        let problem = Self::new(Kind::Finding, Some(finding.place.frame), &finding.to_string());
        Self { code: Some(finding.code.name()), ..problem }
    }

    pub fn slow(frame: u64, message: String) -> Self {
        Self::new(Kind::Budget, Some(frame), &message)
    }

    pub fn error(cause: &anyhow::Error) -> Self {
        Self::new(Kind::Error, None, &format!("{cause:#}"))
    }

    pub fn is_mended_by_update(&self) -> bool {
        matches!(self.kind, Kind::Changed | Kind::Missing | Kind::Unreadable)
    }
}
