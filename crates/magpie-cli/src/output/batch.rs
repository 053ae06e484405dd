//! Several files that change together or not at all.

use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::SpooledTempFile;

use super::file::{cannot_write, check, check_removal, create_directory, put, remove};
use super::interrupt::uninterrupted;

/// Past this size, the files wait on the disk.
const MOST_BYTES_IN_MEMORY: usize = 4 << 20;

/// Files that wait until all are ready. If it is dropped, nothing has changed.
pub struct Batch {
    /// Their bytes, one file after another.
    contents: SpooledTempFile,
    /// The path and the length of each.
    files: Vec<(PathBuf, u64)>,
}

impl Batch {
    /// `folder` is where a large batch waits, in a file without a name.
    pub fn new(folder: &Path) -> Self {
        Self { contents: tempfile::spooled_tempfile_in(MOST_BYTES_IN_MEMORY, folder), files: Vec::new() }
    }

    pub fn add(&mut self, path: PathBuf, bytes: &[u8]) -> Result<()> {
        check(&path)?;
        self.contents.write_all(bytes).with_context(|| cannot_write(&path))?;
        self.files.push((path, bytes.len() as u64));
        Ok(())
    }

    /// Writes the files, with the folders that lead to them, and deletes those that they make `obsolete`.
    pub fn commit(mut self, obsolete: &[PathBuf]) -> Result<()> {
        obsolete.iter().try_for_each(|path| check_removal(path))?;
        self.contents.rewind()?;
        uninterrupted(|| {
            for (path, length) in &self.files {
                path.parent().filter(|folder| !folder.is_dir()).map_or(Ok(()), create_directory)?;
                put(path, (&mut self.contents).take(*length))?;
            }
            obsolete.iter().try_for_each(|path| remove(path))
        })
    }
}
