//! The `load` statement.

use std::collections::BTreeMap;
use std::io::BufRead;
use std::sync::Arc;

use magpie_cmdlist::{Command, Error};
use magpie_pica::map::is_memory;

use super::list;
use super::origins::Spans;
use crate::script::error::Parsed;
use crate::script::limits;
use crate::script::lines::{Lines, Word, Words};
use crate::script::number::Float;
use crate::script::suggest::suggestion;

#[derive(Clone, Copy)]
enum Row {
    Hex,
    Unsigned(usize),
    Signed(usize),
    Floats,
    List,
}

const ROWS: [(&str, Row); 9] = [
    ("hex", Row::Hex),
    ("u8", Row::Unsigned(1)),
    ("u16", Row::Unsigned(2)),
    ("u32", Row::Unsigned(4)),
    ("i8", Row::Signed(1)),
    ("i16", Row::Signed(2)),
    ("i32", Row::Signed(4)),
    ("f32", Row::Floats),
    ("list", Row::List),
];

/// The loads that have been given names.
#[derive(Default)]
pub struct Loads {
    named: BTreeMap<String, Arc<[u8]>>,
    bytes: usize,
    /// Whether a load may leave memory, as one in a recording can.
    pub is_verbatim: bool,
}

impl Loads {
    pub fn statement(
        &mut self,
        lines: &mut Lines<impl BufRead>,
        words: &mut Words<'_>,
        spans: &mut Spans,
    ) -> Parsed<Command> {
        let place = words.expect("an address")?;
        let (address, bytes) = (place.unsigned()?, self.bytes(lines, words, spans)?);
        if !self.is_verbatim && !is_memory(address, bytes.len() as u64) {
            return Err(place.error(Error::InvalidValue));
        }
        Ok(Command::Load { address, bytes })
    }

    fn bytes(
        &mut self,
        lines: &mut Lines<impl BufRead>,
        words: &mut Words<'_>,
        spans: &mut Spans,
    ) -> Parsed<Arc<[u8]>> {
        if words.accept("again").is_some() {
            let name = words.expect("the name of an earlier load")?;
            return self.named.get(&name.lowercase()).cloned().ok_or_else(|| {
                let suggestion = suggestion(name.text, self.named.keys());
                name.error(format!("no earlier load has the name {}{suggestion}", name.quoted()))
            });
        }
        let name = words.accept("as").map(|_| words.expect("a name")).transpose()?;
        let bytes: Arc<[u8]> = data(lines, words, spans)?.into();
        name.map_or(Ok(()), |name| self.keep(name, &bytes)).map(|()| bytes)
    }

    fn keep(&mut self, name: Word<'_>, bytes: &Arc<[u8]>) -> Parsed<()> {
        self.bytes += bytes.len();
        if name.text.len() > limits::NAME_BYTES {
            Err(name.error(format!("a name has at most {} letters", limits::NAME_BYTES)))
        } else if self.bytes > limits::NAMED_BYTES || self.named.len() == limits::NAMES {
            let mebibytes = limits::NAMED_BYTES >> 20;
            Err(name.error(format!("at most {} loads have names, with {mebibytes} MiB in all", limits::NAMES)))
        } else {
            self.named.insert(name.lowercase(), bytes.clone()).map_or(Ok(()), |_| Err(name.error("this name is taken")))
        }
    }
}

/// The rest of the line as one row, or a block of rows.
fn data(lines: &mut Lines<impl BufRead>, words: &mut Words<'_>, spans: &mut Spans) -> Parsed<Vec<u8>> {
    let mut bytes = Vec::new();
    let Some(brace) = words.brace()? else {
        return rows(lines, words, &mut bytes, spans).map(|()| bytes);
    };
    while let Some(line) = lines.next_in(brace)? {
        rows(lines, &mut line.words(), &mut bytes, spans)?;
    }
    Ok(bytes)
}

/// A type and its values, and then perhaps others.
fn rows(lines: &mut Lines<impl BufRead>, words: &mut Words<'_>, bytes: &mut Vec<u8>, spans: &mut Spans) -> Parsed<()> {
    let mut row = words.expect("a type, such as `hex`")?.one_of(&ROWS)?;
    if let Row::List = row {
        let brace = words.expect_brace()?;
        bytes.extend(list::block(lines, brace, bytes.len(), spans)?.into_iter().flat_map(u32::to_le_bytes));
        return check_length(bytes, brace);
    }
    refuse_commas_in_numbers(row, words)?;
    while let Some(word) = words.next() {
        let (number, size) = match (row, ROWS.iter().find(|(name, _)| word.is(name))) {
            (Row::List, _) | (_, Some((_, Row::List))) => return Err(word.error("a list begins a line")),
            (_, Some(&(_, next))) => {
                row = next;
                refuse_commas_in_numbers(row, words)?;
                continue;
            }
            (Row::Hex, _) => (0, hex(word, bytes).map(|()| 0)?),
            (Row::Unsigned(size), _) => (word.integer(0..=(1 << (8 * size)) - 1)?, size),
            (Row::Signed(size), _) => (word.integer(-1 << (8 * size - 1)..=(1 << (8 * size - 1)) - 1)?, size),
            (Row::Floats, _) => (word.float_bits(Float::Single)?.into(), 4),
        };
        bytes.extend(&number.to_le_bytes()[..size]);
        check_length(bytes, word)?;
    }
    Ok(())
}

/// A row has any number of values, so nothing else would show that a comma has split one.
fn refuse_commas_in_numbers(row: Row, words: &Words<'_>) -> Parsed<()> {
    let values = words.before(|word| ROWS.iter().any(|(name, _)| word.is(name)));
    match row {
        Row::Floats => values.refuse_decimal_comma(),
        Row::Unsigned(2..) | Row::Signed(2..) => values.refuse_thousands_comma(),
        _ => Ok(()),
    }
}

fn hex(word: Word<'_>, bytes: &mut Vec<u8>) -> Parsed<()> {
    for (index, pair) in word.text.as_bytes().chunks(2).enumerate() {
        let digit = |place: usize| char::from(*pair.get(place)?).to_digit(16);
        let (Some(high), Some(low)) = (digit(0), digit(1)) else {
            return Err(word.part(2 * index, 2).error("expected two hexadecimal digits for each byte"));
        };
        bytes.push((high << 4 | low) as u8);
    }
    Ok(())
}

fn check_length(bytes: &[u8], place: Word<'_>) -> Parsed<()> {
    match bytes.len() {
        ..=limits::LOAD_BYTES => Ok(()),
        _ => Err(place.error(format!("a load holds at most {} MiB", limits::LOAD_BYTES >> 20))),
    }
}
