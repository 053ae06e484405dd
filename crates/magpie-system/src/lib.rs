//! Runs Nintendo 3DS homebrew programs on Magpie's GPU, the same way every time.
//!
//! A [`Console`] runs a [`Program`] a frame at a time, so that a test can press keys and look at the screens:
//!
//! ```no_run
//! use magpie_system::{Console, Program, Settings};
//!
//! let program = Program::from_bytes("game.3dsx", std::fs::read("game.3dsx")?)?;
//! let mut console = Console::new(&program, Settings::default())?;
//! console.run_frames(30)?;
//! console.hold("A+UP".parse()?);
//! console.run_frames(10)?;
//! let picture = console.gpu().top_screen();
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To the GPU, a program is one more source of commands. A [`System`] is a console without the GPU: it hands out those
//! commands for the caller's own emulator to run. Nothing here reads a file or the host's clock.
//!
//! | Module | Its job |
//! |---|---|
//! | `loader` | Reads 3DSX and ELF files, and starts a program as a homebrew launcher does |
//! | `memory` | The program's address space, and the pages that it shares with the GPU |
//! | `kernel` | Threads, handles, synchronisation and the supervisor calls |
//! | `services` | What a program reaches by IPC, one file a service |
//! | `machine` | The loop that runs threads and devices, and the rule that says when a frame ends |

mod card;
mod console;
mod font;
#[doc(hidden)]
pub mod gx;
mod kernel;
mod keys;
pub mod limits;
mod loader;
mod machine;
mod memory;
mod outbox;
mod services;
mod settings;
mod stop;
mod system;

pub use card::{Card, CardError};
pub use console::Console;
pub use font::Font;
#[doc(hidden)]
pub use keys::KeyQueue;
pub use keys::{KeyScript, Keys, KeysError};
pub use loader::{LoadError, Program};
pub use magpie_arm::{Access, Fault};
pub use outbox::{Event, Stream};
pub use settings::Settings;
pub use stop::{Cause, Crash, Stop};
pub use system::System;
