//! The loop that runs threads and devices in turn.

mod frames;
mod polling;
mod report;
mod text;

use std::time::Duration;

use magpie_arm::{Access, Cpu, PC, Stop as CpuStop};
use magpie_emu::Command;
use magpie_emu::timing::CYCLES_PER_FRAME;

use self::frames::{Activity, Frames, Reading};
use self::polling::Polling;
use self::text::ConsoleText;
use crate::gx::Interrupt;
use crate::kernel::{Awaited, Kernel, Outcome, Start, ThreadId, duration_of, map_system_pages};
use crate::limits;
use crate::loader::{Landmarks, LoadError, Program, launch};
use crate::memory::layout::FIRST_STACK;
use crate::memory::{AddressSpace, Memory};
use crate::outbox::Stream;
use crate::services::{Services, debugger};
use crate::settings::Settings;
use crate::stop::{Cause, Stop};

const MAIN_PRIORITY: u32 = 0x30;
/// What a supervisor call costs, and how fast the system copies for one (both assumed).
const CALL_TICKS: u64 = 300;
const BYTES_PER_TICK: u64 = 4;
/// The longest that one core runs before the next has its turn.
const TURN_TICKS: u64 = 50_000;

/// Why the program ends, before the report is made.
enum End {
    Exit,
    Crash(Cause),
}

impl From<Cause> for End {
    fn from(cause: Cause) -> Self {
        Self::Crash(cause)
    }
}

pub struct Machine {
    pub kernel: Kernel,
    pub services: Services,
    pub frames: Frames,
    pub instructions: u64,
    cpu: Cpu,
    program: Program,
    landmarks: Landmarks,
    console_text: ConsoleText,
    polling: Polling,
    /// The thread that ran last, unless the CPU has been idle since.
    running: Option<ThreadId>,
    turn_end: u64,
    next_blank: u64,
    stall_limit: Duration,
    exit_status: i32,
}

impl Machine {
    pub fn start(program: &Program, mut settings: Settings, space: &mut AddressSpace) -> Result<Self, LoadError> {
        let (memory, mut kernel) = (&mut Memory::before_start(space), Kernel::default());
        map_system_pages(settings.slider, memory);
        launch(program, &mut settings, memory)?;
        let entry = program.image.entry;
        let main = Start { entry, argument: 0, stack_top: FIRST_STACK.end, priority: MAIN_PRIORITY, core: 0 };
        kernel.threads.create(&main, memory).expect("there is room for the first thread");

        let (landmarks, mut cpu) = (Landmarks::find(&program.image), Cpu::new());
        [landmarks.exit, landmarks.console_write].into_iter().flatten().for_each(|address| cpu.add_hook(address));
        Ok(Self {
            stall_limit: settings.stall_limit,
            services: Services::new(program, settings, &mut kernel, memory),
            kernel,
            frames: Frames::default(),
            instructions: 0,
            cpu,
            program: program.clone(),
            landmarks,
            console_text: ConsoleText::default(),
            polling: Polling::default(),
            running: None,
            turn_end: 0,
            next_blank: CYCLES_PER_FRAME,
            exit_status: 0,
        })
    }

    /// Does the next thing: a request to the GPU, a vertical blank, or a stretch of one thread.
    ///
    /// Whatever it gives the GPU must have run before this is called again.
    pub fn advance(&mut self, memory: &mut Memory<'_>) -> Result<(), Stop> {
        let Err(end) = self.step(memory) else { return Ok(()) };
        let stop = match end {
            End::Exit => Stop::Exit(self.exit_status),
            End::Crash(cause) => Stop::Crash(Box::new(self.report(cause, memory))),
        };
        self.kernel.outbox.print(Stream::Console, self.console_text.finish());
        // What the program has drawn since the last frame is worth seeing, above all after a crash.
        self.services.gsp.take_presentations(&mut self.kernel, memory);
        let gsp = &self.services.gsp;
        if self.frames.count() == 0 || gsp.has_presented || gsp.jobs > 0 || memory.space.has_written_borrowed_pages() {
            self.end_frame();
        }
        Err(stop)
    }

    fn step(&mut self, memory: &mut Memory<'_>) -> Result<(), End> {
        if self.frames.begin() {
            self.services.hid.begin_frame(self.frames.count());
            memory.space.watch(true);
        }
        if self.services.gsp.jobs > limits::GPU_JOBS_PER_FRAME {
            return Err(Cause::TooManyJobs.into());
        }
        if self.services.gsp.run_next_request(&mut self.kernel, memory) {
            self.kernel.now += memory.bytes_moved / BYTES_PER_TICK;
            return Ok(());
        }
        self.kernel.meet_deadlines();
        self.services.gsp.raise_due_interrupts(&mut self.kernel, memory);
        self.services.dsp.play_due_frame(&mut self.kernel, memory);
        if self.kernel.now >= self.next_blank {
            return self.vertical_blank(memory);
        }

        if self.kernel.now >= self.turn_end {
            self.kernel.threads.end_turn();
            self.turn_end = self.kernel.now + TURN_TICKS;
        }
        let thread = self.kernel.threads.choose();
        if std::mem::replace(&mut self.running, thread) != thread {
            self.cpu.clear_exclusive();
        }
        if thread.is_none() {
            self.kernel.now = self.next_event_time().max(self.kernel.now);
            return Ok(());
        }
        self.run_thread(memory)
    }

    /// When something next happens that no thread causes.
    fn next_event_time(&self) -> u64 {
        let times =
            [self.kernel.next_deadline(), self.services.gsp.next_interrupt_time(), self.services.dsp.next_frame_time];
        times.into_iter().flatten().fold(self.next_blank, u64::min)
    }

