//! `magpie pixel`: why a pixel has its colour.

mod json;
mod text;

use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use magpie_emu::{Command, Emulator, PixelHistory, PixelSearch, Screen};

use crate::arguments::Host;
use crate::frames::Frames;
use crate::input::Input;
use crate::output;
use crate::replay::Replay;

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

/// A pixel of a screen, and how it came to be.
struct Shown {
    frame: u64,
    screen: Screen,
    position: [u32; 2],
    color: [u8; 3],
    history: PixelHistory,
}

pub fn execute(arguments: &Arguments) -> Result<ExitCode> {
    // The dump runs twice, and a pipe can be read only once.
    let mut kept = (arguments.input.file.to_str() == Some("-") || !arguments.input.file.is_file()).then(Vec::new);
    let mut shown = arguments.search(|command| kept.as_mut().map_or((), |kept| kept.push(command)))?;
    let mut emulator = arguments.host.emulator();
    let mut probe = |command: &Command| emulator.execute_around(command, |draw| shown.history.observe(draw));
    match kept {
        Some(commands) => commands.iter().try_for_each(probe)?,
        None => {
            let mut replay = Replay::open(&arguments.input, Frames::only(arguments.frame))?;
            while let Some((_, command)) = replay.next_command()? {
                probe(&command)?;
            }
        }
    }
    if arguments.json { output::print_json(&json::shown(&shown)) } else { output::print(text::shown(&shown)) }?;
    Ok(ExitCode::SUCCESS)
}

impl Arguments {
    /// Runs the dump to the end of the frame, and hands on each command.
    fn search(&self, mut spent: impl FnMut(Command)) -> Result<Shown> {
        let mut replay = Replay::open(&self.input, Frames::only(self.frame))?;
        let (mut emulator, mut search) = (self.host.emulator(), PixelSearch::default());
        while let Some((_, command)) = replay.next_command()? {
            search.note(&emulator, &command);
            replay.execute(&mut emulator, &command)?;
            spent(command);
        }
        self.find(&emulator, &search).with_context(|| format!("{}, frame {}", replay.name(), self.frame))
    }

    fn find(&self, emulator: &Emulator, search: &PixelSearch) -> Result<Shown> {
        let Self { x, y, frame, .. } = *self;
        let mut pictures = emulator.pictures().filter(|(screen, _)| self.screen.is_none_or(|asked| asked == *screen));
        let (screen, picture) = pictures.next().ok_or_else(|| match self.screen {
            Some(screen) => anyhow!("the {} screen is not in use", screen.name()),
            None => anyhow!("no screen is in use, and nothing has been drawn"),
        })?;
        let ([red, green, blue, _], history) =
            picture.pixel(x, y).zip(search.history(emulator, screen, [x, y])).with_context(|| {
                format!(
                    "there is no pixel {x}, {y}: the {} picture is {}×{}",
                    screen.name(),
                    picture.width(),
                    picture.height()
                )
            })?;
        Ok(Shown { frame, screen, position: [x, y], color: [red, green, blue], history })
    }
}
