//! A running program, as a stream of commands.

use std::collections::VecDeque;
use std::io::{self, Write};

use anyhow::Result;
use magpie_emu::{Command, Emulator};
use magpie_system::{Event, Program, Settings, Stop, Stream, System};

use super::Failure;
use crate::output::counted;

/// How much of a program's text is kept, from its end, when it is not shown.
const KEPT_BYTES: usize = 16 << 10;

/// Where a program's text, and the notes about it, go.
pub enum Transcript {
    StandardError,
    /// The text console and GDB's descriptor 1 go to standard output, and the rest to standard error.
    BothStreams,
    /// Nowhere: the end of it is kept. A failure is then an error of the run, for its caller to judge.
    Kept(VecDeque<u8>),
}

pub struct Running {
    pub program: Program,
    pub system: System,
    pub transcript: Transcript,
    pub stop: Option<Stop>,
    /// The program reads what the GPU draws, so when the caller has no emulator to show it, it gets one of its own.
    own_gpu: Option<Emulator>,
    /// What that emulator has recorded, and the caller has yet to take.
    recorded: VecDeque<Command>,
    /// Whether a line is open on standard error, or in the kept text.
    is_line_open: bool,
    is_finished: bool,
}

impl Running {
    pub fn start(program: Program, settings: Settings) -> Result<Self> {
        Ok(Self {
            system: System::new(&program, settings)?,
            program,
            transcript: Transcript::StandardError,
            stop: None,
            own_gpu: None,
            recorded: VecDeque::new(),
            is_line_open: false,
            is_finished: false,
        })
    }

    /// The next command, or nothing once the program has stopped.
    ///
    /// `gpu` is an emulator that has run every command so far. Without one the commands are those of a recording, which
    /// leaves out the memory that the GPU never reads, such as sound. The first call decides which it is.
    pub fn next_command(&mut self, gpu: Option<&Emulator>) -> Result<Option<Command>> {
        if let Some(gpu) = gpu.filter(|_| self.own_gpu.is_none()) {
            return Ok(self.run(gpu));
        }
        let mut own_gpu = self.own_gpu.take().unwrap_or_else(|| {
            assert!(self.system.instructions() == 0, "a program cannot change its GPU");
            let mut emulator = Emulator::new();
            emulator.start_recording();
            emulator
        });
        while self.recorded.is_empty()
            && let Some(command) = self.run(&own_gpu)
        {
            own_gpu.execute(&command)?;
            self.recorded.extend(own_gpu.take_recording());
        }
        self.own_gpu = Some(own_gpu);
        Ok(self.recorded.pop_front())
    }

    /// The program's failure, if it has stopped with one.
    pub fn failure(&self) -> Option<Failure> {
        let stop = self.stop.clone().filter(|stop| *stop != Stop::Exit(0))?;
        Some(Failure { program: self.program.name().into(), stop })
    }

    /// Ends the run, which may have been cut short, and gives the notes about it.
    pub fn finish(&mut self) {
        if std::mem::replace(&mut self.is_finished, true) {
            return;
        }
        if self.is_line_open {
            self.print(Stream::StandardError, b"\n");
        }
        let mut notes = self.system.notes();
        if self.stop == Some(Stop::Exit(0)) && !matches!(self.transcript, Transcript::BothStreams) {
            notes.push(format!("the program exited after {}", counted(self.system.frame(), "frame")));
        }
        for note in notes {
            self.print(Stream::StandardError, format!("note: {}: {note}\n", self.program.name()).as_bytes());
        }
    }

    fn run(&mut self, gpu: &Emulator) -> Option<Command> {
        loop {
            match self.system.next_event(gpu) {
                Ok(Event::Command(command)) => {
                    // A crash ends its frame, which may be the last that was asked for.
                    self.stop = self.system.stop().filter(|_| command == Command::EndFrame).cloned();
                    return Some(command);
                }
                Ok(Event::Text(stream, text)) => self.print(stream, &text),
                Ok(_) => {}
                Err(stop) => {
                    self.stop = Some(stop);
                    return None;
                }
            }
        }
    }

    /// If nobody listens, the run still counts.
    fn print(&mut self, stream: Stream, text: &[u8]) {
        match (&mut self.transcript, stream) {
            (Transcript::BothStreams, Stream::Console | Stream::StandardOutput) => {
                let _ = io::stdout().write_all(text).and_then(|()| io::stdout().flush());
                return;
            }
            (Transcript::Kept(kept), _) => {
                kept.extend(text);
                kept.drain(..kept.len().saturating_sub(KEPT_BYTES));
            }
            _ => {
                let _ = io::stderr().write_all(text);
            }
        }
        self.is_line_open = !text.ends_with(b"\n");
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.finish();
        if let Some(failure) = self.failure().filter(|_| matches!(self.transcript, Transcript::StandardError)) {
            failure.defer();
        }
    }
}
