//! One word, as a number or a name. It knows its line, so that an error can point at it.

use std::fmt::{Debug, Display};
use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

use magpie_cmdlist::Error;

use super::Line;
use crate::error::{Fault, quoted};
use crate::script::error::{Parsed, offset_in};
use crate::script::number::{self, Float};
use crate::script::suggest::suggestion;

#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub(super) line: &'a Line,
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

    pub(super) fn span(&self) -> Range<usize> {
        let start = offset_in(&self.line.text, self.text);
        start..start + self.text.len()
    }

    pub fn integer(&self, range: RangeInclusive<i64>) -> Parsed<i64> {
        let number = number::integer(self.text).filter(|number| range.contains(number));
        let (least, most) = range.into_inner();
        number.ok_or_else(|| {
            let (code, found) = (Error::InvalidValue.name(), self.quoted());
            self.error(format!("{code}: expected an integer from {least} to {most}, not {found}"))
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
        let refusal = || format!("{}: expected a number, not {}", Error::InvalidValue.name(), self.quoted());
        float.parse(self.text).ok_or_else(|| self.error(refusal()))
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
