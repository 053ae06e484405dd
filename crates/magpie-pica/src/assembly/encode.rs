//! One line of assembly to one word.

use alloc::vec::Vec;

use super::descriptors::Need;
use super::operand::{Aliases, Operand, number};
use super::{COMPARISONS, Dialect, Fault, Parsed, opcode_word};
use crate::interface::Bank;
use crate::shader::{CODE_WORDS, DESCRIPTORS, Instruction, Opcode};

pub const TARGET_SHIFT: u32 = 10;
pub const LAST_TARGET: u32 = CODE_WORDS as u32 - 1;
pub const LONGEST_COUNT: u32 = 0xFF;

/// What a word still lacks.
#[derive(Clone, Copy)]
pub enum Missing<'a> {
    Nothing,
    Descriptor(Need),
    Label(&'a str),
    Procedure(&'a str),
    /// The end of the block that it opens.
    Block,
}

pub fn instruction<'a>(line: &'a str, aliases: &Aliases<'a>, dialect: Dialect) -> Parsed<'a, (u32, Missing<'a>)> {
    let (text, slot) = match line.split_once('@') {
        Some((text, slot)) => (text, Some(number(slot.trim(), DESCRIPTORS as u32 - 1)? as usize)),
        None => (line, None),
    };
    let (name, arguments) = split(text);
    let lowercase = name.to_ascii_lowercase();
    let mnemonic = match (dialect, lowercase.as_str()) {
        // picasso chooses the form by the operands, whichever is named.
        (Dialect::Picasso, inverted @ ("dphi" | "dsti" | "sgei" | "slti" | "madi")) => &inverted[..3],
        (_, mnemonic) => mnemonic,
    };
    let word = opcode_word(mnemonic).ok_or(Fault(name, "there is no such instruction"))?;
    if Instruction(word).opcode().source_count() == 0 {
        return flow(line, word, &arguments, aliases);
    }
    let (word, need) = arithmetic(line, mnemonic, word, &arguments, aliases)?;
    let need = match dialect {
        Dialect::Exact => need,
        // picasso lets CMP do it.
        Dialect::Picasso if mnemonic != "cmp" && Instruction(word).reads_two_inputs() => {
            return Err(Fault(line, "the chip cannot read two input registers at once: move one to a temporary first"));
        }
        Dialect::Picasso => need.of_used_components(Instruction(word).opcode()),
    };
    Ok((word, Missing::Descriptor(Need { slot, ..need })))
}

/// The first word, and the arguments between commas. A last comma is ignored.
pub fn split(text: &str) -> (&str, Vec<&str>) {
    let text = text.trim();
    match text.split_once(char::is_whitespace) {
        Some((first, rest)) => (first, rest.split_terminator(',').map(str::trim).collect()),
        None => (text, Vec::new()),
    }
}

fn arithmetic<'a>(
    line: &'a str,
    mnemonic: &str,
    mut word: u32,
    arguments: &[&'a str],
    aliases: &Aliases<'a>,
) -> Parsed<'a, (u32, Need)> {
    let opcode = Instruction(word).opcode();
    let is_mad = opcode == Opcode::Mad;
    let mut need = Need::new(is_mad);
    let mut fields = 0;
    let sources: &[&str] = match (opcode, arguments) {
        (Opcode::Cmp, &[first, x, y, second]) => {
            fields = comparison(x)? << 24 | comparison(y)? << 21;
            &[first, second]
        }
        (Opcode::Mova, &[target, source]) => {
            let mask = match target.to_ascii_lowercase().as_str() {
                "a0.x" | "a0" => 0b1000,
                "a0.y" | "a1" => 0b0100,
                "a0.xy" | "a01" => 0b1100,
                _ => return Err(Fault(target, "expected a0.x, a0.y or a0.xy")),
            };
            need.require(mask, 0b1100);
            &[source]
        }
        (_, [target, sources @ ..]) if opcode != Opcode::Cmp && sources.len() == opcode.source_count() => {
            let target = Operand::parse(target, aliases)?;
            fields = target.destination()? << if is_mad { 24 } else { 21 };
            need.require(target.write_mask(), 0xF);
            sources
        }
        _ => return Err(Fault(line, WRONG_COUNT)),
    };
    let sources = sources.iter().map(|text| Operand::parse(text, aliases)).collect::<Result<Vec<_>, _>>()?;
    if sources.last().is_some_and(Operand::is_wide) {
        word = opcode_word(&[mnemonic, "i"].concat()).unwrap_or(word);
    }
    let (shifts, wide) = match (is_mad, Instruction(word).is_inverted()) {
        (false, false) => ([12, 7, 0], 0),
        (false, true) => ([14, 7, 0], 1),
        (true, false) => ([17, 10, 5], 1),
        (true, true) => ([17, 12, 5], 2),
    };
    for (place, source) in sources.iter().enumerate() {
        if source.is_wide() && place != wide {
            return Err(Fault(source.text, "this source cannot be a uniform or have an offset"));
        }
        fields |= source.source()? << shifts[place] | source.relative << if is_mad { 22 } else { 19 };
        need.require(source.selector() << (4 + 9 * place), 0x1FF << (4 + 9 * place));
    }
    Ok((word | fields, need))
}

