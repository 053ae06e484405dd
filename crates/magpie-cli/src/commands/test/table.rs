//! The keys of `magpie.toml`, and the values that each takes.

use std::collections::BTreeMap;
use std::path::PathBuf;

use magpie_dump::FrameRange;
use magpie_emu::{BufferKind, Screen};
use serde::Deserialize;
use toml::Spanned;

use crate::policy::Findings;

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
    #[serde(default)]
    pub case: BTreeMap<Spanned<String>, Table>,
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
