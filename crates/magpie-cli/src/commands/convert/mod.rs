//! `magpie convert`: a dump from one form to another.
//!
//! A conversion keeps the pictures, or is refused. Where the output has other commands than the input, it is therefore
//! written to a temporary file first, and replayed from there.

mod pictures;
mod transcript;

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufWriter, Seek};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, ensure};
use magpie_dump::{Dump, Form};

use self::transcript::{Method, Transcript};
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
/// The output draws the same pictures as the input. If its form cannot do that, nothing is written.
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
    /// Write a bare list of the dump's commands even though, without memory and transfers, it draws other pictures
    #[arg(long)]
    lists_only: bool,
    #[command(flatten)]
    frames: Frames,
    #[command(flatten)]
    host: Host,
}

pub fn execute(arguments: &Arguments) -> Result<ExitCode> {
    let form = arguments.to.map_or_else(|| form_of(&arguments.out), Ok)?;
    let out = arguments.out.display();
    ensure!(form == Form::Binary || !arguments.lists_only, "{out}: --lists-only writes a bare list, such as a .bin");
    let replay = Replay::open(&arguments.input, arguments.frames)?;
    let keeps_every_command = matches!(form, Form::Native | Form::Script) && arguments.frames.first() == 0;
    let transcript = output::write_atomically(&arguments.out, |file| {
        if keeps_every_command {
            return Transcript::write(replay, arguments, form, Method::Copy, file);
        }
        let (transcript, mut checked) = write_checked(replay, arguments, form)?;
        checked.rewind()?;
        io::copy(&mut checked, file)?;
        Ok(transcript)
    })?;
    transcript.notes.iter().for_each(|note| output::tell(format_args!("note: {out}: {note}")));
    output::tell(format_args!("Wrote {} to {out}", counted(transcript.frames, "frame")));
    Ok(ExitCode::SUCCESS)
}

/// Gives a temporary file that has been seen to draw the input's pictures.
///
/// No command can restore the early depth buffer or an unfinished primitive. If a cut turns out to need such state, it
/// is recorded again from an earlier frame, twice as far back each time.
fn write_checked(mut replay: Replay, arguments: &Arguments, form: Form) -> Result<(Transcript, File)> {
    let first = arguments.frames.first();
    let can_go_back = form != Form::Binary && arguments.input.file.is_file();
    let mut start = first;
    loop {
        let method = if first == 0 { Method::Replay } else { Method::Record { start } };
        let mut file = tempfile::tempfile().context("cannot create a temporary file")?;
        let transcript = Transcript::write(replay, arguments, form, method, BufWriter::new(&file))?;
        if arguments.lists_only {
            return Ok((transcript, file));
        }
        file.rewind()?;
        let written = Dump::from_file("the converted dump", file.try_clone()?, Some(form))?;
        match pictures::first_difference(&transcript.pictures, written, arguments.host.emulator())? {
            None => return Ok((transcript, file)),
            Some(_) if start > 0 && can_go_back => start = start.saturating_sub((first - start).max(1)),
            Some(frame) => return Err(refusal(arguments, form, first + frame, start)),
        }
        replay = Replay::open(&arguments.input, arguments.frames)?;
    }
}

fn refusal(arguments: &Arguments, form: Form, frame: u64, start: u64) -> anyhow::Error {
    let cause = match form {
        Form::Binary => {
            "a bare list holds no memory, fills, transfers, screens or frames; write a .mgd, or give --lists-only"
        }
        _ if start > 0 => "it needs work of earlier frames, and a pipe cannot be read again; convert from a file",
        Form::CiTrace => "a CiTrace cannot hold all that the dump does; write a .mgd",
        _ => "the cut lacks something of the frames before it; begin it at frame 0",
    };
    anyhow!("{} is not written, because frame {frame} would draw another picture: {cause}", arguments.out.display())
}

fn form_of(path: &Path) -> Result<Form> {
    let extension = path.extension().unwrap_or(OsStr::new(""));
    let form = EXTENSIONS.into_iter().find(|(known, _)| extension.eq_ignore_ascii_case(known)).map(|(_, form)| form);
    form.with_context(|| format!("{}: end the name in .ctf, .mgd, .mgs or .bin, or give --to", path.display()))
}
