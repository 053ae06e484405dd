//! `magpie disasm`: a dump's commands, lists and shaders as text.

mod json;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use magpie_dump::{CommandText, Disassembler};

use crate::frames::Frames;
use crate::input::Input;
use crate::output;
use crate::replay::Replay;

const BUFFER_BYTES: usize = 64 << 10;

/// Show a dump's commands, with each list's fields decoded and its shaders in picasso's syntax
#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    frames: Frames,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn execute(arguments: &Arguments) -> Result<ExitCode> {
    let mut replay = Replay::open(&arguments.input, arguments.frames)?;
    output::ignore_closed_pipe(print_dump(arguments, &mut replay))?;
    // If the reader of the output has left early, damage further on must still show in the exit status.
    while replay.next_command()?.is_some() {}
    Ok(ExitCode::SUCCESS)
}

/// Each command is printed as it is read, so that a long dump takes no more memory than a short one.
fn print_dump(arguments: &Arguments, replay: &mut Replay) -> Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, io::stdout().lock());
    let mut disassembler = Disassembler::new();
    let mut last_frame = None;
    while let Some((frame, command)) = replay.next_command()? {
        if !arguments.frames.contains(frame) {
            disassembler.skip(&command);
            continue;
        }
        let text = disassembler.decode(&command);
        if arguments.json {
            writeln!(out, "{}", if last_frame.is_none() { r#"{"commands": ["# } else { "," })?;
            json::write_command(&mut out, frame, &text)?;
        } else {
            if last_frame != Some(frame) {
                writeln!(out, "# frame {frame}")?;
            }
            print_command(&mut out, &text)?;
        }
        last_frame = Some(frame);
    }
    if arguments.json {
        writeln!(out, "\n]}}")?;
    }
    Ok(out.flush()?)
}

/// The margin has the index of each word, which is how findings name a place.
fn print_command(out: &mut impl Write, text: &CommandText) -> io::Result<()> {
    for shader in &text.shaders {
        writeln!(out, "# the {} shader that those writes upload", shader.unit)?;
        shader.assembly.lines().try_for_each(|line| writeln!(out, "{:7}  {line}", ""))?;
    }
    writeln!(out, "{}", text.statement)?;
    for list in &text.lists {
        let place = list.address.map(|address| format!(" at {address:#010x}")).unwrap_or_default();
        writeln!(out, "# {} words{place}", list.words.len())?;
        for (word, text) in &list.lines {
            writeln!(out, "{:>7}  {text}", word.map(|word| word.to_string()).unwrap_or_default())?;
        }
    }
    Ok(())
}
