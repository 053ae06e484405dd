//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::{self, Path, PathBuf};

use tempfile::TempPath;

/// A hidden file that takes another's place once it is whole. If it is dropped before that, it is deleted.
///
/// ```no_run
/// use magpie_dump::{Command, Draft, Form, Writer};
///
/// let (draft, file) = Draft::create("game.mgd")?;
/// let mut writer = Writer::new(Form::Native, std::io::BufWriter::new(file))?;
/// writer.write(&Command::EndFrame)?;
/// writer.finish()?;
/// draft.commit()?;
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "a draft is deleted unless it is committed"]
pub struct Draft {
    hidden: TempPath,
    target: PathBuf,
}

impl Draft {
    /// A draft of `path`, and the empty file to fill. A link keeps pointing at the new content, and a later change of
    /// the current folder does not move it.
    ///
    /// # Errors
    /// `path` is a folder, a device or a pipe, or no file can be created beside it.
    pub fn create(path: impl AsRef<Path>) -> io::Result<(Self, File)> {
        let target = fs::canonicalize(&path).or_else(|_| path::absolute(&path))?;
        if target.exists() && !target.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let folder = target.parent().unwrap_or(&target);
        // Unlike `tempfile_in`, this gives the permissions of any other new file.
        let hidden = tempfile::Builder::new().prefix(".magpie").make_in(folder, |path| File::create_new(path))?;
        let (file, hidden) = hidden.into_parts();
        Ok((Self { hidden, target }, file))
    }

    /// The absolute path at which the file will appear.
    pub fn target(&self) -> &Path {
        &self.target
    }

    /// Puts the file in its place. Flush what writes to it first.
    ///
    /// # Errors
    /// It cannot be renamed. An earlier file then stays as it was.
    pub fn commit(self) -> io::Result<()> {
        Ok(self.hidden.persist(self.target)?)
    }
}
