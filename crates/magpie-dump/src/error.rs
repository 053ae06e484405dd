//! Why a dump cannot be used, and where.

use std::{fmt, io};

const QUOTED_LETTERS: usize = 40;

/// A position in a dump, after any gzip is undone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// An offset in a binary form.
    Byte(u64),
    /// A line of a text form, from 1.
    Line(u64),
}

/// Why a dump cannot be used. It displays as `FILE:LINE: cause` or `FILE: at byte OFFSET: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct Error {
    /// The dump's name.
    pub file: String,
    /// Where the fault is, unless it is in the file as a whole.
    pub place: Option<Place>,
    /// What is wrong.
    pub cause: String,
    is_foreign: bool,
}

impl Error {
    /// Whether the file is no dump at all, such as prose or a picture, and not one that is damaged or has a mistake.
    pub fn is_foreign(&self) -> bool {
        self.is_foreign
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, place, cause, .. } = self;
        match place {
            Some(Place::Byte(offset)) => write!(out, "{file}: at byte {offset}: {cause}"),
            Some(Place::Line(line)) => write!(out, "{file}:{line}: {cause}"),
            None => write!(out, "{file}: {cause}"),
        }
    }
}

/// An [`Error`] as a reader knows it, without the file's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    pub place: Option<Place>,
    pub cause: String,
    pub is_foreign: bool,
}

impl Fault {
    pub fn at(place: Place, cause: impl fmt::Display) -> Self {
        Self { place: Some(place), cause: cause.to_string(), is_foreign: false }
    }

    /// A fault in the file as a whole.
    pub fn whole(cause: impl fmt::Display) -> Self {
        Self { place: None, cause: cause.to_string(), is_foreign: false }
    }

    pub fn foreign_if(self, is_foreign: bool) -> Self {
        Self { is_foreign, ..self }
    }

    pub fn in_file(self, file: &str) -> Error {
        Error { file: file.to_owned(), place: self.place, cause: self.cause, is_foreign: self.is_foreign }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::whole(error)
    }
}

/// The start of a user's text, safe to show in a message.
pub(crate) fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(QUOTED_LETTERS).flat_map(char::escape_debug).collect();
    format!("`{shown}{}`", if text.chars().nth(QUOTED_LETTERS).is_some() { "…" } else { "" })
}

/// What to say of a control character in text.
pub(crate) fn stray(character: char) -> String {
    let name = if character == '\0' { "NUL" } else { "control" };
    format!("this line has a stray {name} character (byte {:#04x}), which an editor may not show", u32::from(character))
}