    fn run_thread(&mut self, memory: &mut Memory<'_>) -> Result<(), End> {
        let next_event = self.next_event_time();
        let budget = next_event.min(self.turn_end).saturating_sub(self.kernel.now).max(1);
        let thread = self.kernel.threads.current();
        if thread.id == ThreadId::MAIN {
            self.frames.note_life();
        }
        let stretch = self.polling.run(&mut self.cpu, &mut thread.registers, memory, budget);
        self.instructions += stretch.run.executed;
        self.kernel.now += stretch.run.executed;
        if stretch.is_spinning {
            let shares_the_cpu = self.kernel.threads.is_another_core_ready();
            self.kernel.now =
                self.kernel.now.max(if shares_the_cpu { next_event.min(self.turn_end) } else { next_event });
        }
        match stretch.run.stop {
            CpuStop::Budget => {}
            CpuStop::SupervisorCall(number) => self.supervisor_call(number, memory)?,
            CpuStop::Hook => self.pass_landmark(memory),
            CpuStop::Fault(fault) if fault.access == Access::Read && memory.space.is_watched(fault.address) => {
                self.read_input(memory);
            }
            CpuStop::Fault(fault) => return Err(Cause::Fault(fault).into()),
            CpuStop::Breakpoint(_) => return Err(Cause::Breakpoint.into()),
            CpuStop::Undefined => return Err(Cause::Undefined.into()),
        }
        Ok(())
    }

    fn supervisor_call(&mut self, number: u32, memory: &mut Memory<'_>) -> Result<(), End> {
        memory.bytes_moved = 0;
        let outcome = self.kernel.call(number, memory);
        if outcome == Outcome::ClockRead {
            self.kernel.now += self.polling.ticks_to_skip_at_clock_read(self.instructions);
        }
        match outcome {
            Outcome::Nothing | Outcome::ClockRead => {}
            Outcome::CodeChanged(range) => self.cpu.invalidate(range.start, range.len() as u32),
            Outcome::Connect { port } => self.services.connect(&port, &mut self.kernel),
            Outcome::Request { session } => self.services.request(session, &mut self.kernel, memory)?,
            Outcome::DebugText { address, size } => {
                if let Err(bad_address) = debugger::output(address, size, memory, &mut self.kernel.outbox) {
                    self.kernel.answer(Err(bad_address.into()));
                }
            }
            Outcome::Break { reason } => return Err(Cause::Break(reason).into()),
            Outcome::Exit => return Err(End::Exit),
        }
        self.kernel.now += CALL_TICKS + memory.bytes_moved / BYTES_PER_TICK;
        // The program may have presented, so its next look at the keys may begin a new frame.
        memory.space.watch(true);
        Ok(())
    }

    fn pass_landmark(&mut self, memory: &mut Memory<'_>) {
        let registers = self.kernel.threads.current().registers.r;
        if self.landmarks.exit == Some(registers[PC]) {
            self.exit_status = registers[0] as i32;
        } else if let Ok(bytes) = memory.read(registers[2], registers[3]) {
            self.kernel.now += bytes.len() as u64;
            self.kernel.outbox.print(Stream::Console, self.console_text.plain(&bytes));
        }
    }

    /// The current thread is about to read the keys. Its instruction runs again afterwards.
    fn read_input(&mut self, memory: &mut Memory<'_>) {
        // citro3d presents from the GPU's last interrupt. Waiting for that keeps each pass of the main loop in one
        // frame, however long the CPU took over it.
        if let Some(due) = self.services.gsp.next_interrupt_time() {
            return self.kernel.block(Awaited::Time, Some(due));
        }
        self.services.gsp.take_presentations(&mut self.kernel, memory);
        match self.frames.at_input_read(self.services.gsp.has_presented) {
            Reading::AfterTheBlank => self.kernel.block(Awaited::Time, Some(self.next_blank)),
            Reading::InTheNextFrame => self.end_frame(),
            Reading::First => {
                self.services.hid.write_sample(self.kernel.now, memory);
                memory.space.watch(false);
            }
            Reading::Repeated => memory.space.watch(false),
        }
    }

    fn vertical_blank(&mut self, memory: &mut Memory<'_>) -> Result<(), End> {
        let (kernel, gsp) = (&mut self.kernel, &mut self.services.gsp);
        gsp.take_presentations(kernel, memory);
        if std::mem::take(&mut kernel.has_woken_a_thread) {
            self.frames.note_life();
        }
        let is_idle = kernel.threads.all.iter().all(|thread| thread.wait.is_some());
        let activity = Activity { has_presented: gsp.has_presented, is_lit: gsp.is_lit, is_idle };
        if self.frames.is_ended_by_blank(activity) {
            self.end_frame();
        }
        self.frames.pass_blank();
        if duration_of(self.kernel.now - self.frames.start_time()) > self.stall_limit {
            let is_deadlocked = is_idle && self.kernel.next_deadline().is_none() && self.frames.is_lifeless();
            return Err(if is_deadlocked { Cause::Deadlock } else { Cause::Stall(self.stall_limit) }.into());
        }

        self.next_blank += CYCLES_PER_FRAME;
        self.polling.renew();
        memory.space.watch(true);
        self.services.hid.announce_sample(&mut self.kernel);
        for interrupt in [Interrupt::TopBlank, Interrupt::BottomBlank] {
            self.services.gsp.raise(interrupt, &mut self.kernel, memory);
        }
        Ok(())
    }

    fn end_frame(&mut self) {
        self.kernel.outbox.submit([Command::EndFrame]);
        self.frames.end(self.kernel.now);
        (self.services.gsp.has_presented, self.services.gsp.jobs) = (false, 0);
    }
}
