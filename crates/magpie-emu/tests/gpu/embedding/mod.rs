//! What a host does with an emulator: lends memory, records, saves states, and runs it on a thread.

mod front_end;
mod interrupts;
mod memory;
mod recording;
mod state;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use magpie_cmdlist::CommandList;
use magpie_dump::Dump;
use magpie_emu::{Command, Emulator, Picture};

/// Where the cube's vertices and its texture lie.
const CUBE_VERTICES: u32 = 0x2000_1000;
const CUBE_TEXTURE: u32 = 0x1820_0000;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures").join(name)
}

fn cube() -> Vec<Command> {
    Dump::open(fixture("cube.mgs")).unwrap().collect::<Result<_, _>>().unwrap()
}

/// The cube's commands once its memory has been prepared.
fn cube_frame() -> Vec<Command> {
    cube().into_iter().skip_while(|command| !matches!(command, Command::Fill(_))).collect()
}

fn commands(list: &CommandList) -> Vec<Command> {
    list.commands().map(Cow::into_owned).collect()
}

#[track_caller]
fn picture_after(emulator: &mut Emulator, commands: &[Command]) -> Picture {
    emulator.run(commands).unwrap().top_screen().expect("something was drawn")
}

#[track_caller]
fn picture_of(commands: &[Command]) -> Picture {
    picture_after(&mut Emulator::new(), commands)
}
