//! Self-contained HTML reports and traces of what Magpie's emulator did.
//!
//! A [`Report`] watches each draw, and becomes a page to step through them. A [`Trace`] holds what frames cost.
//!
//! ```
//! use magpie_dump::Dump;
//! use magpie_emu::{Command, Emulator, Screen};
//! use magpie_report::Report;
//!
//! let script = "triangular_strip {\n 200 40 0\n 300 200 0\n 100 200 0\n}";
//! let (mut emulator, mut report) = (Emulator::new(), Report::new("A triangle"));
//! for command in Dump::from_reader("triangle", script.as_bytes(), None)? {
//!     let command = command?;
//!     report.note(&emulator, &command);
//!     emulator.execute_around(&command, |draw| report.observe(draw))?;
//! }
//! report.note(&emulator, &Command::EndFrame);
//! report.end_frame(0, emulator.top_screen().map(|picture| (Screen::Top, picture)), None)?;
//!
//! let mut page = Vec::new();
//! report.write(emulator.findings(), &mut page)?;
//! assert!(String::from_utf8(page)?.contains("A triangle"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blobs;
mod failures;
mod numbers;
mod patch;
mod replay;
mod script;
mod trace;

pub use failures::{Failure, FailurePage};
pub use replay::{Report, TooLarge};
pub use trace::Trace;
