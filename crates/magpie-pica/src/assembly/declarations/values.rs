//! The values in declarations.

use alloc::vec::Vec;

use crate::assembly::operand::number;
use crate::assembly::{Fault, Parsed};
use crate::float::F24;
use crate::interface::{Bank, Constant};

/// The name and the vector of `name(x, y, z, w)`, for a float or an integer register.
pub fn named_vector(text: &str, bank: Bank) -> Parsed<'_, (&str, Constant)> {
    let parts = text.split_once('(').and_then(|(name, rest)| Some((name.trim(), rest.strip_suffix(')')?)));
    let (name, numbers) = parts.ok_or(Fault(text, "expected four numbers in parentheses"))?;
    let numbers = numbers.split_terminator(',').map(|number| float(number.trim())).collect::<Parsed<Vec<_>>>()?;
    let numbers: [f64; 4] = numbers.try_into().or(Err(Fault(text, "expected four numbers: x, y, z and w")))?;
    let value = match bank {
        // A negative step is kept as its low byte.
        Bank::Integer => Constant::Integer(numbers.map(|number| number as i32 as u8)),
        _ => Constant::Float(numbers.map(|number| F24.encode(number as f32))),
    };
    Ok((name, value))
}

/// A number as C writes it, perhaps with the suffix `f`.
fn float(text: &str) -> Parsed<'_, f64> {
    let decimal = text.parse().ok().or_else(|| text.strip_suffix(['f', 'F'])?.parse().ok());
    decimal.or_else(|| number(text, u32::MAX).ok().map(f64::from)).ok_or(Fault(text, "expected a number"))
}

/// The name of `name`, `name[]` or `name[size]`, and the size if it is given.
pub fn sized_name(text: &str) -> Parsed<'_, (&str, Option<u8>)> {
    let Some((name, rest)) = text.split_once('[') else { return Ok((text, None)) };
    let size = match rest.strip_suffix(']').ok_or(Fault(text, "this `[` is not closed"))?.trim() {
        "" => None,
        size => Some(number(size, Bank::Float.size().into())? as u8),
    };
    if size == Some(0) { Err(Fault(text, "an array has at least one element")) } else { Ok((name.trim_end(), size)) }
}

pub fn boolean(text: &str) -> Parsed<'_, bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "on" | "1" => Ok(true),
        "false" | "off" | "0" => Ok(false),
        _ => Err(Fault(text, "expected true or false")),
    }
}
