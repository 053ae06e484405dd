//! Bytes to the rows of a `load` block.

use crate::script::number::Float;

const HEX_ROW_BYTES: usize = 32;
const FLOAT_ROW_WORDS: usize = 8;

/// Rows for the `bytes` at `address`: floats if they look like floats, and hexadecimal if not.
pub fn rows(address: u32, bytes: &[u8]) -> Box<dyn Iterator<Item = String> + '_> {
    match bytes.as_chunks() {
        (words, []) if address.is_multiple_of(4) && look_like_floats(words) => {
            Box::new(words.chunks(FLOAT_ROW_WORDS).map(float_row))
        }
        _ => Box::new(bytes.chunks(HEX_ROW_BYTES).map(hex_row)),
    }
}

fn is_likely_float(bits: u32) -> bool {
    let size = f32::from_bits(bits).abs();
    size == 0.0 || (1e-9..1e7).contains(&size)
}

/// Vertices hold a few colours and indices among their floats.
fn look_like_floats(words: &[[u8; 4]]) -> bool {
    let set = || words.iter().map(|&word| u32::from_le_bytes(word)).filter(|&bits| bits != 0);
    set().filter(|&bits| is_likely_float(bits)).count() * 3 > set().count() * 2
}

fn float_row(words: &[[u8; 4]]) -> String {
    let text = |bits| if is_likely_float(bits) { Float::Single.text(bits) } else { format!("{bits:#010x}") };
    words.iter().fold("f32".into(), |row, &word| row + " " + &text(u32::from_le_bytes(word)))
}

fn hex_row(bytes: &[u8]) -> String {
    let mut row = String::from("hex");
    for group in bytes.chunks(4) {
        row.push(' ');
        let digits = group.iter().flat_map(|byte| [byte >> 4, byte & 0xF]);
        row.extend(digits.filter_map(|digit| char::from_digit(digit.into(), 16)));
    }
    row
}
