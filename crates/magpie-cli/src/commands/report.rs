//! `magpie report`: a dump as a page to step through.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use magpie_emu::{Command, Emulator};
use magpie_report::Report;

use crate::arguments::Host;
use crate::frames::Frames;
use crate::input::Input;
use crate::output::{self, counted};
use crate::replay::Replay;
use crate::{findings, follow};

const EXAMPLES: &str = "\
Examples:
  magpie report game.ctf --out report.html
  magpie report game.ctf --out report.html --frames 100..110";

/// Write one HTML page that steps through frames and draws
///
/// For each draw it shows the buffers, the wireframe, the decoded state, textures, shaders, vertices, findings and
/// cost, and why the draw does not show. The page needs no other file and no network.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The page to write
    #[arg(short, long, value_name = "FILE", default_value = "report.html")]
    out: PathBuf,
    #[command(flatten)]
    frames: Frames,
    #[command(flatten)]
    host: Host,
}

pub fn execute(arguments: &Arguments) -> Result<ExitCode> {
    let mut replay = Replay::open(&arguments.input, arguments.frames)?;
    let mut emulator = Emulator::with_options(&arguments.host.options().timing(true));
    let (mut report, mut frames) = (Report::new(replay.name()), 0);
    while !replay.is_over()
        && let Some((frame, command)) = replay.next_command_for(&emulator)?
    {
        report.note(&emulator, &command);
        if !arguments.frames.contains(frame) {
            replay.execute(&mut emulator, &command)?;
            continue;
        }
        let outcome = emulator.execute_around(&command, |draw| report.observe(draw));
        outcome.map_err(|refusal| replay.error_here(refusal))?;
        if command == Command::EndFrame {
            let ended = report.end_frame(frame, emulator.pictures(), emulator.frame_cost());
            ended.with_context(|| format!("{}, frame {frame}", replay.name()))?;
            frames += 1;
        }
    }
    let found = emulator.take_findings();
    follow::look_ahead(&mut replay, &mut emulator, |emulator, command| {
        report.note(emulator, &command);
        emulator.execute_around(&command, |draw| report.observe_later(draw))
    });
    arguments.out.parent().map_or(Ok(()), output::create_directory)?;
    output::write_atomically(&arguments.out, |file| Ok(report.write(&found, file)?))?;
    let (frames, findings) = (counted(frames, "frame"), counted(found.len() as u64, "finding"));
    output::print(format_args!("Wrote {frames} and {findings} to {}", arguments.out.display()))?;
    findings::require_complete(replay.name(), &found)?;
    Ok(ExitCode::SUCCESS)
}
