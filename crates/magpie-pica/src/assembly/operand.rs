//! Reading registers, with their signs, indices and swizzles.

use alloc::collections::BTreeMap;

use super::{Fault, Parsed};
use crate::shader::FLOAT_UNIFORMS;

pub const IDENTITY: [u8; 4] = [0, 1, 2, 3];

/// The letter and the size of each bank of registers.
const BANKS: [(char, i64); 6] = [('v', 16), ('r', 16), ('o', 16), ('c', FLOAT_UNIFORMS as i64), ('i', 4), ('b', 16)];

#[derive(Clone, Copy)]
pub struct Operand<'a> {
    pub text: &'a str,
    bank: char,
    index: u32,
    /// The instruction's field for the offset register.
    pub relative: u32,
    negated: bool,
    swizzle: [u8; 4],
}

pub type Aliases<'a> = BTreeMap<&'a str, Operand<'a>>;

impl<'a> Operand<'a> {
    pub fn parse(text: &'a str, aliases: &Aliases<'a>) -> Parsed<'a, Self> {
        let unsigned = text.strip_prefix('-').map_or(text, str::trim_start);
        let (name, mut rest) = unsigned.split_at(unsigned.find(['[', '.']).unwrap_or(unsigned.len()));
        let named = aliases.get(name).copied().or_else(|| Self::plain(name));
        let mut operand = Self { text, ..named.ok_or(Fault(text, "expected a register, such as v0, r0 or c0"))? };
        operand.negated ^= unsigned.len() != text.len();
        let mut index = i64::from(operand.index);
        if let Some(bracketed) = rest.strip_prefix('[') {
            let (inside, after) = bracketed.split_once(']').ok_or(Fault(text, "this `[` is not closed"))?;
            for term in inside.split('+').map(str::trim) {
                match term {
                    "a0.x" | "a0" => operand.relative = 1,
                    "a0.y" | "a1" => operand.relative = 2,
                    "al" | "a2" | "lcnt" => operand.relative = 3,
                    _ => index += term.parse::<i16>().map(i64::from).or(Err(Fault(term, "expected an index")))?,
                }
            }
            rest = after;
        }
        if !BANKS.iter().any(|&(bank, size)| bank == operand.bank && (0..size).contains(&index)) {
            return Err(Fault(text, "there is no such register"));
        }
        operand.index = index as u32;
        if !rest.is_empty() {
            let chosen = rest.strip_prefix('.').and_then(swizzle).ok_or(Fault(rest, "expected up to four of xyzw"))?;
            operand.swizzle = chosen.map(|component| operand.swizzle[usize::from(component)]);
        }
        Ok(operand)
    }

    fn plain(text: &'a str) -> Option<Self> {
        let (bank, digits) = BANKS.iter().find_map(|&(bank, _)| Some((bank, text.strip_prefix(bank)?)))?;
        Some(Self { text, bank, index: digits.parse().ok()?, relative: 0, negated: false, swizzle: IDENTITY })
    }

    /// Whether only an instruction's wide source can hold it.
    pub fn is_wide(&self) -> bool {
        self.bank == 'c' || self.relative != 0
    }

    pub fn source(&self) -> Parsed<'a, u32> {
        match self.bank {
            'v' => Ok(self.index),
            'r' => Ok(16 + self.index),
            'c' => Ok(32 + self.index),
            _ => Err(Fault(self.text, "only v, r and c registers can be read")),
        }
    }

    pub fn destination(&self) -> Parsed<'a, u32> {
        match (self.bank, self.negated, self.relative) {
            ('o', false, 0) => Ok(self.index),
            ('r', false, 0) => Ok(16 + self.index),
            _ => Err(Fault(self.text, "only plain o and r registers can be written")),
        }
    }

    pub fn uniform(&self, bank: char) -> Parsed<'a, u32> {
        let wanted = if bank == 'b' { "expected b0 to b15" } else { "expected i0 to i3" };
        if self.bank == bank { Ok(self.index) } else { Err(Fault(self.text, wanted)) }
    }

    /// The descriptor's bits for this destination.
    pub fn write_mask(&self) -> u32 {
        self.swizzle.iter().fold(0, |mask, component| mask | 8 >> component)
    }

    /// The descriptor's nine bits for this source.
    pub fn selector(&self) -> u32 {
        self.swizzle.iter().fold(0, |bits, &component| bits << 2 | u32::from(component)) << 1 | u32::from(self.negated)
    }
}

/// The last letter repeats to make four.
fn swizzle(letters: &str) -> Option<[u8; 4]> {
    let mut components = [0; 4];
    for (place, letter) in letters.chars().enumerate() {
        let component = ["xyzw", "rgba", "stpq"].iter().find_map(|names| names.find(letter))?;
        components.get_mut(place..).filter(|rest| !rest.is_empty())?.fill(component as u8);
    }
    (!letters.is_empty()).then_some(components)
}

/// A decimal or `0x` number, up to `most`.
pub fn number(text: &str, most: u32) -> Parsed<'_, u32> {
    let value = text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| u32::from_str_radix(digits, 16));
    match value {
        Ok(value) if value <= most => Ok(value),
        Ok(_) => Err(Fault(text, "this number is too large")),
        Err(_) => Err(Fault(text, "expected a number")),
    }
}
