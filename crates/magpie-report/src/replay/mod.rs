//! One page that steps through a replay, draw by draw.
//!
//! The page holds compressed blobs, and its script unpacks each only when it is looked at. `assets/report/data.js`
//! describes them from the other side.

mod cost;
mod coverage;
mod findings;
mod frame;
mod geometry;
mod resources;
mod state;
mod targets;
mod verdicts;

use std::{fmt, io};

use askama::Template;
use magpie_emu::timing::FrameCost;
use magpie_emu::{Command, DrawView, Emulator, Finding, Picture, Screen, Verdict, Why};
use serde_json::json;

use self::findings::Tally;
use self::frame::{Frame, Seen, Summary};
use self::geometry::VertexBudget;
use self::resources::Resources;
use self::state::State;
use crate::blobs::{self, Blob, Blobs};
use crate::script;

/// A report in the making.
///
/// ```
/// use magpie_emu::{Command, Emulator, Options};
/// use magpie_report::Report;
///
/// let mut emulator = Emulator::with_options(&Options::default().timing(true));
/// let mut report = Report::new("game.mgd");
/// for command in [Command::EndFrame] {
///     report.note(&emulator, &command);
///     emulator.execute_around(&command, |draw| report.observe(draw))?;
///     if command == Command::EndFrame {
///         report.end_frame(0, [], emulator.frame_cost())?;
///     }
/// }
/// let mut page = Vec::new();
/// report.write(emulator.findings(), &mut page)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Report {
    title: String,
    blobs: Blobs,
    resources: Resources,
    state: State,
    frame: Frame,
    /// The summary of each finished frame.
    frames: Vec<Summary>,
    why: Why,
    /// Whether `why` is told of commands. If not, it knows of no clears or screens, and each frame is judged alone.
    follows_commands: bool,
    /// The verdicts on the frames that have been judged alone.
    verdicts: Vec<Verdict>,
    tally: Tally,
    vertex_budget: VertexBudget,
    refusal: Option<TooLarge>,
}

/// A report would be more than a browser can open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TooLarge {
    /// One frame has too many draws, or they change too many pixels.
    Frame,
    /// The frames are too much together.
    Page,
}

impl fmt::Display for TooLarge {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (draws, pixels, page) = (frame::MAX_DRAWS, frame::MAX_PIXEL_BYTES >> 20, blobs::MAX_BYTES >> 20);
        match self {
            Self::Frame => {
                write!(out, "a report holds {draws} draws and {pixels} MiB of changed pixels a frame at most")
            }
            Self::Page => write!(out, "a report holds {page} MiB of compressed data at most: choose fewer frames"),
        }
    }
}

impl std::error::Error for TooLarge {}

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    title: &'a str,
    blobs: Vec<Blob<'a>>,
    index: usize,
    script: String,
}

impl Report {
    /// An empty report. The title may be any text.
    pub fn new(title: &str) -> Self {
        let state = State::default();
        Self {
            title: title.into(),
            blobs: Blobs::default(),
            resources: Resources::default(),
            frame: Frame::new(&state),
            state,
            frames: Vec::new(),
            why: Why::default(),
            follows_commands: false,
            verdicts: Vec::new(),
            tally: Tally::default(),
            vertex_budget: VertexBudget::default(),
            refusal: None,
        }
    }

    /// Notes a command that `emulator` is about to run. Given every command, those of frames that it leaves out too,
    /// the report can follow pixels from their draws to the screens. Given none, it follows them to the end of their
    /// frame.
    pub fn note(&mut self, emulator: &Emulator, command: &Command) {
        self.follows_commands = true;
        self.why.note(emulator, command);
        self.tally.update(emulator.findings());
    }

    /// Records a draw. Call it from [`Emulator::execute_around`].
    pub fn observe(&mut self, draw: &DrawView<'_>) {
        if self.refusal.is_some() {
            return;
        }
        self.why.observe(draw);
        if draw.is_rendered() {
            let seen = Seen {
                changes: self.state.update(draw),
                used: self.resources.of(draw, &mut self.blobs),
                findings: self.tally.raised_by(draw),
                coverage: self.why.last_coverage(),
            };
            self.frame.add_draw(draw, seen, &mut self.vertex_budget, &mut self.blobs);
        } else {
            self.frame.prepare(draw, &mut self.blobs);
        }
        self.refusal = self.check().err();
    }

    /// Follows a draw of one of the [few frames](Why::LATER_FRAMES) after the report's last, without recording it.
    pub fn observe_later(&mut self, draw: &DrawView<'_>) {
        self.why.observe(draw);
    }

    /// Ends a frame, with what its screens show and what it cost.
    ///
    /// # Errors
    /// The report has passed a limit.
    pub fn end_frame(
        &mut self,
        number: u64,
        screens: impl IntoIterator<Item = (Screen, Picture)>,
        cost: Option<&FrameCost>,
    ) -> Result<(), TooLarge> {
        self.refusal.map_or(Ok(()), Err)?;
        let screen = |(screen, picture): (Screen, Picture)| {
            let (picture, sources) = (self.blobs.add_picture(&picture), self.why.sources_of(screen));
            let sources: Vec<_> =
                sources.iter().map(|source| coverage::store_source(source, &mut self.blobs)).collect();
            json!({ "name": screen.name(), "picture": picture, "sources": sources })
        };
        let screens = screens.into_iter().map(screen).collect();
        let frame = std::mem::replace(&mut self.frame, Frame::new(&self.state));
        self.frames.push(frame.finish(number, screens, cost, &mut self.blobs));
        if !self.follows_commands {
            self.verdicts.extend(std::mem::take(&mut self.why).verdicts());
        }
        self.check()
    }

    /// Writes the page, with the frames that have ended.
    ///
    /// # Errors
    /// Those of `out`.
    pub fn write(mut self, findings: &[Finding], mut out: impl io::Write) -> io::Result<()> {
        let recorded = self.blobs.count();
        self.verdicts.extend(self.why.verdicts());
        verdicts::store(&self.verdicts, &mut self.frames, &mut self.blobs);
        let index = self.blobs.add_json(&json!({
            "frames": self.frames,
            "slots": self.state.slots(),
            "stages": cost::stage_names(),
            "findings": findings.iter().map(findings::describe).collect::<Vec<_>>(),
        }));
        // The page needs these last blobs first, and shows its first frame while the browser still reads the others.
        let mut blobs = self.blobs.in_order();
        blobs.rotate_left(recorded);
        Page { title: &self.title, blobs, index, script: script::of_report() }.write_into(&mut out)
    }

    fn check(&self) -> Result<(), TooLarge> {
        match (self.frame.is_too_large(), self.blobs.is_too_large()) {
            (true, _) => Err(TooLarge::Frame),
            (_, true) => Err(TooLarge::Page),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use magpie_dump::Dump;

    use super::*;

    #[test]
    fn without_commands_a_frame_does_not_overwrite_the_one_before() {
        let script = "clear 0 0 0\ntriangular_strip {\n200 40 0\n300 200 0\n100 200 0\n}\nend_frame\n".repeat(2);
        let (mut emulator, mut report) = (Emulator::new(), Report::new("two frames"));
        for command in Dump::from_reader("script", std::io::Cursor::new(script), None).unwrap().map(Result::unwrap) {
            emulator.execute_around(&command, |draw| report.observe(draw)).unwrap();
            if command == Command::EndFrame {
                report.end_frame(report.frames.len() as u64, [], None).unwrap();
            }
        }
        assert_eq!(report.verdicts.iter().map(Verdict::cause).collect::<Vec<_>>(), [None, None]);
    }
}
