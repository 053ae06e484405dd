//! The console around the GPU: frames, time and buttons.

use std::collections::HashSet;

use anyhow::{Context, Error, Result, bail, ensure};
use magpie_emu::timing::{CYCLES_PER_FRAME, CYCLES_PER_SECOND};
use magpie_emu::{Command, Emulator, Finding, Options, Severity};
use magpie_system::gx::{self, Interrupt, Presentation, Request, Work};
use magpie_system::{KeyQueue, Keys};

use crate::addresses::{Mapping, WINDOWS};
use crate::events::Events;
use crate::output::{Output, tell, tell_finding};
use crate::settings::Settings;

/// Reading the clock takes about a microsecond, so that a loop that watches it ends.
const TICKS_PER_READING: u64 = 268;
/// A program that waits this often without ending a frame is stuck: a minute on a console.
const MAX_IDLE_REFRESHES: u32 = 3600;
const MAX_REFUSALS_TOLD: usize = 20;

/// Why a program is ended, with its pictures and its dump kept.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    /// This is no failure.
    #[error("the last frame has ended")]
    OutOfFrames,
    #[error("the program is stuck: frame {0} has lasted {MAX_IDLE_REFRESHES} vertical blanks")]
    Stuck(u64),
    #[error("the program takes a LightLock that it already holds")]
    Deadlock,
    #[error("the program has called svcBreak({0}), as libctru and citro3d do when a command buffer or queue is full")]
    Break(u8),
    #[error(
        "the program uses a second thread, and the host layer runs only one; \
         build the .3dsx and give that to `magpie run`, which has threads"
    )]
    SecondThread,
}

pub struct Console {
    pub emulator: Emulator,
    pub events: Events,
    /// Whether the screens are on. What `gfxInit` presents before that is no frame.
    pub is_lit: bool,
    /// What was held at the last scan, and at the one before.
    pub held: [Keys; 2],
    /// The presses and releases that no scan has seen yet.
    unscanned: KeyQueue,
    settings: Settings,
    /// Is opened by the first command, so that a program that only prints its usage leaves no files.
    output: Option<Output>,
    frame: u64,
    has_run_commands: bool,
    has_presented: [bool; 2],
    frame_at_main_loop: Option<u64>,
    idle_refreshes: u32,
    /// The system's clock, which runs at the GPU's rate.
    ticks: u64,
    refusals_told: HashSet<String>,
    findings_told: usize,
}

impl Console {
    pub fn new(settings: Settings, [linear_heap, vram]: [Mapping; 2]) -> Self {
        let mut emulator = Emulator::with_options(&Options::default().threads(settings.threads));
        emulator.lend_fcram(linear_heap);
        emulator.lend_vram(vram);
        if settings.dump.is_some() {
            emulator.start_recording();
        }
        let mut unscanned = KeyQueue::default();
        unscanned.push(settings.keys.held_in(0));
        Self {
            emulator,
            events: Events::default(),
            is_lit: false,
            held: Default::default(),
            unscanned,
            settings,
            output: None,
            frame: 0,
            has_run_commands: false,
            has_presented: [false; 2],
            frame_at_main_loop: None,
            idle_refreshes: 0,
            ticks: 0,
            refusals_told: HashSet::new(),
            findings_told: 0,
        }
    }

    /// Runs the commands of a call, or tells why it has none. Says whether they ran.
    pub fn run(&mut self, commands: Result<Vec<Command>>) -> Result<bool> {
        let Ok(commands) = commands.map_err(|refusal| self.refuse(&refusal)) else { return Ok(false) };
        // Programs write memory without telling anyone, so any of it may have changed.
        for (_, window) in WINDOWS {
            self.emulator.memory_changed(window.physical.start, window.physical.len());
        }
        self.has_run_commands |= !commands.is_empty();
        self.emulator.run(commands)?;
        if self.has_frames_left() {
            let recording = self.emulator.take_recording();
            Output::opened(&mut self.output, &self.settings)?.record(&recording)?;
        }
        Ok(true)
    }

    pub fn refuse(&mut self, refusal: &Error) {
        let message = format!("{refusal:#}");
        if self.refusals_told.len() < MAX_REFUSALS_TOLD && self.refusals_told.insert(message.clone()) {
            tell(format_args!("frame {}: {message}", self.frame));
        }
    }

    /// Even a request that is refused, or that would hang a console, raises its event, so that the program goes on.
    pub fn submit(&mut self, request: Request) -> Result<bool> {
        self.events.pending.extend(request.interrupt());
        let commands = match request.work() {
            Ok(Work::Commands(commands)) => Ok(commands),
            Ok(Work::Copy { source, target, size }) => self.copy(source, target, size).context("GX_RequestDma"),
            Err(refusal) => Err(refusal.into()),
        };
        self.run(commands)
    }

