//! A script's text, as lines and then as words.

use std::fmt::{Debug, Display};
use std::io::BufRead;
use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

use magpie_cmdlist::Error;

use super::error::{Parsed, fault};
use super::number::{self, Float};
use super::suggest::suggestion;
use super::{commas, limits};
use crate::error::{Fault, Place, quoted, stray};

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
        let mut message = message.to_string();
        // A decimal comma shifts the words after it, so the fault may show far from it.
        if let Some(number) = commas::decimal(self.before_comment()).map(|span| &self.text[span]) {
            message += &format!(" (if {} is one number, write it with a point)", quoted(number));
        }
        fault(self.number, &self.text, span, &message)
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

/// The rest of a line. Spaces and commas part its words, and `=`, `{` and `}` stand alone.
#[derive(Clone)]
pub struct Words<'a> {
    line: &'a Line,
    rest: &'a str,
}

impl<'a> Iterator for Words<'a> {
    type Item = Word<'a>;

    fn next(&mut self) -> Option<Word<'a>> {
        let is_gap = |letter: char| letter.is_whitespace() || letter == ',';
        let rest = self.rest.trim_start_matches(is_gap);
        let end = rest.find(|letter| is_gap(letter) || matches!(letter, '=' | '{' | '}'));
        let text;
        (text, self.rest) = rest.split_at(end.map_or(rest.len(), |end| end.max(1)));
        (!text.is_empty()).then_some(Word { line: self.line, text })
    }
}

impl<'a> Words<'a> {
    pub fn peek(&self) -> Option<Word<'a>> {
        self.clone().next()
    }

    /// The next word, if it is `keyword`.
    pub fn accept(&mut self, keyword: &str) -> Option<Word<'a>> {
        self.peek().filter(|word| word.is(keyword)).and_then(|_| self.next())
    }

    /// The word after `name=`, if that comes next.
    pub fn option(&mut self, name: &str) -> Parsed<Option<Word<'a>>> {
        self.accept(name).map(|_| self.value()).transpose()
    }

    /// The word after `=`.
    pub fn value(&mut self) -> Parsed<Word<'a>> {
        self.keyword("=").and_then(|_| self.expect("a value"))
    }

    pub fn expect(&mut self, what: &str) -> Parsed<Word<'a>> {
        self.next().ok_or_else(|| self.error(format!("expected {what}")))
    }

    pub fn keyword(&mut self, keyword: &str) -> Parsed<Word<'a>> {
        self.accept(keyword).ok_or_else(|| self.error(format!("expected `{keyword}`")))
    }

    /// The `{` that ends the line, if it comes next.
    pub fn brace(&mut self) -> Parsed<Option<Word<'a>>> {
        self.accept("{").map(|brace| self.finish().map(|()| brace)).transpose()
    }

    /// One word for each of `names`, which say what is missing.
    pub fn arguments<const COUNT: usize>(&mut self, names: [&str; COUNT]) -> Parsed<[Word<'a>; COUNT]> {
        let mut found = [Word { line: self.line, text: self.rest }; COUNT];
        for (index, word) in found.iter_mut().enumerate() {
            *word = self.expect(&names[index..].join(" "))?;
        }
        Ok(found)
    }

    pub fn floats<const COUNT: usize>(&mut self, names: [&str; COUNT]) -> Parsed<[f32; COUNT]> {
        let mut numbers = [0.0; COUNT];
        for (number, word) in numbers.iter_mut().zip(self.arguments(names)?) {
            *number = word.float()?;
        }
        Ok(numbers)
    }

    /// The words before the first that `ends` them.
    pub fn before(&self, ends: impl Fn(&Word<'a>) -> bool) -> Self {
        let length = self.clone().find(ends).map_or(self.rest.len(), |end| offset_in(self.rest, end.text));
        Self { line: self.line, rest: &self.rest[..length] }
    }

    /// Refuses `0,5` in the rest of the line, where it may be one number or two.
    pub fn refuse_decimal_comma(&self) -> Parsed<()> {
        self.refuse_comma(commas::decimal(self.rest), ".")
    }

    /// The same for `1,024`.
    pub fn refuse_thousands_comma(&self) -> Parsed<()> {
        self.refuse_comma(commas::thousands(self.rest), "")
    }

    fn refuse_comma(&self, span: Option<Range<usize>>, mark: &str) -> Parsed<()> {
        let Some(span) = span else { return Ok(()) };
        let word = Word { line: self.line, text: &self.rest[span] };
        let [one, several] = [mark, " "].map(|mark| quoted(&word.text.replace(',', mark)));
        let message = format!("{} is ambiguous: write {one} or {several}", word.quoted());
        Err(fault(self.line.number, &self.line.text, word.span(), &message))
    }

    /// All that is left, to point at.
    pub fn rest(&self) -> Word<'a> {
        Word { line: self.line, text: self.rest.trim_start() }
    }

    pub fn expect_brace(&mut self) -> Parsed<Word<'a>> {
        self.brace()?.ok_or_else(|| self.error("expected `{`"))
    }

    pub fn finish(&self) -> Parsed<()> {
        self.peek().map_or(Ok(()), |word| Err(word.error("expected the end of the line")))
    }

    /// An error at the next word, or at the end of the line.
    pub fn error(&self, message: impl ToString) -> Fault {
        self.peek().unwrap_or(Word { line: self.line, text: &self.rest[self.rest.len()..] }).error(message)
    }
}

