//! Magpie's development tasks, one module each. Run them as `cargo xtask TASK`.

mod api;
mod bench;
mod cargo;
mod cross;
mod dist;
mod docs;
mod dumps;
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
    /// Make an archive of the binary, the C libraries, shell completions and manual pages
    Dist(dist::Arguments),
    /// List each library's public items in api/
    Api(generated::Mode),
    /// Compare the pictures of dumps on this machine, on aarch64 and on wasm32
    Cross(cross::Arguments),
    /// Print the milliseconds a frame of dumps, by threads and SIMD level
    Bench(bench::Arguments),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Docs(mode) => docs::run(&mode).and_then(|()| findings::run(&mode)),
        Task::Header(mode) => header::run(&mode),
        Task::Install(arguments) => install::run(&arguments),
        Task::Dist(arguments) => dist::run(&arguments),
        Task::Api(mode) => api::run(&mode),
        Task::Cross(arguments) => cross::run(&arguments),
        Task::Bench(arguments) => bench::run(&arguments),
    }
}
