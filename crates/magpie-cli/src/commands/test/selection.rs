//! Name filters and `--shard`.

use anyhow::{Result, ensure};
use wildmatch::WildMatch;

use super::suite::{Skipped, Suite};

// The cases to run.
#[derive(clap::Args)]
pub struct Selection {
    /// Only cases whose name holds one of these; * and ? are wildcards
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Only the Kth of N equal parts of the suite, from 1/N to N/N
    #[arg(long, value_name = "K/N", value_parser = parse_shard, default_value = "1/1")]
    shard: (usize, usize),
}

fn parse_shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers =
        text.split_once('/').and_then(|(part, parts)| part.trim().parse().ok().zip(parts.trim().parse().ok()));
    numbers.filter(|(part, parts)| (1..=*parts).contains(part)).ok_or("expected K/N with K from 1 to N, such as 2/4")
}

impl Selection {
    /// What is chosen of `suite`. What is skipped, and snapshots that have lost their case, belong to the first shard.
    pub fn of(&self, mut suite: Suite) -> Result<Suite> {
        let patterns: Vec<_> = self.filters.iter().map(|filter| WildMatch::new(&format!("*{filter}*"))).collect();
        for (filter, pattern) in self.filters.iter().zip(&patterns) {
            let cases = suite.cases.iter().map(|case| &case.name);
            let mut names = cases.chain(suite.orphans.keys()).chain(suite.skipped.iter().map(|skipped| &skipped.name));
            ensure!(names.any(|name| pattern.matches(name)), "no case's name holds `{filter}`");
        }
        let is_chosen = |name: &str| patterns.is_empty() || patterns.iter().any(|pattern| pattern.matches(name));
        suite.cases.retain(|case| is_chosen(&case.name));
        suite.orphans.retain(|name, _| is_chosen(name));
        suite.skipped.retain(|skipped| is_chosen(&skipped.name));
        if let Some(Skipped { name, reason }) = suite.skipped.first() {
            ensure!(!suite.cases.is_empty() || !suite.orphans.is_empty(), "nothing is left to run: {name}: {reason}");
        }
        let (part, parts) = self.shard;
        suite.cases = suite.cases.into_iter().skip(part - 1).step_by(parts).collect();
        if part != 1 {
            suite.orphans.clear();
            suite.skipped.clear();
        }
        Ok(suite)
    }
}
