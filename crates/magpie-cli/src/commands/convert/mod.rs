//! `magpie convert`: a dump from one form to another.

mod cut;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use magpie_dump::{Command, Form, Writer};
use magpie_emu::Emulator;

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
    let (frames, losses) = output::write_atomically(&arguments.out, |file| {
        let mut copier = Copier::new(Writer::new(form, file)?, replay.dump().form(), form);
        copier.copy(arguments, &mut replay)?;
        Ok((copier.frames, copier.finish()?))
    })?;
    let out = arguments.out.display();
    losses.iter().for_each(|loss| output::tell(format_args!("note: {out}: {loss}")));
    output::tell(format_args!("Wrote {} to {out}", counted(frames, "frame")));
    Ok(ExitCode::SUCCESS)
}

fn form_of(path: &Path) -> Result<Form> {
    let extension = path.extension().unwrap_or(OsStr::new(""));
    let form = EXTENSIONS.into_iter().find(|(known, _)| extension.eq_ignore_ascii_case(known)).map(|(_, form)| form);
    form.with_context(|| format!("{}: end the name in .ctf, .mgd, .mgs or .bin, or give --to", path.display()))
}

struct Copier<'a> {
    writer: Writer<'a>,
    /// Whether pixel conversions may come that the output cannot hold. Their results take an emulator.
    replaces_conversions: bool,
    has_replaced_any: bool,
    frames: u64,
}

impl<'a> Copier<'a> {
    fn new(writer: Writer<'a>, from: Form, to: Form) -> Self {
        let replaces_conversions = to == Form::CiTrace && matches!(from, Form::Native | Form::Script);
        Self { writer, replaces_conversions, has_replaced_any: false, frames: 0 }
    }

    fn copy(&mut self, arguments: &Arguments, replay: &mut Replay) -> Result<()> {
        let mut emulator = arguments.host.emulator();
        if arguments.frames.first() > 0 {
            for command in cut::skip_to(arguments.frames.first(), replay, &mut emulator)? {
                self.write(&command, &emulator)?;
            }
        }
        while let Some((_, command)) = replay.next_command()? {
            if self.replaces_conversions {
                replay.execute(&mut emulator, &command)?;
            }
            self.write(&command, &emulator)?;
        }
        Ok(())
    }

    /// Writes a command that has just run, or what stands for it.
    fn write(&mut self, command: &Command, emulator: &Emulator) -> Result<()> {
        self.frames += u64::from(*command == Command::EndFrame);
        if !self.replaces_conversions || !matches!(command, Command::PixelStore(_) | Command::ConvertPixels(_)) {
            return Ok(self.writer.write(command)?);
        }
        self.has_replaced_any = true;
        if let Command::ConvertPixels(convert) = command
            && let Some(result) =
                emulator.read_memory(convert.target, convert.validate(emulator.pixel_store())?.target_size())
        {
            self.writer.write(&Command::Load { address: convert.target, bytes: result.into() })?;
        }
        Ok(())
    }

    /// Ends the output, and says what it could not hold.
    fn finish(self) -> Result<Vec<String>> {
        let replaced = "a CiTrace cannot hold pixel stores or conversions, so their results are memory loads";
        Ok(self.writer.finish()?.into_iter().chain(self.has_replaced_any.then(|| replaced.to_owned())).collect())
    }
}
