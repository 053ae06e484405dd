//! Records to a file that appears whole or not at all.

use std::ffi::c_char;
use std::io::{self, BufWriter};
use std::path::Path;

use magpie_dump::{Command, Draft, Form, Writer};

use super::{magpie_emulator, with_emulator};
use crate::pointers;
use crate::status::*;

/// An emulator's thread keeps what it records in memory, so that is fetched after this many commands.
const MOST_UNWRITTEN_COMMANDS: u32 = 64;

pub(super) struct Recording {
    /// The first error is kept for the end.
    writer: io::Result<Writer<'static>>,
    draft: Draft,
    unwritten_commands: u32,
}

impl Recording {
    fn create(path: &Path) -> io::Result<Self> {
        let (draft, file) = Draft::create(path)?;
        Ok(Self { writer: Ok(Writer::new(Form::Native, BufWriter::new(file))?), draft, unwritten_commands: 0 })
    }

    /// Counts a command that has been queued, and says whether it is time to write.
    pub fn is_due_after_command(&mut self) -> bool {
        self.unwritten_commands += 1;
        self.unwritten_commands >= MOST_UNWRITTEN_COMMANDS
    }

    pub fn write(&mut self, commands: &[Command]) {
        self.unwritten_commands = 0;
        if let Ok(writer) = &mut self.writer
            && let Err(error) = commands.iter().try_for_each(|command| writer.write(command))
        {
            self.writer = Err(error);
        }
    }

    fn finish(self) -> Outcome {
        let path = self.draft.target().to_owned();
        let written = self.writer.and_then(Writer::finish);
        written.and_then(|_| self.draft.commit()).map_err(|error| cannot_write(&path, &error))
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    Failure::new(MAGPIE_ERROR_FILE, format!("cannot write {}: {error}", path.display()))
}

/// Begins to record a .mgd dump: the state now, then each command, with only the memory that the GPU reads.
/// Begin between frames. The file appears at magpie_stop_recording.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn magpie_start_recording(
    emulator: Option<&mut magpie_emulator>,
    path: *const c_char,
) -> magpie_status {
    with_emulator(emulator, |emulator| {
        // SAFETY: the header's contract.
        let path = pointers::path(unsafe { pointers::string(path, "path") }?);
        if emulator.recording.is_some() {
            return Err(Failure::new(MAGPIE_GL_INVALID_OPERATION, "a recording is under way already"));
        }
        emulator.recording = Some(Recording::create(&path).map_err(|error| cannot_write(&path, &error))?);
        emulator.call(|emulator| emulator.start_recording());
        Ok(())
    })
}

/// Ends the recording. If any write has failed, this says so, and an earlier file of that name stays as it was.
/// A recording never replaces a read-only file, or a dump that the emulator has replayed.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_stop_recording(emulator: Option<&mut magpie_emulator>) -> magpie_status {
    with_emulator(emulator, |emulator| {
        let rest = emulator.call(|emulator| emulator.stop_recording());
        let recording = emulator.recording.take();
        let mut recording =
            recording.ok_or_else(|| Failure::new(MAGPIE_GL_INVALID_OPERATION, "no recording is under way"))?;
        if emulator.replayed.contains(recording.draft.target()) {
            return Err(cannot_write(recording.draft.target(), &io::Error::other("this emulator has replayed it")));
        }
        recording.write(&rest);
        recording.finish()
    })
}

#[cfg(test)]
mod tests {
    use magpie_emu::{Emulator, FrontEnd};

    use super::*;
    use crate::emulator::Machine;

    #[test]
    fn a_recording_on_a_thread_does_not_pile_up_in_memory() {
        let mut emulator = Emulator::new();
        emulator.start_recording();
        let machine = Machine::OnThread(FrontEnd::spawn(emulator).unwrap());
        // It is never committed, so no file appears.
        let recording = Some(Recording::create(&std::env::temp_dir().join("magpie-unfinished.mgd")).unwrap());
        let (events, findings, replayed) = Default::default();
        let mut handle = magpie_emulator { machine, events, findings, recording, replayed };
        (0..1000).for_each(|_| handle.execute(Command::EndFrame).unwrap());
        let Machine::OnThread(front_end) = handle.machine else { unreachable!() };
        assert_eq!(front_end.finish().take_recording().len() as u32, 1000 % MOST_UNWRITTEN_COMMANDS);
    }
}
