//! Files to commands and back, one module a form.
//!
//! A [`Dump`] tells its [`Form`] from its content and yields one [`Command`] at a time:
//!
//! ```
//! use magpie_dump::{Command, Dump, Form};
//!
//! // For a file, this is `Dump::open("game.ctf")?`.
//! let dump = Dump::from_reader("example", "clear 0 0 1\nend_frame".as_bytes(), None)?;
//! assert_eq!(dump.form(), Form::Script);
//! let commands: Vec<Command> = dump.collect::<Result<_, _>>()?;
//! assert_eq!(commands.last(), Some(&Command::EndFrame));
//! # Ok::<(), magpie_dump::Error>(())
//! ```

mod bare;
mod cache;
mod citrace;
mod detect;
mod draft;
mod dump;
mod error;
mod follow;
mod foreign;
mod form;
mod frames;
pub mod limits;
mod native;
mod registers;
mod script;
mod sink;
mod source;
mod writer;

pub use draft::Draft;
pub use dump::Dump;
pub use error::{Error, Place};
pub use form::Form;
#[doc(hidden)]
pub use frames::FrameRange;
pub use magpie_cmdlist::Command;
pub use script::{CommandText, Disassembler, FieldValue, ListText, ShaderText};
pub use writer::Writer;
