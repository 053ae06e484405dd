//! What the writer of each form provides, and the helpers that they share.

use std::io;

use magpie_cmdlist::Command;

/// The writer of one form.
pub(crate) trait Sink {
    fn write(&mut self, command: &Command, losses: &mut Losses) -> io::Result<()>;

    /// Writes what is left, and flushes the output.
    fn finish(&mut self, losses: &mut Losses) -> io::Result<()>;
}

/// What a form could not hold, each kind once.
#[derive(Default)]
pub(crate) struct Losses(Vec<String>);

impl Losses {
    pub fn add(&mut self, loss: &str) {
        if !self.0.iter().any(|known| known == loss) {
            self.0.push(loss.to_owned());
        }
    }

    pub fn into_sentences(self) -> Vec<String> {
        self.0
    }
}

pub(crate) fn refused(cause: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, cause.to_string())
}

pub(crate) fn unknown_command() -> io::Error {
    refused("this kind of command is newer than the form")
}
