//! The way from the renderer to the thread that writes its pictures.
//!
//! Three stages overlap: the renderer reads the screens, spare threads encode them, and the writer stores them in
//! order. A picture is encoded once, by whichever thread comes to it first, so the writer never idles behind a busy
//! encoder. Half of a real program's pictures equal the one before, and share its PNG.
//!
//! With no thread to spare, the stages can [take turns](Pace::InTurns) instead.

use std::num::NonZeroUsize;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use magpie_emu::{Emulator, Picture, Screen};
use magpie_snapshot::{PngError, encode_rgb_png};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::input::Input;

/// The renderer waits when it is this many frames ahead of the writer, so a slow disk costs no more memory.
const QUEUED_FRAMES: usize = 8;
/// More would take more fresh memory, and with fewer the two threads would wait for each other more often.
const FRAMES_A_TURN: usize = 4;
/// A frame that is made sooner than this hardly uses a second thread, and so never waits for a turn.
const HEAVY_FRAME: Duration = Duration::from_micros(600);
/// The renderer and the writer.
const OTHER_THREADS: usize = 2;

/// When pictures are encoded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// While the next frames are made. That suits a program, whose CPU leaves the other cores idle.
    Overlapped,
    /// Several heavy frames are rendered, and then the renderer helps the writer to encode them. Rendering keeps two cores
    /// busy by itself, and all of it waits whenever the writer takes a core from one of its threads.
    InTurns,
}

impl Pace {
    pub fn of(input: &Input, threads: NonZeroUsize) -> Self {
        // A pipe may pause at any frame, and those before it must not be held back.
        if input.is_stored_dump() && threads.get() == OTHER_THREADS { Self::InTurns } else { Self::Overlapped }
    }
}

/// A picture that a screen shows for one frame or more.
pub struct Shown {
    pub picture: Picture,
    png: OnceLock<Result<Vec<u8>, PngError>>,
}

impl Shown {
    /// Encodes the picture, or waits for the thread that has begun to.
    pub fn png(&self) -> Result<&[u8], PngError> {
        self.png.get_or_init(|| encode_rgb_png(&self.picture)).as_deref().map_err(PngError::clone)
    }
}

#[derive(Clone, Default)]
pub struct Frame {
    pub number: u64,
    /// Those that are in use.
    pub screens: Vec<(Screen, Arc<Shown>)>,
}

impl Frame {
    pub fn shown_on(&self, screen: Screen) -> Option<&Arc<Shown>> {
        self.screens.iter().find(|(other, _)| *other == screen).map(|(_, shown)| shown)
    }
}

/// The renderer's end of the way.
pub struct Queue {
    writer: SyncSender<Frame>,
    encoders: Option<ThreadPool>,
    pace: Pace,
    latest: Frame,
    /// The frames of this turn, which the writer has not been given yet.
    held: Vec<Frame>,
    frame_began: Instant,
}

impl Queue {
    /// Also gives the writer's end. `threads` is how many the whole run may keep busy.
    pub fn new(threads: NonZeroUsize, pace: Pace) -> Result<(Self, Receiver<Frame>)> {
        let spare = threads.get().saturating_sub(OTHER_THREADS).min(QUEUED_FRAMES);
        let encoders = (spare > 0).then(|| ThreadPoolBuilder::new().num_threads(spare).build()).transpose()?;
        let (writer, frames) = sync_channel(QUEUED_FRAMES);
        Ok((
            Self { writer, encoders, pace, latest: Frame::default(), held: Vec::new(), frame_began: Instant::now() },
            frames,
        ))
    }

    /// Adds what the screens show, and returns how many pictures that is.
    pub fn add_screens(&mut self, number: u64, emulator: &Emulator) -> Result<u64> {
        let is_heavy = self.frame_began.elapsed() >= HEAVY_FRAME;
        let screens = emulator.pictures().map(|(screen, picture)| (screen, self.share(screen, picture)));
        self.latest = Frame { number, screens: screens.collect() };
        self.held.push(self.latest.clone());
        if self.pace == Pace::Overlapped || !is_heavy {
            self.hand_over()?;
        } else if self.held.len() == FRAMES_A_TURN {
            self.end_turn()?;
        }
        self.frame_began = Instant::now();
        Ok(self.latest.screens.len() as u64)
    }

    /// Gives the writer the frames that are held, and helps it to encode them.
    pub fn end_turn(&mut self) -> Result<()> {
        // The writer begins at the other end. It meets an error too, and reports it.
        for (_, shown) in self.hand_over()?.iter().flat_map(|frame| &frame.screens).rev() {
            let _ = shown.png();
        }
        Ok(())
    }

    /// Gives the writer the frames that are held, and returns them too.
    fn hand_over(&mut self) -> Result<Vec<Frame>> {
        let frames = std::mem::take(&mut self.held);
        for frame in &frames {
            self.writer.send(frame.clone()).map_err(|_| anyhow!("the pictures are no longer written"))?;
        }
        Ok(frames)
    }

    fn share(&self, screen: Screen, picture: Picture) -> Arc<Shown> {
        if let Some(earlier) = self.latest.shown_on(screen).filter(|earlier| earlier.picture == picture) {
            return Arc::clone(earlier);
        }
        let shown = Arc::new(Shown { picture, png: OnceLock::new() });
        if let Some(encoders) = &self.encoders {
            // An encoder that lags behind the writer must not keep pictures in memory.
            let unless_written = Arc::downgrade(&shown);
            encoders.spawn(move || {
                if let Some(shown) = unless_written.upgrade() {
                    // The writer meets an error too, and reports it.
                    let _ = shown.png();
                }
            });
        }
        shown
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    #[test]
    fn the_renderer_stays_a_few_frames_ahead_of_a_writer_that_stalls() {
        for pace in [Pace::Overlapped, Pace::InTurns] {
            let (mut queue, frames) = Queue::new(NonZeroUsize::MIN, pace).unwrap();
            let renderer = thread::spawn(move || {
                let emulator = Emulator::new();
                // Only heavy frames are held for a turn.
                let heavy_frames = (0..1000).inspect(|_| thread::sleep(HEAVY_FRAME));
                heavy_frames.take_while(|&number| queue.add_screens(number, &emulator).is_ok()).count()
            });
            assert_eq!(frames.recv().unwrap().number, 0);
            thread::sleep(Duration::from_millis(50));
            drop(frames);
            assert!(renderer.join().unwrap() <= QUEUED_FRAMES + FRAMES_A_TURN);
        }
    }
}
