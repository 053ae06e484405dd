//! The subcommands. Each module has its `Arguments`, whose doc comment is its help, and an `execute`.

mod bench;
mod check;
mod completions;
mod convert;
mod demo;
mod diff;
mod disasm;
mod exec;
mod explain;
mod extract;
mod info;
mod manual;
mod pixel;
mod profile;
mod report;
mod run;
mod test;
mod why;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Subcommand {
    Demo(demo::Arguments),
    Run(run::Arguments),
    Exec(exec::Arguments),
    Check(check::Arguments),
    Why(why::Arguments),
    Explain(explain::Arguments),
    Profile(profile::Arguments),
    Test(test::Arguments),
    Diff(diff::Arguments),
    Info(info::Arguments),
    Extract(extract::Arguments),
    Pixel(pixel::Arguments),
    Report(report::Arguments),
    Convert(convert::Arguments),
    Bench(bench::Arguments),
    Disasm(disasm::Arguments),
    #[command(hide = true)]
    Completions(completions::Arguments),
    #[command(hide = true)]
    Manual(manual::Arguments),
}

impl Subcommand {
    /// An error is printed, and makes the status 2.
    pub fn execute(&self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Demo(arguments) => demo::execute(arguments),
            Self::Run(arguments) => run::execute(arguments),
            Self::Exec(arguments) => exec::execute(arguments),
            Self::Check(arguments) => check::execute(arguments),
            Self::Why(arguments) => why::execute(arguments),
            Self::Explain(arguments) => explain::execute(arguments),
            Self::Profile(arguments) => profile::execute(arguments),
            Self::Test(arguments) => test::execute(arguments),
            Self::Diff(arguments) => diff::execute(arguments),
            Self::Info(arguments) => info::execute(arguments),
            Self::Extract(arguments) => extract::execute(arguments),
            Self::Pixel(arguments) => pixel::execute(arguments),
            Self::Report(arguments) => report::execute(arguments),
            Self::Convert(arguments) => convert::execute(arguments),
            Self::Bench(arguments) => bench::execute(arguments),
            Self::Disasm(arguments) => disasm::execute(arguments),
            Self::Completions(arguments) => completions::execute(arguments),
            Self::Manual(arguments) => manual::execute(arguments),
        }
    }
}
