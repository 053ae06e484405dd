//! Commands for the 3DS GPU, and a builder that writes them.

#![no_std]

extern crate alloc;

mod command;
mod error;

pub use command::Command;
pub use error::Error;
