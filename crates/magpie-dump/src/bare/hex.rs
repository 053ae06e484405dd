//! Rows of hexadecimal numbers: typed or logged, or with offsets as from `xxd` and GDB.

use magpie_pica::list::Header;
use magpie_pica::map::is_memory;

use super::plausibility::is_sound;
use super::{ListBytes, at_line, hex_value, numbered_lines, quoted, without_hex_prefix};
use crate::error::Fault;

/// How many numbers at the start tell whether a dump is of bytes, halves, words or pairs of words.
const TELLING_NUMBERS: usize = 16;
/// More bytes in a row than the numbers of a date and a time make.
const DATA_BYTES: usize = 8;
/// What parts a label from its row, as in `list:`, `list =` and `[12:00:01]`.
const LABEL_ENDS: [char; 3] = [':', '=', ']'];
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

pub fn parse(text: &str, list: &mut ListBytes) -> Result<(), Fault> {
    let first_numbers = rows(text).map_while(Result::ok).flat_map(|row| numbers(row.numbers)).take(TELLING_NUMBERS);
    let size = first_numbers.map(|number| digits(number).len().div_ceil(2).next_power_of_two()).max().unwrap_or(4);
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
    Ok(())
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
        let row = match split_offset(text) {
            Some((offset, rest)) => Row { line, offset: Some(offset), numbers: before_text_column(rest) },
            None => Row { line, offset: None, numbers: after_label(before_comment(text)) },
        };
        numbers(row.numbers).next()?;
        let Some(stray) = numbers(row.numbers).find(|number| hex_value(digits(number)).is_none()) else {
            is_past_title = true;
            return Some(Ok(row));
        };
        let cause = format!("{} is not a hexadecimal word", quoted(stray));
        if is_past_title || is_mistyped_row(row.numbers) {
            Some(Err(at_line(line, cause)))
        } else if may_hold_data(row.numbers) {
            let remedy = "put the list's words on a line of their own, or begin a title with `#`";
            Some(Err(at_line(line, format!("{cause}, but the line seems to hold some of the list: {remedy}"))))
        } else {
            None
        }
    })
}

/// The row in `list: 00000001 000f0110`. A title such as `Address: 0x20000000` begins no command, and stays whole.
fn after_label(text: &str) -> &str {
    let Some((_, row)) = text.rsplit_once(LABEL_ENDS) else { return text };
    let mut words = numbers(row).map(digits);
    let (Some(value), Some(header)) = (words.next(), words.next()) else { return text };
    let is_padding = header == "00000000";
    let begins_command = hex_value(value).is_some() && (is_padding || hex_value(header).is_some_and(is_header));
    if begins_command { row } else { text }
}

/// Whether a line that is not a row has numbers which could be the list's. To skip it as a title might lose them.
fn may_hold_data(line: &str) -> bool {
    let after_any_label = line.rsplit(LABEL_ENDS).next().unwrap_or(line);
    let mut pairs = numbers(after_any_label).zip(numbers(after_any_label).skip(1));
    pairs.any(|(first, second)| may_be_command(first, second)) || has_command(line) || has_run_of_bytes(line)
}

/// A command may have a mistake in its header, so any two whole words count, except a range of addresses.
fn may_be_command(first: &str, second: &str) -> bool {
    let [first, second] = [first, second].map(digits);
    let (Some(_), Some(header)) = (hex_value(first), hex_value(second)) else { return false };
    let is_prose = first.len() < 8 && !first.contains(|letter: char| letter.is_ascii_digit());
    let are_whole_words = first.len() == 8 && second.len() == 8;
    !is_prose && (is_header(header) || (are_whole_words && !is_memory(header as u32, 1)))
}

/// Whether anywhere in `text` a word is followed by a header.
pub fn has_command(text: &str) -> bool {
    let is_word =
        |token: &str| (token.len() == 8 || without_hex_prefix(token).is_some()) && hex_value(digits(token)).is_some();
    let mut pairs = tokens(text).zip(tokens(text).skip(1));
    pairs.any(|(value, header)| is_word(value) && hex_value(digits(header)).is_some_and(is_header))
}

/// Whether `text` has a run of bytes or of pairs of bytes, as `xxd` prints them.
fn has_run_of_bytes(text: &str) -> bool {
    let mut bytes = 0;
    tokens(text).map(digits).any(|digits| {
        bytes = if matches!(digits.len(), 2 | 4) && hex_value(digits).is_some() { bytes + digits.len() / 2 } else { 0 };
        bytes >= DATA_BYTES
    })
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|token| !token.is_empty())
}

fn is_header(number: u64) -> bool {
    u32::try_from(number).is_ok_and(|word| is_sound(Header(word)))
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
