//! The results of a whole run, as text and as JSON.

use std::fmt;
use std::path::PathBuf;

use serde::{Serialize, Serializer};

use super::outcome::Outcome;
use super::suite::{Suite, name_of};
use crate::output::counted;

#[derive(Serialize)]
pub struct Summary<'a> {
    pub passed: usize,
    pub failed: usize,
    pub cases: &'a [Outcome],
    /// From the suite's folder.
    #[serde(serialize_with = "names")]
    pub stale: Vec<&'a PathBuf>,
    /// Whether the stale snapshots are deleted.
    pruned: bool,
}

fn names<S: Serializer>(paths: &[&PathBuf], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(paths.iter().map(|path| name_of(path)))
}

impl<'a> Summary<'a> {
    pub fn new(suite: &'a Suite, cases: &'a [Outcome], pruned: bool) -> Self {
        let passed = cases.iter().filter(|case| case.passed).count();
        let stale = cases.iter().map(|case| &case.stale).chain(suite.orphans.values()).flatten().collect();
        Self { passed, failed: cases.len() - passed, cases, stale, pruned }
    }

    pub fn totals(&self) -> String {
        let pictures = counted(self.cases.iter().map(|case| case.pictures).sum(), "picture");
        let updated: usize = self.cases.iter().map(|case| case.updated.len()).sum();
        let extras = [(updated, "updated"), (self.stale.len(), self.fate_of_stale())].into_iter();
        let extras: String =
            extras.filter(|extra| extra.0 > 0).map(|(count, what)| format!(", {count} {what}")).collect();
        format!("{} passed, {} failed; {pictures}{extras}", self.passed, self.failed)
    }

    fn fate_of_stale(&self) -> &'static str {
        if self.pruned { "deleted" } else { "stale" }
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for case in self.cases {
            if !case.updated.is_empty() {
                writeln!(out, "updated {} ({})", case.name, counted(case.updated.len() as u64, "picture"))?;
            }
            if !case.passed {
                writeln!(out, "FAILED  {}", case.name)?;
                case.lines().join("\n").lines().try_for_each(|line| writeln!(out, "        {line}"))?;
            }
        }
        self.stale.iter().try_for_each(|path| writeln!(out, "{:7} {}", self.fate_of_stale(), name_of(path)))?;
        if self.cases.iter().flat_map(|case| &case.problems).any(|problem| problem.snapshot.is_some()) {
            writeln!(out, "To accept the new pictures, run again with --update.")?;
        }
        if !self.pruned && !self.stale.is_empty() {
            writeln!(out, "To delete the stale snapshots, run again with --prune.")?;
        }
        out.write_str(&self.totals())
    }
}
