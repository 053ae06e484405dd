//! Magpie's development tasks, one module each. Run them as `cargo xtask TASK`.

mod docs;
mod findings;
mod generated;
mod header;
mod install;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Generate docs/registers.md and docs/findings.md from their tables
    Docs(generated::Mode),
    /// Generate magpie.h from the C library
    Header(generated::Mode),
    /// Install the C libraries, with their headers, pkg-config files and a CMake package
    Install(install::Arguments),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Docs(mode) => docs::run(&mode).and_then(|()| findings::run(&mode)),
        Task::Header(mode) => header::run(&mode),
        Task::Install(arguments) => install::run(&arguments),
    }
}
