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
pub(crate) use upload::push_commands;
pub use value::FieldValue;

pub use write::{CommandText, Disassembler, ListText, ShaderText};
pub(crate) use write::{Follower, Writer};

const VERSION: u32 = 1;
