//! The text of a load. Where its bytes turn out to be a list, they are written as one.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use magpie_pica::list::writes;

use super::data;
use super::list::Item;
use crate::script::{limits, value};

/// A smaller load is not worth a name.
const LEAST_NAMED_BYTES: usize = 1024;

enum Piece {
    /// Whole commands.
    Commands(Vec<String>),
    /// Part of a command, from this register on. Recorders load only the bytes that have changed.
    Part(String),
}

pub struct Load {
    address: u32,
    bytes: Arc<[u8]>,
    /// What is known of the bytes, by where each piece starts, with where it ends.
    pieces: BTreeMap<usize, (usize, Piece)>,
}

impl Load {
    pub fn new(address: u32, bytes: Arc<[u8]>) -> Self {
        Self { address, bytes, pieces: BTreeMap::new() }
    }

    pub fn span(&self) -> Range<u64> {
        self.address.into()..u64::from(self.address) + self.bytes.len() as u64
    }

    /// Notes that `item`, whose `words` lie at the addresses `span`, overlaps this load.
    pub fn explain(&mut self, span: Range<u64>, words: &[u32], item: &Item) {
        let own = self.span();
        let [start, end] =
            [span.start, span.end].map(|address| (address.clamp(own.start, own.end) - own.start) as usize);
        let piece = if words.iter().flat_map(|word| word.to_le_bytes()).eq(self.bytes[start..end].iter().copied()) {
            Piece::Commands(item.rows.iter().map(|(_, text)| text.clone()).collect())
        } else {
            let word = (own.start.saturating_sub(span.start) / 4) as usize;
            let write = writes(words).take_while(|write| write.word <= word).last();
            Piece::Part(write.map_or_else(|| "a command".into(), |write| value::id_text(write.register)))
        };
        self.pieces.entry(start).or_insert((end, piece));
    }

    pub fn write(&self, out: &mut impl Write, names: &mut Names) -> io::Result<()> {
        write!(out, "load {:#010x}", self.address)?;
        if self.pieces.is_empty() {
            if let Some(name) = names.given.get(&self.bytes) {
                return writeln!(out, " again {name}");
            }
            names.give(self).map_or(Ok(()), |name| write!(out, " as {name}"))?;
        }
        let mut rows = data::rows(self.address, &self.bytes);
        match (rows.next(), rows.next(), self.pieces.first_key_value().map(|(_, (_, piece))| piece)) {
            (Some(row), None, None) => writeln!(out, " {row}"),
            (Some(row), None, Some(Piece::Part(name))) if self.pieces.len() == 1 => {
                writeln!(out, " {row}  # in {name}")
            }
            _ => writeln!(out, " {{").and_then(|()| self.write_rows(out)).and_then(|()| writeln!(out, "}}")),
        }
    }

    fn write_rows(&self, out: &mut impl Write) -> io::Result<()> {
        let (mut done, mut is_in_list) = (0, false);
        for (&start, (end, piece)) in &self.pieces {
            if start < done {
                continue;
            }
            let goes_on = start == done && matches!(piece, Piece::Commands(_));
            if is_in_list && !goes_on {
                is_in_list = false;
                writeln!(out, "  }}")?;
            }
            self.write_data(out, done..start)?;
            match piece {
                Piece::Part(name) => writeln!(out, "  # in {name}").and_then(|()| self.write_data(out, start..*end))?,
                Piece::Commands(rows) => {
                    if !std::mem::replace(&mut is_in_list, true) {
                        writeln!(out, "  list {{")?;
                    }
                    rows.iter().try_for_each(|row| writeln!(out, "    {row}"))?;
                }
            }
            done = *end;
        }
        if is_in_list {
            writeln!(out, "  }}")?;
        }
        self.write_data(out, done..self.bytes.len())
    }

    fn write_data(&self, out: &mut impl Write, range: Range<usize>) -> io::Result<()> {
        let address = self.address.wrapping_add(range.start as u32);
        data::rows(address, &self.bytes[range]).try_for_each(|row| writeln!(out, "  {row}"))
    }
}

/// Recorders load a texture again for each draw, so large loads get names and are written once.
#[derive(Default)]
pub struct Names {
    given: HashMap<Arc<[u8]>, String>,
    /// Names count within their address, so that an added load renames no others.
    counts: HashMap<u32, usize>,
    bytes: usize,
}

impl Names {
    fn give(&mut self, Load { address, bytes, .. }: &Load) -> Option<&str> {
        if !(LEAST_NAMED_BYTES..=limits::NAMED_BYTES - self.bytes).contains(&bytes.len())
            || self.given.len() == limits::NAMES
        {
            return None;
        }
        self.bytes += bytes.len();
        let count = self.counts.entry(*address).and_modify(|count| *count += 1).or_insert(1);
        Some(self.given.entry(bytes.clone()).or_insert(format!("data_{address:08x}_{count}")))
    }
}
