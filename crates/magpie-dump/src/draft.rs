//! Files that appear whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek};
use std::path::{self, Path, PathBuf};

/// A file that takes another's place once it is whole.
///
/// It has no name until then, so nothing is left behind if it is dropped or the process is killed. It never replaces a
/// read-only file, and it takes over the permissions of the file that it does replace.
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
    content: File,
    target: PathBuf,
}

impl Draft {
    /// A draft of `path`, and the empty file to fill. A link keeps pointing at the new content, and a later change of
    /// the current folder does not move it.
    ///
    /// # Errors
    /// [`check`](Self::check) refuses `path`, or no file can be created beside it.
    pub fn create(path: impl AsRef<Path>) -> io::Result<(Self, File)> {
        let target = fs::canonicalize(&path).or_else(|_| path::absolute(&path))?;
        Self::check(&target)?;
        let file = tempfile::tempfile_in(folder_of(&target))?;
        Ok((Self { content: file.try_clone()?, target }, file))
    }

    /// Finds out, before any work is done, whether what is at `path` may be replaced.
    ///
    /// # Errors
    /// It is a folder, a device, a pipe or a read-only file.
    pub fn check(path: impl AsRef<Path>) -> io::Result<()> {
        replaceable(path.as_ref()).map(drop)
    }

    /// Does in one step, for content that is ready, what a draft does in two.
    ///
    /// # Errors
    /// [`check`](Self::check) refuses `path`, or the file cannot be written. An earlier file then stays as it was.
    pub fn write(path: impl AsRef<Path>, mut content: impl Read) -> io::Result<()> {
        let earlier = replaceable(path.as_ref())?;
        let target = if earlier.is_some() { fs::canonicalize(path)? } else { path::absolute(path)? };
        // Unlike `tempfile_in`, `create_new` gives the permissions of any other new file.
        let create = |path: &Path| File::create_new(path);
        let mut hidden = tempfile::Builder::new().prefix(".magpie").make_in(folder_of(&target), create)?;
        if let Some(earlier) = earlier {
            #[cfg(unix)]
            keep_owner(hidden.as_file(), &earlier);
            hidden.as_file().set_permissions(earlier.permissions())?;
        }
        io::copy(&mut content, hidden.as_file_mut())?;
        Ok(hidden.into_temp_path().persist(target)?)
    }

    /// The absolute path at which the file will appear.
    pub fn target(&self) -> &Path {
        &self.target
    }

    /// Puts the file in its place. Flush what writes to it first.
    ///
    /// # Errors
    /// As for [`write`](Self::write).
    pub fn commit(mut self) -> io::Result<()> {
        self.content.rewind()?;
        Self::write(self.target, self.content)
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// The file at `path`, if there is one. A rename would replace even a read-only file, so that is refused here.
fn replaceable(path: &Path) -> io::Result<Option<Metadata>> {
    match fs::metadata(path) {
        Ok(file) if !file.is_file() => Err(io::Error::other("it is not a regular file")),
        Ok(file) if file.permissions().readonly() => {
            Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"))
        }
        file => Ok(file.ok()),
    }
}

/// Root, as in a container, would otherwise take the file from its owner. Other users may not give a file away.
#[cfg(unix)]
fn keep_owner(file: &File, earlier: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = fchown(file, Some(earlier.uid()), Some(earlier.gid()));
}
