//! `magpie convert`: a dump from one form to another.

mod cut;

use std::ffi::OsStr;
use std::io::Seek;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use magpie_dump::{Command, Dump, Form, Writer};
use magpie_emu::Emulator;

use self::cut::Cut;
use crate::arguments::Host;
use crate::frames::Frames;
use crate::input::{Input, form_parser};
use crate::output::{self, counted};
use crate::replay::Replay;

const EXTENSIONS: [(&str, Form); 4] =
    [("ctf", Form::CiTrace), ("mgd", Form::Native), ("mgs", Form::Script), ("bin", Form::Binary)];

const EXAMPLES: &str = "\
Examples:
  magpie convert game.ctf game.mgd              Compress a recording
  magpie convert game.ctf bug.mgs --frames 41   Cut out one frame, as text to edit
  magpie convert gdb.txt list.bin               Turn a debugger's output into a binary list";

/// Write a dump in another form, or cut it down to some frames
///
/// Whatever the output's form cannot hold is named on standard error.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The file to write: .ctf, .mgd, .mgs, or .bin for a bare list
    out: PathBuf,
    /// Write this form [default: that of OUT's extension]
    #[arg(long, value_name = "FORM", value_parser = form_parser(Form::WRITABLE), ignore_case = true)]
    to: Option<Form>,
    #[command(flatten)]
    frames: Frames,
    #[command(flatten)]
    host: Host,
}

pub fn execute(arguments: &Arguments) -> Result<ExitCode> {
    let form = arguments.to.map_or_else(|| form_of(&arguments.out), Ok)?;
    let mut replay = Replay::open(&arguments.input, arguments.frames)?;
    let mut copier = Copier::new(arguments, replay.dump().map(Dump::form), form);
    let mut losses = output::write_atomically(&arguments.out, |file| {
        let mut writer = Writer::new(form, file)?;
        match arguments.frames.first() {
            0 => copier.copy(&mut replay, None, &mut writer)?,
            first => copier.copy_from(first, &mut replay, &mut writer)?,
        }
        Ok(writer.finish()?)
    })?;
    if copier.has_replaced_any {
        losses.push("a CiTrace cannot hold pixel stores or conversions, so their results are memory loads".into());
    }
    let out = arguments.out.display();
    losses.iter().for_each(|loss| output::tell(format_args!("note: {out}: {loss}")));
    output::tell(format_args!("Wrote {} to {out}", counted(copier.frames, "frame")));
    Ok(ExitCode::SUCCESS)
}

fn form_of(path: &Path) -> Result<Form> {
    let extension = path.extension().unwrap_or(OsStr::new(""));
    let form = EXTENSIONS.into_iter().find(|(known, _)| extension.eq_ignore_ascii_case(known)).map(|(_, form)| form);
    form.with_context(|| format!("{}: end the name in .ctf, .mgd, .mgs or .bin, or give --to", path.display()))
}

struct Copier {
    emulator: Emulator,
    /// Whether pixel conversions may come that the output cannot hold.
    replaces_conversions: bool,
    has_replaced_any: bool,
    frames: u64,
}

impl Copier {
    fn new(arguments: &Arguments, from: Option<Form>, to: Form) -> Self {
        let replaces_conversions = to == Form::CiTrace && matches!(from, Some(Form::Native | Form::Script));
        Self { emulator: arguments.host.emulator(), replaces_conversions, has_replaced_any: false, frames: 0 }
    }

    /// Copies the rest of the dump. It runs only if a cut or a pixel conversion needs that.
    fn copy(&mut self, replay: &mut Replay, mut cut: Option<&mut Cut>, writer: &mut Writer<'_>) -> Result<()> {
        while let Some((_, command)) = replay.next_command()? {
            match &mut cut {
                Some(cut) => cut.execute(replay, &mut self.emulator, &command)?,
                None if self.replaces_conversions => replay.execute(&mut self.emulator, &command)?,
                None => {}
            }
            self.frames += u64::from(command == Command::EndFrame);
            self.write(&command, writer)?;
        }
        Ok(())
    }

    /// The memory that the kept frames need is known only after them, so they wait in a temporary file.
    fn copy_from(&mut self, first: u64, replay: &mut Replay, writer: &mut Writer<'_>) -> Result<()> {
        let mut cut = Cut::before(first, replay, &mut self.emulator)?;
        let mut waiting = tempfile::tempfile().context("cannot create a temporary file")?;
        let mut kept = Writer::new(Form::Native, &waiting)?;
        self.copy(replay, Some(&mut cut), &mut kept)?;
        kept.finish()?;
        waiting.rewind()?;
        cut.into_commands().try_for_each(|command| self.write(&command, writer))?;
        Dump::from_reader("a temporary file", waiting, None)?.try_for_each(|command| Ok(writer.write(&command?)?))
    }

    /// Writes a command that has just run, or what stands for it.
    fn write(&mut self, command: &Command, writer: &mut Writer<'_>) -> Result<()> {
        if !self.replaces_conversions || !matches!(command, Command::PixelStore(_) | Command::ConvertPixels(_)) {
            return Ok(writer.write(command)?);
        }
        self.has_replaced_any = true;
        if let Command::ConvertPixels(convert) = command {
            let size = convert.validate(self.emulator.pixel_store())?.target_size();
            if let Some(result) = self.emulator.read_memory(convert.target, size) {
                writer.write(&Command::Load { address: convert.target, bytes: result.into() })?;
            }
        }
        Ok(())
    }
}
