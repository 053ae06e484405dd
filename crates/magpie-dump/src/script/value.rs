//! A register's value as text, in both directions.

use std::fmt;

use magpie_pica::list::mask_bits;
use magpie_pica::register::{self, Field, Instance, Kind};

use super::error::Parsed;
use super::lines::{Word, Words};
use super::number::Float;
use crate::registers::register_at;

/// The name of the bits that belong to no field.
const OTHER: &str = "other";
/// A register with more fields than this leaves out the numbers that are zero.
const FEW_FIELDS: usize = 4;
/// No program means a float that is smaller than this.
const NEARLY_ZERO: f32 = 1e-15;

/// The documented register at `address`.
pub fn at_address(address: u32) -> Option<Instance> {
    register_at(address).filter(|_| address.is_multiple_of(4))
}

pub fn id_text(id: u16) -> String {
    register::by_id(id).map_or_else(|| format!("{id:#05x}"), |instance| instance.to_string())
}

/// The name of the register at `address`, and then `value`.
pub fn assignment_text(address: u32, value: u32) -> String {
    let instance = at_address(address);
    let name = instance.map_or_else(|| format!("{address:#010x}"), |instance| instance.to_string());
    format!("{name} {}", text(instance, value, 0xF))
}

fn fields(register: Option<Instance>) -> &'static [Field] {
    register.map_or(&[], |instance| instance.register.fields)
}

fn other_bits(fields: &[Field]) -> u32 {
    !fields.iter().fold(0, |bits, field| bits | field.mask())
}

/// A number, or the rest of the line as fields.
pub fn parse(words: &mut Words<'_>, register: Option<Instance>) -> Parsed<u32> {
    let fields = fields(register);
    if fields.is_empty() || words.peek().is_none_or(|word| word.is_number()) {
        return whole_value(words.expect("a value")?, fields);
    }
    let (mut value, mut given) = (0, 0);
    while let Some(name) = words.next() {
        let argument = words.accept("=").map(|_| words.expect("a value")).transpose()?;
        let (bits, mask) = match (fields.iter().find(|field| name.is(field.name)), argument) {
            (Some(field), Some(argument)) => (field.encode(parse_field(argument, field)?), field.mask()),
            (Some(field), None) if field.kind == Kind::Flag => (field.mask(), field.mask()),
            (Some(_), None) => return Err(words.error("expected `=` and a value")),
            (None, Some(argument)) if name.is(OTHER) => match argument.unsigned()? {
                bits if bits & !other_bits(fields) == 0 => (bits, other_bits(fields)),
                _ => return Err(argument.error("some of these bits belong to a field")),
            },
            (None, _) => return Err(name.expected_one_of(fields.iter().map(|field| field.name))),
        };
        if given & mask != 0 {
            return Err(name.error("this field is given twice"));
        }
        (value, given) = (value | bits, given | mask);
    }
    Ok(value)
}

/// The bits of a whole register. `VIEWPORT_WIDTH 120` means a float, and as bits would be nearly 0, so it is refused.
fn whole_value(word: Word<'_>, fields: &[Field]) -> Parsed<u32> {
    if let [field @ Field { kind: Kind::Float(format), .. }] = fields
        && let Ok(meant) = word.text.parse::<f32>()
        && word.unsigned().ok().is_none_or(|bits| meant != 0.0 && format.decode(bits).abs() < NEARLY_ZERO)
    {
        let name = field.name.to_ascii_lowercase();
        return Err(word.error(format!("this register holds a float: write `{name}={meant}`, or its bits as `0x…`")));
    }
    word.unsigned()
}

pub fn parse_field(word: Word<'_>, field: &Field) -> Parsed<u32> {
    let largest = field.mask() >> field.shift;
    let fitting = |bits: Option<u32>, message| bits.filter(|&bits| bits <= largest).ok_or_else(|| word.error(message));
    match field.kind {
        Kind::Flag => word.switch().map(u32::from),
        Kind::Signed => Ok(word.integer(-1 - i64::from(largest / 2)..=(largest / 2).into())? as u32),
        Kind::Address => {
            let address = word.unsigned()?;
            fitting(address.is_multiple_of(8).then_some(address / 8), "expected a physical address, aligned to 8")
        }
        Kind::Float(format) => fitting(Some(word.float_bits(Float::Narrow(format))?), "these are too many bits"),
        Kind::Choice(names) if !word.is_number() => {
            let index = names.iter().position(|name| word.is(name));
            index.map(|index| index as u32).ok_or_else(|| word.expected_one_of(names.iter().copied()))
        }
        _ => word.up_to(largest),
    }
}

/// The text that [`parse`] turns into `value`. Fields that the byte `mask` keeps out appear only if they are set.
pub fn text(register: Option<Instance>, value: u32, mask: u8) -> String {
    let fields = fields(register);
    let says_something = |field: &&Field| match field.kind {
        _ if field.decode(value) != 0 => true,
        _ if field.mask() & mask_bits(mask) == 0 => false,
        Kind::Flag => fields.len() == 1,
        Kind::Choice(_) => true,
        _ => fields.len() <= FEW_FIELDS,
    };
    let shown = fields.iter().filter(says_something).map(|field| match FieldValue::of(field, value) {
        FieldValue::Flag(true) => field.name.to_ascii_lowercase(),
        decoded => format!("{}={decoded}", field.name.to_ascii_lowercase()),
    });
    let mut parts: Vec<_> = shown.collect();
    match value & other_bits(fields) {
        _ if parts.is_empty() => return if value < 10 { value.to_string() } else { format!("{value:#010x}") },
        0 => {}
        other => parts.push(format!("{OTHER}={other:#x}")),
    }
    parts.join(" ")
}

/// What a field of a register holds. It displays as a script spells it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum FieldValue {
    /// On or off.
    Flag(bool),
    /// A number, or a choice that has no name.
    Integer(i64),
    /// A physical address, or bits that read best in hexadecimal.
    Bits(u32),
    /// A float, and the shortest text that gives the same bits.
    Float(f32, String),
    /// The name of a choice.
    Name(&'static str),
}

impl FieldValue {
    /// Decodes `field` from the register value `word`.
    pub fn of(field: &Field, word: u32) -> Self {
        let bits = field.decode(word);
        match field.kind {
            Kind::Flag => Self::Flag(bits != 0),
            Kind::Signed => Self::Integer(field.decode_signed(word).into()),
            Kind::Bits => Self::Bits(bits),
            Kind::Address => Self::Bits(bits * 8),
            Kind::Float(format) => Self::Float(format.decode(bits), Float::Narrow(format).text(bits)),
            Kind::Choice(names) if names.get(bits as usize).is_some_and(|name| !name.is_empty()) => {
                Self::Name(names[bits as usize])
            }
            _ => Self::Integer(bits.into()),
        }
    }
}

impl fmt::Display for FieldValue {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(is_on) => out.write_str(if *is_on { "on" } else { "off" }),
            Self::Integer(number) => number.fmt(out),
            Self::Bits(bits) => write!(out, "{bits:#x}"),
            Self::Float(_, text) => out.write_str(text),
            Self::Name(name) => out.write_str(name),
        }
    }
}
