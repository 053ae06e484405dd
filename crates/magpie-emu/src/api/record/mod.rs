//! Records the commands that run, with loads of only the memory that they read.

mod control;
mod preamble;

use magpie_cmdlist::Command;

use crate::base::memory::Watch;

pub struct Recorder {
    commands: Vec<Command>,
    /// The memory has it while a command runs.
    watch: Option<Box<Watch>>,
}
