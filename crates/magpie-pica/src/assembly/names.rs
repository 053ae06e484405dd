//! Tables of the names that a text defines.

use alloc::collections::BTreeMap;
use alloc::string::String;

use super::{Fault, Parsed};

/// Names and what they stand for. `Tint` and `tint` are two names, as in picasso. Where only one of them is defined,
/// the other spelling finds it too, because letter case matters nowhere else in a script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Names<T> {
    exact: BTreeMap<String, T>,
    /// By a name in lower case: its one spelling, or nothing if it has several.
    spellings: BTreeMap<String, Option<String>>,
}

impl<T> Default for Names<T> {
    fn default() -> Self {
        Self { exact: BTreeMap::new(), spellings: BTreeMap::new() }
    }
}

impl<T> Names<T> {
    /// Gives `name` a meaning, in place of any that it had.
    pub fn set(&mut self, name: &str, meaning: T) {
        if self.exact.insert(name.into(), meaning).is_none() {
            let spelling = self.spellings.entry(name.to_ascii_lowercase());
            spelling.and_modify(|only| *only = None).or_insert_with(|| Some(name.into()));
        }
    }

    /// Gives a meaning to a name that is new and well formed.
    pub fn define<'a>(&mut self, name: &'a str, meaning: T) -> Parsed<'a, ()> {
        let is_letter = |letter: char| letter.is_ascii_alphabetic() || letter == '_' || letter == '$';
        if !name.starts_with(is_letter) || !name.chars().all(|letter| is_letter(letter) || letter.is_ascii_digit()) {
            return Err(Fault(name, "a name is a letter, then letters, digits and underscores"));
        }
        if self.exact.contains_key(name) {
            return Err(Fault(name, "this name is taken"));
        }
        self.set(name, meaning);
        Ok(())
    }

    pub fn exactly(&self, name: &str) -> Option<&T> {
        self.exact.get(name)
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        self.exactly(name).or_else(|| self.exactly(self.spellings.get(&name.to_ascii_lowercase())?.as_ref()?))
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.exact.iter().map(|(name, meaning)| (name.as_str(), meaning))
    }
}
