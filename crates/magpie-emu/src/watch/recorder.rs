//! Keeps the commands that run, with loads of only the memory that they read.

use magpie_cmdlist::Command;

use crate::base::memory::{Access, Memory, Watch};

pub struct Recorder {
    /// What has been recorded, and not yet taken.
    pub commands: Vec<Command>,
    /// The memory has it while a command runs.
    watch: Option<Box<Watch>>,
}

impl Default for Recorder {
    fn default() -> Self {
        Self { commands: Vec::new(), watch: Some(Box::default()) }
    }
}

impl Recorder {
    /// `command` is about to run. Its lists and draws will tell the memory what they read, beyond these `accesses`.
    pub fn begin(&mut self, command: &Command, accesses: Vec<Access>, memory: &mut Memory) {
        // A load is recorded only when something reads what it wrote.
        if matches!(command, Command::Load { .. }) {
            return;
        }
        let Some(mut watch) = self.watch.take() else { return };
        for access in accesses {
            match access {
                Access::Reads(range) => watch.will_read(range, memory),
                Access::Replaces(range) => watch.will_replace(range),
            }
        }
        memory.watch = Some(watch);
    }

    /// Adds the loads that the command needs, and then the command itself unless it was refused.
    pub fn end(&mut self, accepted: Option<&Command>, memory: &mut Memory) {
        let Some(mut watch) = memory.watch.take() else { return };
        self.commands.extend(watch.end_command(memory).chain(accepted.cloned()));
        self.watch = Some(watch);
    }
}
