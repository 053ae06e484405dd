//! Name filters and `--shard`.

use anyhow::{Result, bail};
use wildmatch::WildMatch;

use super::suite::Suite;

// The cases to run.
#[derive(clap::Args)]
pub struct Selection {
    /// Only dumps whose path under DIR holds one of these; * and ? are wildcards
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
    /// What is chosen of `suite`. Snapshots that have lost their dump belong to the first shard.
    pub fn of(&self, mut suite: Suite) -> Result<Suite> {
        let patterns: Vec<_> = self.filters.iter().map(|filter| WildMatch::new(&format!("*{filter}*"))).collect();
        let is_chosen = |name: &str| patterns.is_empty() || patterns.iter().any(|pattern| pattern.matches(name));
        suite.cases.retain(|case| is_chosen(&case.name));
        if suite.cases.is_empty() {
            bail!("no dump's name holds `{}`", self.filters.join("` or `"));
        }
        let (part, parts) = self.shard;
        suite.cases = suite.cases.into_iter().skip(part - 1).step_by(parts).collect();
        suite.orphans.retain(|dump, _| part == 1 && is_chosen(dump));
        Ok(suite)
    }
}
