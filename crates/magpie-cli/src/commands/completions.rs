//! `magpie completions`: for those who install or package Magpie.

use std::process::ExitCode;

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::{Magpie, output};

/// Print a shell's completions for magpie
#[derive(clap::Args)]
pub struct Arguments {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn execute(arguments: &Arguments) -> Result<ExitCode> {
    // The generator panics if a write fails, so it gets no stream.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Magpie::command(), "magpie", &mut script);
    output::print(String::from_utf8(script)?.trim_end())?;
    Ok(ExitCode::SUCCESS)
}
