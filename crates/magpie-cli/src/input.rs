//! The dump that a subcommand reads: `FILE`, `--format` and `--load`.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use magpie_dump::{Command, Dump, Form, limits};
use magpie_snapshot::{Picture, decode_png};

use crate::arguments::{parse_number, require_memory};
use crate::output::{protect, tell};

// The dump to read.
#[derive(Args)]
pub struct Input {
    /// A dump in any form, gzipped or not; - is standard input
    pub file: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
}

// How to read it.
#[derive(Args, Clone)]
pub struct Reading {
    /// Read FILE as this form [default: what its content shows]
    #[arg(long, value_name = "FORM", value_parser = form_parser(Form::ALL), ignore_case = true)]
    format: Option<Form>,
    /// First load a file into memory at a physical address; repeatable
    #[arg(long, value_name = "ADDR=FILE", value_parser = parse_load)]
    load: Vec<(u32, PathBuf)>,
}

impl Input {
    pub fn of(file: PathBuf) -> Self {
        Self { file, reading: Reading { format: None, load: Vec::new() } }
    }

    /// Whether it can be read twice, which a pipe cannot.
    pub fn can_reopen(&self) -> bool {
        self.file.to_str() != Some("-") && self.file.is_file()
    }

    pub fn open(&self) -> Result<Commands> {
        let Reading { format, load } = &self.reading;
        protect(&self.file);
        let loads: Vec<Command> = load.iter().map(read_load).collect::<Result<_>>()?;
        let dump = match self.file.to_str() {
            Some("-") => Dump::from_reader("standard input", io::stdin(), *format)?,
            _ => Dump::open_as(&self.file, *format)?,
        };
        tracing::info!(file = dump.name(), form = dump.form().name(), "opened");
        dump.notes().iter().for_each(|note| tell(format_args!("note: {}: {note}", dump.name())));
        Ok(Commands { loads: loads.into_iter(), dump })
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
