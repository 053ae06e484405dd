//! Where a run's pictures go: a folder, or one animation.

use std::num::NonZeroUsize;
use std::path::Path;
use std::{panic, thread};

use anyhow::{Result, bail, ensure};
use magpie_emu::{Picture, Screen};
use magpie_snapshot::encode_rgb_png;

use super::animation::Animation;
use super::queue::{Frame, Pace, Queue};
use crate::output::{self, numbered_png, parse_numbered_png};

/// What the picture of `--stop-at` is called.
const DRAW: &str = "draw";
/// A name with one of these endings is meant as a file, and not as a new folder.
const OTHER_FORMATS: [&str; 6] = ["gif", "jpg", "mp4", "png", "webm", "webp"];

pub enum Destination {
    Folder(output::Folder),
    Animation(Animation),
}

impl Destination {
    pub fn open(path: &Path) -> Result<Self> {
        let ends_in = |ending: &str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(ending));
        if ends_in("apng") {
            return Ok(Self::Animation(Animation::new(path)?));
        }
        ensure!(
            path.is_dir() || !OTHER_FORMATS.into_iter().any(ends_in),
            "{}: --out takes a folder for single pictures, or FILE.apng for an animation",
            path.display()
        );
        let is_subject = |subject: &str| subject == DRAW || Screen::ALL.iter().any(|screen| screen.name() == subject);
        let is_output = |name: &str| parse_numbered_png(name).is_some_and(|(subject, _)| is_subject(subject));
        Ok(Self::Folder(output::Folder::open(path, is_output)?))
    }

    /// Runs `render` on this thread, and writes the frames that it queues on another.
    pub fn fill<T>(
        &mut self,
        threads: NonZeroUsize,
        pace: Pace,
        render: impl FnOnce(&mut Queue) -> Result<T>,
    ) -> Result<T> {
        let (mut queue, frames) = Queue::new(threads, pace)?;
        thread::scope(|scope| {
            let write_all = || frames.into_iter().try_for_each(|frame| self.write(&frame));
            let writer = thread::Builder::new().name("pictures".into()).spawn_scoped(scope, write_all)?;
            let rendered = render(&mut queue);
            // The frames before a failure are written too.
            let rendered = queue.end_turn().and(rendered);
            drop(queue);
            // A writer that fails makes the renderer fail too, so its error is the cause.
            writer.join().unwrap_or_else(|cause| panic::resume_unwind(cause)).and(rendered)
        })
    }

    fn write(&mut self, frame: &Frame) -> Result<()> {
        match self {
            Self::Folder(folder) => {
                for (screen, shown) in &frame.screens {
                    folder.write(&numbered_png(screen.name(), frame.number), shown.png()?)?;
                }
                Ok(())
            }
            Self::Animation(animation) => animation.add(frame),
        }
    }

    /// Adds the colour buffer of the draw at which the run stops.
    pub fn add_draw(&mut self, draw: u64, picture: &Picture) -> Result<()> {
        match self {
            Self::Folder(folder) => folder.write(&numbered_png(DRAW, draw), &encode_rgb_png(picture)?),
            Self::Animation(_) => bail!("--stop-at writes single pictures, so give --out a folder"),
        }
    }

    pub fn finish(self) -> Result<()> {
        match self {
            Self::Folder(folder) => folder.finish(),
            Self::Animation(animation) => animation.finish(),
        }
    }
}
