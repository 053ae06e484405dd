//! One dump or program, run against its snapshots.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use magpie_emu::timing::{FrameCost, microseconds};
use magpie_emu::{BufferKind, Emulator, Options, Picture, Severity};
use magpie_snapshot::{encode_png, encode_rgb_png, is_png};

use super::names::{View, snapshot_path};
use super::outcome::{Outcome, Problem};
use super::settings::Settings;
use crate::frames::Frames;
use crate::input::{Input, read_png};
use crate::output::{Batch, head_of};
use crate::replay::{Replay, opaque};

pub struct Case {
    pub name: String,
    /// The suite's folder.
    pub folder: PathBuf,
    /// Its name as a path from that folder. Its snapshots lie beside this.
    pub place: PathBuf,
    /// What it runs, which may lie outside the suite.
    pub file: PathBuf,
    /// The snapshots that it had before it ran, as paths from the suite's folder.
    pub snapshots: BTreeSet<PathBuf>,
    pub settings: Settings,
}

/// One picture of a frame.
pub struct Shot {
    pub view: View,
    pub frame: u64,
    pub picture: Picture,
    /// Where its snapshot belongs, from the suite's folder.
    pub snapshot: PathBuf,
}

/// What a run does about a snapshot that is missing or does not match.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Compare,
    Update,
}

/// A case while it runs.
struct Trial<'a> {
    case: &'a Case,
    outcome: Outcome,
    /// With `--update`, the new snapshots. They are written only if nothing else is wrong with the case.
    updates: Option<Batch>,
    /// The buffers that the settings ask for, and that no frame has had so far.
    unseen_buffers: Vec<BufferKind>,
}

impl Case {
    pub fn run(&self, options: &Options, mode: Mode) -> Outcome {
        let started = Instant::now();
        let mut emulator = Emulator::with_options(&options.clone().timing(self.settings.budget_ms.is_some()));
        let mut trial = Trial {
            case: self,
            outcome: Outcome::new(&self.name, self.snapshots.clone()),
            updates: (mode == Mode::Update).then(|| Batch::new(&self.folder)),
            unseen_buffers: self.settings.buffers.clone(),
        };
        if let Err(cause) = trial.run_frames(&mut emulator) {
            trial.outcome.add(Problem::error(&cause));
            // The rest of the dump may well have shown them.
            trial.outcome.stale.clear();
        }
        let Trial { mut outcome, updates, .. } = trial;
        let is_denied = |code| self.settings.policy.severity(code) == Some(Severity::Error);
        for finding in emulator.findings().iter().filter(|finding| is_denied(finding.code)) {
            outcome.add(Problem::denied(finding));
        }
        if let Some(updates) = updates.filter(|_| outcome.problems.iter().all(Problem::is_mended_by_update)) {
            match updates.commit(&[]) {
                Ok(()) => outcome.accept_pictures(),
                Err(cause) => outcome.add(Problem::error(&cause)),
            }
        }
        outcome.stale.retain(|file| is_png(&head_of(&self.folder.join(file))));
        outcome.seconds = started.elapsed().as_secs_f64();
        outcome
    }

    /// Yields every frame up to the last that is compared.
    pub fn replay(&self) -> Result<Replay> {
        let frames = self.settings.frames.as_ref().map_or_else(Frames::default, |listed| listed.span().into());
        Ok(Replay::open(&Input::of(self.file.clone()), frames)?.without_progress())
    }

    /// The pictures of the frame that has just ended.
    pub fn shots(&self, emulator: &Emulator, frame: u64) -> impl Iterator<Item = Shot> {
        let screens = emulator.pictures().map(|(screen, picture)| (View::Screen(screen), opaque(&picture)));
        let wanted = BufferKind::ALL.iter().filter(|kind| self.settings.buffers.contains(kind));
        let buffers = wanted.filter_map(|&kind| Some((View::Buffer(kind), emulator.buffer(kind)?)));
        screens.chain(buffers).map(move |(view, picture)| Shot {
            view,
            frame,
            picture,
            snapshot: snapshot_path(&self.place, view, frame),
        })
    }

    /// The picture in a shot's snapshot, if that exists.
    pub fn stored(&self, shot: &Shot) -> Option<Result<Picture>> {
        let path = self.folder.join(&shot.snapshot);
        path.exists().then(|| read_png(&path))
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
            Err(code) if code.hangs() => format!("never ends ({code})"),
            Err(code) => format!("is incomplete ({code})"),
        };
        Some(Problem::slow(cost.number, format!("frame {} {time}, over the budget of {budget} ms", cost.number)))
    }
}

impl Trial<'_> {
    fn run_frames(&mut self, emulator: &mut Emulator) -> Result<()> {
        let (case, listed) = (self.case, self.case.settings.frames.as_ref());
        let mut replay = case.replay()?;
        let mut last_frame = 0;
        while let Some(frame) = replay.next_frame(emulator)? {
            last_frame = frame;
            if listed.is_some_and(|listed| !listed.contains(frame)) {
                continue;
            }
            case.shots(emulator, frame).try_for_each(|shot| self.compare(&shot))?;
            if let Some(problem) = emulator.frame_cost().and_then(|cost| case.check_time(cost)) {
                self.outcome.add(problem);
            }
        }
        if let Some(lacking) = listed.map(|listed| listed.last_named()).filter(|&named| named > last_frame) {
            bail!("`frames` in magpie.toml asks for frame {lacking}, and the last is {last_frame}");
        }
        let shows_something = self.outcome.pictures > 0;
        ensure!(shows_something, "it shows nothing on a screen and draws nothing, so there is nothing to compare");
        if let Some(lacking) = self.unseen_buffers.first() {
            bail!("`buffers` in magpie.toml asks for {}, and no frame's last draw has that buffer", lacking.name());
        }
        Ok(())
    }

    fn compare(&mut self, shot: &Shot) -> Result<()> {
        self.outcome.pictures += 1;
        self.outcome.stale.remove(&shot.snapshot);
        self.unseen_buffers.retain(|&kind| shot.view != View::Buffer(kind));
        let Some(problem) = self.case.check_picture(shot) else { return Ok(()) };
        self.outcome.add(problem);
        let Some(updates) = &mut self.updates else { return Ok(()) };
        let png = match shot.view {
            View::Screen(_) => encode_rgb_png(&shot.picture),
            View::Buffer(_) => encode_png(&shot.picture),
        };
        updates.add(self.case.folder.join(&shot.snapshot), &png?)
    }
}