const WRONG_COUNT: &str = "this instruction takes another number of operands";

fn comparison(text: &str) -> Parsed<'_, u32> {
    let found = COMPARISONS.iter().position(|name| name.eq_ignore_ascii_case(text));
    found.map(|index| index as u32).ok_or(Fault(text, "expected eq, ne, lt, le, gt or ge"))
}

fn flow<'a>(line: &'a str, word: u32, arguments: &[&'a str], aliases: &Aliases<'a>) -> Parsed<'a, (u32, Missing<'a>)> {
    use Opcode::*;
    let opcode = Instruction(word).opcode();
    let uniform = |text, bank| Ok(u32::from(Operand::parse(text, aliases)?.number_in(bank)?) << 22);
    let (test, rest) = match (opcode, arguments) {
        (Break | Nop | End | Emit | Call, rest) => (0, rest),
        (Breakc | Callc | Ifc | Jmpc, [test, rest @ ..]) => (condition(test)?, rest),
        (Jmpu, [test, rest @ ..]) if test.starts_with('!') => {
            (uniform(test[1..].trim_start(), Bank::Boolean)? | 1, rest)
        }
        (Callu | Ifu | Jmpu, [test, rest @ ..]) => (uniform(test, Bank::Boolean)?, rest),
        (Loop, [counter, rest @ ..]) => (uniform(counter, Bank::Integer)?, rest),
        (Setemit, [slot, rest @ ..]) => (number(slot, 2)? << 24, rest),
        _ => return Err(Fault(line, WRONG_COUNT)),
    };
    let target = |text| Ok(number(text, LAST_TARGET)? << TARGET_SHIFT);
    let (fields, missing) = match (opcode, rest) {
        (Break | Nop | End | Emit | Breakc | Setemit, []) => (0, Missing::Nothing),
        (Setemit, [flags]) => (emit_flags(flags)?, Missing::Nothing),
        (Ifc | Ifu | Loop, []) => (0, Missing::Block),
        (Call | Callc | Callu, [name]) => (0, Missing::Procedure(name)),
        (Jmpc | Jmpu, [name]) if !name.starts_with(|first: char| first.is_ascii_digit()) => (0, Missing::Label(name)),
        (Jmpc | Jmpu | Loop, [address]) => (target(address)?, Missing::Nothing),
        (Call | Callc | Callu | Ifc | Ifu, [address, count]) => {
            (target(address)? | number(count, LONGEST_COUNT)?, Missing::Nothing)
        }
        _ => return Err(Fault(line, WRONG_COUNT)),
    };
    Ok((word | test | fields, missing))
}

fn emit_flags(text: &str) -> Parsed<'_, u32> {
    text.split_whitespace().try_fold(0, |bits, flag| match flag.to_ascii_lowercase().as_str() {
        "prim" | "primitive" => Ok(bits | 1 << 23),
        "inv" | "invert" => Ok(bits | 1 << 22),
        _ => Err(Fault(flag, "expected prim or inv")),
    })
}

/// A flag that is not tested has its reference bit set, as picasso leaves it.
fn condition(text: &str) -> Parsed<'_, u32> {
    let mut references = 0b11;
    let mut tested = 0;
    for flag in text.split(['&', '|']).map(str::trim).filter(|flag| !flag.is_empty()) {
        let bit = match flag.strip_prefix('!').unwrap_or(flag).trim_start().to_ascii_lowercase().as_str() {
            "cmp.x" if tested & 0b10 == 0 => 0b10,
            "cmp.y" if tested & 0b01 == 0 => 0b01,
            _ => return Err(Fault(flag, "expected cmp.x or cmp.y, each at most once")),
        };
        tested |= bit;
        references ^= if flag.starts_with('!') { bit } else { 0 };
    }
    let joint = match (tested, text.contains('&'), text.contains('|')) {
        (0b11, false, true) => 0,
        (0b11, true, false) => 1,
        (0b10, false, false) => 2,
        (0b01, false, false) => 3,
        _ => return Err(Fault(text, "expected a condition, such as cmp.x && !cmp.y")),
    };
    Ok(references << 24 | joint << 22)
}
