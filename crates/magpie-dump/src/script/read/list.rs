//! The body of a `list` block to command words.

use std::io::BufRead;

use magpie_pica::assembly::assemble;
use magpie_pica::float::{F24, pack_vector_bits};
use magpie_pica::list::{ALL_BYTES, Header, push_commands};
use magpie_pica::port::Unit;
use magpie_pica::register;

use super::origins::Spans;
use crate::script::error::Parsed;
use crate::script::lines::{Line, Lines, Word, Words};
use crate::script::number::Float;
use crate::script::{limits, names, value};

/// Adds the bytes of each command to `spans`, as if the list began at `offset`.
pub fn block(lines: &mut Lines<impl BufRead>, brace: Word<'_>, offset: usize, spans: &mut Spans) -> Parsed<Vec<u32>> {
    let mut list = Vec::new();
    while let Some(line) = lines.next_in(brace)? {
        let mut words = line.words();
        let (first, start) = (words.expect("a register")?, list.len());
        match first.lowercase().as_str() {
            "words" => list.extend(words.map(|word| word.unsigned()).collect::<Parsed<Vec<_>>>()?),
            "shader" => list.extend(shader(lines, &mut words)?),
            "burst" => burst(lines, &mut words, &mut list)?,
            _ => repeat(lines, names::id(first, &["words", "shader", "burst"])?, &mut words, &mut list)?,
        }
        check_length(&list, first)?;
        spans.push((offset + 4 * start..offset + 4 * list.len(), line.number));
    }
    Ok(list)
}

fn check_length(list: &[u32], place: Word<'_>) -> Parsed<()> {
    match list.len() {
        ..=limits::LIST_WORDS => Ok(()),
        _ => Err(place.error(format!("a list holds at most {} words", limits::LIST_WORDS))),
    }
}

/// What a command has besides its register and its values.
struct Options {
    mask: u8,
    padding: u32,
    reserved: u32,
}

impl Options {
    fn parse(words: &mut Words<'_>) -> Parsed<Self> {
        let mut options = Self { mask: ALL_BYTES, padding: 0, reserved: 0 };
        loop {
            if let Some(mask) = words.option("mask")? {
                options.mask = mask.up_to(ALL_BYTES.into())? as u8;
            } else if let Some(padding) = words.option("padding")? {
                options.padding = padding.unsigned()?;
            } else if let Some(reserved) = words.option("reserved")? {
                let shift = Header::RESERVED_BITS.trailing_zeros();
                options.reserved = reserved.up_to(Header::RESERVED_BITS >> shift)? << shift;
            } else {
                return Ok(options);
            }
        }
    }

    fn push(&self, list: &mut Vec<u32>, id: u16, is_consecutive: bool, values: &[u32]) {
        let header = Header(Header::new(id, self.mask, 0, is_consecutive).0 | self.reserved);
        push_commands(list, header, values, self.padding);
    }
}

/// Values for one register, on this line or in a block.
fn repeat(lines: &mut Lines<impl BufRead>, id: u16, words: &mut Words<'_>, list: &mut Vec<u32>) -> Parsed<()> {
    let options = Options::parse(words)?;
    let mut values = Vec::new();
    match words.brace()? {
        None => row(words, id, &mut values)?,
        Some(brace) => {
            while let Some(line) = lines.next_in(brace)? {
                row(&mut line.words(), id, &mut values)?;
                check_length(&values, brace)?;
            }
        }
    }
    options.push(list, id, false, &values);
    Ok(())
}

/// Values for consecutive registers.
fn burst(lines: &mut Lines<impl BufRead>, words: &mut Words<'_>, list: &mut Vec<u32>) -> Parsed<()> {
    let options = Options::parse(words)?;
    let brace = words.expect_brace()?;
    let (mut first, mut values) = (None, Vec::new());
    while let Some(line) = lines.next_in(brace)? {
        let mut words = line.words();
        let name = words.expect("a register")?;
        let id = names::id(name, &[])?;
        let due = first.get_or_insert(id).wrapping_add(values.len() as u16);
        if id != due {
            return Err(name.error(format!("a burst goes on with the next register, {}", value::id_text(due))));
        }
        row(&mut words, id, &mut values)?;
        check_length(&values, brace)?;
    }
    options.push(list, first.unwrap_or_default(), true, &values);
    Ok(())
}

fn row(words: &mut Words<'_>, id: u16, values: &mut Vec<u32>) -> Parsed<()> {
    if words.accept("vec24").is_some() {
        values.extend(pack_vector_bits(vector(words, Float::Narrow(F24), 0xFF_FFFF)?));
    } else if words.accept("vec32").is_some() {
        values.extend(vector(words, Float::Single, u32::MAX)?.iter().rev());
    } else {
        words.refuse_thousands_comma()?;
        values.push(value::parse(words, register::by_id(id))?);
        words.try_for_each(|word| word.unsigned().map(|value| values.push(value)))?;
    }
    words.finish()
}

fn vector(words: &mut Words<'_>, float: Float, largest: u32) -> Parsed<[u32; 4]> {
    let mut vector = [0; 4];
    for component in &mut vector {
        let word = words.expect("four numbers: x, y, z and w")?;
        *component = word.float_bits(float)?;
        if *component > largest {
            return Err(word.error("these are too many bits"));
        }
    }
    Ok(vector)
}

fn shader(lines: &mut Lines<impl BufRead>, words: &mut Words<'_>) -> Parsed<Vec<u32>> {
    let unit = words.expect("`vertex` or `geometry`")?.variant(&Unit::ALL)?;
    let brace = words.expect_brace()?;
    let mut text = String::new();
    let mut starts: Vec<(usize, Line)> = Vec::new();
    while let Some(line) = lines.next_in(brace)? {
        let start = text.len();
        text.extend([&line.text, "\n"]);
        starts.push((start, line));
        if text.len() > limits::SHADER_TEXT_BYTES {
            return Err(brace.error(format!("a shader has at most {} MiB of text", limits::SHADER_TEXT_BYTES >> 20)));
        }
    }
    let program = assemble(&text).map_err(|error| match starts.get(error.line - 1) {
        Some((start, line)) => line.error(error.span.start - start..error.span.end - start, error.message),
        None => brace.error(error.message),
    })?;
    let mut list = Vec::new();
    unit.push_program(&mut list, program.origin, &program.code, &program.descriptors);
    Ok(list)
}
