//! Copy All, from the Pica Command List widget of Citra and Azahar (documented: their `graphics_cmdlists.cpp`).
//!
//! A line is one write: a name, the register, the byte mask in binary, and the whole register after the write.

use std::collections::HashMap;

use magpie_pica::list::{ALL_BYTES, Exit, Header, mask_bits};
use magpie_pica::register::finalize;

use super::{at_line, check_length, hex_value, numbered_lines, quoted};
use crate::error::{Fault, Place};

struct Write {
    register: u16,
    mask: u8,
    value: u32,
}

pub fn recognises(head: &str) -> bool {
    numbered_lines(head).any(|(_, line)| parse_line(line).is_some())
}

/// The lists in `text`, each with the place where it begins. The widget shows all that ran, one list after another.
pub fn parse(text: &str) -> Result<Vec<(Place, Vec<u32>)>, Fault> {
    let mut lists: Vec<(Place, Vec<u32>)> = Vec::new();
    let (mut registers, mut bytes, mut has_list_ended) = (HashMap::new(), 0, true);
    for (line, text) in numbered_lines(text).filter(|(_, text)| fields(text).next().is_some()) {
        let Some(Write { register, mask, value }) = parse_line(text) else {
            if lists.is_empty() && !resembles_write(text) {
                continue;
            }
            let cause = "expected a name, a register in 3 hex digits, a mask in 4 binary digits and 8 hex digits";
            return Err(at_line(line, format!("{cause}, not {}", quoted(text))));
        };
        let exit = Exit::of(register, value, mask_bits(mask));
        // The writes that a jump led to follow it here, and their memory does not come with them.
        if matches!(exit, Some(Exit::Jump(_))) {
            continue;
        }
        if lists.is_empty() || (has_list_ended && exit.is_none()) {
            lists.push((Place::Line(line.into()), Vec::new()));
        }
        has_list_ended = exit.is_some();
        // Bytes outside the mask may show state from before the capture, which is worth having.
        let before = registers.insert(register, value).unwrap_or_default();
        let mask = if (before ^ value) & !mask_bits(mask) == 0 { mask } else { ALL_BYTES };
        if let Some((_, words)) = lists.last_mut() {
            words.extend([value, Header::new(register, mask, 0, false).0]);
        }
        bytes += 8;
        check_length(bytes, line)?;
    }
    if lists.is_empty() {
        return Err(at_line(1, "no line is a register write from Copy All"));
    }
    // The widget stops at the first end of a list, so it does not show the padding to 16 bytes.
    for (_, words) in &mut lists {
        if let [.., value, header] = words[..]
            && Header(header).register() == finalize::ID
            && !words.len().is_multiple_of(4)
        {
            words.extend([value, header]);
        }
    }
    Ok(lists)
}

fn fields(line: &str) -> impl DoubleEndedIterator<Item = &str> {
    line.split(|character: char| character.is_whitespace() || matches!(character, ',' | ';' | '"'))
        .filter(|field| !field.is_empty())
}

/// A first write with a label or a slip in it must not pass for a title.
fn resembles_write(line: &str) -> bool {
    let is_mask = |field: &str| field.len() == 4 && u8::from_str_radix(field, 2).is_ok();
    line.to_ascii_uppercase().contains("GPUREG_")
        || fields(line).zip(fields(line).skip(1)).any(|(mask, value)| is_mask(mask) && value.len() == 8)
}

fn parse_line(line: &str) -> Option<Write> {
    let mut fields = fields(line).rev();
    let mut field = |digits: usize| fields.next().filter(|field| field.len() == digits);
    let value = hex_value(field(8)?)? as u32;
    let mask = u8::from_str_radix(field(4)?, 2).ok()?;
    let register = hex_value(field(3)?)? as u16;
    (fields.count() <= 1).then_some(Write { register, mask, value })
}
