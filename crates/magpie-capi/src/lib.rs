//! Magpie for C. `cargo xtask header` turns this crate into `include/magpie.h`, whose opening states what every
//! function asks of its pointers.
//!
//! Handles and outputs arrive as optional references, which C passes as pointers. So `unsafe` is needed only to export
//! a name, and for buffers, strings, structs that grow and lent memory, which all go through `pointers`.

#![allow(non_camel_case_types, reason = "the types have the names that C sees")]
#![allow(clippy::missing_safety_doc, reason = "the header's opening has the one contract of every function")]

pub mod builder;
pub mod emulator;
mod pointers;
pub mod status;

use std::ffi::c_char;

/// The library's version, such as "0.2.0".
#[unsafe(no_mangle)]
pub extern "C" fn magpie_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
