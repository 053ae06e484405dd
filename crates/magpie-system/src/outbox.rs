//! What leaves the system: commands for the GPU, the program's text, and notes for its author.

use std::collections::VecDeque;

use magpie_emu::Command;

const MAX_NOTES: usize = 40;

/// Something that a running program has done.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The GPU must run this before the next event is asked for. [`Command::EndFrame`] ends a frame.
    Command(Command),
    /// The program has printed something.
    Text(Stream, Vec<u8>),
}

/// Where a program prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stream {
    /// libctru's text console. Colours are dropped, and a move of the cursor starts a new line.
    Console,
    /// `svcOutputDebugString`.
    Debug,
    /// Descriptor 1 of GDB's file I/O.
    StandardOutput,
    /// Descriptor 2 of GDB's file I/O.
    StandardError,
    /// A message of the error applet.
    Applet,
}

#[derive(Default)]
pub struct Outbox {
    pub events: VecDeque<Event>,
    pub notes: Vec<String>,
}

impl Outbox {
    pub fn submit(&mut self, commands: impl IntoIterator<Item = Command>) {
        self.events.extend(commands.into_iter().map(Event::Command));
    }

    pub fn print(&mut self, stream: Stream, text: impl Into<Vec<u8>>) {
        let text = text.into();
        if !text.is_empty() {
            self.events.push_back(Event::Text(stream, text));
        }
    }

    /// Tells the program's author something, once.
    pub fn note(&mut self, note: impl ToString) {
        let note = note.to_string();
        if self.notes.len() < MAX_NOTES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}
