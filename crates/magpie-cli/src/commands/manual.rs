//! `magpie manual`: for those who install or package Magpie.

use std::iter;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::CommandFactory;
use clap_mangen::Man;

use crate::{Magpie, output};

/// Write the manual pages of magpie and its subcommands
#[derive(clap::Args)]
pub struct Arguments {
    /// The folder for the pages, such as /usr/local/share/man/man1
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn execute(Arguments { folder }: &Arguments) -> Result<ExitCode> {
    let mut magpie = Magpie::command().disable_help_subcommand(true);
    magpie.build();
    output::create_directory(folder)?;
    for command in iter::once(&magpie).chain(magpie.get_subcommands()).filter(|command| !command.is_hide_set()) {
        let page = Man::new(command.clone()).source(concat!("Magpie ", env!("CARGO_PKG_VERSION")));
        output::write_atomically(&folder.join(page.get_filename()), |file| Ok(page.render(file)?))?;
    }
    Ok(ExitCode::SUCCESS)
}
