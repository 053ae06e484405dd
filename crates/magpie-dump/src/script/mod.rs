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

pub(crate) use read::{Reader, is_statement};
pub use value::FieldValue;
pub(crate) use write::Writer;
pub use write::{CommandText, Disassembler, ListText, ShaderText};

const VERSION: u32 = 1;
