//! A program with its own GPU, run a frame at a time.

use std::fmt;

use magpie_emu::{Command, Emulator, Options};

use crate::card::Card;
use crate::keys::Keys;
use crate::limits;
use crate::loader::{LoadError, Program};
use crate::outbox::Event;
use crate::settings::Settings;
use crate::stop::Stop;
use crate::system::System;

/// A console that runs one program. Instances share nothing.
pub struct Console {
    system: System,
    gpu: Emulator,
    output: String,
}

impl Console {
    /// Loads a program, with a GPU that renders on the caller's thread.
    ///
    /// # Errors
    /// As for [`System::new`].
    pub fn new(program: &Program, settings: Settings) -> Result<Self, LoadError> {
        Self::with_options(program, settings, &Options::default())
    }

    /// The same, with options for the GPU.
    ///
    /// # Errors
    /// The same.
    pub fn with_options(program: &Program, settings: Settings, options: &Options) -> Result<Self, LoadError> {
        Ok(Self {
            system: System::new(program, settings)?,
            gpu: Emulator::with_options(options),
            output: String::new(),
        })
    }

    /// Runs until the next frame has ended.
    ///
    /// # Errors
    /// The program has exited or crashed. If that cuts a frame short, the frame ends first, and the next call fails.
    pub fn run_frame(&mut self) -> Result<(), Stop> {
        loop {
            match self.system.next_event(&self.gpu)? {
                Event::Command(command) => {
                    self.gpu.execute(&command).expect("loads and writes to registers are never refused");
                    if command == Command::EndFrame {
                        return Ok(());
                    }
                }
                Event::Text(_, text) => {
                    let room = limits::OUTPUT_BYTES.saturating_sub(self.output.len());
                    self.output += &String::from_utf8_lossy(&text[..text.len().min(room)]);
                }
            }
        }
    }

    /// Runs `count` frames.
    ///
    /// # Errors
    /// As for [`run_frame`](Self::run_frame).
    pub fn run_frames(&mut self, count: u64) -> Result<(), Stop> {
        (0..count).try_for_each(|_| self.run_frame())
    }

    /// Runs until the program stops, and says why. Gives nothing if it is still running after `max_frames` more.
    pub fn run_to_stop(&mut self, max_frames: u64) -> Option<Stop> {
        self.run_frames(max_frames).err()
    }

    /// Holds `keys` from the next frame on, in place of those held before. The key script adds to them.
    pub fn hold(&mut self, keys: Keys) {
        self.system.hold(keys);
    }

    /// Lets go of the keys given to [`hold`](Self::hold).
    pub fn release(&mut self) {
        self.hold(Keys::default());
    }

    /// The GPU, which has the screens and the findings.
    pub fn gpu(&self) -> &Emulator {
        &self.gpu
    }

    /// What the program has printed on every [`Stream`](crate::Stream), up to [`limits::OUTPUT_BYTES`].
    pub fn output(&self) -> &str {
        &self.output
    }

    /// The number of frames that have ended.
    pub fn frame(&self) -> u64 {
        self.system.frame()
    }

    /// The SD card, with what the program has written.
    pub fn card(&self) -> &Card {
        self.system.card()
    }

    /// What the program's author should know: the services, commands and files that it asked for in vain.
    pub fn notes(&self) -> Vec<String> {
        self.system.notes()
    }

    /// The rest of the console, which has the clock.
    pub fn system(&self) -> &System {
        &self.system
    }
}

impl fmt::Debug for Console {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Console").field("frame", &self.frame()).finish_non_exhaustive()
    }
}
