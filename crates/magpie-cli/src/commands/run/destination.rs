//! Where a run's pictures go. They are encoded and written on a thread of their own, while the next frames render.

use std::collections::HashMap;
use std::path::Path;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::{panic, thread};

use anyhow::{Result, anyhow, bail};
use magpie_emu::{Emulator, Picture, Screen};
use magpie_snapshot::encode_rgb_png;

use super::animation::Animation;
use crate::output::{self, numbered_png, parse_numbered_png};

/// The renderer waits when it is this many frames ahead, so a slow disk costs no memory.
const QUEUED_FRAMES: usize = 8;
/// What the picture of `--stop-at` is called.
const DRAW: &str = "draw";

pub enum Destination {
    Folder(output::Folder),
    Animation(Animation),
}

struct Frame {
    number: u64,
    screens: Vec<(Screen, Picture)>,
}

/// The renderer's end of the way to a [`Destination`].
pub struct Queue(SyncSender<Frame>);

impl Queue {
    /// Adds what the screens show, and returns how many pictures that is.
    pub fn add_screens(&self, number: u64, emulator: &Emulator) -> Result<u64> {
        let screens: Vec<_> = emulator.pictures().collect();
        let count = screens.len() as u64;
        self.0.send(Frame { number, screens }).map_err(|_| anyhow!("the pictures are no longer written"))?;
        Ok(count)
    }
}

/// A screen's latest picture. Half of a real program's pictures equal the one before, and reuse its PNG.
struct Encoded {
    picture: Picture,
    png: Vec<u8>,
}

impl Destination {
    pub fn open(path: &Path) -> Result<Self> {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("apng")) {
            return Ok(Self::Animation(Animation::new(path)?));
        }
        let is_subject = |subject: &str| subject == DRAW || Screen::ALL.iter().any(|screen| screen.name() == subject);
        let is_output = |name: &str| parse_numbered_png(name).is_some_and(|(subject, _)| is_subject(subject));
        Ok(Self::Folder(output::Folder::open(path, is_output)?))
    }

    /// Runs `render` on this thread, and takes the frames that it queues on another.
    pub fn fill<T>(&mut self, render: impl FnOnce(&Queue) -> Result<T>) -> Result<T> {
        let (sender, frames) = sync_channel(QUEUED_FRAMES);
        thread::scope(|scope| {
            let writer = thread::Builder::new().name("pictures".into()).spawn_scoped(scope, || self.take(frames))?;
            let rendered = render(&Queue(sender));
            // A writer that fails makes the renderer fail too, so its error is the cause.
            writer.join().unwrap_or_else(|cause| panic::resume_unwind(cause)).and(rendered)
        })
    }

    fn take(&mut self, frames: Receiver<Frame>) -> Result<()> {
        let mut latest: HashMap<Screen, Encoded> = HashMap::new();
        for Frame { number, screens } in frames {
            latest.retain(|known, _| screens.iter().any(|(screen, _)| screen == known));
            for (screen, picture) in screens {
                if latest.get(&screen).is_none_or(|encoded| encoded.picture != picture) {
                    latest.insert(screen, Encoded { png: encode_rgb_png(&picture)?, picture });
                }
            }
            match self {
                Self::Folder(folder) => Screen::ALL.iter().try_for_each(|screen| {
                    let Some(encoded) = latest.get(screen) else { return Ok(()) };
                    folder.write(&numbered_png(screen.name(), number), &encoded.png)
                })?,
                Self::Animation(animation) => {
                    animation.add(|screen| latest.get(&screen).map(|encoded| (&encoded.picture, &encoded.png[..])))?;
                }
            }
        }
        Ok(())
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