#[derive(Clone, Copy)]
pub struct Word<'a> {
    line: &'a Line,
    pub text: &'a str,
}

impl Word<'_> {
    pub fn is(&self, keyword: &str) -> bool {
        self.text.eq_ignore_ascii_case(keyword)
    }

    pub fn lowercase(&self) -> String {
        self.text.to_ascii_lowercase()
    }

    pub fn quoted(&self) -> String {
        quoted(self.text)
    }

    /// Up to `length` bytes from `start`, widened to whole letters.
    pub fn part(self, start: usize, length: usize) -> Self {
        let range = self.text.floor_char_boundary(start)..self.text.ceil_char_boundary(start + length);
        Self { text: &self.text[range], ..self }
    }

    /// The text from this word to the end of `last`, which is later in the same line.
    pub fn through(self, last: Self) -> Self {
        Self { text: &self.line.text[self.span().start..last.span().end], ..self }
    }

    pub fn is_number(&self) -> bool {
        self.text.starts_with(|first: char| first.is_ascii_digit() || matches!(first, '-' | '+' | '.'))
    }

    pub fn error(&self, message: impl ToString) -> Fault {
        self.line.error(self.span(), message)
    }

    fn span(&self) -> Range<usize> {
        let start = offset_in(&self.line.text, self.text);
        start..start + self.text.len()
    }

    pub fn integer(&self, range: RangeInclusive<i64>) -> Parsed<i64> {
        let number = number::integer(self.text).filter(|number| range.contains(number));
        let (least, most) = range.into_inner();
        number.ok_or_else(|| {
            self.error(format!("{}: expected an integer from {least} to {most}", Error::InvalidValue.name()))
        })
    }

    pub fn up_to(&self, largest: u32) -> Parsed<u32> {
        Ok(self.integer(0..=largest.into())? as u32)
    }

    pub fn unsigned(&self) -> Parsed<u32> {
        self.up_to(u32::MAX)
    }

    pub fn signed(&self) -> Parsed<i32> {
        Ok(self.integer(i32::MIN.into()..=i32::MAX.into())? as i32)
    }

    pub fn float(&self) -> Parsed<f32> {
        let float = f32::from_bits(self.float_bits(Float::Single)?);
        if float.is_subnormal() && number::integer(self.text).is_some() {
            let cause = "in place of a float, `0x…` gives its bits, and these are nearly 0: write a decimal";
            return Err(self.error(format!("{}: {cause}", Error::InvalidValue.name())));
        }
        Ok(float)
    }

    /// A refusal of the builder, as a fault at this word.
    pub fn blame<T>(&self, outcome: Result<T, impl Into<Error>>) -> Parsed<T> {
        outcome.map_err(|refusal| self.error(refusal.into()))
    }

    pub fn float_bits(&self, float: Float) -> Parsed<u32> {
        float.parse(self.text).ok_or_else(|| self.error(format!("{}: expected a number", Error::InvalidValue.name())))
    }

    /// The value that goes with this word in `table`.
    pub fn one_of<T: Copy>(&self, table: &[(&str, T)]) -> Parsed<T> {
        let found = table.iter().find(|(name, _)| self.is(name)).map(|&(_, value)| value);
        found.ok_or_else(|| self.expected_one_of(table.iter().map(|&(name, _)| name)))
    }

    /// The one of `all` that this word names.
    pub fn variant<T: Copy + Debug>(&self, all: &[T]) -> Parsed<T> {
        let names: Vec<_> = all.iter().map(variant_name).collect();
        self.one_of(&names.iter().map(String::as_str).zip(all.iter().copied()).collect::<Vec<_>>())
    }

    /// What this word parses to. A refusal suggests the nearest of `known`, which are too many to list.
    pub fn one_named<T: FromStr<Err: Into<Error>> + Display>(&self, known: impl Iterator<Item = T>) -> Parsed<T> {
        self.text.parse().map_err(|refusal: T::Err| {
            let refusal: Error = refusal.into();
            self.error(format!("{refusal}{}", suggestion(self.text, known.map(|value| value.to_string()))))
        })
    }

    pub fn expected_one_of<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> Fault {
        let names: Vec<_> = names.into_iter().filter(|name| !name.is_empty()).map(str::to_ascii_lowercase).collect();
        let (code, suggestion) = (Error::InvalidEnum.name(), suggestion(self.text, &names));
        self.error(format!("{code}: {} is not one of {}{suggestion}", self.quoted(), names.join(", ")))
    }

    pub fn switch(&self) -> Parsed<bool> {
        self.one_of(&[("on", true), ("off", false), ("true", true), ("false", false), ("1", true), ("0", false)])
    }
}

/// Where `part`, which is a slice of `text`, begins in it.
pub fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// An enum's variant as a script spells it: `LessEqual` is `less_equal`, and `D24S8` is `d24s8`.
pub fn variant_name(variant: &impl Debug) -> String {
    let mut name = String::new();
    let mut follows_lowercase = false;
    for letter in format!("{variant:?}").chars() {
        name.extend((follows_lowercase && letter.is_ascii_uppercase()).then_some('_'));
        name.push(letter.to_ascii_lowercase());
        follows_lowercase = letter.is_ascii_lowercase();
    }
    name
}
