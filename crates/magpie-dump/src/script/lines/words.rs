//! The words of a line, one after another.

use std::ops::Range;

use super::{Line, Word, commas};
use crate::error::{Fault, quoted};
use crate::script::error::{Parsed, offset_in};

/// The rest of a line. Spaces and commas part its words, and `=`, `{` and `}` stand alone.
#[derive(Clone)]
pub struct Words<'a> {
    pub(super) line: &'a Line,
    pub(super) rest: &'a str,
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
        Err(self.line.plain_error(word.span(), &message))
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
