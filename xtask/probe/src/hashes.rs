//! The hashes that `cargo xtask cross` compares between CPUs.

use std::error::Error;
use std::io::Cursor;

use magpie_dump::Dump;
use magpie_emu::{BufferKind, Command, Emulator, Screen};

/// A hash for each frame of `dump`, of its screens and of the colour and depth buffers that it drew to last.
pub fn frame_hashes(dump: Vec<u8>) -> Result<Vec<u32>, Box<dyn Error>> {
    let commands: Vec<Command> = Dump::from_reader("the dump", Cursor::new(dump), None)?.collect::<Result<_, _>>()?;
    let mut emulator = Emulator::new();
    let frames = commands.split_inclusive(|command| *command == Command::EndFrame);
    frames.map(|frame| Ok(hash(emulator.run(frame)?))).collect()
}

fn hash(emulator: &Emulator) -> u32 {
    let screens = Screen::ALL.iter().map(|&screen| emulator.screen(screen));
    let buffers = [BufferKind::Color, BufferKind::Depth].map(|kind| emulator.buffer(kind));
    let mut hasher = crc32fast::Hasher::new();
    screens.chain(buffers).flatten().for_each(|picture| hasher.update(picture.pixels().as_flattened()));
    hasher.finalize()
}
