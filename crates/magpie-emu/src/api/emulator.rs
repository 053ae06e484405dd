//! The whole machine, and the way in: one command at a time.

use std::borrow::Borrow;

use fearless_simd::Level;
use magpie_cmdlist::{Command, Error, PixelStore, RegisterWrite};
use magpie_pica::map::{EXTERNAL_REGISTERS, INTERNAL_REGISTERS};

use crate::api::inspect::{BufferKind, DrawView, buffer_picture};
use crate::api::options::Options;
use crate::api::record::Recorder;
use crate::base::finding::{Finding, Findings};
use crate::base::memory::{Memory, span};
use crate::base::picture::{Picture, Screen};
use crate::base::registers::ExternalRegisters;
use crate::dma;
use crate::engine::{Bus, Engine, Observer};
use crate::processor::{Changes, List};
use crate::screen::Framebuffer;
use crate::watch::hazard::report_outside;

/// A GPU with its memory. Instances share nothing.
pub struct Emulator {
    pub(crate) memory: Memory,
    pub(crate) external: ExternalRegisters,
    pub(crate) engine: Engine,
    pub(crate) findings: Findings,
    pub(crate) pixel_store: PixelStore,
    pub(crate) recorder: Option<Recorder>,
    level: Level,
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
        let level = options.simd.detect();
        Self {
            memory: Memory::default(),
            external: ExternalRegisters::default(),
            engine: Engine::new(level, options.threads, options.timing),
            findings: Findings::default(),
            pixel_store: PixelStore::default(),
            recorder: None,
            level,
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
        self.record_before(command);
        self.engine.meter.iter_mut().for_each(|meter| meter.begin_command(self.findings.place));
        let outcome = self.dispatch(command, observer);
        if let Some(meter) = &mut self.engine.meter {
            meter.finish_command(self.findings.hang.take());
            meter.job.iter().for_each(|job| self.engine.clock.submit(job));
        }
        self.record_after(command, outcome.is_ok());
        self.findings.place.command += 1;
        outcome
    }

    fn dispatch(&mut self, command: &Command, observer: Option<Observer<'_>>) -> Result<(), Error> {
        let mut bus = Bus { memory: &mut self.memory, findings: &mut self.findings, observer };
        match command {
            &Command::RunList { address, size } => self.engine.submit(&mut bus, List::InMemory { address, size }),
            Command::RunWords(words) => self.engine.submit(&mut bus, List::Given(words)),
            Command::WriteRegister { address, value } if INTERNAL_REGISTERS.contains(address) => {
                self.engine.write_register(&mut bus, (address - INTERNAL_REGISTERS.start) as u16 / 4, *value);
            }
            Command::Load { address, bytes } => self.load(*address, bytes),
            Command::WriteRegister { address, value } => self.write_external(*address, *value),
            Command::PresetRegisters { address, values } => self.preset_registers(*address, values),
            Command::Fill(fill) => fill.validate().map(|()| self.write_registers(fill.register_writes()))?,
            Command::Transfer(job) => job.validate_arguments().map(|()| self.write_registers(job.register_writes()))?,
            Command::BlockCopy(copy) => {
                copy.validate_arguments().map(|()| self.write_registers(copy.register_writes()))?
            }
            Command::PixelStore(setting) => self.pixel_store.set(*setting)?,
            Command::ConvertPixels(convert) => {
                let [read, written] = dma::convert_pixels(convert, &self.pixel_store, &mut self.memory)?;
                self.engine.hazards.note_read(&read, "converted", &mut self.findings);
                self.engine.hazards.note_changed(written);
            }
            Command::EndFrame => {
                self.engine.hazards.end_frame(&self.external, &self.memory, &mut self.findings);
                self.findings.place.frame += 1;
            }
            _ => return Err(Error::InvalidEnum),
        }
        Ok(())
    }

    /// The `length` bytes at `address`, if they lie in VRAM or in FCRAM.
    pub fn read_memory(&self, address: u32, length: usize) -> Option<&[u8]> {
        self.memory.get(address, length)
    }

    /// What a screen shows now, upright, if it is in use.
    pub fn screen(&self, screen: Screen) -> Option<Picture> {
        Framebuffer::selected(&self.external, screen)?.picture(&self.memory, self.level)
    }

    /// The top screen or, if no screen is in use, the colour buffer of the last draw.
    pub fn top_screen(&self) -> Option<Picture> {
        self.screen(Screen::Top)
            .or_else(|| self.buffer(BufferKind::Color).filter(|_| self.screen(Screen::Bottom).is_none()))
    }

    /// The picture of each screen that is in use. The top one is that of [`top_screen`](Self::top_screen).
    pub fn pictures(&self) -> impl Iterator<Item = (Screen, Picture)> {
        let picture = |screen| if screen == Screen::Top { self.top_screen() } else { self.screen(screen) };
        Screen::ALL.iter().filter_map(move |&screen| Some((screen, picture(screen)?)))
    }

    /// A render buffer of the last draw, turned as a screen would show it.
    pub fn buffer(&self, kind: BufferKind) -> Option<Picture> {
        buffer_picture(&self.engine.pass.target, kind, &self.memory)
    }

    /// The pixel-store parameters.
    pub fn pixel_store(&self) -> &PixelStore {
        &self.pixel_store
    }

    /// The mistakes met so far.
    pub fn findings(&self) -> &[Finding] {
        &self.findings.list
    }

    pub(crate) fn load(&mut self, address: u32, bytes: &[u8]) {
        let range = span(address, bytes.len() as u64);
        // Recorders load a texture again for each draw, and caches should outlive that.
        if self.memory.get(address, bytes.len()) == Some(bytes) {
            return self.engine.hazards.note_written(range);
        }
        match self.memory.get_mut(address, bytes.len()) {
            Some(target) => {
                target.copy_from_slice(bytes);
                self.engine.hazards.note_changed(range);
            }
            None => report_outside(&mut self.findings, None, format_args!("a load of {} bytes", bytes.len()), address),
        }
    }

    fn write_external(&mut self, address: u32, value: u32) {
        if EXTERNAL_REGISTERS.contains(&address) {
            let id = (address - EXTERNAL_REGISTERS.start) as u16 / 4;
            self.external.0[usize::from(id)] = value;
            if let Some(job) = dma::Job::started_by(id, &mut self.external, &mut self.findings) {
                match &mut self.engine.meter {
                    Some(meter) => meter.dma(&job),
                    None => self.engine.clock.finish_dma_at_once(&job),
                }
                self.engine.hazards.job(&job, &self.external, &mut self.findings);
                job.run(self.level, &mut self.memory);
            }
        }
    }

    fn write_registers(&mut self, writes: impl Iterator<Item = RegisterWrite>) {
        writes.for_each(|(address, value)| self.write_external(address, value));
    }

    fn preset_registers(&mut self, first: u32, values: &[u32]) {
        for (address, &value) in (first..INTERNAL_REGISTERS.end).step_by(4).zip(values) {
            if EXTERNAL_REGISTERS.contains(&address) {
                self.external.0[(address - EXTERNAL_REGISTERS.start) as usize / 4] = value;
            } else if INTERNAL_REGISTERS.contains(&address) {
                self.engine.processor.registers.0[(address - INTERNAL_REGISTERS.start) as usize / 4] = value;
                self.engine.processor.changes = Changes::all();
                self.engine.hazards.resume();
            }
        }
    }
}
