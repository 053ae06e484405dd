//! `.mgd`, Magpie's own dump. `docs/mgd.md` specifies it.

mod blocks;
mod dma;
mod reader;
mod writer;

pub(crate) use reader::Reader;
pub(crate) use writer::Writer;

/// As in PNG's signature, the odd bytes show a transfer that took the file for text.
pub(crate) const MAGIC: &[u8; 8] = b"\x89MGD\r\n\x1A\n";
const VERSION: u32 = 1;

/// The most that a reader keeps for later loads, by [`kept_cost`].
const KEPT_BYTES: usize = 64 << 20;
/// The slot of a load that is not repeated.
const NO_SLOT: u32 = 0;

fn kept_cost(bytes: &[u8]) -> usize {
    bytes.len() + 64
}

/// The first word of each record.
mod kind {
    pub const END: u32 = 0;
    pub const LOAD: u32 = 1;
    pub const LOAD_AGAIN: u32 = 2;
    pub const WRITE_REGISTER: u32 = 3;
    pub const PRESET_REGISTERS: u32 = 4;
    pub const RUN_LIST: u32 = 5;
    pub const RUN_WORDS: u32 = 6;
    pub const END_FRAME: u32 = 7;
    pub const FILL: u32 = 8;
    pub const TRANSFER: u32 = 9;
    pub const BLOCK_COPY: u32 = 10;
    pub const PIXEL_STORE: u32 = 11;
    pub const CONVERT_PIXELS: u32 = 12;
}
