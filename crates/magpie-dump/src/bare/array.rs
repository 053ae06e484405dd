//! A C or Rust array. Only its initialiser and its element type count.

use super::{ListBytes, at_line, quoted};
use crate::error::Fault;

/// The bytes of the element types that are not words.
const ELEMENT_SIZES: [(usize, &[&str]); 3] = [
    (1, &["char", "u8", "s8", "i8", "uint8_t", "int8_t"]),
    (2, &["short", "u16", "uint16_t"]),
    (8, &["u64", "uint64_t"]),
];
const SUFFIXES: [&str; 10] = ["u8", "u16", "u32", "u64", "ull", "ul", "lu", "ll", "u", "l"];

pub fn recognises(head: &str) -> bool {
    find_initialiser(&mut Tokens::new(head), true).is_some()
}

pub fn parse(text: &str, list: &mut ListBytes) -> Result<(), Fault> {
    let mut tokens = Tokens::new(text);
    let size = find_initialiser(&mut tokens, true).ok_or_else(|| at_line(1, "no array is initialised here"))?;
    let first_line = tokens.line;
    let mut expects_comma = false;
    loop {
        let token = tokens.next().ok_or_else(|| at_line(tokens.line, "the file is cut short inside the array"))?;
        match (token, expects_comma) {
            ("}" | "]", _) => break,
            (",", true) => {}
            (_, true) => {
                let cause = format!("expected a comma, not {}: only plain numbers can be read", quoted(token));
                return Err(at_line(tokens.line, cause));
            }
            (_, false) => {
                let value =
                    literal(token, size).map_err(|cause| at_line(tokens.line, format!("{} {cause}", quoted(token))))?;
                list.push(tokens.line, &value.to_le_bytes()[..size])?;
            }
        }
        expects_comma = !expects_comma;
    }
    if find_initialiser(&mut tokens, false).is_some() {
        let cause = format!("a second array follows that of line {first_line}; keep only the one that is the list");
        return Err(at_line(tokens.line, cause));
    }
    if list.bytes.is_empty() { Err(at_line(first_line, "the array is empty")) } else { Ok(()) }
}

/// Moves past the bracket that opens the next initialiser, and gives the size of its elements. At the start of a file,
/// the bracket needs no declaration.
fn find_initialiser(tokens: &mut Tokens<'_>, mut is_value_due: bool) -> Option<usize> {
    let (mut size, mut depth) = (None, 0u32);
    while let Some(token) = tokens.next() {
        let holds_numbers = || tokens.clone().next().is_none_or(|next| !next.starts_with(char::is_alphabetic));
        match token {
            "{" if is_value_due && (size.is_some() || holds_numbers()) => return size.or(Some(4)),
            "[" if is_value_due && (size.is_some() || is_list_of_numbers(tokens.clone())) => return size.or(Some(4)),
            "[" => depth += 1,
            "]" => depth = depth.saturating_sub(1),
            ";" | "{" | "}" if depth == 0 => size = None,
            _ => size = element_size(token).or(size),
        }
        is_value_due = token == "=" || (is_value_due && matches!(token, "&" | "vec" | "!"));
    }
    None
}

/// Tells `[1, 2]` from a title such as `[12:00:01]`.
fn is_list_of_numbers(mut tokens: Tokens<'_>) -> bool {
    tokens.nth(1) == Some(",")
}

fn element_size(name: &str) -> Option<usize> {
    let is_among = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
    let other_size = ELEMENT_SIZES.iter().find(|(_, names)| is_among(names)).map(|&(size, _)| size);
    other_size.or(is_among(&["u32", "uint32_t", "int"]).then_some(4))
}

fn literal(token: &str, size: usize) -> Result<u64, &'static str> {
    let text = token.to_ascii_lowercase().replace(['_', '\''], "");
    let text = SUFFIXES.iter().find_map(|suffix| text.strip_suffix(suffix)).unwrap_or(&text);
    let (radix, digits) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0b", digits)) => (2, digits),
        Some(("0o", digits)) => (8, digits),
        _ => (10, text),
    };
    let value = u64::from_str_radix(digits, radix).map_err(|_| "is not a plain number")?;
    if radix == 10 && digits.starts_with('0') && value > 7 {
        return Err("is octal in C and decimal in Rust; if it is hexadecimal, begin it with 0x");
    }
    if size < 8 && value >> (8 * size) != 0 { Err("is too large for the array's element type") } else { Ok(value) }
}

/// Names, numbers, strings and single marks, without the comments between them.
#[derive(Clone)]
struct Tokens<'a> {
    rest: &'a str,
    line: u32,
}

impl<'a> Tokens<'a> {
    fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1 }
    }

    fn advance(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        let lone_returns = taken.matches('\r').count() - taken.matches("\r\n").count();
        self.line += (taken.matches('\n').count() + lone_returns) as u32;
        taken
    }

    fn length_until(&self, ends: impl Fn(char) -> bool) -> usize {
        self.rest.find(ends).unwrap_or(self.rest.len())
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let is_in_word = |character: char| character.is_alphanumeric() || matches!(character, '_' | '\'');
        loop {
            self.advance(self.length_until(|character| !character.is_whitespace()));
            if self.rest.starts_with("//") {
                self.advance(self.length_until(|character| matches!(character, '\n' | '\r')));
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                self.advance(comment.find("*/").map_or(self.rest.len(), |end| end + 4));
            } else {
                break;
            }
        }
        let length = match self.rest.chars().next()? {
            '"' => self.rest[1..].find(['"', '\n', '\r']).map_or(self.rest.len(), |end| end + 2),
            first if is_in_word(first) => self.length_until(|character| !is_in_word(character)),
            mark => mark.len_utf8(),
        };
        Some(self.advance(length))
    }
}
