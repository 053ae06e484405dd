//! A table of how fast this machine replays dumps.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde::Deserialize;

use crate::cargo;
use crate::dumps::{self, Dumps};

const LEVELS: &[&str] =
    if cfg!(target_arch = "x86_64") { &["best", "avx2", "baseline"] } else { &["best", "baseline"] };
const THREADS: [&str; 2] = ["1", "2"];

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    dumps: Dumps,
    /// Take the fastest of N replays
    #[arg(long, value_name = "N", default_value_t = 10)]
    repeat: u32,
    /// The Cargo profile to build with
    #[arg(long, value_name = "NAME", default_value = "release")]
    profile: String,
}

#[derive(Deserialize)]
struct Times {
    min_ms: f64,
    frames: f64,
}

pub fn run(Arguments { dumps, repeat, profile }: &Arguments) -> Result<()> {
    let magpie = cargo::build_magpie(profile)?;
    let columns = || LEVELS.iter().flat_map(|&level| THREADS.map(|threads| (level, threads)));
    println!("Milliseconds a frame by SIMD level and threads, in the fastest of {repeat} replays:\n");
    println!("| Dump |{}", columns().map(|(level, threads)| format!(" {level}, {threads} |")).collect::<String>());
    println!("|---|{}", "--:|".repeat(columns().count()));
    for dump in dumps.paths()? {
        let cell = |(level, threads)| Ok(format!(" {:.2} |", time(&magpie, &dump, level, threads, *repeat)?));
        println!("| {} |{}", dumps::name(&dump), columns().map(cell).collect::<Result<String>>()?);
    }
    Ok(())
}

/// Milliseconds a frame.
fn time(magpie: &Path, dump: &Path, level: &str, threads: &str, repeat: u32) -> Result<f64> {
    let options = ["bench", "--json", "--simd", level, "--threads", threads, "--repeat", &repeat.to_string(), "--"];
    let times: Times = serde_json::from_str(&cargo::output_of(Command::new(magpie).args(options).arg(dump))?)?;
    Ok(times.min_ms / times.frames)
}
