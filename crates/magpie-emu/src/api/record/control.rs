//! Starts and stops a recording, and adds each command to it.

use magpie_cmdlist::Command;

use super::{Recorder, preamble};
use crate::api::emulator::Emulator;
use crate::api::inspect::Access;
use crate::processor::Processor;

impl Emulator {
    /// Begins a recording, in place of any that is under way. It replays to the same pictures on a new emulator.
    ///
    /// It has each command that runs, after loads of the memory that the command reads and that a replay would lack.
    /// Writes to memory that the GPU never reads are left out, whether they are loads or are made in lent memory.
    ///
    /// It begins with the registers, shaders and tables as they are now. No command can set the early depth buffer, an
    /// unfinished primitive or a half-written vector, so begin between frames.
    pub fn start_recording(&mut self) {
        self.recorder = Some(Recorder { commands: Vec::new(), watch: Some(Box::default()) });
        if self.findings.place.command > 0 {
            self.record_state(&Processor::default());
        }
    }

    /// Records what turns a replay whose processor is `replayed` into this machine.
    pub(crate) fn record_state(&mut self, replayed: &Processor) {
        if let Some(mut recorder) = self.recorder.take() {
            recorder.commands.extend(preamble::commands(self, replayed));
            self.recorder = Some(recorder);
        }
    }

    /// Takes what has been recorded since the last call. The recording goes on, and piles up until it is taken.
    pub fn take_recording(&mut self) -> Vec<Command> {
        self.recorder.as_mut().map(|recorder| std::mem::take(&mut recorder.commands)).unwrap_or_default()
    }

    /// Ends the recording, and returns what has not been taken.
    pub fn stop_recording(&mut self) -> Vec<Command> {
        self.recorder.take().map(|recorder| recorder.commands).unwrap_or_default()
    }

    pub(crate) fn record_before(&mut self, command: &Command) {
        if matches!(command, Command::Load { .. }) {
            return;
        }
        let Some(mut watch) = self.recorder.as_mut().and_then(|recorder| recorder.watch.take()) else { return };
        let mut accesses = self.accesses(command);
        if *command == Command::EndFrame && accesses.is_empty() {
            // With no screen in use, the last colour buffer is the picture.
            let target = self.engine.pass.target;
            accesses.extend(target.color.map(|buffer| Access::Reads(target.range(buffer))));
        }
        for access in accesses {
            match access {
                Access::Reads(range) => watch.will_read(range, &self.memory),
                Access::Replaces(range) => watch.will_replace(range),
            }
        }
        self.memory.watch = Some(watch);
    }

    pub(crate) fn record_after(&mut self, command: &Command, has_run: bool) {
        let (Some(recorder), Some(mut watch)) = (&mut self.recorder, self.memory.watch.take()) else { return };
        recorder.commands.extend(watch.end_command(&self.memory).chain(has_run.then(|| command.clone())));
        recorder.watch = Some(watch);
    }
}
