//! A folder of numbered pictures, which holds those of one run and never a mixture of two.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use magpie_snapshot::is_own_png;

use super::batch::Batch;
use super::file::{check, create_directory, head_of, put};
use super::interrupt::uninterrupted;
use super::{counted, tell};

/// In a folder without an earlier run's files, each new one appears at once. Otherwise they all wait for
/// [`finish`](Self::finish), so that a run which fails leaves the earlier one whole.
pub struct Folder {
    path: PathBuf,
    /// The names of the earlier run's files that this one has not written.
    earlier: BTreeSet<String>,
    waiting: Option<Batch>,
}

impl Folder {
    /// Creates the folder if need be. `is_output` says whether a run could have written a file of some name.
    pub fn open(path: &Path, is_output: impl Fn(&str) -> bool) -> Result<Self> {
        create_directory(path)?;
        let entries = fs::read_dir(path).with_context(|| format!("cannot read the folder {}", path.display()))?;
        let names = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
        let earlier: BTreeSet<String> = names.filter(|name| is_output(name)).collect();
        let waiting = (!earlier.is_empty()).then(|| Batch::new(path));
        Ok(Self { path: path.to_owned(), earlier, waiting })
    }

    pub fn write(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.path.join(name);
        self.earlier.remove(name);
        match &mut self.waiting {
            Some(batch) => batch.add(path, bytes),
            None => uninterrupted(|| put(&path, bytes)),
        }
    }

    /// Replaces the earlier run. Of its other files, only the PNGs that bear Magpie's mark are deleted.
    pub fn finish(self) -> Result<()> {
        let Some(batch) = self.waiting else { return Ok(()) };
        let paths = self.earlier.iter().map(|name| self.path.join(name));
        let (obsolete, kept): (Vec<_>, Vec<_>) =
            paths.partition(|path| is_own_png(&head_of(path)) && check(path).is_ok());
        batch.commit(&obsolete)?;
        if let Some(first) = kept.first() {
            let files = counted(kept.len() as u64, "file");
            tell(format_args!("note: kept {files} that this run did not write, such as {}", first.display()));
        }
        Ok(())
    }
}

/// The name of a picture, such as `top_0012.png`.
pub fn numbered_png(subject: &str, number: u64) -> String {
    format!("{subject}_{number:04}.png")
}

/// The subject and the number, if [`numbered_png`] gives exactly this name.
pub fn parse_numbered_png(name: &str) -> Option<(&str, u64)> {
    let (subject, digits) = name.strip_suffix(".png")?.rsplit_once('_')?;
    let number = digits.parse().ok()?;
    (numbered_png(subject, number) == name).then_some((subject, number))
}
