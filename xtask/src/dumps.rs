//! The dumps that a task works on.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::generated::in_repository;

#[derive(clap::Args)]
pub struct Dumps {
    /// Dumps in any form, or programs [default: the dumps in fixtures/, and scene.3dsx]
    #[arg(value_name = "DUMP")]
    given: Vec<PathBuf>,
}

impl Dumps {
    pub fn paths(&self) -> Result<Vec<PathBuf>> {
        if !self.given.is_empty() {
            return Ok(self.given.clone());
        }
        let entries = in_repository("fixtures").read_dir()?;
        let mut paths: Vec<_> = entries.map(|entry| entry.map(|entry| entry.path())).collect::<Result<_, _>>()?;
        paths
            .retain(|path| path.extension().is_some_and(|ending| ["ctf", "mgd", "mgs"].iter().any(|it| ending == *it)));
        paths.sort();
        paths.push(in_repository("fixtures/programs/scene.3dsx"));
        Ok(paths)
    }
}

/// What a table calls the dump.
pub fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}
