//! How a command uses memory.

use std::ops::Range;

/// A use of memory.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Access {
    /// What these bytes hold may matter: they are read, or only partly written.
    Reads(Range<u32>),
    /// Every one of these bytes is written.
    Replaces(Range<u32>),
}
