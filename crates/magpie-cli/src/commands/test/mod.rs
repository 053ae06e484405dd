//! `magpie test`: every dump under a folder, against its stored pictures.

mod case;
mod junit;
mod outcome;
mod page;
mod selection;
mod settings;
mod suite;
mod summary;

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use magpie_emu::Options;
use rayon::prelude::*;

use self::case::Case;
use self::outcome::Outcome;
use self::selection::Selection;
use self::suite::Suite;
use self::summary::Summary;
use crate::arguments::Host;
use crate::output;

const EXAMPLES: &str = "\
Examples:
  magpie test tests/gpu --update         Store what each dump shows
  magpie test tests/gpu                  Compare with that
  magpie test tests/gpu fog 'menu/*'     Only some dumps
  magpie test tests/gpu --shard 2/4 --junit junit.xml

Exit status: 0 if every case passes, 1 if any fails, and 2 if the suite cannot be run.";

/// Compare what every dump under a folder shows with its stored PNGs
///
/// The snapshots of cube.mgs are snapshots/cube.mgs/top_0000.png and so on, beside it. An optional DIR/magpie.toml sets
/// frames, tolerances, denied findings and a time budget.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The folder of dumps and scripts
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    selection: Selection,
    /// Write the snapshots that are missing or have changed
    #[arg(short, long)]
    update: bool,
    /// Delete the stale snapshots: those that no dump shows any more
    #[arg(long)]
    prune: bool,
    /// Where a failure writes its page of expected, actual and difference pictures
    #[arg(long, value_name = "FILE", default_value = "magpie-failures.html")]
    page: PathBuf,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    host: Host,
}

pub fn execute(arguments: &Arguments) -> Result<ExitCode> {
    let suite = arguments.selection.of(Suite::find(&arguments.folder)?)?;
    let threads = arguments.host.threads().get();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    // With fewer cases than threads, the rest help to render.
    let share = NonZeroUsize::new(threads / suite.cases.len().max(1)).unwrap_or(NonZeroUsize::MIN);
    let options = arguments.host.options().threads(share);
    let outcomes = pool.install(|| run_all(&suite.cases, &options, arguments.update));
    let summary = Summary::new(&suite, &outcomes, arguments.prune);
    if arguments.prune {
        summary.stale.iter().try_for_each(|name| remove_snapshot(&arguments.folder.join(name)))?;
    }
    if arguments.json { output::print_json(&summary) } else { output::print(&summary) }?;
    if let Some(path) = &arguments.junit {
        write_result(path, &junit::of(&arguments.folder, &summary)?)?;
    }
    if summary.failed == 0 {
        return Ok(ExitCode::SUCCESS);
    }
    let page = pool.install(|| page::of(&arguments.folder, &suite.cases, &summary, &options));
    write_result(&arguments.page, page.to_string().as_bytes())?;
    output::tell(format_args!("See the failures in {}", arguments.page.display()));
    Ok(ExitCode::FAILURE)
}

fn run_all(cases: &[Case], options: &Options, update: bool) -> Vec<Outcome> {
    let bar = ProgressBar::new(cases.len() as u64).with_finish(indicatif::ProgressFinish::AndClear);
    cases.par_iter().with_max_len(1).map(|case| case.run(options, update)).inspect(|_| bar.inc(1)).collect()
}

/// Writes a file, and the folders that lead to it.
fn write_result(path: &Path, bytes: &[u8]) -> Result<()> {
    path.parent().map_or(Ok(()), output::create_directory)?;
    output::write_bytes(path, bytes)
}

fn remove_snapshot(path: &Path) -> Result<()> {
    fs::remove_file(path).with_context(|| format!("cannot delete {}", path.display()))?;
    // This succeeds only when the last file has gone.
    let _ = path.parent().map(fs::remove_dir);
    Ok(())
}
