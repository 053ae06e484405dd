//! `magpie profile`: what each frame would cost a console.

mod summary;
mod table;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use magpie_emu::Emulator;
use magpie_emu::timing::{CYCLES_PER_FRAME, FrameCost, microseconds};
use magpie_report::Trace;

use self::summary::Summary;
use crate::arguments::Host;
use crate::frames::Frames;
use crate::input::Input;
use crate::output::{self, counted};
use crate::replay::Replay;

const EXAMPLES: &str = "\
Examples:
  magpie profile game.ctf
  magpie profile game.ctf --frames 41 --top 30
  magpie profile game.ctf --budget 12          Fail when a frame takes over 12 ms
  magpie profile game.ctf --trace game.json    For ui.perfetto.dev";

/// Estimate what each frame costs a console, and which stage limits it
///
/// Prints each frame's time against the budget, and the dearest draws of the slowest frame, each with a hint. Times
/// come from a model fitted to published measurements. Those marked ~ use features that nobody has measured.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    frames: Frames,
    /// Exit with 1 if a frame takes over MS milliseconds, or hangs
    #[arg(long, value_name = "MS", value_parser = parse_budget, allow_negative_numbers = true)]
    budget: Option<f64>,
    /// How many of the slowest frame's draws to list
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Also write a trace for Perfetto, with a track for each unit
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    host: Host,
}

fn parse_budget(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().to_ascii_lowercase().trim_end_matches("ms").trim_end().parse().ok();
    number.filter(|number| (0.001..=1e9).contains(number)).ok_or("expected milliseconds, from 0.001 up, such as 16.7")
}

pub fn execute(arguments: &Arguments) -> Result<ExitCode> {
    let mut replay = Replay::open(&arguments.input, arguments.frames)?;
    let mut emulator = Emulator::with_options(&arguments.host.options().timing(true));
    let budget = arguments.budget.map_or(microseconds(CYCLES_PER_FRAME), |milliseconds| milliseconds * 1e3);
    let mut summary = Summary::new(budget);
    let mut measure = |also: &mut dyn FnMut(&FrameCost) -> std::io::Result<()>| {
        while let (Some(_), Some(frame)) = (replay.next_frame(&mut emulator)?, emulator.frame_cost()) {
            summary.add(frame, arguments.top);
            also(frame)?;
        }
        anyhow::Ok(())
    };
    match &arguments.trace {
        Some(path) => output::write_atomically(path, |file| {
            let mut trace = Trace::new(file)?;
            measure(&mut |frame| trace.add(frame))?;
            Ok(trace.finish().map(drop)?)
        })?,
        None => measure(&mut |_| Ok(()))?,
    }
    if arguments.json { output::print_json(&summary) } else { table::print_summary(&summary) }?;
    let late = summary.late_frames();
    let Some(budget) = arguments.budget.filter(|_| late > 0) else { return Ok(ExitCode::SUCCESS) };
    output::tell(format_args!("{}: {} over the budget of {budget} ms", replay.name(), counted(late, "frame")));
    Ok(ExitCode::FAILURE)
}
