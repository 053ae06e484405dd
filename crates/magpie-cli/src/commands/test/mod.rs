//! `magpie test`: every dump and program under a folder, against its stored pictures.

mod case;
mod configuration;
mod digest;
mod files;
mod junit;
mod names;
mod outcome;
mod page;
mod selection;
mod settings;
mod suite;
mod summary;
mod table;

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use indicatif::ProgressBar;
use magpie_emu::{Emulator, Options};
use rayon::prelude::*;

use self::case::{Case, Mode};
use self::outcome::Outcome;
use self::selection::Selection;
use self::suite::Suite;
use self::summary::Summary;
use crate::arguments::Host;
use crate::output;
use crate::policy::Policy;

const EXAMPLES: &str = "\
Examples:
  magpie test tests/gpu --update         Store what each case shows
  magpie test tests/gpu                  Compare with that
  magpie test tests/gpu fog 'menu/*'     Only some cases
  magpie test tests/gpu --program build/game.3dsx
  magpie test tests/gpu --shard 2/4 --junit junit.xml

Exit status: 0 if every case passes, 1 if any fails, and 2 if the suite cannot be run.";

/// Compare what every dump and program under a folder shows with its stored PNGs
///
/// The snapshots of cube.mgs are snapshots/cube.mgs/top_0000.png and so on, beside it. A case also fails if it would
/// hang a console or has another error, and if it has lost a picture. A magpie.toml in a case's folder, or in any above
/// it, sets frames, keys, tolerances, allowed findings and a time budget.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The folder of dumps, scripts and programs
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    selection: Selection,
    /// Test this build: the cases that run a file of its name run it instead, or else it is a case itself; repeatable
    #[arg(long = "program", value_name = "FILE")]
    builds: Vec<PathBuf>,
    /// Write the snapshots that are missing or have changed, for each case that has no other problem
    #[arg(short, long)]
    update: bool,
    /// Delete the snapshots that no case shows any more, unless something else fails
    // A shard cannot know whether a case of another shard fails.
    #[arg(long, conflicts_with = "shard")]
    prune: bool,
    #[command(flatten)]
    policy: Policy,
    /// Where a failure writes its page of expected, actual and difference pictures; a run that passes deletes it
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
    let mut suite = arguments.selection.of(Suite::find(&arguments.folder, &arguments.builds)?)?;
    suite.cases.iter_mut().for_each(|case| case.settings.policy.extend(&arguments.policy));
    arguments.junit.iter().try_for_each(|path| output::check(path))?;
    for path in arguments.junit.iter().chain([&arguments.page]) {
        let is_snapshot = names::case_of_snapshot(&std::path::absolute(path)?).is_some();
        anyhow::ensure!(!is_snapshot, "cannot write {}: that is the name of a snapshot", path.display());
    }
    let mode = if arguments.update { Mode::Update } else { Mode::Compare };
    if mode == Mode::Update {
        output::create_directory(&arguments.folder)?;
    }

    let threads = arguments.host.threads().get();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    // With fewer cases than threads, the rest help to render.
    let share = NonZeroUsize::new(threads / suite.cases.len().max(1)).unwrap_or(NonZeroUsize::MIN);
    let options = arguments.host.options().threads(share);
    let mut outcomes = pool.install(|| run_all(&suite.cases, &options, mode));

    let stale = outcomes.iter().map(|outcome| &outcome.stale).chain(suite.orphans.values());
    let stale: Vec<PathBuf> = stale.flatten().cloned().collect();
    // A failure may be the very reason why they look stale, as when a dump has been renamed.
    let prunes = arguments.prune && outcomes.iter().all(|outcome| outcome.passed);
    if prunes {
        prune(&arguments.folder, &stale)?;
    } else {
        fail_stale(&mut outcomes, &suite);
    }

    let summary = Summary::new(&outcomes, &stale, prunes, &suite.skipped);
    if arguments.json { output::print_json(&summary) } else { output::print(&summary) }?;
    if let Some(path) = &arguments.junit {
        write_result(path, &junit::of(&arguments.folder, &summary)?)?;
    }
    if summary.failed == 0 {
        page::remove_earlier(&arguments.page)?;
        return Ok(ExitCode::SUCCESS);
    }
    let page = pool.install(|| page::of(&arguments.folder, &suite.cases, &summary, &options));
    write_result(&arguments.page, page.to_string().as_bytes())?;
    output::tell(format_args!("See the failures in {}", arguments.page.display()));
    Ok(ExitCode::FAILURE)
}

fn run_all(cases: &[Case], options: &Options, mode: Mode) -> Vec<Outcome> {
    let bar = ProgressBar::new(cases.len() as u64).with_finish(indicatif::ProgressFinish::AndClear);
    // Fresh memory for an emulator costs as much as a small case does, so emulators are used again.
    let idle: Mutex<Vec<Emulator>> = Mutex::default();
    let idle = || idle.lock().unwrap_or_else(PoisonError::into_inner);
    let run = |case: &Case| {
        let (used, options) = (idle().pop(), options.clone().timing(case.needs_timing()));
        let mut emulator = used.map_or_else(|| Emulator::with_options(&options), |used| used.recycle(&options));
        let outcome = case.run(&mut emulator, mode);
        idle().push(emulator);
        bar.inc(1);
        outcome
    };
    cases.par_iter().with_max_len(1).map(run).collect()
}

/// Fails each case that has lost a picture, and adds a failure for each that is gone.
fn fail_stale(outcomes: &mut Vec<Outcome>, suite: &Suite) {
    outcomes.iter_mut().for_each(|outcome| outcome.fail_if_stale("this picture is no longer shown"));
    for (name, snapshots) in &suite.orphans {
        let mut gone = Outcome::new(name, snapshots.clone());
        gone.fail_if_stale("its case is gone");
        outcomes.push(gone);
    }
}

fn prune(folder: &Path, stale: &[PathBuf]) -> Result<()> {
    let paths: Vec<PathBuf> = stale.iter().map(|path| folder.join(path)).collect();
    output::Batch::new(folder).commit(&paths)?;
    for emptied in paths.iter().filter_map(|path| path.parent()) {
        // This succeeds only when the last file has gone.
        let _ = fs::remove_dir(emptied);
    }
    Ok(())
}

/// Writes a file, and the folders that lead to it.
fn write_result(path: &Path, bytes: &[u8]) -> Result<()> {
    path.parent().map_or(Ok(()), output::create_directory)?;
    output::write_bytes(path, bytes)
}
