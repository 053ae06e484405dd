//! The statements that write registers as the CPU does.

use std::io::BufRead;

use magpie_cmdlist::Command;
use magpie_pica::map::{EXTERNAL_REGISTERS, INTERNAL_REGISTERS, LCD_REGISTERS};

use crate::script::error::Parsed;
use crate::script::lines::{Lines, Words};
use crate::script::{limits, names, value};

/// A register and its value.
fn assignment(words: &mut Words<'_>) -> Parsed<(u32, u32)> {
    let address = names::address(words.expect("a register")?)?;
    let value = value::parse(words, value::at_address(address))?;
    words.finish().map(|()| (address, value))
}

/// A recording may write where there is no register. In a script that someone wrote, that is a mistake.
pub fn write(words: &mut Words<'_>, is_verbatim: bool) -> Parsed<Command> {
    let start = words.clone();
    let (address, value) = assignment(words)?;
    if !is_verbatim && ![EXTERNAL_REGISTERS, INTERNAL_REGISTERS, LCD_REGISTERS].iter().any(|it| it.contains(&address)) {
        return Err(start.error("there is no register here: `write` takes a name or a physical address, not an id"));
    }
    Ok(Command::WriteRegister { address, value })
}

pub fn preset(lines: &mut Lines<impl BufRead>, words: &mut Words<'_>) -> Parsed<Command> {
    let [first, count] = words.arguments(["ADDRESS", "COUNT"])?;
    let first = names::address(first)?;
    let mut values = vec![0; count.up_to(limits::PRESET_WORDS as u32)? as usize];
    let brace = words.expect_brace()?;
    while let Some(line) = lines.next_in(brace)? {
        let (address, value) = assignment(&mut line.words())?;
        let offset = Some(address.wrapping_sub(first)).filter(|offset| offset.is_multiple_of(4));
        let slot = offset.and_then(|offset| values.get_mut(offset as usize / 4));
        *slot.ok_or_else(|| line.words().error("this register is not among those of the preset"))? = value;
    }
    Ok(Command::PresetRegisters { address: first, values: values.into() })
}
