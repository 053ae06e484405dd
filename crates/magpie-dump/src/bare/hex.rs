//! Rows of hexadecimal numbers: typed or logged, or with offsets as from `xxd` and GDB.

use super::{ListBytes, at_line, hex_value, numbered_lines, quoted, without_hex_prefix};
use crate::error::Fault;

/// How many numbers at the start tell whether a dump is of bytes, halves, words or pairs of words.
const TELLING_NUMBERS: usize = 16;
/// What GDB prints between the rows.
const DEBUGGER_LINES: [&str; 3] = ["(gdb)", "--type", "---type"];

pub fn recognises(head: &str) -> bool {
    rows(head).next().is_some()
}

pub fn has_offsets(head: &str) -> bool {
    matches!(rows(head).next(), Some(Ok(Row { offset: Some(_), .. })))
}

pub fn is_plain(head: &str) -> bool {
    let whole_lines = head.rsplit_once('\n').map_or(head, |(lines, _)| lines);
    let Some(Ok(first)) = rows(head).next() else { return false };
    let title_opens_block = numbered_lines(head).any(|(line, text)| line < first.line && text.contains('{'));
    !title_opens_block && (first.offset.is_some() || rows(whole_lines).all(|row| row.is_ok()))
}

pub fn parse(text: &str) -> Result<ListBytes, Fault> {
    let first_numbers = rows(text).map_while(Result::ok).flat_map(|row| numbers(row.numbers)).take(TELLING_NUMBERS);
    let size = first_numbers.map(|number| digits(number).len().div_ceil(2).next_power_of_two()).max().unwrap_or(4);
    let mut list = ListBytes::default();
    let mut first_offset = None;
    for row in rows(text) {
        let row = row?;
        if let Some(offset) = row.offset {
            let due = first_offset.get_or_insert(offset).wrapping_add(list.bytes.len() as u64);
            if offset != due {
                let cause = format!("this row is at {offset:#x}, but the rows before it end at {due:#x}");
                return Err(at_line(row.line, cause));
            }
        }
        for number in numbers(row.numbers) {
            let bytes = bytes_of(number, size).map_err(|cause| at_line(row.line, cause))?;
            list.push(row.line, &bytes[..size])?;
        }
    }
    if list.bytes.is_empty() {
        return Err(at_line(1, "this is no dump that Magpie knows: no line holds hexadecimal words"));
    }
    Ok(list)
}

/// The memory that one number stands for, in a dump whose numbers have `size` bytes.
fn bytes_of(number: &str, size: usize) -> Result<[u8; 8], String> {
    let (count, is_prefixed) = (digits(number).len(), without_hex_prefix(number).is_some());
    let fits = if size == 4 || is_prefixed { count <= size * 2 } else { count == size * 2 };
    let value = hex_value(digits(number)).filter(|_| fits);
    let value = value
        .ok_or_else(|| format!("{} has {count} digits, but the first numbers have {}", quoted(number), size * 2))?;
    // Plain `xxd` shows pairs of bytes in memory order.
    Ok(if size == 2 && !is_prefixed { u64::from((value as u16).swap_bytes()) } else { value }.to_le_bytes())
}

struct Row<'a> {
    line: u32,
    offset: Option<u64>,
    numbers: &'a str,
}

/// The rows of numbers. Other text is a title before the first row, and a fault after it.
fn rows(text: &str) -> impl Iterator<Item = Result<Row<'_>, Fault>> {
    let mut is_past_title = false;
    numbered_lines(text).filter(|(_, text)| !is_from_debugger(text)).filter_map(move |(line, text)| {
        let (offset, rest) = split_offset(text).map_or((None, text), |(offset, rest)| (Some(offset), rest));
        let row = Row {
            line,
            offset,
            numbers: if offset.is_some() { before_text_column(rest) } else { before_comment(rest) },
        };
        numbers(row.numbers).next()?;
        match numbers(row.numbers).find(|number| hex_value(digits(number)).is_none()) {
            Some(_) if !is_past_title && !is_mistyped_row(row.numbers) => None,
            Some(stray) => Some(Err(at_line(line, format!("{} is not a hexadecimal word", quoted(stray))))),
            None => {
                is_past_title = true;
                Some(Ok(row))
            }
        }
    })
}

fn is_from_debugger(line: &str) -> bool {
    let begins =
        |start: &str| line.trim_start().get(..start.len()).is_some_and(|text| text.eq_ignore_ascii_case(start));
    DEBUGGER_LINES.into_iter().any(begins)
}

/// A first row with a slip in it must not pass for a title, which has words without digits.
fn is_mistyped_row(text: &str) -> bool {
    numbers(text).all(|number| number.contains(|letter: char| letter.is_ascii_digit()) || hex_value(number).is_some())
        && numbers(text).any(|number| digits(number).len() >= 4 && hex_value(digits(number)).is_some())
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '"')
}

fn numbers(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|number| !number.is_empty())
}

fn digits(number: &str) -> &str {
    without_hex_prefix(number).unwrap_or(number)
}

fn before_comment(text: &str) -> &str {
    ["#", "//"].into_iter().fold(text, |text, mark| text.split_once(mark).map_or(text, |(before, _)| before))
}

/// Parts `00000010: rest` or `0x140b0 <symbol+16>: rest`.
fn split_offset(line: &str) -> Option<(u64, &str)> {
    let line = line.trim_start();
    let (offset, rest) = line.split_at(line.find(|character: char| !character.is_ascii_alphanumeric())?);
    let rest = rest.trim_start();
    let rest = if rest.starts_with('<') { rest.rsplit_once(">:")?.1 } else { rest.strip_prefix(':')? };
    Some((hex_value(digits(offset))?, rest))
}

/// `xxd` ends a row with one character for each byte, and those may look like numbers too.
fn before_text_column(row: &str) -> &str {
    let row = row.trim();
    let is_spaced_singly =
        row.split_once(char::is_whitespace).is_some_and(|(_, rest)| !rest.starts_with(char::is_whitespace));
    let width = numbers(row).next().map_or(0, str::len);
    let (mut rest, mut bytes) = (row, 0);
    while let Some(number) = numbers(rest).next().filter(|number| without_hex_prefix(number).is_none() || bytes > 0) {
        let follows_gap = is_spaced_singly && rest.chars().take(2).all(char::is_whitespace);
        let is_number = number.len() == width && hex_value(number).is_some();
        if (follows_gap || !is_number) && rest.trim_start().len() <= bytes {
            return &row[..row.len() - rest.len()];
        }
        if !is_number {
            break;
        }
        bytes += width / 2;
        rest = &rest.trim_start_matches(is_separator)[number.len()..];
    }
    before_comment(row)
}
