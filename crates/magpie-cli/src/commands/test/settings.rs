//! `magpie.toml`.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};
use magpie_emu::{BufferKind, Code, Screen, Severity};
use magpie_snapshot::{Region, Tolerance};
use serde::Deserialize;
use toml::Spanned;
use wildmatch::WildMatch;

use crate::frames::Frames;

const MOST_BYTES: u64 = 1 << 20;

/// What applies to one case.
#[derive(Default)]
pub struct Settings {
    pub skip: bool,
    pub frames: Frames,
    pub buffers: Vec<BufferKind>,
    pub budget_ms: Option<f64>,
    tolerance: Limits,
    ignore: Vec<Ignored>,
    deny: Vec<Findings>,
    allow: Vec<Findings>,
}

impl Settings {
    pub fn denies(&self, code: Code) -> bool {
        let covers = |list: &[Findings]| list.iter().any(|findings| findings.include(code));
        covers(&self.deny) && !covers(&self.allow)
    }

    /// The tolerance for the screen or buffer called `view`.
    pub fn tolerance(&self, view: &str) -> Tolerance {
        let limits = Tolerance::default().channel(self.tolerance.channel).pixels(self.tolerance.pixels);
        let ignored =
            self.ignore.iter().filter(|ignored| ignored.screen.as_ref().is_none_or(|only| only.0.name() == view));
        ignored.fold(limits, |tolerance, &Ignored { x, y, width, height, .. }| {
            tolerance.ignore(Region { x, y, width, height })
        })
    }
}

/// The file's top level, and then its `[case]` tables in order, each with the names that it applies to.
pub struct Configuration(Vec<(WildMatch, Table)>);

impl Configuration {
    /// Reads the file, if there is one. Each `[case]` table must apply to one of `names`.
    pub fn read(path: &Path, names: &[String]) -> Result<Self> {
        let read = || match fs::metadata(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Self(Vec::new())),
            Ok(file) if file.len() > MOST_BYTES => bail!("the file is past the limit of {MOST_BYTES} bytes"),
            _ => Self::parse(&fs::read_to_string(path)?, names),
        };
        read().with_context(|| path.display().to_string())
    }

    fn parse(text: &str, names: &[String]) -> Result<Self> {
        let mut top: Table = toml::from_str(text)?;
        let mut cases: Vec<_> = std::mem::take(&mut top.case).into_iter().collect();
        cases.sort_by_key(|(pattern, _)| pattern.span().start);
        let mut tables = vec![(WildMatch::new("*"), top)];
        for (key, table) in cases {
            let line = || text[..key.span().start].matches('\n').count() + 1;
            let pattern = WildMatch::new(key.get_ref());
            ensure!(table.case.is_empty(), "line {}: a case cannot hold other cases", line());
            ensure!(
                names.iter().any(|name| pattern.matches(name)),
                "line {}: `{key}` matches no dump; it is compared with whole names, such as `{}`",
                line(),
                names[0]
            );
            tables.push((pattern, table));
        }
        Ok(Self(tables))
    }

    /// Each key comes from the last table that applies and has it.
    pub fn settings_of(&self, name: &str) -> Settings {
        let tables = self.0.iter().filter(|(pattern, _)| pattern.matches(name));
        tables.fold(Settings::default(), |earlier, (_, table)| Settings {
            skip: table.skip.unwrap_or(earlier.skip),
            frames: table.frames.unwrap_or(earlier.frames),
            buffers: table.buffers.as_ref().map_or(earlier.buffers, |all| all.iter().map(|it| it.0).collect()),
            budget_ms: table.budget_ms.map(|budget| budget.0).or(earlier.budget_ms),
            tolerance: table.tolerance.unwrap_or(earlier.tolerance),
            ignore: table.ignore.clone().unwrap_or(earlier.ignore),
            deny: table.deny.clone().unwrap_or(earlier.deny),
            allow: table.allow.clone().unwrap_or(earlier.allow),
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as [case.\"fog.ctf\"]")]
struct Table {
    frames: Option<Frames>,
    buffers: Option<Vec<Buffer>>,
    tolerance: Option<Limits>,
    ignore: Option<Vec<Ignored>>,
    deny: Option<Vec<Findings>>,
    allow: Option<Vec<Findings>>,
    budget_ms: Option<Budget>,
    skip: Option<bool>,
    #[serde(default)]
    case: BTreeMap<Spanned<String>, Table>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table such as { channel = 1, pixels = 20 }")]
struct Limits {
    channel: u8,
    pixels: u64,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { x = 0, y = 0, width = 64, height = 16 }")]
struct Ignored {
    x: u32,
    y: u32,
    width: u32,
    height: u32,
    screen: Option<ScreenName>,
}

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
struct ScreenName(Screen);

impl TryFrom<String> for ScreenName {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let screen = Screen::ALL.iter().find(|screen| screen.name().eq_ignore_ascii_case(text.trim()));
        screen.copied().map(Self).ok_or("expected top, top_right or bottom")
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Buffer(BufferKind);

impl TryFrom<String> for Buffer {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let kind = BufferKind::ALL.iter().find(|kind| kind.name().eq_ignore_ascii_case(text.trim()));
        kind.copied().map(Self).ok_or("expected color, depth or stencil")
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
struct Budget(f64);

impl TryFrom<f64> for Budget {
    type Error = &'static str;

    fn try_from(milliseconds: f64) -> Result<Self, Self::Error> {
        (milliseconds > 0.0).then_some(Self(milliseconds)).ok_or("expected milliseconds above 0, such as 16.7")
    }
}

/// An entry of `deny` or `allow`.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
enum Findings {
    Of(Severity),
    Named(Code),
}

impl Findings {
    fn include(self, code: Code) -> bool {
        match self {
            Self::Of(severity) => code.severity() == severity,
            Self::Named(named) => code == named,
        }
    }
}

impl TryFrom<String> for Findings {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let severities = [Severity::Error, Severity::Warning, Severity::Note];
        match severities.into_iter().find(|severity| severity.name().eq_ignore_ascii_case(text.trim())) {
            Some(severity) => Ok(Self::Of(severity)),
            None => {
                text.parse().map(Self::Named).map_err(|unknown| format!("{unknown}; expected a code, error or warning"))
            }
        }
    }
}
