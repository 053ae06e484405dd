//! The list words that carry values.

use magpie_pica::list::Header;

/// The bits of a header that have no known meaning.
pub const RESERVED_HEADER_BITS: u32 = !Header::new(u16::MAX, 0xF, u8::MAX, true).0;

/// Appends commands that send `values`. They are like `first`, which announces no further values.
pub fn push_commands(list: &mut Vec<u32>, first: Header, values: &[u32], padding: u32) {
    for (index, chunk) in values.chunks(Header::MAX_VALUES).enumerate() {
        let step = if first.is_consecutive() { index * Header::MAX_VALUES } else { 0 };
        let register = first.register().wrapping_add(step as u16);
        let header = Header::new(register, first.mask(), (chunk.len() - 1) as u8, first.is_consecutive());
        list.extend([chunk[0], header.0 | first.0 & RESERVED_HEADER_BITS]);
        list.extend(&chunk[1..]);
        list.extend(chunk.len().is_multiple_of(2).then_some(padding));
    }
}
