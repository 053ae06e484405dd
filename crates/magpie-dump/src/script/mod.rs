//! `.mgs`, the text form of a dump. `docs/scripts.md` describes it.

mod dma;
mod error;
mod limits;
mod lines;
mod names;
mod number;
mod read;
mod suggest;
#[cfg(test)]
mod tests;
mod value;
mod write;

pub(crate) use read::{Reader, Resemblance};
pub use value::FieldValue;
pub(crate) use write::Writer;
pub use write::{CommandText, Disassembler, ListText, ShaderText};

const VERSION: u32 = 1;
