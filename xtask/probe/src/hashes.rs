//! The hashes that `cargo xtask cross` compares between CPUs.

use std::error::Error;
use std::io::Cursor;

use magpie_dump::Dump;
use magpie_emu::{BufferKind, Command, Emulator, Screen};
use magpie_system::{Console, Program, Settings};

const PROGRAM_FRAMES: usize = 10;

/// A hash for each frame of a dump or a program, of its screens and of the buffers that it drew to last.
pub fn frame_hashes(file: Vec<u8>) -> Result<Vec<u32>, Box<dyn Error>> {
    if Program::is_program(&file) { program_hashes(file) } else { dump_hashes(file) }
}

fn program_hashes(program: Vec<u8>) -> Result<Vec<u32>, Box<dyn Error>> {
    let mut console = Console::new(&Program::from_bytes("program", program)?, Settings::default())?;
    let mut hashes = Vec::new();
    for _ in 0..PROGRAM_FRAMES {
        console.run_frame()?;
        hashes.push(hash(console.gpu()));
    }
    Ok(hashes)
}

fn dump_hashes(dump: Vec<u8>) -> Result<Vec<u32>, Box<dyn Error>> {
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
