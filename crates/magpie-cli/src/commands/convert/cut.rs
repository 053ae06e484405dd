//! The commands that stand for the frames before those that are kept.

use std::ops::Range;

use anyhow::Result;
use magpie_dump::{Command, State};
use magpie_emu::Emulator;
use magpie_pica::map::{FCRAM, VRAM};

use crate::replay::Replay;

/// Memory is kept or dropped in pieces of this size.
const PIECE_BYTES: usize = 256;

/// Runs the frames before frame `first`, and gives the commands that bring a new GPU to the same point.
pub fn skip_to(first: u64, replay: &mut Replay, emulator: &mut Emulator) -> Result<Vec<Command>> {
    let mut state = State::default();
    while let Some((frame, command)) = replay.next_command()? {
        replay.execute(emulator, &command)?;
        state.follow(&command);
        if command == Command::EndFrame && frame + 1 == first {
            break;
        }
    }
    Ok([VRAM, FCRAM].into_iter().flat_map(|range| loads(emulator, range)).chain(state.commands()).collect())
}

/// Memory starts as zeros, so those need no load.
fn loads(emulator: &Emulator, range: Range<u32>) -> Vec<Command> {
    let memory = emulator.read_memory(range.start, range.len()).unwrap_or_default();
    let pieces = (0..).step_by(PIECE_BYTES).zip(memory.chunks(PIECE_BYTES));
    let used: Vec<usize> = pieces.filter(|(_, piece)| **piece != [0; PIECE_BYTES]).map(|(offset, _)| offset).collect();
    let load = |run: &[usize]| Command::Load {
        address: range.start + run[0] as u32,
        bytes: memory[run[0]..][..run.len() * PIECE_BYTES].into(),
    };
    used.chunk_by(|one, next| one + PIECE_BYTES == *next).map(load).collect()
}
