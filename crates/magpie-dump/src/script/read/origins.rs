//! Which line each word of a list comes from, so that a finding can name it.

use std::ops::Range;

use rangemap::RangeMap;

/// Ranges of bytes within one statement's data, in order, each with its line.
pub type Spans = Vec<(Range<usize>, usize)>;

#[derive(Default)]
pub struct Origins {
    /// The commands of the last statement, if that was `list`.
    pub given: Spans,
    loaded: RangeMap<u64, usize>,
}

impl Origins {
    pub fn load(&mut self, address: u32, spans: impl IntoIterator<Item = (Range<usize>, usize)>) {
        let at = |offset: usize| u64::from(address) + offset as u64;
        self.loaded.extend(
            spans
                .into_iter()
                .filter(|(bytes, _)| !bytes.is_empty())
                .map(|(bytes, line)| (at(bytes.start)..at(bytes.end), line)),
        );
    }

    pub fn line(&self, list: Option<u32>, word: u32) -> Option<usize> {
        let offset = u64::from(word) * 4;
        match list {
            Some(address) => self.loaded.get(&(u64::from(address) + offset)).copied(),
            None => self.given.iter().find(|(bytes, _)| offset < bytes.end as u64).map(|&(_, line)| line),
        }
    }
}
