//! Runs dumps and programs on other CPUs, and compares the pictures with this machine's. `.ci/cross` sets it up.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};
use magpie_probe::frame_hashes;

use crate::cargo;
use crate::dumps::{self, Dumps};
use crate::generated::in_repository;

/// A CPU to build the probe for.
struct Target {
    triple: &'static str,
    /// What else `cargo build` is told.
    build: &'static [&'static str],
    file: &'static str,
    /// The program that runs that file in the probe's folder, and its first arguments.
    runner: (&'static str, &'static [&'static str]),
}

const TARGETS: [Target; 2] = [
    Target {
        triple: "aarch64-unknown-linux-gnu",
        build: &["--bins", "--config", "target.aarch64-unknown-linux-gnu.linker='aarch64-linux-gnu-gcc'"],
        file: "print-hashes",
        runner: ("qemu-aarch64", &["-L", "/usr/aarch64-linux-gnu"]),
    },
    Target {
        triple: "wasm32-unknown-unknown",
        build: &["--lib"],
        file: "magpie_probe.wasm",
        runner: ("node", &["run.mjs"]),
    },
];

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    dumps: Dumps,
    /// A compiler with the standard libraries of both targets [default: Cargo's]
    #[arg(long, value_name = "FILE")]
    rustc: Option<PathBuf>,
    /// The Cargo profile to build with
    #[arg(long, value_name = "NAME", default_value = "dev")]
    profile: String,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let paths = arguments.dumps.paths()?;
    let expected: Vec<_> = paths.iter().map(|path| hashes_here(path)).collect::<Result<_>>()?;
    let mut differing = 0;
    for target in &TARGETS {
        let probe = target.build(arguments).with_context(|| format!("cannot build for {}", target.triple))?;
        for (path, expected) in paths.iter().zip(&expected) {
            let verdict = match first_difference(expected, &target.hashes(&probe, path)?) {
                None => format!("same, frames: {}", expected.len()),
                Some(frame) => {
                    differing += 1;
                    format!("DIFFERS from frame {frame}")
                }
            };
            println!("{:<26} {:<20} {verdict}", target.triple, dumps::name(path));
        }
    }
    ensure!(differing == 0, "the pictures of {differing} runs differ from this machine's");
    Ok(())
}

fn hashes_here(path: &Path) -> Result<Vec<u32>> {
    let hash = || frame_hashes(fs::read(path)?);
    hash().map_err(|cause| anyhow!("{}: {cause}", path.display()))
}

fn first_difference(expected: &[u32], seen: &[u32]) -> Option<usize> {
    (0..expected.len().max(seen.len())).find(|&frame| expected.get(frame) != seen.get(frame))
}

impl Target {
    fn build(&self, Arguments { rustc, profile, .. }: &Arguments) -> Result<PathBuf> {
        let mut build = cargo::build("build", "magpie-probe", profile);
        build.args(["--target", self.triple]);
        // A folder apart, so that two compilers do not rebuild each other's macros.
        build.arg("--target-dir").arg(cargo::metadata()?.target_directory.join("cross"));
        build.args(self.build).envs(rustc.iter().map(|rustc| ("RUSTC", rustc)));
        cargo::built_file(&cargo::messages_of(&mut build)?, self.file)
    }

    fn hashes(&self, probe: &Path, dump: &Path) -> Result<Vec<u32>> {
        let (program, options) = self.runner;
        let mut run = Command::new(program);
        run.current_dir(in_repository("xtask/probe")).args(options).arg(probe).stdin(File::open(dump)?);
        let printed = cargo::output_of(&mut run).with_context(|| format!("{} on {}", dump.display(), self.triple))?;
        Ok(printed.lines().map(str::parse).collect::<Result<_, _>>()?)
    }
}
