//! The options that say what a program finds when it starts, and what the player does.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;
use magpie_system::{Font, KeyScript, Settings, limits};

use super::{card, read_at_most};
use crate::output::protect;

const LONGEST_STALL_SECONDS: f64 = 3600.0;

// What a program finds when it starts.
#[derive(Args, Clone, Default, PartialEq)]
#[group(id = "program_options")]
pub struct Options {
    /// Press keys and touch the screen at frames, such as "A@30 L+UP@40..60 160x120@90"
    #[arg(long, value_name = "SCRIPT", help_heading = "Programs")]
    pub keys: Option<KeyScript>,
    /// Start the SD card as a copy of this folder, which is never written [default: an empty card]
    #[arg(long, value_name = "DIR", help_heading = "Programs")]
    pub sd: Option<PathBuf>,
    /// Type this into the software keyboard; repeat it for each time that the keyboard opens
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, help_heading = "Programs")]
    pub text: Vec<String>,
    /// Set the 3D slider, from 0 to 1 [default: 0]
    #[arg(long, value_name = "DEPTH", value_parser = parse_slider, help_heading = "Programs")]
    pub slider: Option<f32>,
    /// Give main these arguments, which are split as a shell would
    #[arg(long, value_name = "ARGS", allow_hyphen_values = true, help_heading = "Programs")]
    pub args: Option<String>,
    /// Use this .bcfnt as the system font [default: one drawn from Roboto]
    #[arg(long, value_name = "FILE", help_heading = "Programs")]
    pub font: Option<PathBuf>,
    /// Fail a program that shows no frame for this much emulated time [default: 10, and 60 in exec]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, help_heading = "Programs")]
    pub stall_limit: Option<Duration>,
    /// The file that the program stands in for, and whose path on the SD card it takes.
    #[arg(skip)]
    pub stands_for: Option<PathBuf>,
}

impl Options {
    /// The settings for the program in `file`. `more_arguments` follow those of `--args`.
    pub fn settings(&self, file: &Path, more_arguments: &[String]) -> Result<Settings> {
        let arguments = shlex::split(self.args.as_deref().unwrap_or_default());
        let arguments = arguments.context("the program's arguments end inside quotes, or after a backslash")?;
        let mut settings = Settings::default()
            .keys(self.keys.clone().unwrap_or_default())
            .texts(&self.text)
            .slider(self.slider.unwrap_or_default())
            .arguments(arguments.iter().chain(more_arguments))
            .stall_limit(self.stall_limit.unwrap_or(limits::STALL));
        if let Some(font) = &self.font {
            settings = settings.font(read_font(font)?);
        }
        if let Some(folder) = &self.sd {
            settings = settings.card(card::copy_of(folder)?);
            if let Some(path) = card::path_on_card(self.stands_for.as_deref().unwrap_or(file), folder) {
                settings = settings.path(path);
            }
        }
        Ok(settings)
    }
}

fn read_font(path: &Path) -> Result<Font> {
    protect(path);
    // A dump of a console's font has a header before the font.
    let bytes = File::open(path).and_then(|file| read_at_most(file, 2 * limits::FONT_BYTES));
    let bytes = bytes.with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Font::from_bytes(&path.display().to_string(), &bytes)?)
}

pub fn parse_slider(text: &str) -> Result<f32, &'static str> {
    let depth = text.trim().parse().ok().filter(|depth| (0.0..=1.0).contains(depth));
    depth.ok_or("expected a number from 0 to 1, such as 0.5")
}

pub fn parse_seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().trim_end_matches('s').parse().ok();
    let seconds = seconds.filter(|&seconds| seconds > 0.0 && seconds <= LONGEST_STALL_SECONDS);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| format!("expected seconds, above 0 and up to {LONGEST_STALL_SECONDS}"))
}
