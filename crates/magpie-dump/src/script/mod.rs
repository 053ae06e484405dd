//! `.mgs`, the text form of a dump. `docs/scripts.md` describes it.

mod dma;
mod error;
mod limits;
mod lines;
mod number;
mod read;
#[cfg(test)]
mod tests;
mod upload;
mod value;
mod write;

pub(crate) use read::Reader;
pub use value::FieldValue;

pub(crate) use write::Writer;
pub use write::{Disassembler, ListText, ShaderText};

const VERSION: u32 = 1;

/// The words that begin a statement, by which a script is told from other text.
pub(crate) const STATEMENTS: &[&str] = &[
    "magpie",
    "load",
    "write",
    "preset",
    "list",
    "run_list",
    "fill",
    "transfer",
    "block_copy",
    "pixel_store",
    "convert_pixels",
    "show",
    "end_frame",
    "end_dump",
];
