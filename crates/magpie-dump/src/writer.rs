//! Commands to a file of any form that can be written.

use std::io::{self, Seek, Write};

use magpie_cmdlist::Command;

use crate::form::Form;
use crate::sink::{Losses, Sink, refused};
use crate::{bare, citrace, limits, native, script};

/// Writes a dump, one command at a time. The output is whole only after [`finish`](Self::finish).
///
/// ```
/// use magpie_dump::{Command, Dump, Form, Writer};
///
/// let mut file = std::io::Cursor::new(Vec::new());
/// let mut writer = Writer::new(Form::Native, &mut file)?;
/// writer.write(&Command::EndFrame)?;
/// writer.finish()?;
/// file.set_position(0);
/// assert_eq!(Dump::from_reader("memory", file, None)?.next(), Some(Ok(Command::EndFrame)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Writer<'a> {
    sink: Box<dyn Sink + Send + 'a>,
    losses: Losses,
}

impl<'a> Writer<'a> {
    /// Begins a dump in `out`, which should be empty and buffered. Only a CiTrace seeks.
    ///
    /// # Errors
    /// Those of `out`, or a form that is not in [`Form::WRITABLE`].
    pub fn new(form: Form, out: impl Write + Seek + Send + 'a) -> io::Result<Self> {
        let sink: Box<dyn Sink + Send + 'a> = match form {
            Form::CiTrace => Box::new(citrace::Writer::new(out)?),
            Form::Native => Box::new(native::Writer::new(out)?),
            Form::Script => Box::new(script::Writer::new(out)?),
            Form::Binary => Box::new(bare::Writer::new(out)),
            _ => return Err(refused(format!("the {} form is only read", form.name()))),
        };
        Ok(Self { sink, losses: Losses::default() })
    }

    /// Adds a command, or as much of it as the form can hold.
    ///
    /// # Errors
    /// Those of the output, a command that is past the [`limits`], or a transfer that cannot become register writes.
    pub fn write(&mut self, command: &Command) -> io::Result<()> {
        let is_too_large = match command {
            Command::Load { bytes, .. } => bytes.len() > limits::LOAD_BYTES,
            Command::RunWords(words) | Command::PresetRegisters { values: words, .. } => {
                words.len() > limits::LIST_WORDS
            }
            _ => false,
        };
        if is_too_large {
            return Err(refused("a load or a list is larger than a dump can hold"));
        }
        self.sink.write(command, &mut self.losses)
    }

    /// Ends the dump, and gives a sentence for each kind of thing that its form could not hold.
    ///
    /// # Errors
    /// Those of the output.
    pub fn finish(mut self) -> io::Result<Vec<String>> {
        self.sink.finish(&mut self.losses)?;
        Ok(self.losses.into_sentences())
    }
}
