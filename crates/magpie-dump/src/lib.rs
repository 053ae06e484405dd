//! Files to commands and back, one module a form.
//!
//! A [`Dump`] tells its [`Form`] from its content and yields one [`Command`] at a time:
//!
//! ```no_run
//! for command in magpie_dump::Dump::open("game.ctf")? {
//!     println!("{:?}", command?);
//! }
//! # Ok::<(), magpie_dump::Error>(())
//! ```

mod bare;
mod cache;
mod citrace;
mod draft;
mod dump;
mod error;
mod form;
mod frames;
pub mod limits;
mod native;
mod script;
mod source;
mod state;
mod writer;

pub use draft::Draft;
pub use dump::Dump;
pub use error::{Error, Place};
pub use form::Form;
#[doc(hidden)]
pub use frames::FrameRange;
pub use magpie_cmdlist::Command;
pub use script::{CommandText, Disassembler, FieldValue, ListText, ShaderText};
pub use state::State;
pub use writer::Writer;
