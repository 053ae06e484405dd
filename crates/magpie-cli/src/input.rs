//! The dump or program that a subcommand reads: `FILE`, `--format`, `--load` and the options of programs.

use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use magpie_dump::{Command, Dump, Form, limits};
use magpie_snapshot::{Picture, decode_png};
use magpie_system::Program;

use crate::arguments::{parse_number, require_memory};
use crate::output::{protect, tell};
use crate::program::{self, Running};

// The dump or program to read.
#[derive(Args)]
pub struct Input {
    /// A program (.3dsx or ELF), or a dump in any form, gzipped or not; - is standard input
    pub file: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
}

// How to read it.
#[derive(Args, Clone, Default)]
pub struct Reading {
    /// Read FILE as this form [default: what its content shows]
    #[arg(long, value_name = "FORM", value_parser = form_parser(Form::ALL), ignore_case = true)]
    format: Option<Form>,
    /// First load a file into memory at a physical address; repeatable
    #[arg(long, value_name = "ADDR=FILE", value_parser = parse_load)]
    load: Vec<(u32, PathBuf)>,
    #[command(flatten)]
    pub program: program::Options,
    #[arg(skip)]
    is_quiet: bool,
}

/// An input that has been opened.
pub enum Source {
    Dump(Box<Commands>),
    Program(Box<Running>),
}

impl Input {
    pub fn of(file: PathBuf) -> Self {
        Self { file, reading: Reading::default() }
    }

    /// Whether it can be read twice, which a pipe cannot.
    pub fn can_reopen(&self) -> bool {
        self.file.to_str() != Some("-") && self.file.is_file()
    }

    /// Whether it is a dump in a file, and neither a pipe nor a program.
    pub fn is_stored_dump(&self) -> bool {
        self.can_reopen() && !program::is_program(&self.file)
    }

    /// The same input, without the notes that its first opening has given.
    pub fn again(&self) -> Self {
        Self { file: self.file.clone(), reading: Reading { is_quiet: true, ..self.reading.clone() } }
    }

    pub fn open(&self) -> Result<Source> {
        let (file, format) = (&self.file, self.reading.format);
        protect(file);
        if file.to_str() == Some("-") {
            self.open_stream("standard input", io::stdin())
        } else if format.is_none() && program::is_program(file) {
            self.start(program::read(file)?)
        } else if fs::metadata(file).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir()) {
            let name = file.display().to_string();
            self.open_stream(&name, File::open(file).context(name.clone())?)
        } else {
            self.prepare(Dump::open_as(file, format)?)
        }
    }

    /// A pipe can be read only once, so the bytes that tell what it holds are put back in front of it.
    fn open_stream(&self, name: &str, mut stream: impl Read + Send + 'static) -> Result<Source> {
        let mut head = Vec::new();
        stream.by_ref().take(4).read_to_end(&mut head).with_context(|| format!("cannot read {name}"))?;
        let is_program = self.reading.format.is_none() && Program::is_program(&head);
        let stream = Cursor::new(head).chain(stream);
        if is_program {
            self.start(program::read_from(name, stream)?)
        } else {
            self.prepare(Dump::from_reader(name, stream, self.reading.format)?)
        }
    }

    fn start(&self, program: Program) -> Result<Source> {
        ensure!(
            self.reading.load.is_empty(),
            "{}: --load is for dumps; a program fills its own memory",
            program.name()
        );
        tracing::info!(file = program.name(), form = program.format(), "opened");
        let settings = self.reading.program.settings(&self.file, &[])?;
        Ok(Source::Program(Box::new(Running::start(program, settings)?)))
    }

    fn prepare(&self, dump: Dump) -> Result<Source> {
        let loads: Vec<Command> = self.reading.load.iter().map(read_load).collect::<Result<_>>()?;
        tracing::info!(file = dump.name(), form = dump.form().name(), "opened");
        let notes = dump.notes().iter().filter(|_| !self.reading.is_quiet);
        notes.for_each(|note| tell(format_args!("note: {}: {note}", dump.name())));
        if !self.reading.is_quiet && self.reading.program != program::Options::default() {
            tell(format_args!("note: {} is a dump, so the options for programs do nothing", dump.name()));
        }
        Ok(Source::Dump(Box::new(Commands { loads: loads.into_iter(), dump })))
    }
}

/// The commands of `--load`, and then the dump's.
pub struct Commands {
    loads: std::vec::IntoIter<Command>,
    pub dump: Dump,
}

impl Iterator for Commands {
    type Item = Result<Command, magpie_dump::Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.loads.next().map(Ok).or_else(|| self.dump.next())
    }
}

pub fn read_png(path: &Path) -> Result<Picture> {
    let read = || anyhow::Ok(decode_png(BufReader::new(File::open(path)?))?);
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// Parses the name of one of `forms`.
pub fn form_parser(forms: &'static [Form]) -> impl TypedValueParser<Value = Form> {
    PossibleValuesParser::new(forms.iter().map(|form| form.name())).try_map(|name| {
        forms.iter().copied().find(|form| form.name().eq_ignore_ascii_case(&name)).ok_or("no such form")
    })
}

fn parse_load(text: &str) -> Result<(u32, PathBuf), String> {
    let (address, path) = text.split_once('=').ok_or("expected ADDR=FILE, such as 0x20000000=vertices.bin")?;
    Ok((parse_number(address)?, path.into()))
}

fn read_load((address, path): &(u32, PathBuf)) -> Result<Command> {
    protect(path);
    let read = || {
        require_memory(*address, fs::metadata(path)?.len()).map_err(|cause| anyhow!(cause))?;
        // A pipe or a device has no size to check first.
        let mut bytes = Vec::new();
        File::open(path)?.take(limits::LOAD_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        require_memory(*address, bytes.len() as u64).map_err(|cause| anyhow!(cause))?;
        anyhow::Ok(Command::Load { address: *address, bytes: bytes.into() })
    };
    read().with_context(|| format!("cannot load {}", path.display()))
}
