//! The emulator. The input changes registers and memory after a real scene, so that most runs reach a draw.

#![no_main]

use std::sync::LazyLock;

use magpie_dump::Dump;
use magpie_emu::{Command, Emulator, Screen};
use magpie_pica::list::Header;
use magpie_pica::map::{FCRAM, external_address};
use magpie_pica::register::{self, drawarrays, drawelements, external, finalize};

static SCENE: LazyLock<Vec<Command>> = LazyLock::new(|| {
    let dump = Dump::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/cube.mgs"));
    dump.and_then(Iterator::collect).expect("the fixture opens")
});

fn list(register: u16, mask: u8, value: u32) -> Command {
    let end = Header::new(finalize::ID, 0xF, 0, false);
    Command::RunWords([value, Header::new(register, mask, 0, false).0, 0x1234_5678, end.0].into())
}

/// Eight bytes are a kind, a byte mask, a register or an offset, and a value.
fn command(&[kind, mask, low, high, value @ ..]: &[u8; 8]) -> Command {
    let (index, word) = (u16::from_le_bytes([low, high]), u32::from_le_bytes(value));
    match kind % 8 {
        0 => Command::WriteRegister { address: external_address(index % external::COUNT as u16), value: word },
        1 => Command::Load { address: FCRAM.start + u32::from(index), bytes: value.into() },
        2 => list([drawarrays::ID, drawelements::ID][usize::from(low % 2)], 0xF, 1),
        _ => list(index % register::COUNT as u16, mask, word),
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut emulator = Emulator::new();
    for command in SCENE.iter().cloned().chain(input.as_chunks().0.iter().map(command)) {
        emulator.execute(&command).expect("only typed commands are refused, and the scene's are sound");
    }
    Screen::ALL.iter().for_each(|&screen| drop(emulator.screen(screen)));
});
