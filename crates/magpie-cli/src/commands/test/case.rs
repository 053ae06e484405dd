//! One dump or program, run against its snapshots.

use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use magpie_emu::timing::{FrameCost, microseconds};
use magpie_emu::{BufferKind, Emulator, Picture, Severity};
use magpie_snapshot::{encode_png, encode_rgb_png, is_png};

use super::digest;
use super::names::{View, printable, snapshot_path};
use super::outcome::{Outcome, Problem};
use super::settings::Settings;
use super::table::FrameList;
use crate::frames::Frames;
use crate::input::{Input, read_png};
use crate::output::{Batch, head_of};
use crate::program::{self, Transcript};
use crate::replay::{Replay, opaque_pictures};

/// No snapshot that Magpie writes is larger, so a file that is need not be read whole to look for a digest.
const LARGEST_SNAPSHOT_BYTES: u64 = 8 << 20;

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
    pub fn needs_timing(&self) -> bool {
        self.settings.budget_ms.is_some()
    }

    /// `emulator` must be as new.
    pub fn run(&self, emulator: &mut Emulator, mode: Mode) -> Outcome {
        let started = Instant::now();
        let mut trial = Trial {
            case: self,
            outcome: Outcome::new(&self.name, self.snapshots.clone()),
            updates: (mode == Mode::Update).then(|| Batch::new(&self.folder)),
            unseen_buffers: self.settings.buffers.clone(),
        };
        if let Err(cause) = trial.run(emulator) {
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

    /// Yields every frame up to the last that is compared. What a program prints is kept, and not shown.
    pub fn replay(&self) -> Result<Replay> {
        let (mut input, listed) = (Input::of(self.file.clone()), self.settings.frames.as_ref());
        let span = if program::is_program(&self.file) {
            input.reading.program = self.settings.program.clone();
            listed.map(FrameList::span_of_program)
        } else {
            listed.map(FrameList::span)
        };
        let mut replay = Replay::open(&input, span.map_or_else(Frames::default, Frames::from))?.without_progress();
        if let Some(running) = replay.program_mut() {
            running.transcript = Transcript::Kept(VecDeque::new());
        }
        Ok(replay)
    }

    /// Its file and options, as another subcommand takes them from a shell.
    pub fn as_arguments(&self) -> Result<String> {
        let flags = if program::is_program(&self.file) { self.settings.program_flags() } else { Vec::new() };
        let words = std::iter::once(self.file.display().to_string()).chain(flags);
        let words: Vec<String> = words.map(|word| printable(&word)).collect();
        Ok(shlex::try_join(words.iter().map(String::as_str))?)
    }

    /// The pictures of the frame that has just ended.
    pub fn shots(&self, emulator: &Emulator, frame: u64) -> impl Iterator<Item = Shot> {
        let screens = opaque_pictures(emulator).map(|(screen, picture)| (View::Screen(screen), picture));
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

    fn is_vouched_for(&self, shot: &Shot) -> bool {
        let path = self.folder.join(&shot.snapshot);
        fs::metadata(&path).is_ok_and(|file| file.is_file() && file.len() <= LARGEST_SNAPSHOT_BYTES)
            && fs::read(&path).is_ok_and(|png| digest::vouches_for(&png, &shot.picture))
    }

    fn check_picture(&self, shot: &Shot) -> Option<Problem> {
        if self.is_vouched_for(shot) {
            return None;
        }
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
    fn run(&mut self, emulator: &mut Emulator) -> Result<()> {
        let mut replay = self.case.replay()?;
        let compared = self.run_frames(&mut replay, emulator);
        if let Some(Transcript::Kept(text)) = replay.program_mut().map(|running| &mut running.transcript) {
            self.outcome.keep_output(&String::from_utf8_lossy(text.make_contiguous()));
        }
        compared
    }

    fn run_frames(&mut self, replay: &mut Replay, emulator: &mut Emulator) -> Result<()> {
        let (case, listed) = (self.case, self.case.settings.frames.as_ref());
        let keeps_only_last = listed.is_none() && replay.program_mut().is_some();
        let mut last_frame = 0;
        while let Some(frame) = replay.next_frame(emulator)? {
            last_frame = frame;
            if !keeps_only_last && listed.is_none_or(|listed| listed.contains(frame)) {
                self.compare_frame(emulator, frame)?;
            }
            if let Some(problem) = emulator.frame_cost().and_then(|cost| case.check_time(cost)) {
                self.outcome.add(problem);
            }
        }
        if keeps_only_last {
            let last_press = case.settings.program.keys.as_ref().and_then(|keys| keys.last_press());
            if let Some(late) = last_press.filter(|&frame| frame > last_frame) {
                bail!("`keys` has a press in frame {late}, and the last frame is {last_frame}: list later `frames`");
            }
            self.compare_frame(emulator, last_frame)?;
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

    fn compare_frame(&mut self, emulator: &Emulator, frame: u64) -> Result<()> {
        self.case.shots(emulator, frame).try_for_each(|shot| self.compare(&shot))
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
        updates.add(self.case.folder.join(&shot.snapshot), &digest::added_to(png?, &shot.picture))
    }
}
