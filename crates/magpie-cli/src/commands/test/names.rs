//! What cases and their snapshots are called.

use std::path::{Path, PathBuf};

use magpie_emu::{BufferKind, Screen};

use crate::output::{numbered_png, parse_numbered_png};

/// The folder beside a case that holds the folder of its snapshots.
const SNAPSHOTS: &str = "snapshots";

/// What a snapshot is of.
#[derive(Clone, Copy, PartialEq)]
pub enum View {
    Screen(Screen),
    Buffer(BufferKind),
}

impl View {
    pub fn name(self) -> &'static str {
        match self {
            Self::Screen(screen) => screen.name(),
            Self::Buffer(kind) => kind.name(),
        }
    }

    fn all() -> impl Iterator<Item = Self> {
        Screen::ALL.iter().copied().map(Self::Screen).chain(BufferKind::ALL.iter().copied().map(Self::Buffer))
    }
}

/// Where a snapshot of the case at `place` belongs.
pub fn snapshot_path(place: &Path, view: View, frame: u64) -> PathBuf {
    let folder = place.with_file_name(SNAPSHOTS).join(place.file_name().unwrap_or_default());
    folder.join(numbered_png(view.name(), frame))
}

/// The place of the case for which [`snapshot_path`] could give `file`.
pub fn case_of_snapshot(file: &Path) -> Option<PathBuf> {
    let (subject, _) = parse_numbered_png(file.file_name()?.to_str()?)?;
    let own_folder = file.parent()?;
    let shared_folder = own_folder.parent()?;
    let place = shared_folder.with_file_name(own_folder.file_name()?);
    (shared_folder.ends_with(SNAPSHOTS) && View::all().any(|view| view.name() == subject)).then_some(place)
}

/// A path as results show it: with `/` on every system, and without characters that XML or a terminal cannot take.
pub fn name_of(path: &Path) -> String {
    printable(&path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
}

pub fn printable(text: &str) -> String {
    let is_unprintable = |character: char| character.is_control() || ['\u{FFFE}', '\u{FFFF}'].contains(&character);
    text.replace(is_unprintable, "\u{FFFD}")
}
