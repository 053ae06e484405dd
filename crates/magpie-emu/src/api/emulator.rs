//! The whole machine, and the way in: one command at a time.

use std::borrow::Borrow;

use magpie_cmdlist::{Command, Error, PixelStore};

use crate::api::options::Options;
use crate::base::finding::{Finding, Findings};
use crate::base::memory::Memory;
use crate::base::registers::ExternalRegisters;
use crate::engine::{Bus, DrawView, Engine, Observer};

/// A GPU with its memory. Instances share nothing.
pub struct Emulator {
    pub(crate) memory: Memory,
    pub(crate) external: ExternalRegisters,
    pub(crate) engine: Engine,
    pub(crate) findings: Findings,
    pub(crate) pixel_store: PixelStore,
}

impl Default for Emulator {
    fn default() -> Self {
        Self::with_options(&Options::default())
    }
}

impl Emulator {
    /// A GPU with zeroed memory, which renders on the caller's thread.
    pub fn new() -> Self {
        Self::default()
    }

    /// A GPU with zeroed memory.
    pub fn with_options(options: &Options) -> Self {
        Self {
            memory: Memory::default(),
            external: ExternalRegisters::default(),
            engine: Engine::new(options.simd.detect(), options.threads, options.timing),
            findings: Findings::default(),
            pixel_store: PixelStore::default(),
        }
    }

    /// Runs one command to its end. What would hang a console becomes a [finding](Self::findings).
    ///
    /// # Errors
    /// A typed command whose arguments are refused, which changes nothing.
    pub fn execute(&mut self, command: &Command) -> Result<(), Error> {
        self.step(command, None)
    }

    /// As [`execute`](Self::execute), and shows `observer` each draw once it has been rendered.
    ///
    /// # Errors
    /// The same.
    pub fn execute_with(&mut self, command: &Command, mut observer: impl FnMut(&DrawView<'_>)) -> Result<(), Error> {
        self.execute_around(command, |draw| {
            if draw.is_rendered() {
                observer(draw);
            }
        })
    }

    /// As [`execute_with`](Self::execute_with), and also shows `observer` each draw just before it is rendered.
    ///
    /// # Errors
    /// The same.
    pub fn execute_around(&mut self, command: &Command, mut observer: impl FnMut(&DrawView<'_>)) -> Result<(), Error> {
        self.step(command, Some(&mut observer))
    }

    /// Runs commands in order, such as those of a `CommandList`.
    ///
    /// # Errors
    /// The first command that is refused. Those before it have run.
    pub fn run(&mut self, commands: impl IntoIterator<Item: Borrow<Command>>) -> Result<&mut Self, Error> {
        commands.into_iter().try_for_each(|command| self.execute(command.borrow()))?;
        Ok(self)
    }

    fn step(&mut self, command: &Command, observer: Option<Observer<'_>>) -> Result<(), Error> {
        let place = self.findings.place;
        let _span = tracing::debug_span!("command", frame = place.frame, number = place.command).entered();
        let accesses = self.accesses_to_record(command);
        let Self { memory, external, engine, findings, pixel_store } = self;
        let mut bus = Bus { memory, findings, observer };
        engine.watchers.command_begins(&mut bus, command, accesses);
        let outcome = engine.execute(&mut bus, external, pixel_store, command);
        engine.watchers.command_ends(&mut bus, outcome.is_ok().then_some(command));
        findings.place.command += 1;
        outcome
    }

    /// The `length` bytes at `address`, if they lie in VRAM or in FCRAM.
    pub fn read_memory(&self, address: u32, length: usize) -> Option<&[u8]> {
        self.memory.get(address, length)
    }

    /// The pixel-store parameters.
    pub fn pixel_store(&self) -> &PixelStore {
        &self.pixel_store
    }

    /// The mistakes met so far.
    pub fn findings(&self) -> &[Finding] {
        &self.findings.list
    }
}
