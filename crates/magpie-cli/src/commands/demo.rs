//! `magpie demo`: a picture with no file of one's own.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use magpie_dump::Dump;
use magpie_emu::Emulator;

use crate::output;

/// A link to `fixtures/cube.mgs`. Packaging puts the file in its place.
const SCRIPT: &str = include_str!("../../demo.mgs");

const EXAMPLES: &str = "\
Examples:
  magpie demo
  magpie demo --script cube.mgs    Keep the scene, to edit and to try other subcommands on";

/// Draw a built-in scene: a lit, textured cube
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The PNG to write
    #[arg(short, long, value_name = "FILE", default_value = "demo.png")]
    out: PathBuf,
    /// Also write the scene as a script; a file that has been edited is never replaced
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
}

pub fn execute(Arguments { out, script }: &Arguments) -> Result<ExitCode> {
    if let Some(path) = script {
        let holds_other_text = path.is_file() && fs::read(path).ok().is_none_or(|text| text != SCRIPT.as_bytes());
        ensure!(!holds_other_text, "{} exists and is not the built-in scene; choose another name", path.display());
        output::write_bytes(path, SCRIPT.as_bytes())?;
        output::print(format_args!("Wrote the scene to {}", path.display()))?;
    }
    let mut emulator = Emulator::new();
    for command in Dump::from_reader("the built-in scene", SCRIPT.as_bytes(), None)? {
        emulator.execute(&command?)?;
    }
    output::write_rgb_png(out, &emulator.top_screen().context("the built-in scene shows nothing")?)?;
    output::print(format_args!("Wrote the top screen to {}", out.display()))?;
    Ok(ExitCode::SUCCESS)
}
