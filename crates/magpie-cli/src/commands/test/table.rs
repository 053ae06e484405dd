//! The keys of `magpie.toml`, and the values that each takes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use magpie_dump::FrameRange;
use magpie_emu::{BufferKind, Screen};
use magpie_system::KeyScript;
use serde::Deserialize;
use toml::Spanned;

use crate::frames::Frames;
use crate::policy::Findings;
use crate::program;

/// The top of the file, or one of its `[case]` tables.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as [case.\"fog.ctf\"]")]
pub struct Table {
    pub frames: Option<FrameList>,
    pub buffers: Option<Vec<Buffer>>,
    pub tolerance: Option<Limits>,
    pub ignore: Option<Vec<Ignored>>,
    pub deny: Option<Vec<Findings>>,
    pub allow: Option<Vec<Findings>>,
    pub budget_ms: Option<Budget>,
    pub skip: Option<bool>,
    pub program: Option<PathBuf>,
    pub keys: Option<Keys>,
    pub sd: Option<PathBuf>,
    pub text: Option<Texts>,
    pub slider: Option<Slider>,
    pub args: Option<String>,
    pub font: Option<PathBuf>,
    pub stall_limit: Option<Seconds>,
    #[serde(default)]
    pub case: BTreeMap<Spanned<String>, Table>,
}

impl Table {
    /// Its paths are written from `folder`, where the file lies.
    pub fn resolve_paths(&mut self, folder: &Path) {
        for path in [&mut self.program, &mut self.sd, &mut self.font].into_iter().flatten() {
            *path = folder.join(&path);
        }
    }
}

/// The frames to compare. There is at least one.
#[derive(Clone, Deserialize)]
#[serde(try_from = "WrittenFrames")]
pub struct FrameList(Vec<FrameRange>);

impl FrameList {
    pub fn contains(&self, frame: u64) -> bool {
        self.0.iter().any(|range| (range.first..=range.last).contains(&frame))
    }

    /// The frames that must run to reach them all.
    pub fn span(&self) -> FrameRange {
        FrameRange { first: 0, last: self.0.iter().map(|range| range.last).max().unwrap_or_default() }
    }

    /// The same for a program, which may never end. A range without an end is as long as it is for `--frames`.
    pub fn span_of_program(&self) -> FrameRange {
        let ends = self.0.iter().map(|&range| Frames::from(range).ending_after(program::DEFAULT_FRAMES).last());
        FrameRange { first: 0, last: ends.max().unwrap_or_default() }
    }

    /// The latest frame that the list names. A range without an end names only its first.
    pub fn last_named(&self) -> u64 {
        let named = self.0.iter().map(|range| if range.last == u64::MAX { range.first } else { range.last });
        named.max().unwrap_or_default()
    }
}

/// A bare 3 is refused, as it could be a frame or a number of frames.
#[derive(Deserialize)]
#[serde(untagged, expecting = r#"expected frames in quotes, as "3" or "0..3", or a list such as [3, 60, "90..93"]"#)]
enum WrittenFrames {
    Range(String),
    List(Vec<ListedFrames>),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum ListedFrames {
    One(u64),
    Range(String),
}

impl TryFrom<WrittenFrames> for FrameList {
    type Error = &'static str;

    fn try_from(written: WrittenFrames) -> Result<Self, Self::Error> {
        let list = match written {
            WrittenFrames::Range(text) => vec![ListedFrames::Range(text)],
            WrittenFrames::List(list) if list.is_empty() => return Err("this holds no frame"),
            WrittenFrames::List(list) => list,
        };
        let ranges = list.into_iter().map(|listed| match listed {
            ListedFrames::One(frame) => Ok(FrameRange { first: frame, last: frame }),
            ListedFrames::Range(text) => text.parse(),
        });
        ranges.collect::<Result<_, _>>().map(Self)
    }
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table such as { channel = 1, pixels = 20 }")]
pub struct Limits {
    pub channel: u8,
    pub pixels: u64,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { x = 0, y = 0, width = 64, height = 16 }")]
pub struct Ignored {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
    pub screen: Option<ScreenName>,
}

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct ScreenName(pub Screen);

impl TryFrom<String> for ScreenName {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let screen = Screen::ALL.iter().find(|screen| screen.name().eq_ignore_ascii_case(text.trim()));
        screen.copied().map(Self).ok_or("expected top, top_right or bottom")
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Buffer(pub BufferKind);

impl TryFrom<String> for Buffer {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let kind = BufferKind::ALL.iter().find(|kind| kind.name().eq_ignore_ascii_case(text.trim()));
        kind.copied().map(Self).ok_or("expected color, depth or stencil")
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub struct Budget(pub f64);

impl TryFrom<f64> for Budget {
    type Error = &'static str;

    fn try_from(milliseconds: f64) -> Result<Self, Self::Error> {
        (milliseconds > 0.0).then_some(Self(milliseconds)).ok_or("expected milliseconds above 0, such as 16.7")
    }
}

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Keys {
    pub script: KeyScript,
    pub text: String,
}

impl TryFrom<String> for Keys {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Ok(Self { script: text.parse::<KeyScript>().map_err(|cause| cause.to_string())?, text })
    }
}

/// What is typed each time that the software keyboard opens.
#[derive(Deserialize)]
#[serde(untagged, expecting = r#"expected text in quotes, or a list such as ["Ada", "42"]"#)]
pub enum Texts {
    One(String),
    Several(Vec<String>),
}

impl Texts {
    pub fn to_vec(&self) -> Vec<String> {
        match self {
            Self::One(text) => vec![text.clone()],
            Self::Several(texts) => texts.clone(),
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub struct Slider(pub f32);

impl TryFrom<f64> for Slider {
    type Error = &'static str;

    fn try_from(depth: f64) -> Result<Self, Self::Error> {
        program::parse_slider(&depth.to_string()).map(Self)
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub struct Seconds(pub Duration);

impl TryFrom<f64> for Seconds {
    type Error = String;

    fn try_from(seconds: f64) -> Result<Self, String> {
        program::parse_seconds(&seconds.to_string()).map(Self)
    }
}
