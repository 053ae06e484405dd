//! A headless, deterministic emulator of the PICA200, the GPU of the Nintendo 3DS.
#![allow(dead_code)]

mod dma;
mod emulator;
mod finding;
mod memory;
mod options;
mod picture;
mod registers;
mod screen;

pub use emulator::Emulator;
pub use finding::{Code, Finding, Place, Severity};
pub use magpie_cmdlist::{Command, Error};
pub use options::{Options, SimdLevel};
pub use picture::{Picture, Screen};
