//! Lists that come without an address or any other memory: binary, and three kinds of text.

mod array;
mod copy_all;
mod hex;
mod plausibility;
mod writer;

use std::io::Read;

use magpie_cmdlist::Command;
pub(crate) use writer::Writer;

use crate::error::{Fault, Place, quoted, stray};
use crate::form::Form;
use crate::limits;
use crate::source::{Source, decode_text, read_whole, words};

/// The form of a list whose text begins with `head`, unless nothing in it looks like a list.
pub(crate) fn detect(head: &str) -> Option<Form> {
    if copy_all::recognises(head) {
        Some(Form::CopyAll)
    } else if array::recognises(head) && !hex::has_offsets(head) {
        Some(Form::Array)
    } else {
        hex::recognises(head).then_some(Form::Hex)
    }
}

/// Whether all of `head` after any title is rows of hexadecimal numbers.
pub(crate) fn is_plain_hex(head: &str) -> bool {
    hex::is_plain(head)
}

/// Whether `head` is a whole list, as binary words.
pub(crate) fn is_binary_list(head: &[u8]) -> bool {
    plausibility::doubt(&words(head).collect::<Vec<_>>()).is_none()
}

/// Whether no editor, terminal or log puts `character` in text. Every command's header has such a byte.
pub(crate) fn is_never_in_text(character: char) -> bool {
    character < '\x08'
}

pub(crate) struct Reader {
    lists: std::vec::IntoIter<(Place, Vec<u32>)>,
    place: Place,
}

impl Reader {
    /// Unless the user has named the form, the words must look like a whole list.
    pub fn new(stream: impl Read + Send, form: Form, is_form_given: bool) -> Result<Self, Fault> {
        let mut list = ListBytes::default();
        if form == Form::Binary {
            list.bytes = read_whole(stream, limits::LIST_BYTES, "a bare list")?;
        } else {
            let text = read_whole(decode_text(stream), limits::TEXT_BYTES, "a list's text")?;
            let text = String::from_utf8_lossy(&text);
            refuse_stray_characters(&text)?;
            let parsed = match form {
                Form::CopyAll => return Ok(Self::of(copy_all::parse(&text)?)),
                Form::Array => array::parse(&text, &mut list),
                _ => hex::parse(&text, &mut list),
            };
            // Text with a fault is a damaged list if what comes before the fault, or else after it, looks like one.
            let is_damaged_list = || plausibility::resembles_list(&list.words()) || hex::has_command(&text);
            parsed.map_err(|fault| fault.foreign_if(!is_damaged_list()))?;
        }
        let list_words = list.words();
        if !is_form_given && let Some((word, doubt)) = plausibility::doubt(&list_words) {
            let cause = format!("{doubt} (to take it as a list anyway, give its form: --format {})", form.name());
            let fault = Fault::at(list.place_of(word * 4), cause);
            return Err(fault.foreign_if(!plausibility::resembles_list(&list_words)));
        }
        if !list.bytes.len().is_multiple_of(4) {
            return Err(Fault::at(list.place_of(list.bytes.len()), "the list is cut short inside a word"));
        }
        Ok(Self::of(vec![(list.place_of(0), list_words)]))
    }

    fn of(lists: Vec<(Place, Vec<u32>)>) -> Self {
        Self { lists: lists.into_iter(), place: Place::Byte(0) }
    }
}

impl Source for Reader {
    fn next_command(&mut self) -> Result<Option<Command>, Fault> {
        Ok(self.lists.next().map(|(place, words)| {
            self.place = place;
            Command::RunWords(words.into())
        }))
    }

    fn place(&self) -> Place {
        self.place
    }
}

/// A list's memory, and the lines that it came from.
#[derive(Default)]
struct ListBytes {
    bytes: Vec<u8>,
    /// The offset at which each line's bytes begin, and its number.
    lines: Vec<(u32, u32)>,
}

impl ListBytes {
    fn push(&mut self, line: u32, bytes: &[u8]) -> Result<(), Fault> {
        if self.lines.last().is_none_or(|&(_, last)| last != line) {
            self.lines.push((self.bytes.len() as u32, line));
        }
        self.bytes.extend_from_slice(bytes);
        check_length(self.bytes.len(), line)
    }

    fn words(&self) -> Vec<u32> {
        words(&self.bytes).collect()
    }

    fn place_of(&self, offset: usize) -> Place {
        let line = self.lines.iter().rfind(|&&(start, _)| start as usize <= offset);
        line.map_or(Place::Byte(offset as u64), |&(_, number)| Place::Line(number.into()))
    }
}

fn refuse_stray_characters(text: &str) -> Result<(), Fault> {
    for (line, text) in numbered_lines(text) {
        if let Some(character) = text.chars().find(|&character| is_never_in_text(character)) {
            return Err(at_line(line, stray(character)));
        }
    }
    Ok(())
}

fn check_length(bytes: usize, line: u32) -> Result<(), Fault> {
    if bytes > limits::LIST_BYTES {
        return Err(at_line(
            line,
            format!("the list is past the limit of {} MiB", limits::LIST_BYTES.div_ceil(1 << 20)),
        ));
    }
    Ok(())
}

fn at_line(line: u32, cause: impl std::fmt::Display) -> Fault {
    Fault::at(Place::Line(line.into()), cause)
}

/// Each line with its number, whether lines end in LF, CRLF or CR.
fn numbered_lines(text: &str) -> impl Iterator<Item = (u32, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r')))
}

fn without_hex_prefix(number: &str) -> Option<&str> {
    number.strip_prefix("0x").or_else(|| number.strip_prefix("0X"))
}

/// The value of up to 16 hexadecimal digits.
fn hex_value(digits: &str) -> Option<u64> {
    u64::from_str_radix(digits, 16).ok().filter(|_| digits.len() <= 16 && !digits.starts_with('+'))
}
