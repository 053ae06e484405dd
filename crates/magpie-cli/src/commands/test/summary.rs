//! The results of a whole run, as text and as JSON.

use std::fmt;
use std::path::PathBuf;

use serde::{Serialize, Serializer};

use super::names::name_of;
use super::outcome::{Kind, Outcome, Problem};
use super::suite::Skipped;
use crate::output::counted;

#[derive(Serialize)]
pub struct Summary<'a> {
    pub passed: usize,
    pub failed: usize,
    pub cases: &'a [Outcome],
    /// From the suite's folder.
    #[serde(serialize_with = "names")]
    pub stale: &'a [PathBuf],
    /// Whether the stale snapshots are deleted.
    pruned: bool,
    skipped: &'a [Skipped],
}

fn names<S: Serializer>(paths: &[PathBuf], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(paths.iter().map(|path| name_of(path)))
}

impl<'a> Summary<'a> {
    pub fn new(cases: &'a [Outcome], stale: &'a [PathBuf], pruned: bool, skipped: &'a [Skipped]) -> Self {
        let passed = cases.iter().filter(|case| case.passed).count();
        Self { passed, failed: cases.len() - passed, cases, stale, pruned, skipped }
    }

    pub fn totals(&self) -> String {
        let extra = |count: usize, what: &str| if count > 0 { format!(", {count} {what}") } else { String::new() };
        let pictures = counted(self.cases.iter().map(|case| case.pictures).sum(), "picture");
        let skipped = extra(self.skipped.len(), "skipped");
        let updated = extra(self.cases.iter().map(|case| case.updated.len()).sum(), "updated");
        let stale = extra(self.stale.len(), if self.pruned { "deleted" } else { "stale" });
        format!("{} passed, {} failed{skipped}; {pictures}{updated}{stale}", self.passed, self.failed)
    }

    /// What the user can do about the failures.
    fn advice(&self) -> impl Iterator<Item = &'static str> {
        let problems = || self.cases.iter().flat_map(|case| &case.problems);
        let remedies = [
            (
                problems().any(Problem::is_mended_by_update),
                "To accept the new pictures, run again with --update, once nothing else is wrong with their case.",
            ),
            (
                problems().any(|problem| problem.kind == Kind::Stale),
                "To delete the stale snapshots, run again with --prune, once nothing else fails.",
            ),
            (
                problems().any(|problem| problem.kind == Kind::Finding),
                "`magpie check` explains each finding. To accept one, add its code to `allow` in magpie.toml.",
            ),
        ];
        remedies.into_iter().filter_map(|(applies, remedy)| applies.then_some(remedy))
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.skipped.iter().try_for_each(|Skipped { name, reason }| writeln!(out, "skipped {name}: {reason}"))?;
        for case in self.cases {
            if !case.updated.is_empty() {
                writeln!(out, "updated {} ({})", case.name, counted(case.updated.len() as u64, "picture"))?;
            }
            if !case.passed {
                writeln!(out, "FAILED  {}", case.name)?;
                case.lines().join("\n").lines().try_for_each(|line| writeln!(out, "        {line}"))?;
            }
        }
        if self.pruned {
            self.stale.iter().try_for_each(|path| writeln!(out, "deleted {}", name_of(path)))?;
        }
        self.advice().try_for_each(|line| writeln!(out, "{line}"))?;
        out.write_str(&self.totals())
    }
}
