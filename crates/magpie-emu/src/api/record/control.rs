//! Starts and stops a recording.

use magpie_cmdlist::Command;

use super::preamble;
use crate::api::emulator::Emulator;
use crate::base::memory::Access;
use crate::processor::Processor;
use crate::watch::recorder::Recorder;

impl Emulator {
    /// Begins a recording, in place of any that is under way. It replays to the same pictures on a new emulator.
    ///
    /// It has each command that runs, after loads of the memory that the command reads and that a replay would lack.
    /// Writes to memory that the GPU never reads are left out, whether they are loads or are made in lent memory.
    ///
    /// It begins with the registers, shaders and tables as they are now. No command can set the early depth buffer, an
    /// unfinished primitive or a half-written vector, so begin between frames.
    pub fn start_recording(&mut self) {
        self.engine.watchers.recorder = Some(Recorder::default());
        if self.findings.place.command > 0 {
            self.record_state(&Processor::default());
        }
    }

    /// Records what turns a replay whose processor is `replayed` into this machine.
    pub(crate) fn record_state(&mut self, replayed: &Processor) {
        if let Some(mut recorder) = self.engine.watchers.recorder.take() {
            recorder.commands.extend(preamble::commands(self, replayed));
            self.engine.watchers.recorder = Some(recorder);
        }
    }

    /// Takes what has been recorded since the last call. The recording goes on, and piles up until it is taken.
    pub fn take_recording(&mut self) -> Vec<Command> {
        self.engine
            .watchers
            .recorder
            .as_mut()
            .map(|recorder| std::mem::take(&mut recorder.commands))
            .unwrap_or_default()
    }

    /// Ends the recording, and returns what has not been taken.
    pub fn stop_recording(&mut self) -> Vec<Command> {
        self.engine.watchers.recorder.take().map(|recorder| recorder.commands).unwrap_or_default()
    }

    /// What a recording, if there is one, must know of the memory that `command` is about to use.
    pub(crate) fn accesses_to_record(&self, command: &Command) -> Vec<Access> {
        if self.engine.watchers.recorder.is_none() {
            return Vec::new();
        }
        let mut accesses = self.accesses(command);
        if *command == Command::EndFrame && accesses.is_empty() {
            // With no screen in use, the last colour buffer is the picture.
            let target = self.engine.pass.target;
            accesses.extend(target.color.map(|buffer| Access::Reads(target.range(buffer))));
        }
        accesses
    }
}
