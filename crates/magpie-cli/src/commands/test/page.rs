//! Fills the failure page. Failed cases run again for it, so that a large suite never holds its pictures in memory.

use std::path::Path;

use anyhow::Result;
use magpie_emu::{BufferKind, Emulator, Options};
use magpie_report::{Failure, FailurePage};
use magpie_snapshot::Difference;
use rayon::prelude::*;

use super::case::{Case, Shot};
use super::names::{View, name_of, printable};
use super::outcome::{Outcome, Problem};
use super::stored::Stored;
use super::summary::Summary;
use crate::output;

/// Later cases have only their messages, which keeps the page quick to open.
const CASES_WITH_PICTURES: usize = 50;

pub fn of(folder: &Path, cases: &[Case], summary: &Summary<'_>, options: &Options) -> FailurePage {
    // The outcomes of the cases that are gone come last.
    let cases = cases.iter().map(Some).chain(std::iter::repeat(None));
    let failed: Vec<_> = cases.zip(summary.cases).filter(|(_, outcome)| !outcome.passed).collect();
    let described = failed.par_iter().enumerate().map(|(index, (case, outcome))| {
        (&outcome.name, failures(case.filter(|_| index < CASES_WITH_PICTURES), outcome, options))
    });
    let mut totals = summary.totals();
    if failed.len() > CASES_WITH_PICTURES {
        totals += &format!(". The first {CASES_WITH_PICTURES} failures have pictures: use a filter to see others.");
    }
    let page = FailurePage::new(&printable(&folder.to_string_lossy()), &totals);
    described.collect::<Vec<_>>().into_iter().fold(page, |page, (name, failures)| page.case(name, failures))
}

/// Deletes the page of an earlier run, which would tell of failures that are mended. Any other file stays.
pub fn remove_earlier(path: &Path) -> Result<()> {
    let head = String::from_utf8_lossy(&output::head_of(path)).into_owned();
    let is_page = head.contains("<title>Failures in ") && head.contains("Magpie</title>");
    if is_page && output::check(path).is_ok() { output::remove(path) } else { Ok(()) }
}

/// They have pictures only if the `case` is given.
fn failures(case: Option<&Case>, outcome: &Outcome, options: &Options) -> Vec<Failure> {
    let (problems, others) = outcome.abridged();
    let mut failures: Vec<_> = problems.iter().map(|problem| Failure::new(&problem.message)).collect();
    if let Some(Err(cause)) = case.map(|case| illustrate_all(case, options, &problems, &mut failures)) {
        failures.push(Failure::new(&Problem::error(&cause.context("some pictures are left out")).message));
    }
    failures.extend(others.as_deref().map(Failure::new));
    failures
}

fn illustrate_all(case: &Case, options: &Options, problems: &[&Problem], failures: &mut [Failure]) -> Result<()> {
    let frames = problems.iter().filter(|problem| problem.snapshot.is_some()).filter_map(|problem| problem.frame);
    let Some(last) = frames.max() else { return Ok(()) };
    let (mut replay, mut emulator) = (case.replay()?, Emulator::with_options(options));
    while let Some(frame) = replay.next_frame(&mut emulator)? {
        for shot in case.shots(&emulator, frame) {
            let name = Some(name_of(&shot.snapshot));
            if let Some(index) = problems.iter().position(|problem| problem.snapshot == name) {
                illustrate(case, &shot, &emulator, &mut failures[index])?;
            }
        }
        if frame == last {
            break;
        }
    }
    Ok(())
}

fn illustrate(case: &Case, shot: &Shot, emulator: &Emulator, failure: &mut Failure) -> Result<()> {
    let (kind, picture_option) = match shot.view {
        View::Screen(screen) => (BufferKind::Color, format!("--screen {}", screen.name())),
        View::Buffer(kind) => (kind, "--target".into()),
    };
    failure.show_actual(&shot.picture, kind, emulator.render_target().bits(kind).unwrap_or(u32::BITS));
    let mut stored = Stored::default();
    let Ok(Some(expected)) = case.expected(shot, &mut stored) else { return Ok(()) };
    let tolerance = case.settings.tolerance(shot.view.name());
    failure.show_expected(expected, &tolerance.difference_picture(expected, &shot.picture));
    if let Some(Difference::Pixels { bounds, worst, .. }) = tolerance.compare(expected, &shot.picture) {
        failure.outline([bounds.x, bounds.y, bounds.width, bounds.height]);
        let start = format!("magpie pixel {}", case.as_arguments()?);
        failure.suggest(&start, worst, &format!("{picture_option} --frame {}", shot.frame));
    }
    Ok(())
}
