//! A dump of any form, as a stream of commands.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use flate2::read::MultiGzDecoder;
use magpie_cmdlist::Command;

use crate::detect::detect;
use crate::error::{Error, Fault, Place};
use crate::form::Form;
use crate::source::{Source, decode_text, read_whole};
use crate::{bare, citrace, limits, native, script};

const GZIP_MAGIC: &[u8] = &[0x1F, 0x8B, 0x08];
/// How much of a file is looked at to tell its form.
const HEAD_BYTES: usize = 64 << 10;

type Stream = Box<dyn Read + Send>;

/// An open dump: an iterator of its commands, which ends after the first error.
pub struct Dump {
    name: String,
    form: Form,
    source: Box<dyn Source>,
    bytes_read: Arc<AtomicU64>,
    file_size: Option<u64>,
    totals: Totals,
    has_ended: bool,
}

impl Dump {
    /// Opens the file at `path`, whose content tells its form.
    ///
    /// # Errors
    /// The file is missing, empty, foreign or damaged. Damage further on comes from the iterator.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_as(path, None)
    }

    /// The same, as `form` if one is given. A bare list is then taken even if it does not look like one.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn open_as(path: impl AsRef<Path>, form: Option<Form>) -> Result<Self, Error> {
        let path = path.as_ref();
        let name = path.display().to_string();
        if path.is_dir() {
            return Err(Fault::whole("this is a folder: name one of the dumps in it").in_file(&name));
        }
        let file = File::open(path).map_err(|error| Fault::from(error).in_file(&name))?;
        Self::from_file(&name, file, form)
    }

    /// Reads a dump from a file that is open at its start. Errors call it `name`.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn from_file(name: &str, file: File, form: Option<Form>) -> Result<Self, Error> {
        let open = || {
            let seekable = if file.metadata()?.is_file() { Some(file.try_clone()?) } else { None };
            Self::start(name, Box::new(file), seekable, form)
        };
        open().map_err(|fault| fault.in_file(name))
    }

    /// Reads a dump from `reader`. Errors call it `name`.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn from_reader(name: &str, reader: impl Read + Send + 'static, form: Option<Form>) -> Result<Self, Error> {
        Self::start(name, Box::new(reader), None, form).map_err(|fault| fault.in_file(name))
    }

    fn start(name: &str, stream: Stream, mut seekable: Option<File>, given: Option<Form>) -> Result<Self, Fault> {
        let file_size = seekable.as_ref().map(File::metadata).transpose()?.map(|metadata| metadata.len());
        let bytes_read = Arc::new(AtomicU64::new(0));
        let (mut head, mut stream) = peek(Box::new(Counted { stream, count: Arc::clone(&bytes_read) }))?;
        if head.starts_with(GZIP_MAGIC) {
            (head, stream) = peek(Box::new(MultiGzDecoder::new(stream)))?;
            seekable = None;
        }
        let form = given.map_or_else(|| detect(&head), Ok)?;
        let source: Box<dyn Source> = match (form, seekable) {
            (Form::Native, _) => Box::new(native::Reader::new(stream)?),
            (Form::Binary | Form::Hex | Form::Array | Form::CopyAll, _) => {
                Box::new(bare::Reader::new(stream, form, given.is_some())?)
            }
            (Form::CiTrace, Some(file)) => Box::new(citrace::Reader::new(file)?),
            (Form::CiTrace, None) => {
                let bytes = read_whole(stream, limits::HELD_BYTES, "a CiTrace that is gzipped or piped")?;
                Box::new(citrace::Reader::new(Cursor::new(bytes))?)
            }
            (Form::Script, _) => Box::new(script::Reader::new(io::BufReader::new(decode_text(stream)))),
        };
        Ok(Self {
            name: name.to_owned(),
            form,
            source,
            bytes_read,
            file_size,
            totals: Totals::default(),
            has_ended: false,
        })
    }

    /// The name that errors use.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The form, as given or as detected.
    pub fn form(&self) -> Form {
        self.form
    }

    /// Where the last command came from.
    pub fn place(&self) -> Place {
        self.source.place()
    }

    /// Where a word came from, of a list that the last command runs. `list` is that list's address, if it has one.
    ///
    /// Only a script knows more than [`place`](Self::place): the line of the list's command.
    pub fn place_of_word(&self, list: Option<u32>, word: u32) -> Place {
        self.source.place_of_word(list, word)
    }

    /// An error at the last command, for one that its user refuses.
    pub fn error_here(&self, cause: impl std::fmt::Display) -> Error {
        Fault::at(self.place(), cause).in_file(&self.name)
    }

    /// How much has been read, from 0 to 1, if the size is known.
    pub fn progress(&self) -> Option<f64> {
        self.source.progress().or_else(|| Some(self.bytes_read.load(Ordering::Relaxed) as f64 / self.file_size? as f64))
    }

    /// What a user should know of how the dump was understood, such as state that its recorder lost.
    pub fn notes(&self) -> &[String] {
        self.source.notes()
    }

    fn next_command(&mut self) -> Result<Option<Command>, Error> {
        let command = self.source.next_command().map_err(|fault| fault.in_file(&self.name))?;
        if let Some(command) = &command {
            self.totals.add(command).map_err(|cause| self.error_here(cause))?;
        }
        Ok(command)
    }
}

impl Iterator for Dump {
    type Item = Result<Command, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_ended {
            return None;
        }
        let item = self.next_command().transpose();
        self.has_ended = !matches!(item, Some(Ok(_)));
        item
    }
}

/// What counts towards the limits on a whole dump.
#[derive(Default)]
struct Totals {
    commands: u64,
    frames: u64,
    bytes: u64,
}

impl Totals {
    fn add(&mut self, command: &Command) -> Result<(), String> {
        self.commands += 1;
        match command {
            Command::EndFrame => self.frames += 1,
            Command::Load { bytes, .. } => self.bytes += bytes.len() as u64,
            Command::RunWords(words) => self.bytes += words.len() as u64 * 4,
            _ => {}
        }
        let counts = [
            (self.commands, limits::COMMANDS, "commands"),
            (self.frames, limits::FRAMES, "frames"),
            (self.bytes, limits::TOTAL_BYTES, "bytes of loads and lists"),
        ];
        match counts.into_iter().find(|(count, limit, _)| count > limit) {
            Some((_, limit, what)) => Err(format!("the dump is past the limit of {limit} {what}")),
            None => Ok(()),
        }
    }
}

/// The first bytes of `stream`, and the stream with them put back.
fn peek(mut stream: Stream) -> Result<(Vec<u8>, Stream), Fault> {
    let head = read_whole(stream.by_ref().take(HEAD_BYTES as u64), HEAD_BYTES, "the file's head")?;
    if head.is_empty() {
        return Err(Fault::at(Place::Byte(0), "the file is empty").foreign_if(true));
    }
    Ok((head.clone(), Box::new(Cursor::new(head).chain(stream))))
}

/// A stream that tells how far it has been read.
struct Counted {
    stream: Stream,
    count: Arc<AtomicU64>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.stream.read(buffer)?;
        self.count.fetch_add(length as u64, Ordering::Relaxed);
        Ok(length)
    }
}
