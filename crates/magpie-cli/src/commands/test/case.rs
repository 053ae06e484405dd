//! One dump, run against its snapshots.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use magpie_emu::timing::{FrameCost, microseconds};
use magpie_emu::{BufferKind, Emulator, Options, Picture, Screen};

use super::outcome::{Outcome, Problem};
use super::settings::Settings;
use super::suite::name_of;
use crate::input::{Input, read_png};
use crate::output;
use crate::replay::{Replay, opaque};

/// The folder beside a dump that holds the folder of its snapshots.
pub const SNAPSHOTS: &str = "snapshots";

pub struct Case {
    pub name: String,
    /// The suite's folder, where the other paths begin.
    pub folder: PathBuf,
    pub file: PathBuf,
    /// The snapshots that it had before it ran.
    pub snapshots: BTreeSet<PathBuf>,
    pub settings: Settings,
}

/// What a snapshot is of.
#[derive(Clone, Copy, PartialEq)]
pub enum View {
    Screen(Screen),
    Buffer(BufferKind),
}

impl View {
    pub fn name(self) -> &'static str {
        match self {
            Self::Screen(screen) => screen.name(),
            Self::Buffer(kind) => kind.name(),
        }
    }

    /// Whether a snapshot could have this name.
    pub fn is_file_name(name: &str) -> bool {
        let Some((view, frame)) = name.strip_suffix(".png").and_then(|stem| stem.rsplit_once('_')) else {
            return false;
        };
        let mut names = Screen::ALL.iter().map(|it| it.name()).chain(BufferKind::ALL.iter().map(|it| it.name()));
        names.any(|known| known == view) && frame.parse::<u64>().is_ok()
    }
}

/// One picture of a frame.
pub struct Shot {
    pub view: View,
    pub frame: u64,
    pub picture: Picture,
    /// Where its snapshot belongs, from the suite's folder.
    pub snapshot: PathBuf,
}

impl Case {
    pub fn run(&self, options: &Options, update: bool) -> Outcome {
        let started = Instant::now();
        let mut outcome = Outcome::new(&self.name, self.snapshots.clone());
        let mut emulator = Emulator::with_options(&options.clone().timing(self.settings.budget_ms.is_some()));
        if let Err(cause) = self.check_frames(&mut emulator, update, &mut outcome) {
            outcome.add(Problem::error(&cause));
            // The rest of the dump may well have shown them.
            outcome.stale.clear();
        }
        let denied = emulator.findings().iter().filter(|finding| self.settings.denies(finding.code));
        denied.for_each(|finding| outcome.add(Problem::denied(finding)));
        outcome.seconds = started.elapsed().as_secs_f64();
        outcome
    }

    pub fn replay(&self) -> Result<Replay> {
        Ok(Replay::open(&Input::of(self.folder.join(&self.file)), self.settings.frames)?.without_progress())
    }

    /// The pictures of the frame that has just ended.
    pub fn shots(&self, emulator: &Emulator, frame: u64) -> impl Iterator<Item = Shot> {
        let screens = emulator.pictures().map(|(screen, picture)| (View::Screen(screen), opaque(&picture)));
        let wanted = BufferKind::ALL.iter().filter(|kind| self.settings.buffers.contains(kind));
        let buffers = wanted.filter_map(|&kind| Some((View::Buffer(kind), emulator.buffer(kind)?)));
        let folder = self.file.with_file_name(SNAPSHOTS).join(self.file.file_name().unwrap_or_default());
        screens.chain(buffers).map(move |(view, picture)| Shot {
            view,
            frame,
            picture,
            snapshot: folder.join(format!("{}_{frame:04}.png", view.name())),
        })
    }

    /// The picture in a shot's snapshot, if that exists.
    pub fn stored(&self, shot: &Shot) -> Option<Result<Picture>> {
        let path = self.folder.join(&shot.snapshot);
        path.exists().then(|| read_png(&path))
    }

    fn check_frames(&self, emulator: &mut Emulator, update: bool, outcome: &mut Outcome) -> Result<()> {
        let mut replay = self.replay()?;
        while let Some(frame) = replay.next_frame(emulator)? {
            for shot in self.shots(emulator, frame) {
                outcome.pictures += 1;
                outcome.stale.remove(&shot.snapshot);
                match self.check_picture(&shot) {
                    Some(_) if update => outcome.updated.push(self.store(&shot)?),
                    Some(problem) => outcome.add(problem),
                    None => {}
                }
            }
            if let Some(problem) = emulator.frame_cost().and_then(|cost| self.check_time(cost)) {
                outcome.add(problem);
            }
        }
        ensure!(outcome.pictures > 0, "it shows nothing on a screen and draws nothing, so there is nothing to compare");
        Ok(())
    }

    fn check_picture(&self, shot: &Shot) -> Option<Problem> {
        match self.stored(shot) {
            None => Some(Problem::missing(shot)),
            Some(Err(cause)) => Some(Problem::unreadable(shot, &cause)),
            Some(Ok(expected)) => {
                let difference = self.settings.tolerance(shot.view.name()).compare(&expected, &shot.picture)?;
                Some(Problem::changed(shot, difference))
            }
        }
    }

    fn check_time(&self, cost: &FrameCost) -> Option<Problem> {
        let budget = self.settings.budget_ms?;
        let time = match cost.drawing_cycles.map(|cycles| microseconds(cycles) / 1e3) {
            Ok(milliseconds) if milliseconds <= budget => return None,
            Ok(milliseconds) => format!("takes {milliseconds:.3} ms"),
            Err(code) => format!("never ends ({code})"),
        };
        Some(Problem::slow(cost.number, format!("frame {} {time}, over the budget of {budget} ms", cost.number)))
    }

    /// Writes a shot's snapshot, and gives its name.
    fn store(&self, shot: &Shot) -> Result<String> {
        let path = self.folder.join(&shot.snapshot);
        output::create_directory(path.parent().context("a snapshot has a folder")?)?;
        match shot.view {
            View::Screen(_) => output::write_rgb_png(&path, &shot.picture)?,
            View::Buffer(_) => output::write_rgba_png(&path, &shot.picture)?,
        }
        Ok(name_of(&shot.snapshot))
    }
}
