//! What became of a draw, as data.

use std::fmt;
use std::ops::Range;

use crate::api::inspect::{Cause, FragmentTest};
use crate::base::finding::Place;

/// What became of one draw.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// Its number, counted from 0 over all frames.
    pub draw: u64,
    /// Where it was started.
    pub place: Place,
    /// How much of it got to each stage.
    pub counts: DrawCounts,
    /// Why it does not show, unless it does.
    pub loss: Option<Loss>,
    /// The memory that it reads and that nothing loaded. A recorder may leave out runs of zeros, so a draw that shows
    /// can have some too.
    pub missing: Vec<MissingMemory>,
}

impl Verdict {
    /// The stage that lost it, unless it shows.
    pub fn cause(&self) -> Option<Cause> {
        self.loss.as_ref().map(|loss| loss.cause)
    }
}

/// How much of a draw got to each stage.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DrawCounts {
    /// Its vertices or indices.
    pub vertices: u64,
    /// The triangles that it assembles or that its geometry shader emits.
    pub triangles: u64,
    /// How many of those each stage drops whole, in the order of the stages. One that drops none is left out.
    pub dropped: Vec<(Cause, u64)>,
    /// The fragments that the rest make, before any test.
    pub fragments: u64,
    /// How many of those each test rejects, in the order of the tests. One that rejects none is left out.
    pub rejected: Vec<(FragmentTest, u64)>,
    /// The pixels whose colour it replaces or changes.
    pub written: u64,
    /// Those of them that reach a screen, or lie in a texture that a draw which shows samples.
    pub visible: u64,
}

/// Why a draw does not show. It displays as `cause: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// The stage at which the last of it was lost.
    pub cause: Cause,
    /// What happened there, with the values that decided it.
    pub message: String,
    /// What is likely to mend it.
    pub remedy: &'static str,
    /// The registers responsible.
    pub registers: Vec<RegisterValue>,
}

impl fmt::Display for Loss {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.cause, self.message)
    }
}

/// An internal register as a draw saw it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RegisterValue {
    /// Its id.
    pub id: u16,
    /// Its value.
    pub value: u32,
}

/// Bytes that a draw reads, which still hold the zeros that memory starts with.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MissingMemory {
    /// What the draw takes them for.
    pub content: MemoryContent,
    /// Their physical addresses.
    pub range: Range<u32>,
}

/// What a draw reads from memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum MemoryContent {
    /// Its index array.
    Indices,
    /// One of its vertex arrays.
    Vertices,
    /// One of its textures.
    Texture,
}

impl MemoryContent {
    /// `indices`, `vertices` or `texture`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Indices => "indices",
            Self::Vertices => "vertices",
            Self::Texture => "texture",
        }
    }
}

/// What a draw's fragments did at one pixel. Of several, it is that of the one which got furthest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PixelFate {
    /// This test rejected it.
    Rejected(FragmentTest),
    /// It passed, and the colour stayed as it was.
    Unchanged,
    /// It changed the colour, and the old one had a part in the new.
    Blended,
    /// The old colour had no part in the new.
    Replaced,
}

/// Neighbouring pixels that a draw treats alike.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PixelRun {
    /// Their places in the target, counted row by row as it lies in memory.
    pub pixels: Range<u32>,
    /// What happened at each.
    pub fate: PixelFate,
}

impl PixelRun {
    /// Whether the draw has a part in these pixels' colour.
    pub fn is_written(&self) -> bool {
        matches!(self.fate, PixelFate::Blended | PixelFate::Replaced)
    }
}
