//! Fills the failure page. Failed cases run again for it, so that a large suite never holds its pictures in memory.

use std::path::Path;

use anyhow::Result;
use magpie_emu::{Emulator, Options};
use magpie_report::{Failure, FailurePage};
use magpie_snapshot::{Difference, encode_png};
use rayon::prelude::*;

use super::case::{Case, Shot, View};
use super::outcome::{Outcome, Problem};
use super::suite::{name_of, printable};
use super::summary::Summary;

/// Later cases have only their messages, which keeps the page quick to open.
const CASES_WITH_PICTURES: usize = 50;

pub fn of(folder: &Path, cases: &[Case], summary: &Summary<'_>, options: &Options) -> FailurePage {
    let failed: Vec<_> = cases.iter().zip(summary.cases).filter(|(_, outcome)| !outcome.passed).collect();
    let described = failed.par_iter().enumerate().map(|(index, (case, outcome))| {
        (&outcome.name, failures(case, outcome, (index < CASES_WITH_PICTURES).then_some(options)))
    });
    let mut totals = summary.totals();
    if failed.len() > CASES_WITH_PICTURES {
        totals += &format!(". The first {CASES_WITH_PICTURES} failures have pictures: use a filter to see others.");
    }
    let page = FailurePage::new(&printable(&folder.to_string_lossy()), &totals);
    described.collect::<Vec<_>>().into_iter().fold(page, |page, (name, failures)| page.case(name, failures))
}

fn failures(case: &Case, outcome: &Outcome, options: Option<&Options>) -> Vec<Failure> {
    let (problems, others) = outcome.abridged();
    let mut failures: Vec<_> = problems.iter().map(|problem| Failure::new(&problem.message)).collect();
    if let Some(Err(cause)) = options.map(|options| illustrate_all(case, options, &problems, &mut failures)) {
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
                illustrate(case, &shot, &mut failures[index])?;
            }
        }
        if frame == last {
            break;
        }
    }
    Ok(())
}

fn illustrate(case: &Case, shot: &Shot, failure: &mut Failure) -> Result<()> {
    failure.show_actual(&encode_png(&shot.picture)?);
    let Some(Ok(expected)) = case.stored(shot) else { return Ok(()) };
    let tolerance = case.settings.tolerance(shot.view.name());
    let difference = tolerance.difference_picture(&expected, &shot.picture);
    failure.show_expected(&encode_png(&expected)?, &encode_png(&difference)?);
    if let Some(Difference::Pixels { bounds, worst: [x, y], .. }) = tolerance.compare(&expected, &shot.picture) {
        failure.outline([bounds.x, bounds.y, bounds.width, bounds.height]);
        if let View::Screen(screen) = shot.view {
            let path = printable(&case.folder.join(&case.file).to_string_lossy());
            let (file, screen, frame) = (shlex::try_quote(&path)?, screen.name(), shot.frame);
            failure.suggest(&format!("magpie pixel {file} {x} {y} --screen {screen} --frame {frame}"));
        }
    }
    Ok(())
}
