//! Reading registers, with their signs, indices and swizzles.

use super::names::Names;
use super::{Fault, Parsed};
use crate::interface::Bank;

pub const IDENTITY: [u8; 4] = [0, 1, 2, 3];

#[derive(Clone, Copy)]
pub struct Operand<'a> {
    pub text: &'a str,
    bank: Bank,
    index: u32,
    /// The instruction's field for the offset register.
    pub relative: u32,
    negated: bool,
    swizzle: [u8; 4],
}

pub type Aliases<'a> = Names<Operand<'a>>;

impl<'a> Operand<'a> {
    pub fn parse(text: &'a str, aliases: &Aliases<'a>) -> Parsed<'a, Self> {
        let unsigned = text.strip_prefix('-').map_or(text, str::trim_start);
        let (name, mut rest) = unsigned.split_at(unsigned.find(['[', '.']).unwrap_or(unsigned.len()));
        let named = aliases.exactly(name).copied().or_else(|| Self::plain(name)).or_else(|| aliases.get(name).copied());
        let mut operand =
            Self { text, ..named.ok_or(Fault(text, "expected a register, such as v0, r0 or c0, or a name for one"))? };
        operand.negated ^= unsigned.len() != text.len();
        let mut index = i64::from(operand.index);
        if let Some(bracketed) = rest.strip_prefix('[') {
            let (inside, after) = bracketed.split_once(']').ok_or(Fault(text, "this `[` is not closed"))?;
            for term in inside.split('+').map(str::trim) {
                match term.to_ascii_lowercase().as_str() {
                    "a0.x" | "a0" => operand.relative = 1,
                    "a0.y" | "a1" => operand.relative = 2,
                    "al" | "a2" | "lcnt" => operand.relative = 3,
                    _ => index += term.parse::<i16>().map(i64::from).or(Err(Fault(term, "expected an index")))?,
                }
            }
            rest = after;
        }
        if !(0..operand.bank.size().into()).contains(&index) {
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
        let (letter, digits) = text.split_at_checked(1)?;
        let bank = Bank::ALL.into_iter().find(|bank| letter.eq_ignore_ascii_case(bank.letter()))?;
        Some(Self { index: digits.parse().ok()?, ..Self::register(text, bank, 0) })
    }

    /// A whole register, as the name `text` stands for it.
    pub fn register(text: &'a str, bank: Bank, index: u8) -> Self {
        Self { text, bank, index: index.into(), relative: 0, negated: false, swizzle: IDENTITY }
    }

    /// Whether only an instruction's wide source can hold it.
    pub fn is_wide(&self) -> bool {
        self.bank == Bank::Float || self.relative != 0
    }

    pub fn source(&self) -> Parsed<'a, u32> {
        match self.bank {
            Bank::Input => Ok(self.index),
            Bank::Temporary => Ok(16 + self.index),
            Bank::Float => Ok(32 + self.index),
            _ => Err(Fault(self.text, "only v, r and c registers can be read")),
        }
    }

    pub fn destination(&self) -> Parsed<'a, u32> {
        match (self.bank, self.negated, self.relative) {
            (Bank::Output, false, 0) => Ok(self.index),
            (Bank::Temporary, false, 0) => Ok(16 + self.index),
            _ => Err(Fault(self.text, "only plain o and r registers can be written")),
        }
    }

    /// The register's number, which must be one of `bank`.
    pub fn number_in(&self, bank: Bank) -> Parsed<'a, u8> {
        let wanted = match bank {
            Bank::Input => "expected v0 to v15",
            Bank::Temporary => "expected r0 to r15",
            Bank::Output => "expected o0 to o15",
            Bank::Float => "expected c0 to c95",
            Bank::Integer => "expected i0 to i3",
            Bank::Boolean => "expected b0 to b15",
        };
        if self.bank == bank { Ok(self.index as u8) } else { Err(Fault(self.text, wanted)) }
    }

    /// The components that its swizzle names.
    pub fn components(&self) -> [bool; 4] {
        components(self.swizzle)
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

pub fn components(swizzle: [u8; 4]) -> [bool; 4] {
    IDENTITY.map(|component| swizzle.contains(&component))
}

/// The last letter repeats to make four.
pub fn swizzle(letters: &str) -> Option<[u8; 4]> {
    let mut components = [0; 4];
    for (place, letter) in letters.chars().enumerate() {
        let component = ["xyzw", "rgba", "stpq"].iter().find_map(|names| names.find(letter.to_ascii_lowercase()))?;
        components.get_mut(place..).filter(|rest| !rest.is_empty())?.fill(component as u8);
    }
    (!letters.is_empty()).then_some(components)
}

/// A decimal or `0x` number, up to `most`.
pub fn number(text: &str, most: u32) -> Parsed<'_, u32> {
    let value = match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => u32::from_str_radix(digits, 16),
        None => text.parse(),
    };
    match value {
        Ok(value) if value <= most => Ok(value),
        Ok(_) => Err(Fault(text, "this number is too large")),
        Err(_) => Err(Fault(text, "expected a number")),
    }
}
