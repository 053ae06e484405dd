//! Values to the words of a list.

use alloc::vec::Vec;

use super::{ALL_BYTES, Header};
use crate::register::finalize;

/// The command that ends a list. The system has the GPU's interrupt wait for this value (documented: 3dbrew).
pub const END: [u32; 2] = [0x1234_5678, Header::new(finalize::ID, ALL_BYTES, 0, false).0];

/// Appends as many commands as `values` need. Each header is like `first`, which announces no further values.
pub fn push_commands(list: &mut Vec<u32>, first: Header, values: &[u32], padding: u32) {
    for (index, chunk) in values.chunks(Header::MAX_VALUES).enumerate() {
        let step = if first.is_consecutive() { index * Header::MAX_VALUES } else { 0 };
        let register = first.register().wrapping_add(step as u16);
        let header = Header::new(register, first.mask(), (chunk.len() - 1) as u8, first.is_consecutive());
        list.extend([chunk[0], header.0 | first.0 & Header::RESERVED_BITS]);
        list.extend(&chunk[1..]);
        list.extend(chunk.len().is_multiple_of(2).then_some(padding));
    }
}

/// Appends the commands that write each of `values` to the whole of one register.
pub fn push_writes(list: &mut Vec<u32>, register: u16, values: &[u32]) {
    push_commands(list, Header::new(register, ALL_BYTES, 0, false), values, 0);
}

/// Ends a list. The GPU drops 8 bytes past a multiple of 16, so a second end pads where that is needed.
pub fn push_end(list: &mut Vec<u32>) {
    list.extend(END);
    if !list.len().is_multiple_of(4) {
        list.extend(END);
    }
}
