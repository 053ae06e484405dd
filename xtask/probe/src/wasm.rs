//! The probe as a WebAssembly module. Numbers alone cross its boundary, so it needs no pointers.

#![allow(unsafe_code, reason = "exporting a name counts as unsafe")]

use std::cell::RefCell;

thread_local! {
    static DUMP: RefCell<Vec<u8>> = RefCell::default();
    static HASHES: RefCell<Vec<u32>> = RefCell::default();
}

#[unsafe(no_mangle)]
extern "C" fn push_byte(byte: u8) {
    DUMP.with_borrow_mut(|dump| dump.push(byte));
}

/// Replays the bytes so far, and gives the number of frames.
#[unsafe(no_mangle)]
extern "C" fn replay() -> usize {
    HASHES.set(crate::frame_hashes(DUMP.take()).expect("the dump runs"));
    HASHES.with_borrow(Vec::len)
}

#[unsafe(no_mangle)]
extern "C" fn frame_hash(frame: usize) -> u32 {
    HASHES.with_borrow(|hashes| hashes[frame])
}
