//! What a script may hold at most. Its length has no limit, because it is read as a stream.

pub(crate) use crate::limits::{LIST_WORDS, LOAD_BYTES};

pub const LINE_BYTES: usize = 64 << 20;
/// The named loads together, which the reader keeps.
pub const NAMED_BYTES: usize = 256 << 20;
pub const NAMES: usize = 1 << 16;
pub const NAME_BYTES: usize = 64;
pub const PRESET_WORDS: usize = 1 << 14;
pub const SHADER_TEXT_BYTES: usize = 1 << 20;
/// More than the vertices that fill a list have.
pub const STRIP_NUMBERS: usize = 16 << 20;
/// The lists that the strips of one frame become. A few lines can ask for millions of dashes.
pub const FRAME_STRIP_BYTES: usize = 128 << 20;
