//! `magpie pixel`: why a pixel has its colour.

mod json;
mod text;

use std::collections::BTreeSet;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use magpie_emu::{BufferKind, Command, Emulator, PixelHistory, PixelSearch, Screen, Verdict, Why};

use crate::arguments::Host;
use crate::frames::Frames;
use crate::input::Input;
use crate::replay::Replay;
use crate::{findings, follow, output};

const EXAMPLES: &str = "\
Examples:
  magpie pixel game.ctf 200 120
  magpie pixel game.ctf 16 32 --screen bottom --frame 41 --json";

/// Show each fragment that fell on a pixel, and what became of it
///
/// X and Y count from the top left of the picture that `magpie run` writes. The pixel is followed back through display
/// transfers and texture copies to the colour buffer, as far as the last time that it was cleared.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The column, from 0 at the left
    x: u32,
    /// The row, from 0 at the top
    y: u32,
    /// The screen that shows the pixel [default: the first in use]
    #[arg(long, value_parser = screen_parser(), ignore_case = true)]
    screen: Option<Screen>,
    /// Take the pixel from the last draw's render buffers, and not from a screen
    #[arg(long, conflicts_with = "screen")]
    target: bool,
    /// The frame that shows it, counted from 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    frame: u64,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    host: Host,
}

fn screen_parser() -> impl TypedValueParser<Value = Screen> {
    PossibleValuesParser::new(Screen::ALL.iter().map(|screen| screen.name())).try_map(|name| {
        Screen::ALL.iter().copied().find(|screen| screen.name().eq_ignore_ascii_case(&name)).ok_or("no such screen")
    })
}

/// A pixel of a screen or of the last draw's target, and how it came to be.
struct Shown {
    name: String,
    frame: u64,
    screen: Option<Screen>,
    position: [u32; 2],
    color: [u8; 3],
    history: PixelHistory,
    /// The draws that do not show, as far as they bear on this pixel.
    lost: Vec<Verdict>,
}

pub fn execute(arguments: &Arguments) -> Result<ExitCode> {
    // The input runs twice, and a pipe can be read only once.
    let mut kept = (!arguments.input.can_reopen()).then(Vec::new);
    let mut shown = arguments.search(|command| kept.iter_mut().for_each(|kept| kept.push(command.clone())))?;
    let mut emulator = arguments.host.emulator();
    let mut probe = |emulator: &mut Emulator, command: &Command| {
        emulator.execute_around(command, |draw| shown.history.observe(draw))
    };
    match kept {
        Some(commands) => commands.iter().try_for_each(|command| probe(&mut emulator, command))?,
        None => {
            let mut replay = Replay::reopen(&arguments.input, Frames::only(arguments.frame))?;
            while !replay.is_over()
                && let Some((_, command)) = replay.next_command_for(&emulator)?
            {
                probe(&mut emulator, &command)?;
            }
        }
    }
    shown.keep_relevant_losses();
    if arguments.json { output::print_json(&json::shown(&shown)) } else { output::print(text::shown(&shown)) }?;
    Ok(ExitCode::SUCCESS)
}

impl Arguments {
    /// Runs the input to the end of the frame, and hands on each command.
    fn search(&self, mut spent: impl FnMut(&Command)) -> Result<Shown> {
        let mut replay = Replay::open(&self.input, Frames::only(self.frame))?;
        let (mut emulator, mut search, mut why) = (self.host.emulator(), PixelSearch::default(), Why::default());
        while !replay.is_over()
            && let Some((frame, command)) = replay.next_command_for(&emulator)?
        {
            search.note(&emulator, &command);
            let may_be_on_screen = frame.saturating_add(Why::LATER_FRAMES) >= self.frame;
            let outcome = follow::step(&mut why, &mut emulator, &command, may_be_on_screen.then_some(0));
            outcome.map_err(|refusal| replay.error_here(refusal))?;
            spent(&command);
        }
        findings::require_complete(replay.name(), emulator.findings())?;
        let shown =
            self.find(&emulator, &search).with_context(|| format!("{}, frame {}", replay.name(), self.frame))?;
        follow::look_ahead(&mut replay, &mut emulator, |emulator, command| {
            follow::step(&mut why, emulator, &command, Some(0)).map(drop)
        });
        Ok(Shown { lost: why.verdicts().into_iter().filter(|verdict| verdict.loss.is_some()).collect(), ..shown })
    }

    fn find(&self, emulator: &Emulator, search: &PixelSearch) -> Result<Shown> {
        let Self { x, y, frame, .. } = *self;
        let (screen, picture, history) = if self.target {
            let picture = emulator.buffer(BufferKind::Color).context("nothing has been drawn to a colour buffer")?;
            (None, picture, search.history_in_target(emulator, [x, y]))
        } else {
            let is_asked = |(screen, _): &(Screen, _)| self.screen.is_none_or(|asked| asked == *screen);
            let (screen, picture) = emulator.pictures().find(is_asked).ok_or_else(|| match self.screen {
                Some(screen) => anyhow!("the {} screen is not in use", screen.name()),
                None => anyhow!("no screen is in use, and nothing has been drawn"),
            })?;
            (Some(screen), picture, search.history(emulator, screen, [x, y]))
        };
        let ([red, green, blue, _], history) = picture.pixel(x, y).zip(history).with_context(|| {
            let (name, width, height) = (screen.map_or("target's", Screen::name), picture.width(), picture.height());
            format!("there is no pixel {x}, {y}: the {name} picture is {width}×{height}")
        })?;
        let name = self.input.file.display().to_string();
        Ok(Shown { name, frame, screen, position: [x, y], color: [red, green, blue], history, lost: Vec::new() })
    }
}

impl Shown {
    /// Keeps the lost draws that lie over the pixel. If no draw at all does, any of the frame's may be the one that was
    /// meant to.
    fn keep_relevant_losses(&mut self) {
        let mut draws = BTreeSet::new();
        collect_draws(&self.history, &mut draws);
        let is_candidate = |verdict: &Verdict| draws.is_empty() && verdict.place.frame == self.frame;
        self.lost.retain(|verdict| draws.contains(&verdict.draw) || is_candidate(verdict));
    }
}

fn collect_draws(history: &PixelHistory, draws: &mut BTreeSet<u64>) {
    draws.extend(history.fragments.iter().map(|fragment| fragment.draw));
    draws.extend(history.misses.iter().map(|miss| miss.draw));
    history.origin.iter().flat_map(|origin| &origin.sources).for_each(|source| collect_draws(source, draws));
}
