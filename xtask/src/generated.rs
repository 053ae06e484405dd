//! Files that a task generates and the repository keeps.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// The place of `path`, which is relative to the top of the repository.
pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

#[derive(clap::Args)]
pub struct Mode {
    /// Write nothing, and fail if the file is out of date
    #[arg(long)]
    check: bool,
}

impl Mode {
    /// Makes the file at `path` hold `text`, or checks that it does.
    pub fn update(&self, path: &str, text: &str) -> Result<()> {
        let file = in_repository(path);
        if self.check {
            let kept = fs::read_to_string(&file).with_context(|| format!("cannot read {path}"))?;
            let changes = || only_in(&kept, text, '-') + &only_in(text, &kept, '+');
            ensure!(kept.lines().eq(text.lines()), "{path} is out of date: run this task without --check{}", changes());
            return Ok(());
        }
        let draft = file.with_extension("draft");
        fs::write(&draft, text).and_then(|()| fs::rename(&draft, &file)).with_context(|| format!("cannot write {path}"))
    }
}

/// The lines of `text` that `other` lacks, each after a line break and `mark`.
fn only_in(text: &str, other: &str, mark: char) -> String {
    let known: HashSet<_> = other.lines().collect();
    text.lines().filter(|line| !known.contains(line)).map(|line| format!("\n{mark} {line}")).collect()
}
