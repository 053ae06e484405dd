//! What libctru's GPU code and citro3d need from the console's system, for programs that are compiled for a PC.
//!
//! The library has no interface of its own: it defines functions that libctru's headers declare. `docs/host.md` is
//! its manual.
#![cfg(target_os = "linux")]

mod addresses;
mod console;
mod delivery;
mod events;
mod gx;
mod input;
mod output;
mod process;
mod settings;
mod symbols;
