//! The commands of a dump or a program in order, frame by frame, with a progress bar.

use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use magpie_dump::{Command, Dump, Form};
use magpie_emu::{DrawView, Emulator, Picture, Place, Screen};

use crate::frames::Frames;
use crate::input::{Input, Source};
use crate::output::counted;
use crate::program::{DEFAULT_FRAMES, Running, Transcript};

/// A replay that is over sooner shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(500);
const BAR_STEPS: u64 = 1000;

/// An open input, read up to the last of the frames asked for. Every frame ends with [`Command::EndFrame`], even a
/// last one that the dump leaves open.
pub struct Replay {
    source: Source,
    frames: Frames,
    frame: u64,
    is_frame_open: bool,
    /// When it began, if it may show a progress bar.
    started: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl Replay {
    pub fn open(input: &Input, frames: Frames) -> Result<Self> {
        let source = input.open()?;
        let frames = if matches!(source, Source::Program(_)) { frames.ending_after(DEFAULT_FRAMES) } else { frames };
        Ok(Self { source, frames, frame: 0, is_frame_open: false, started: Some(Instant::now()), bar: None })
    }

    /// Opens an input for a second replay, which repeats no note and none of a program's text.
    pub fn reopen(input: &Input, frames: Frames) -> Result<Self> {
        let mut replay = Self::open(&input.again(), frames)?;
        if let Some(running) = replay.program_mut() {
            running.transcript = Transcript::Kept(Default::default());
        }
        Ok(replay)
    }

    /// For one of several replays that run at once.
    pub fn without_progress(self) -> Self {
        Self { started: None, ..self }
    }

    /// Nothing, for a program.
    pub fn dump(&self) -> Option<&Dump> {
        match &self.source {
            Source::Dump(commands) => Some(&commands.dump),
            Source::Program(_) => None,
        }
    }

    /// Nothing, for a dump.
    pub fn program_mut(&mut self) -> Option<&mut Running> {
        match &mut self.source {
            Source::Dump(_) => None,
            Source::Program(running) => Some(running),
        }
    }

    /// The name that messages use.
    pub fn name(&self) -> &str {
        match &self.source {
            Source::Dump(commands) => commands.dump.name(),
            Source::Program(running) => running.program.name(),
        }
    }

    pub fn form_name(&self) -> &'static str {
        match &self.source {
            Source::Dump(commands) => commands.dump.form().name(),
            Source::Program(running) => running.program.format(),
        }
    }

    /// An error at the last command, for one that is refused.
    pub fn error_here(&self, cause: impl Display) -> anyhow::Error {
        match self.dump() {
            Some(dump) => dump.error_here(cause).into(),
            None => anyhow!("{}: in frame {}: {cause}", self.name(), self.frame),
        }
    }

    /// The next command and the number of its frame. Frames before those asked for come too: they set the state.
    ///
    /// A program then renders on a GPU of its own, since the caller need not run what it gets.
    pub fn next_command(&mut self) -> Result<Option<(u64, Command)>> {
        self.advance(None)
    }

    /// The same, for a caller that runs every command on `emulator`, so that a program's frames are rendered once.
    pub fn next_command_for(&mut self, emulator: &Emulator) -> Result<Option<(u64, Command)>> {
        self.advance(Some(emulator))
    }

    fn advance(&mut self, emulator: Option<&Emulator>) -> Result<Option<(u64, Command)>> {
        let frame = self.frame;
        if frame > self.frames.last() {
            return self.finish().map(|()| None);
        }
        let command = match &mut self.source {
            Source::Dump(commands) => commands.next().transpose()?,
            Source::Program(running) => running.next_command(emulator)?,
        };
        let Some(command) = command.or(self.is_frame_open.then_some(Command::EndFrame)) else {
            self.finish()?;
            let (name, first) = (self.name(), self.frames.first());
            ensure!(frame > 0, "{name}: the dump holds no commands");
            ensure!(frame > first, "{name}: there is no frame {first}: the last is {}", frame - 1);
            return Ok(None);
        };
        tracing::trace!(place = ?self.dump().map(Dump::place), "command");
        self.is_frame_open = command != Command::EndFrame;
        if !self.is_frame_open {
            tracing::debug!(frame, "read");
            self.frame += 1;
            self.show_progress();
        }
        Ok(Some((frame, command)))
    }

    /// Runs the command just read. A refusal names its place in the dump.
    pub fn execute(&self, emulator: &mut Emulator, command: &Command) -> Result<()> {
        emulator.execute(command).map_err(|refusal| self.error_here(refusal))
    }

