//! A script's text, as lines and then as words.

mod commas;
mod hints;
mod word;
mod words;

use std::io::BufRead;
use std::ops::Range;

pub use self::word::{Word, variant_name};
pub use self::words::Words;
use super::error::{Parsed, fault};
use super::limits;
use crate::error::{Fault, Place, stray};

/// One line, without its end.
pub struct Line {
    pub number: usize,
    pub text: String,
}

impl Line {
    /// The words before any comment.
    pub fn words(&self) -> Words<'_> {
        Words { line: self, rest: self.before_comment().trim_end() }
    }

    fn before_comment(&self) -> &str {
        self.text.split('#').next().unwrap_or_default()
    }

    pub fn error(&self, span: Range<usize>, message: impl ToString) -> Fault {
        let hint = hints::for_line(self.before_comment(), &self.text).map(|hint| format!(" ({hint})"));
        self.plain_error(span, &(message.to_string() + &hint.unwrap_or_default()))
    }

    /// An error that says all there is to say, as those of the assembler do, whose syntax is not a script's.
    pub fn plain_error(&self, span: Range<usize>, message: &str) -> Fault {
        fault(self.number, &self.text, span, message)
    }

    fn refuse_stray_characters(&self) -> Parsed<()> {
        let is_stray = |&(_, letter): &(usize, char)| letter.is_control() && !letter.is_whitespace();
        match self.before_comment().char_indices().find(is_stray) {
            Some((start, letter)) => Err(self.error(start..start + letter.len_utf8(), stray(letter))),
            None => Ok(()),
        }
    }
}

pub struct Lines<R> {
    input: R,
    count: usize,
    follows_return: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Self {
        Self { input, count: 0, follows_return: false }
    }

    /// The next line that has a word.
    pub fn next(&mut self) -> Parsed<Option<Line>> {
        while let Some(bytes) = self.bytes()? {
            self.count += 1;
            let line = Line { number: self.count, text: String::from_utf8_lossy(&bytes).into_owned() };
            line.refuse_stray_characters()?;
            if line.words().next().is_some() {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    /// The next line of the block that `brace` opens, or nothing at its `}`.
    pub fn next_in(&mut self, brace: Word<'_>) -> Parsed<Option<Line>> {
        let line = self.next()?.ok_or_else(|| brace.error("the file ends before this block's `}`"))?;
        let mut words = line.words();
        if words.accept("}").is_some() { words.finish().map(|()| None) } else { Ok(Some(line)) }
    }

    /// An error just past the last line that was read.
    pub fn error(&self, message: impl ToString) -> Fault {
        Fault::at(Place::Line(self.count as u64 + 1), message.to_string())
    }

    fn bytes(&mut self) -> Parsed<Option<Vec<u8>>> {
        let mut bytes = Vec::new();
        loop {
            let buffer = match self.input.fill_buf() {
                Ok([]) => return Ok(Some(bytes).filter(|bytes| !bytes.is_empty())),
                Ok(buffer) => buffer,
                Err(cause) => return Err(self.error(cause)),
            };
            let start = usize::from(std::mem::take(&mut self.follows_return) && buffer[0] == b'\n');
            let end = buffer[start..].iter().position(|byte| matches!(byte, b'\n' | b'\r')).map(|end| start + end);
            bytes.extend_from_slice(&buffer[start..end.unwrap_or(buffer.len())]);
            self.follows_return = end.is_some_and(|end| buffer[end] == b'\r');
            let used = end.map_or(buffer.len(), |end| end + 1);
            self.input.consume(used);
            if bytes.len() > limits::LINE_BYTES {
                return Err(self.error(format!("a line holds at most {} MiB", limits::LINE_BYTES >> 20)));
            } else if end.is_some() {
                return Ok(Some(bytes));
            }
        }
    }
}
