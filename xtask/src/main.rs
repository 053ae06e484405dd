//! Magpie's development tasks, one module each. Run them as `cargo xtask TASK`.

mod docs;
mod generated;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Generate docs/registers.md from the register table
    Docs(generated::Mode),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Docs(mode) => docs::run(&mode),
    }
}
