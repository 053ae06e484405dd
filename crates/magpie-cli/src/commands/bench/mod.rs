//! `magpie bench`: how fast this computer replays a dump, or runs a program.

mod program;

use std::collections::HashSet;
use std::hint::black_box;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};
use magpie_emu::{Command, Emulator, Options};
use serde::Serialize;

use crate::arguments::Host;
use crate::frames::Frames;
use crate::input::Input;
use crate::output::{self, counted};
use crate::program::is_program;
use crate::replay::Replay;

/// The most that is held in memory, to keep file I/O out of the times.
const MOST_HELD_BYTES: usize = 1 << 30;

/// Time the emulator on a dump or a program
///
/// Each replay starts a new emulator, renders every frame and reads the screens. File I/O is not timed. A
/// program's CPU is timed too, and compared with a console's clock.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  magpie bench game.ctf --repeat 10 --threads 1")]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    frames: Frames,
    /// Replay the dump N times
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    repeat: u32,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    host: Host,
}

#[derive(Serialize)]
struct Times {
    min_ms: f64,
    median_ms: f64,
    frames: u64,
    repeat: u32,
    threads: usize,
    #[serde(flatten)]
    course: Option<program::Course>,
}

pub fn execute(arguments: &Arguments) -> Result<ExitCode> {
    let (mut times, frames, course) = if is_program(&arguments.input.file) {
        let (times, course) = program::time_runs(arguments)?;
        (times, course.as_ref().map_or(0, |course| course.frames), course)
    } else {
        let (commands, options) = (read_commands(arguments)?, arguments.host.options());
        let times = (0..arguments.repeat).map(|_| time_replay(&commands, &options)).collect::<Result<Vec<_>>>()?;
        (times, commands.iter().filter(|&command| *command == Command::EndFrame).count() as u64, None)
    };
    times.sort_by(f64::total_cmp);
    let times = Times {
        min_ms: times[0],
        median_ms: times[times.len() / 2],
        frames,
        repeat: arguments.repeat,
        threads: arguments.host.threads().get(),
        course,
    };
    if arguments.json {
        output::print_json(&times)?;
    } else {
        output::print(format_args!(
            "{} in {:.2} ms on {}: {:.0} frames a second (the fastest of {}; the median is {:.2} ms)",
            counted(times.frames, "frame"),
            times.min_ms,
            counted(times.threads as u64, "thread"),
            times.frames as f64 * 1000.0 / times.min_ms,
            counted(times.repeat.into(), "replay"),
            times.median_ms,
        ))?;
        if let Some(program::Course { console_ms, instructions, .. }) = times.course {
            let speed = console_ms / times.min_ms;
            output::print(format_args!(
                "That is {speed:.1} times a console's speed, with {instructions} instructions"
            ))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Reads the dump and replays it once, untimed, so that a refused command is named with its place.
fn read_commands(arguments: &Arguments) -> Result<Vec<Command>> {
    let mut replay = Replay::open(&arguments.input, arguments.frames)?;
    let mut emulator = arguments.host.emulator();
    let (mut commands, mut held_loads, mut held_bytes) = (Vec::new(), HashSet::new(), 0);
    while let Some((_, command)) = replay.next_command()? {
        replay.execute(&mut emulator, &command)?;
        held_bytes += size_of::<Command>()
            + match &command {
                Command::Load { bytes, .. } if held_loads.insert(Arc::as_ptr(bytes)) => bytes.len(),
                Command::RunWords(words) | Command::PresetRegisters { values: words, .. } => words.len() * 4,
                _ => 0,
            };
        ensure!(
            held_bytes <= MOST_HELD_BYTES,
            "{}: the dump is past the 1 GiB that bench holds in memory; cut it with `magpie convert --frames`",
            replay.name()
        );
        commands.push(command);
    }
    Ok(commands)
}

/// The milliseconds that one replay takes.
fn time_replay(commands: &[Command], options: &Options) -> Result<f64> {
    let started = Instant::now();
    let mut emulator = Emulator::with_options(options);
    for command in commands {
        emulator.execute(command)?;
        if *command == Command::EndFrame {
            emulator.pictures().for_each(|picture| drop(black_box(picture)));
        }
    }
    Ok(started.elapsed().as_secs_f64() * 1000.0)
}
