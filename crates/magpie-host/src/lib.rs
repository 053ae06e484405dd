//! What libctru's GPU code and citro3d need from the console's system, for programs that are compiled for a PC.
//!
//! The library has no interface of its own: it defines functions that libctru's headers declare. `docs/host.md` is
//! its manual.
#![cfg(target_os = "linux")]
#![cfg_attr(test, allow(dead_code, reason = "the functions of time are left out"))]

mod addresses;
mod console;
mod crash;
mod delivery;
mod events;
mod output;
mod process;
mod settings;
mod symbols;
