//! The functions and variables that programs link to, as libctru's headers declare them.
//!
//! An enumeration is taken as a byte, which suits programs that are compiled with or without `-fshort-enums`.
//! A pointer is an `Option<&_>`, so null is safe. Each `no_mangle` is sound because these names are libctru's, and a
//! program leaves out the sources of libctru that define them.
#![allow(non_snake_case, non_upper_case_globals)]

mod applet;
mod gsp;
mod heap;
mod hid;
mod kernel;
mod thread;
// The harness of the unit tests needs the PC's clock.
#[cfg(not(test))]
mod time;

/// libctru's `Result`.
type Status = i32;

const SUCCESS: Status = 0;
/// What the GSP service answers to an invalid address (documented: 3dbrew, GSP Shared Memory).
const REFUSED: Status = 0xE0E0_2BF5_u32 as Status;

fn status(has_succeeded: bool) -> Status {
    if has_succeeded { SUCCESS } else { REFUSED }
}
