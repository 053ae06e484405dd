//! `assert_framebuffer!`, and what it expands to. Only the macro is public API.

use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use insta::internals::{SettingsBindDropGuard, SnapshotContents};
use insta::{Comparator, Settings, Snapshot};
use magpie_emu::{Code, Picture};

use crate::{Tolerance, decode_png, encode_png};

/// Asserts that a picture matches its stored PNG, pixel by pixel, and that a console would show it.
///
/// It takes a [`Picture`](crate::Picture), or the `Option<Picture>` of a screen or a buffer, or a reference to either.
/// The snapshot is named after the test unless a name comes first. It is one of [`insta`]'s, so `cargo insta review`,
/// `INSTA_UPDATE` and [`insta::Settings`] all apply.
///
/// An [error](crate::Picture::errors) that the emulator has found fails the assertion, unless `allow` has its code.
///
/// ```no_run
/// use magpie_emu::{BufferKind, Emulator};
/// use magpie_snapshot::{Tolerance, assert_framebuffer};
///
/// # let gpu = Emulator::new();
/// assert_framebuffer!(gpu.top_screen());
/// assert_framebuffer!("depth", gpu.buffer(BufferKind::Depth));
/// assert_framebuffer!("fog", gpu.top_screen(), tolerance = Tolerance::default().channel(1));
/// assert_framebuffer!("hang", gpu.top_screen(), allow = ["missing-finalize"]);
/// ```
///
/// # Panics
/// There is no picture, it comes with an error, or its snapshot is missing or differs. A difference is printed with its
/// count and bounds, and drawn in `NAME.snap.new.diff.png`, beside the snapshot.
#[macro_export]
macro_rules! assert_framebuffer {
    ($picture:expr, allow = $allow:expr, tolerance = $tolerance:expr $(,)?) => {
        $crate::assert_framebuffer!($picture, tolerance = $tolerance, allow = $allow)
    };
    ($name:expr, $picture:expr, allow = $allow:expr, tolerance = $tolerance:expr $(,)?) => {
        $crate::assert_framebuffer!($name, $picture, tolerance = $tolerance, allow = $allow)
    };
    ($picture:expr $(, tolerance = $tolerance:expr)? $(, allow = $allow:expr)? $(,)?) => {
        $crate::assert_framebuffer!("", $picture $(, tolerance = $tolerance)? $(, allow = $allow)?)
    };
    ($name:expr, $picture:expr $(, allow = $allow:expr)? $(,)?) => {
        $crate::assert_framebuffer!($name, $picture, tolerance = $crate::Tolerance::default() $(, allow = $allow)?)
    };
    ($name:expr, $picture:expr, tolerance = $tolerance:expr $(,)?) => {
        $crate::assert_framebuffer!($name, $picture, tolerance = $tolerance, allow = [])
    };
    ($name:expr, $picture:expr, tolerance = $tolerance:expr, allow = $allow:expr $(,)?) => {{
        let png = $crate::assertion::png_of(&$picture, ::core::stringify!($picture), &$allow);
        let name = $crate::assertion::file_name(&$name);
        let _bound = $crate::assertion::compare_pixels(&$tolerance, ::core::env!("CARGO_MANIFEST_DIR"), ::core::file!());
        $crate::insta::assert_binary_snapshot!(&name, png, ::core::stringify!($picture));
    }};
}

/// What the macro takes.
#[diagnostic::on_unimplemented(message = "`assert_framebuffer!` takes a `Picture` or an `Option<Picture>`")]
pub trait MaybePicture {
    fn picture(&self) -> Option<&Picture>;
}

impl MaybePicture for Picture {
    fn picture(&self) -> Option<&Picture> {
        Some(self)
    }
}

impl<T: MaybePicture> MaybePicture for Option<T> {
    fn picture(&self) -> Option<&Picture> {
        self.as_ref()?.picture()
    }
}

impl<T: MaybePicture> MaybePicture for &T {
    fn picture(&self) -> Option<&Picture> {
        T::picture(self)
    }
}