    /// The same, and shows `observer` each draw until it fails.
    pub fn execute_with(
        &self,
        emulator: &mut Emulator,
        command: &Command,
        mut observer: impl FnMut(&DrawView<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut observed = Ok(());
        let outcome = emulator.execute_with(command, |draw| {
            if observed.is_ok() {
                observed = observer(draw);
            }
        });
        outcome.map_err(|refusal| self.error_here(refusal))?;
        observed
    }

    /// Runs until draw `number` is over, with no draw after it, and gives its frame.
    pub fn run_to_draw(&mut self, emulator: &mut Emulator, number: u64) -> Result<u64> {
        emulator.skip_draws_after(number);
        while let Some((frame, command)) = self.next_command_for(emulator)? {
            self.execute(emulator, &command)?;
            if emulator.draw_count() > number {
                return Ok(frame);
            }
        }
        Err(self.no_such_draw(number, emulator.draw_count()))
    }

    pub fn no_such_draw(&self, number: u64, draws: u64) -> anyhow::Error {
        let (name, draws) = (self.name(), counted(draws, "draw"));
        match self.dump() {
            Some(_) => anyhow!("{name}: there is no draw {number}: the dump has {draws}"),
            None => anyhow!(
                "{name}: there is no draw {number}: the program made {draws} in {}",
                counted(self.frame, "frame")
            ),
        }
    }

    /// Runs to the end of the next frame that was asked for, and gives its number.
    pub fn next_frame(&mut self, emulator: &mut Emulator) -> Result<Option<u64>> {
        while let Some((frame, command)) = self.next_command_for(emulator)? {
            self.execute(emulator, &command)?;
            if command == Command::EndFrame && self.frames.contains(frame) {
                return Ok(Some(frame));
            }
        }
        Ok(None)
    }

    /// Fails if a program has, and its transcript is kept for the caller to judge.
    fn finish(&mut self) -> Result<()> {
        self.bar = None;
        let Some(running) = self.program_mut() else { return Ok(()) };
        running.finish();
        match running.failure() {
            Some(failure) if matches!(running.transcript, Transcript::Kept(_)) => Err(failure.into()),
            _ => Ok(()),
        }
    }

    /// Whether the last frame that was asked for has ended.
    pub fn is_over(&self) -> bool {
        self.frame > self.frames.last()
    }

    /// Goes on for `count` frames from here, whichever were asked for. What a program prints or suffers there is not told.
    pub fn run_on(&mut self, count: u64) {
        if let Some(running) = self.program_mut().filter(|running| running.stop.is_none()) {
            running.finish();
            running.transcript = Transcript::Kept(Default::default());
        }
        self.frames = Frames::only(self.frame + count - 1);
    }

    /// The line of a script that something in the last command came from.
    pub fn line_of(&self, place: &Place) -> Option<u64> {
        let dump = self.dump().filter(|dump| dump.form() == Form::Script)?;
        match place.word.map_or(dump.place(), |word| dump.place_of_word(place.list, word)) {
            magpie_dump::Place::Line(line) => Some(line),
            _ => None,
        }
    }

    fn show_progress(&mut self) {
        let progress = self.dump().map_or(Some(self.frame as f64 / (self.frames.last() as f64 + 1.0)), Dump::progress);
        let position = (progress.unwrap_or_default() * BAR_STEPS as f64) as u64;
        if self.bar.is_none()
            && self.started.is_some_and(|started| started.elapsed() > PATIENCE)
            && io::stderr().is_terminal()
        {
            let template = if progress.is_some() { "{wide_bar} {msg}, {percent}%" } else { "{spinner} {msg}" };
            let bar = |style| ProgressBar::new(BAR_STEPS).with_style(style).with_position(position);
            self.bar = ProgressStyle::with_template(template).ok().map(bar);
        }
        if let Some(bar) = &self.bar {
            bar.set_message(format!("frame {}", self.frame));
            bar.set_position(position);
        }
    }
}

/// `picture` as a screen shows it, which is without its alpha.
pub fn opaque(picture: &Picture) -> Picture {
    let pixels = picture.pixels().iter().map(|&[red, green, blue, _]| [red, green, blue, u8::MAX]);
    Picture::new(picture.width(), picture.height(), pixels.collect()).expect("the size is the same")
}

/// The picture of each screen that is in use. A colour buffer that stands in for a screen loses its alpha.
pub fn opaque_pictures(emulator: &Emulator) -> impl Iterator<Item = (Screen, Picture)> {
    emulator.pictures().map(|(screen, picture)| {
        // Unlike `all`, a fold looks at many pixels at once.
        let common_bits = picture.pixels().iter().fold(u32::MAX, |bits, &pixel| bits & u32::from_ne_bytes(pixel));
        let [.., alpha] = common_bits.to_ne_bytes();
        (screen, if alpha == u8::MAX { picture } else { opaque(&picture) })
    })
}
