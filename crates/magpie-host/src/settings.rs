//! The environment variables.

use std::env;
use std::num::NonZeroUsize;
use std::path::{self, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result};
use magpie_dump::limits;
use magpie_emu::Code;
use magpie_system::KeyScript;

const MAX_THREADS: NonZeroUsize = NonZeroUsize::new(256).unwrap();

pub struct Settings {
    pub frames: u64,
    /// The folder for pictures, unless none are wanted.
    pub out: Option<PathBuf>,
    pub dump: Option<PathBuf>,
    pub keys: KeyScript,
    /// The errors that do not fail the program.
    pub allowed: Vec<Code>,
    pub slider: f32,
    pub threads: NonZeroUsize,
}

impl Settings {
    pub fn from_environment() -> Result<Self> {
        Ok(Self {
            frames: number("MAGPIE_FRAMES", 1, limits::FRAMES)?,
            out: path("MAGPIE_OUT", "frames")?,
            dump: path("MAGPIE_DUMP", "")?,
            keys: text("MAGPIE_KEYS").parse().context("MAGPIE_KEYS")?,
            allowed: codes("MAGPIE_ALLOW")?,
            slider: number("MAGPIE_SLIDER", 0.0, 1.0)?,
            threads: number("MAGPIE_THREADS", NonZeroUsize::MIN, MAX_THREADS)?,
        })
    }
}

fn text(name: &str) -> String {
    env::var_os(name).unwrap_or_default().to_string_lossy().trim().to_owned()
}

fn codes(name: &'static str) -> Result<Vec<Code>> {
    let text = text(name);
    let words = text.split(|letter: char| letter.is_whitespace() || letter == ',').filter(|word| !word.is_empty());
    words.map(|word| word.parse().context(name)).collect()
}

/// The number in a variable, or `least` if it is unset or blank.
fn number<T: FromStr + PartialOrd + Copy + std::fmt::Display>(name: &str, least: T, most: T) -> Result<T> {
    let text = text(name);
    let value = if text.is_empty() { Some(least) } else { text.parse().ok() };
    value
        .filter(|value| (least..=most).contains(value))
        .with_context(|| format!("{name}: expected a number from {least} to {most}, not {text:?}"))
}

/// The path in a variable, unless it is empty. It is made absolute, as the program may change its directory.
fn path(name: &'static str, default: &str) -> Result<Option<PathBuf>> {
    let given = Some(env::var_os(name).unwrap_or(default.into())).filter(|path| !path.is_empty());
    given.map(path::absolute).transpose().context(name)
}
