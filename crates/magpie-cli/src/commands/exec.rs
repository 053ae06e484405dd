//! `magpie exec`: runs a program to its end, as if it were one of the host's.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use magpie_system::Stop;

use crate::arguments::Host;
use crate::findings;
use crate::output;
use crate::program::{self, Options, Running, Transcript};

/// Unit tests show no frames, so this is how long they may take in all.
const STALL_LIMIT: Duration = Duration::from_secs(60);

const EXAMPLES: &str = "\
Examples:
  magpie exec tests.3dsx
  magpie exec --keys START@10 tests.3dsx -- --verbose
  CARGO_TARGET_ARMV6K_NINTENDO_3DS_RUNNER=\"magpie exec\" cargo 3ds test

Exit status: the program's own; 1 if it crashes, deadlocks or does not end; 2 if it cannot be loaded.";

/// Run a program until it exits, with its output and its exit status
///
/// The text console and GDB's descriptor 1 go to standard output. Debug strings and descriptor 2 go to standard error.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A .3dsx, or an ELF, which gets the RomFS of a .3dsx beside it
    #[arg(value_name = "PROGRAM")]
    file: PathBuf,
    /// The arguments of its main; after --, none is taken for an option of magpie's
    #[arg(value_name = "ARGS", trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<String>,
    /// Fail a program that is still running after N frames
    #[arg(long, value_name = "N", default_value_t = 18_000, value_parser = clap::value_parser!(u64).range(1..))]
    max_frames: u64,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    host: Host,
}

pub fn execute(arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { file, options, max_frames, .. } = arguments;
    let program = program::read(file)?;
    let settings =
        options.settings(file, &arguments.arguments)?.stall_limit(options.stall_limit.unwrap_or(STALL_LIMIT));
    let mut running = Running::start(program, settings)?;
    running.transcript = Transcript::BothStreams;

    let mut emulator = arguments.host.emulator();
    while running.system.frame() <= *max_frames
        && let Some(command) = running.next_command(Some(&emulator))?
    {
        emulator.execute(&command)?;
    }
    running.finish();
    let name = running.program.name();
    findings::print(name, emulator.findings());
    match running.system.stop() {
        Some(&Stop::Exit(status)) => return Ok(exit_code(status)),
        Some(crash) => output::tell(format_args!("error: {name}: {crash}")),
        None => output::tell(format_args!(
            "error: {name}: the program is still running after {max_frames} frames; if it waits for a key, give --keys"
        )),
    }
    Ok(ExitCode::FAILURE)
}

/// The host keeps only the low byte of a status, which must not turn a failure into a success.
fn exit_code(status: i32) -> ExitCode {
    if status != 0 && status as u8 == 0 { ExitCode::FAILURE } else { ExitCode::from(status as u8) }
}
