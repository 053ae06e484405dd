//! What the frames before a cut leave behind, and how much of it the frames after the cut need.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::Result;
use magpie_dump::{Command, State};
use magpie_emu::{Access, Emulator};
use magpie_pica::map::{FCRAM, VRAM};

use crate::replay::Replay;

/// Memory is kept or dropped in pieces of this size.
const PIECE_BYTES: u32 = 256;

type Piece = [u8; PIECE_BYTES as usize];

pub struct Cut {
    /// The registers and uploads at the cut.
    restoration: Vec<Command>,
    /// Goes on following the dump, to tell where its lists lie.
    state: State,
    /// The memory at the cut, by address, that has been neither read nor replaced since. Zeros need no load.
    undecided: BTreeMap<u32, Piece>,
    needed: BTreeMap<u32, Piece>,
}

impl Cut {
    /// Runs the frames before frame `first`.
    pub fn before(first: u64, replay: &mut Replay, emulator: &mut Emulator) -> Result<Self> {
        let mut state = State::default();
        while let Some((frame, command)) = replay.next_command()? {
            replay.execute(emulator, &command)?;
            state.follow(&command);
            if command == Command::EndFrame && frame + 1 == first {
                break;
            }
        }
        let pieces = [VRAM, FCRAM].into_iter().flat_map(|range| {
            let memory = emulator.read_memory(range.start, range.len()).unwrap_or_default();
            range.step_by(PIECE_BYTES as usize).zip(memory.as_chunks().0)
        });
        let undecided =
            pieces.filter(|(_, piece)| **piece != [0; _]).map(|(address, piece)| (address, *piece)).collect();
        Ok(Self { restoration: state.commands(), state, undecided, needed: BTreeMap::new() })
    }

    /// Runs a command that is kept, and notes the memory that it needs.
    pub fn execute(&mut self, replay: &Replay, emulator: &mut Emulator, command: &Command) -> Result<()> {
        for access in emulator.accesses(command) {
            match access {
                Access::Replaces(range) => self.forget(range),
                Access::Reads(range) => self.keep(range),
                _ => {}
            }
        }
        self.state.follow(command).into_iter().for_each(|list| self.keep(list));
        replay.execute_with(emulator, command, |draw| {
            draw.memory_used().into_iter().for_each(|range| self.keep(range));
            Ok(())
        })
    }

    /// The commands that stand for the frames before the cut.
    pub fn into_commands(self) -> impl Iterator<Item = Command> {
        let mut runs: Vec<(u32, Vec<u8>)> = Vec::new();
        for (address, piece) in self.needed {
            match runs.last_mut() {
                Some((start, bytes)) if *start + bytes.len() as u32 == address => bytes.extend(piece),
                _ => runs.push((address, piece.into())),
            }
        }
        runs.into_iter().map(|(address, bytes)| Command::Load { address, bytes: bytes.into() }).chain(self.restoration)
    }

    /// Keeps each piece that `range` touches.
    fn keep(&mut self, range: Range<u32>) {
        if !range.is_empty() {
            self.needed
                .extend(self.undecided.extract_if(range.start - range.start % PIECE_BYTES..range.end, |_, _| true));
        }
    }

    /// Drops each piece that `range` covers.
    fn forget(&mut self, range: Range<u32>) {
        let starts = range.start..range.end - range.end % PIECE_BYTES;
        if !starts.is_empty() {
            self.undecided.extract_if(starts, |_, _| true).for_each(drop);
        }
    }
}
