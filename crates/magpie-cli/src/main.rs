//! The `magpie` command: one module a subcommand, and no emulation.

mod arguments;
mod blank;
mod commands;
mod difference;
mod features;
mod findings;
mod follow;
mod frames;
mod input;
mod output;
mod policy;
mod program;
mod replay;
mod verdicts;

use std::io;
use std::process::ExitCode;

use clap::{ArgAction, Parser};
use tracing::Level;

/// The status for input or arguments that cannot be used.
const UNUSABLE: u8 = 2;

const EXAMPLES: &str = "\
Examples:
  magpie demo                         Draw a built-in scene
  magpie run game.3dsx --out frames   Write each frame's screens as PNG, from a program or a dump
  magpie exec tests.3dsx              Run a program until it exits, with its output and status
  magpie check game.ctf               Say why it would hang a console, or draw wrongly
  magpie why game.ctf                 Say why a draw does not show
  magpie test tests/gpu               Compare a folder of dumps with their stored PNGs
  magpie info game.ctf                See what a dump holds
  magpie convert game.ctf game.mgs    Turn it into text to read and edit
  magpie extract game.ctf --draw 12   Write a draw's textures, buffers and vertices

Exit status: 0 on success, 1 when a check, a test, a comparison, a budget or a program fails,
and 2 on input that cannot be used.";

/// A headless emulator of the Nintendo 3DS GPU (PICA200)
#[derive(Parser)]
#[command(name = "magpie", version, after_help = EXAMPLES)]
struct Magpie {
    #[command(subcommand)]
    subcommand: commands::Subcommand,
    /// Log to standard error: -v for files, -vv for frames, -vvv for every command
    #[arg(short, long, action = ArgAction::Count, global = true)]
    verbose: u8,
}

fn main() -> ExitCode {
    keep_freed_memory();
    let magpie = Magpie::parse();
    start_logging(magpie.verbose);
    let outcome = magpie.subcommand.execute();
    let failures = program::take_failures();
    failures.iter().for_each(|failure| output::tell(format_args!("error: {failure}")));
    match outcome {
        Ok(status) if status == ExitCode::SUCCESS && !failures.is_empty() => ExitCode::FAILURE,
        Ok(status) => status,
        Err(error) => {
            output::tell(format_args!("error: {error:#}"));
            // A program that has crashed lacks the frames and draws that would have come.
            let has_program_failed = !failures.is_empty() || error.is::<program::Failure>();
            if has_program_failed { ExitCode::FAILURE } else { ExitCode::from(UNUSABLE) }
        }
    }
}

/// glibc gives a freed picture's pages back to the system, and the next picture then faults them in again, which took
/// a quarter of a run's time. Once it has seen a large block freed, it keeps up to twice that much for reuse (see
/// `M_MMAP_THRESHOLD` in mallopt(3)). The block is never touched, so this costs nothing elsewhere.
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(16 << 20)));
}

fn start_logging(verbosity: u8) {
    let level = match verbosity {
        0 => return,
        1 => Level::INFO,
        2 => Level::DEBUG,
        _ => Level::TRACE,
    };
    let logger = tracing_subscriber::fmt().with_writer(io::stderr).log_internal_errors(false);
    logger.with_max_level(level).with_timer(tracing_subscriber::fmt::time::uptime()).init();
}
