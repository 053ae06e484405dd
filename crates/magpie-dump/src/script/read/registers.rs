//! The statements that write registers as the CPU does.

use std::io::BufRead;

use magpie_cmdlist::Command;
use magpie_pica::map::external_address;
use magpie_pica::register::external::{
    screen_format, screen_left_a, screen_right_a, screen_select, screen_size, screen_stride,
};

use crate::script::dma::COLOR_FORMATS;
use crate::script::error::Parsed;
use crate::script::lines::{Lines, Words};
use crate::script::{limits, value};

/// The panels are mounted sideways: a row in memory is a column of the picture.
const ROW_PIXELS: u32 = 240;
/// Each screen's instance and number of rows.
const SCREENS: [(&str, (usize, u32)); 2] = [("top", (0, 400)), ("bottom", (1, 320))];

/// A register and its value.
fn assignment(words: &mut Words<'_>) -> Parsed<(u32, u32)> {
    let address = value::address(words.expect("a register")?)?;
    let value = value::parse(words, value::at_address(address))?;
    words.finish().map(|()| (address, value))
}

pub fn write(words: &mut Words<'_>) -> Parsed<Command> {
    assignment(words).map(|(address, value)| Command::WriteRegister { address, value })
}

pub fn preset(lines: &mut Lines<impl BufRead>, words: &mut Words<'_>) -> Parsed<Command> {
    let [first, count] = words.arguments(["ADDRESS", "COUNT"])?;
    let first = value::address(first)?;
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

/// The writes that point a screen at a framebuffer.
pub fn show(words: &mut Words<'_>) -> Parsed<impl Iterator<Item = Command> + use<>> {
    let [screen, address, format] = words.arguments(["SCREEN", "ADDRESS", "FORMAT"])?;
    let ((screen, rows), left, format) =
        (screen.one_of(&SCREENS)?, address.unsigned()?, format.one_of(&COLOR_FORMATS)?);
    let right = if screen == 0 { words.option("right")?.map(|word| word.unsigned()).transpose()? } else { None };
    let mode = match right {
        Some(_) => screen_format::STEREO.mask(),
        None => screen_format::DOUBLE_LINES.encode((screen == 0).into()),
    };
    let writes = [
        (screen_size::IDS, screen_size::WIDTH.encode(ROW_PIXELS) | screen_size::HEIGHT.encode(rows)),
        (screen_left_a::IDS, left),
        (screen_right_a::IDS, right.unwrap_or(left)),
        (screen_stride::IDS, ROW_PIXELS * format.bytes_per_pixel() as u32),
        (screen_format::IDS, screen_format::FORMAT.encode(format.transfer_code()) | mode),
        (screen_select::IDS, 0),
    ];
    Ok(writes
        .into_iter()
        .map(move |(ids, value)| Command::WriteRegister { address: external_address(ids[screen]), value }))
}