    /// A copy between the program's addresses, as a load.
    fn copy(&self, source: u32, target: u32, size: u32) -> Result<Vec<Command>> {
        let reach = |address: u32| {
            let physical =
                gx::physical(address).and_then(|it| Some((it, self.emulator.read_memory(it, size as usize)?)));
            physical.with_context(|| format!("{size} bytes at {address:#x} are not within the linear heap or VRAM"))
        };
        let ((_, bytes), (address, _)) = (reach(source)?, reach(target)?);
        Ok(vec![Command::Load { address, bytes: bytes.into() }])
    }

    pub fn present(&mut self, presentation: &Presentation) -> Result<()> {
        let screen = usize::from(presentation.is_bottom);
        if self.has_presented[screen] {
            self.end_frame()?;
        }
        ensure!(self.has_frames_left(), Stop::OutOfFrames);
        self.has_presented[screen] = self.run(presentation.commands().map_err(Error::from))? && self.is_lit;
        Ok(())
    }

    pub fn vertical_blank(&mut self) -> Result<()> {
        self.end_presented_frame()?;
        self.idle_refreshes += 1;
        if self.idle_refreshes > MAX_IDLE_REFRESHES {
            bail!(if self.has_frames_left() { Stop::Stuck(self.frame) } else { Stop::OutOfFrames });
        }
        self.ticks = (self.ticks / CYCLES_PER_FRAME + 1).saturating_mul(CYCLES_PER_FRAME);
        self.events.pending.extend([Interrupt::TopBlank, Interrupt::BottomBlank]);
        Ok(())
    }

    /// Begins a pass of the main loop, and says whether it should run. A pass that presents nothing is a frame too.
    pub fn main_loop(&mut self) -> Result<bool> {
        self.end_presented_frame()?;
        if self.frame_at_main_loop == Some(self.frame) {
            self.end_frame()?;
        }
        self.frame_at_main_loop = Some(self.frame);
        Ok(self.has_frames_left())
    }

    pub fn scan_input(&mut self) {
        self.held = [self.unscanned.poll(), self.held[0]];
    }

    pub fn read_clock(&mut self) -> u64 {
        self.ticks = self.ticks.saturating_add(TICKS_PER_READING);
        self.ticks
    }

    /// A sleep that spans vertical blanks raises only the first.
    pub fn sleep(&mut self, nanoseconds: u64) -> Result<()> {
        let ticks = u128::from(nanoseconds) * u128::from(CYCLES_PER_SECOND) / 1_000_000_000;
        let end = self.ticks.saturating_add(ticks as u64);
        if end / CYCLES_PER_FRAME > self.ticks / CYCLES_PER_FRAME {
            self.vertical_blank()?;
        }
        self.ticks = self.ticks.max(end);
        Ok(())
    }

    /// Ends a frame that is under way, and closes the output. Gives the number of errors that the program has met.
    pub fn finish(&mut self) -> Result<usize> {
        if self.has_run_commands {
            self.end_frame()?;
        }
        self.close_output()?;
        // A later exit handler may still call the layer, and must not begin the output again.
        self.settings.frames = self.frame;
        let fails = |finding: &&Finding| {
            finding.code.severity() == Severity::Error && !self.settings.allowed.contains(&finding.code)
        };
        Ok(self.emulator.findings().iter().filter(fails).count() + self.refusals_told.len())
    }

    /// Prints the findings that are new, and completes the dump.
    fn close_output(&mut self) -> Result<()> {
        self.emulator.stop_recording();
        let findings = self.emulator.findings();
        findings.iter().skip(self.findings_told).for_each(tell_finding);
        self.findings_told = findings.len();
        self.output.take().map_or(Ok(()), |output| output.finish(self.frame))
    }

    fn has_frames_left(&self) -> bool {
        self.frame < self.settings.frames
    }

    fn end_presented_frame(&mut self) -> Result<()> {
        if self.has_presented.contains(&true) { self.end_frame() } else { Ok(()) }
    }

    fn end_frame(&mut self) -> Result<()> {
        if !self.has_frames_left() {
            return Ok(());
        }
        self.run(Ok(vec![Command::EndFrame]))?;
        Output::opened(&mut self.output, &self.settings)?.write_pictures(&self.emulator, self.frame)?;
        self.frame += 1;
        (self.has_run_commands, self.has_presented, self.idle_refreshes) = (false, [false; 2], 0);
        self.ticks = self.ticks.max(self.frame * CYCLES_PER_FRAME);
        self.unscanned.push(self.settings.keys.held_in(self.frame));
        // The dump is whole now, whatever becomes of the program while it cleans up.
        if !self.has_frames_left() {
            self.close_output()?;
        }
        Ok(())
    }
}
