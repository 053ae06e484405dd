//! Why a draw does not show.
//!
//! The question has two halves. What a draw does to its own target is found as it runs: its triangles are sorted by
//! what drops them, and it is painted again on copies of its buffers with one more test each time (`fragments.rs`).
//! Whether those pixels are ever seen depends on the future, so every write goes into a log, which is then read
//! backwards from the screens (`walk.rs`). Marking each pixel with its draws on the way forwards would need a set
//! of draws for every blended pixel; backwards, one value for each byte is enough.

mod depths;
mod explain;
mod fragments;
mod loaded;
mod log;
mod outlook;
mod repaint;
mod sources;
mod verdict;
mod walk;

use std::borrow::Borrow;
use std::collections::BTreeMap;

use magpie_cmdlist::{Command, Error};

use self::depths::OldDepths;
use self::explain::Evidence;
use self::fragments::Fragments;
use self::loaded::Loaded;
use self::log::{Drawn, Log};
use self::repaint::{Repainter, Subject};
pub use self::sources::ScreenSource;
pub use self::verdict::{DrawCounts, Loss, MemoryContent, MissingMemory, PixelFate, PixelRun, RegisterValue, Verdict};
use super::writes::{Placed, Write};
use crate::api::emulator::Emulator;
use crate::engine::DrawView;

/// Follows draws down the pipeline and on to the screens, and says why those that do not show are lost.
///
/// ```
/// use magpie_cmdlist::CommandList;
/// use magpie_cmdlist::strip::Strip;
/// use magpie_emu::{Cause, Why};
///
/// // A strip's positions are in pixels, so this triangle is smaller than one.
/// let mut list = CommandList::default();
/// list.triangular_strip(&Strip::new(&[-0.4, -0.4, 0.0, 0.4, -0.4, 0.0, 0.0, 0.4, 0.0]))?;
///
/// let verdicts = Why::of(&list)?;
/// assert_eq!(verdicts[0].cause(), Some(Cause::TooSmall));
/// # Ok::<(), magpie_emu::Error>(())
/// ```
///
/// To follow an emulator of your own, [`note`](Self::note) every command from its first, and [`observe`](Self::observe)
/// the draws in question and all after them. An emulator does none of this work unless it is asked.
#[derive(Default)]
pub struct Why {
    loaded: Loaded,
    old_depths: OldDepths,
    log: Log,
    repainter: Repainter,
    /// The draw that is about to be rendered.
    subject: Option<Subject>,
}

impl Why {
    /// How many more frames to follow after the last one in question. With double buffering, a screen shows a draw in
    /// a later frame than its own.
    pub const LATER_FRAMES: u64 = 2;

    /// Runs commands on a new emulator, ends their last frame, and gives the verdict on each draw.
    ///
    /// # Errors
    /// The first command that is refused.
    pub fn of(commands: impl IntoIterator<Item: Borrow<Command>>) -> Result<Vec<Verdict>, Error> {
        let (mut why, mut emulator) = (Self::default(), Emulator::new());
        for command in commands {
            why.note(&emulator, command.borrow());
            emulator.execute_around(command.borrow(), |draw| why.observe(draw))?;
        }
        why.note(&emulator, &Command::EndFrame);
        Ok(why.verdicts())
    }

    /// Notes a command that `emulator` is about to run.
    pub fn note(&mut self, emulator: &Emulator, command: &Command) {
        let write = Write::of(emulator, command);
        self.loaded.note(command, write.as_ref());
        self.old_depths.note(emulator, write.as_ref());
        if *command == Command::EndFrame {
            self.log.end_frame(emulator);
        } else if let Some(write) = write {
            self.log.add_write(emulator.findings.place, write);
        }
    }

    /// Follows a draw. Call it from [`Emulator::execute_around`].
    pub fn observe(&mut self, draw: &DrawView<'_>) {
        // The buffers are known only before the draw is rendered, and its textures are decoded only afterwards.
        if !draw.is_rendered() {
            self.subject = Some(self.repainter.prepare(draw));
        } else if let Some(subject) = self.subject.take() {
            let drawn = self.examine(draw, &subject);
            self.loaded.note_drawn(&draw.target);
            self.log.add_draw(drawn);
        }
    }

    /// The pixels that the fragments of the last draw fell on, in order.
    pub fn last_coverage(&self) -> &[PixelRun] {
        self.log.last_draw().map_or(&[], |drawn| &drawn.coverage)
    }

    /// The verdict on each draw that was observed, in order. Only the end of a frame shows the screens, so the pixels
    /// of a frame that has not ended count as visible while they stay in their buffer.
    pub fn verdicts(&self) -> Vec<Verdict> {
        walk::verdicts(&self.log)
    }

    fn examine(&mut self, view: &DrawView<'_>, subject: &Subject) -> Drawn {
        let fragments = Fragments::follow(view, subject, &mut self.repainter);
        let triangles = &subject.triangles;
        let mut dropped = BTreeMap::new();
        for number in (0..triangles.count()).filter(|&number| fragments.count == 0 || !triangles.is_kept(number)) {
            *dropped.entry(triangles.cause_of(number)).or_default() += 1;
        }
        let coverage = fragments.coverage(&view.target);
        let counts = DrawCounts {
            vertices: view.vertex_count() as u64,
            triangles: triangles.count() as u64,
            dropped: dropped.into_iter().collect(),
            fragments: fragments.count,
            rejected: fragments.rejected(),
            written: coverage.iter().filter(|run| run.is_written()).map(|run| run.pixels.len() as u64).sum(),
            visible: 0,
        };
        let inputs = self.loaded.inputs_of(view);
        let depths_left_by = self.old_depths.observe(view);
        let evidence =
            Evidence { view, subject, fragments: &fragments, counts: &counts, inputs: &inputs, depths_left_by };
        let loss = evidence.loss(&mut self.repainter);
        let missing = inputs.iter().flat_map(|input| input.missing()).collect();
        Drawn {
            verdict: Verdict { draw: view.number(), place: view.place(), counts, loss, missing },
            image: Placed::color_of(&view.target),
            textures: inputs.into_iter().filter(|it| it.content == MemoryContent::Texture).map(|it| it.range).collect(),
            coverage,
        }
    }
}
