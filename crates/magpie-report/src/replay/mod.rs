//! One page that steps through a replay, draw by draw.
//!
//! The page holds compressed blobs, and its script unpacks each only when it is looked at. `assets/report/data.js`
//! describes them from the other side.

mod blobs;
mod cost;
mod frame;
mod patch;
mod resources;
mod state;

use std::{fmt, io};

use askama::Template;
use magpie_emu::timing::FrameCost;
use magpie_emu::{DrawView, Finding, Picture, Screen};
use serde_json::{Value, json};

use self::blobs::Blobs;
use self::frame::Frame;
use self::resources::Resources;
use self::state::State;

/// The modules of the page's script, each after those that it imports.
const MODULES: [&str; 8] = [
    include_str!("../../assets/report/data.js"),
    include_str!("../../assets/report/dom.js"),
    include_str!("../../assets/report/pixels.js"),
    include_str!("../../assets/report/state.js"),
    include_str!("../../assets/report/panels.js"),
    include_str!("../../assets/report/lists.js"),
    include_str!("../../assets/report/viewer.js"),
    include_str!("../../assets/report/main.js"),
];

/// A report in the making.
///
/// ```
/// use magpie_emu::{Command, Emulator, Options};
/// use magpie_report::Report;
///
/// let mut emulator = Emulator::with_options(&Options::default().timing(true));
/// let mut report = Report::new("game.mgd");
/// for command in [Command::EndFrame] {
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
    frames: Vec<Value>,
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
    blobs: Vec<&'a str>,
    index: usize,
    script: String,
}

impl Report {
    /// An empty report. The title may be any text.
    pub fn new(title: &str) -> Self {
        let (blobs, resources, state, frames, refusal) = Default::default();
        Self { title: title.into(), blobs, resources, frame: Frame::new(&state), state, frames, refusal }
    }

    /// Records a draw. Call it from [`Emulator::execute_around`](magpie_emu::Emulator::execute_around).
    pub fn observe(&mut self, draw: &DrawView<'_>) {
        if self.refusal.is_some() {
            return;
        }
        if draw.is_rendered() {
            self.frame.add_draw(draw, self.state.update(draw), self.resources.of(draw, &mut self.blobs));
        } else {
            self.frame.prepare(draw);
        }
        self.refusal = self.check().err();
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
        let screen = |(screen, picture): (Screen, _)| json!({ "name": screen.name(), "picture": self.blobs.add_picture(&picture) });
        let screens = screens.into_iter().map(screen).collect();
        let frame = std::mem::replace(&mut self.frame, Frame::new(&self.state));
        self.frames.push(frame.finish(number, screens, cost, &mut self.blobs));
        self.check()
    }

    /// Writes the page, with the frames that have ended.
    ///
    /// # Errors
    /// Those of `out`.
    pub fn write(mut self, findings: &[Finding], mut out: impl io::Write) -> io::Result<()> {
        let index = self.blobs.add_json(&json!({
            "frames": self.frames,
            "slots": self.state.slots(),
            "stages": cost::stage_names(),
            "findings": findings.iter().map(finding).collect::<Value>(),
        }));
        // Joined into one module, they have nothing left to import.
        let lines = MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
        let script = lines.collect::<Vec<_>>().join("\n");
        Page { title: &self.title, blobs: self.blobs.in_order(), index, script }.write_into(&mut out)
    }

    fn check(&self) -> Result<(), TooLarge> {
        match (self.frame.is_too_large(), self.blobs.is_too_large()) {
            (true, _) => Err(TooLarge::Frame),
            (_, true) => Err(TooLarge::Page),
            _ => Ok(()),
        }
    }
}

fn finding(Finding { code, place, subject, message, count, .. }: &Finding) -> Value {
    json!({
        "code": code.name(),
        "severity": code.severity().name(),
        "message": message,
        "place": place.to_string(),
        "subject": subject.map(|subject| subject.to_string()),
        "frame": place.frame,
        "draw": place.draw,
        "count": count,
        "effect": code.effect(),
        "remedy": code.remedy(),
    })
}
