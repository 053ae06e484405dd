//! The sizes and counts past which a dump is refused.

/// The bytes of one load: all of main memory.
pub const LOAD_BYTES: usize = 256 << 20;
/// The bytes of a list that has no address: the most that the chip's size register holds.
pub const LIST_BYTES: usize = (16 << 20) - 8;
/// The same in words.
pub(crate) const LIST_WORDS: usize = LIST_BYTES / 4;
/// The bytes of a list's text, after decompression.
pub(crate) const TEXT_BYTES: usize = 128 << 20;
/// The bytes of a CiTrace that is gzipped or piped, and so is held in memory.
pub(crate) const HELD_BYTES: usize = 512 << 20;
/// The words of lists in memory that are decoded as text, in one frame.
pub(crate) const FOLLOWED_WORDS: usize = 4 * LIST_WORDS;
/// The bytes of all a dump's loads and lists together, with repeats counted.
pub(crate) const TOTAL_BYTES: u64 = 1 << 40;
/// The commands of a dump.
pub(crate) const COMMANDS: u64 = 200_000_000;
/// The frames of a dump: over four hours at 60 a second.
pub const FRAMES: u64 = 1_000_000;