/// `allowed` are the names of codes.
#[track_caller]
pub fn png_of(value: &impl MaybePicture, expression: &str, allowed: &[&str]) -> Vec<u8> {
    let Some(picture) = value.picture() else {
        panic!("`{expression}` gives no picture: the screen is off, or nothing was drawn to such a buffer");
    };
    match require_no_errors(picture, allowed).and_then(|()| Ok(encode_png(picture)?)) {
        Ok(png) => png,
        Err(cause) => panic!("`{expression}`: {cause}"),
    }
}

fn require_no_errors(picture: &Picture, allowed: &[&str]) -> Result<(), Box<dyn Error>> {
    let allowed: Vec<Code> = allowed.iter().map(|name| name.parse()).collect::<Result<_, _>>()?;
    let errors: Vec<_> = picture.errors().iter().filter(|error| !allowed.contains(&error.code)).collect();
    let Some(first) = errors.first() else { return Ok(()) };
    let mut message = String::from("a console would not show this picture");
    for error in &errors {
        write!(message, "\n{error}\n   = on a console: {}\n   = help: {}", error.code.effect(), error.code.remedy())?;
    }
    write!(message, "\nTo accept an error, add `allow = [\"{}\"]` to the assertion.", first.code)?;
    Err(message.into())
}

/// insta takes all that follows the first dot as the extension.
pub fn file_name(name: &str) -> String {
    name.replace('.', "_") + ".png"
}

/// Makes insta compare by pixels, for as long as the result lives.
pub fn compare_pixels(tolerance: &Tolerance, package: &str, source_file: &str) -> SettingsBindDropGuard {
    let mut settings = Settings::clone_current();
    // `file!()` is relative to the workspace, which is the package's folder or one above it.
    let mut sources = Path::new(package).ancestors().map(|root| root.join(source_file));
    let source = sources.find(|path| path.exists()).unwrap_or_else(|| source_file.into());
    let folder = source.parent().unwrap_or(Path::new("")).join(settings.snapshot_path());
    settings.set_comparator(Box::new(ByPixels { tolerance: tolerance.clone(), folder }));
    settings.bind_to_scope()
}

#[derive(Clone)]
struct ByPixels {
    tolerance: Tolerance,
    /// Where the snapshots are.
    folder: PathBuf,
}

impl Comparator for ByPixels {
    fn matches(&self, stored: &Snapshot, new: &Snapshot) -> bool {
        self.check(stored, new).inspect_err(|cause| eprintln!("Framebuffer snapshot: {cause}")).is_ok()
    }

    fn dyn_clone(&self) -> Box<dyn Comparator> {
        Box::new(self.clone())
    }
}

impl ByPixels {
    fn check(&self, stored: &Snapshot, new: &Snapshot) -> Result<(), Box<dyn Error>> {
        let (expected, actual) = (picture_in(stored)?, picture_in(new)?);
        let Some(difference) = self.tolerance.compare(&expected, &actual) else { return Ok(()) };
        let path = self.difference_path(stored);
        let written = fs::write(&path, encode_png(&self.tolerance.difference_picture(&expected, &actual))?);
        let failure = written.err().map(|cause| format!(" cannot be written: {cause}")).unwrap_or_default();
        Err(format!("{difference}\nDifference picture: {}{failure}", path.display()).into())
    }

    /// insta clears away whatever begins with `NAME.snap.new.` when the assertion next runs.
    fn difference_path(&self, stored: &Snapshot) -> PathBuf {
        let (module, name) = (stored.module_name(), stored.snapshot_name().unwrap_or_default());
        let separator = if module.is_empty() { "" } else { "__" };
        self.folder.join(format!("{module}{separator}{name}.snap.new.diff.png"))
    }
}

fn picture_in(snapshot: &Snapshot) -> Result<Picture, Box<dyn Error>> {
    match snapshot.contents() {
        SnapshotContents::Binary(Some(png)) => Ok(decode_png(Cursor::new(png.as_slice()))?),
        _ => Err("there is no PNG beside the .snap file".into()),
    }
}
