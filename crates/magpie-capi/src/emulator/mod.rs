//! An emulator's handle, and the commands that it takes.

mod clock;
mod dump;
mod findings;
pub mod memory;
mod recording;
pub mod screens;
mod thread;

use std::collections::BTreeSet;
use std::mem::MaybeUninit;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use magpie_emu::{Command, Emulator, FrontEnd, Options};

use crate::builder::magpie_context;
use crate::pointers::{self, Growing, required};
use crate::status::*;

/// The most threads that can be asked for. An emulator renders on at most 32 of them.
pub const MAGPIE_MAX_THREADS: u32 = 256;
/// An option: work out what each job would cost a console, so that interrupts come when a console's would.
pub const MAGPIE_OPTION_TIMING: u32 = 1;
/// The most words of a list: all that the chip's size register can say.
const MAX_LIST_WORDS: usize = magpie_dump::limits::LIST_BYTES / 4;

/// A GPU with its memory.
pub struct magpie_emulator {
    machine: Machine,
    events: thread::Events,
    findings: findings::Untaken,
    recording: Option<recording::Recording>,
    /// The real paths of the dumps that it has replayed, which no recording may replace.
    replayed: BTreeSet<PathBuf>,
}

enum Machine {
    Here(Box<Emulator>),
    OnThread(FrontEnd),
}

impl magpie_emulator {
    fn execute(&mut self, command: Command) -> Outcome {
        match &mut self.machine {
            Machine::Here(_) => Ok(self.call(move |emulator| emulator.execute(&command))?),
            Machine::OnThread(front_end) => {
                front_end.submit(command);
                if self.recording.as_mut().is_some_and(recording::Recording::is_due_after_command) {
                    self.call(|_| ());
                }
                Ok(())
            }
        }
    }

    /// Lends `work` the emulator once its queued commands have run, and writes out what has been recorded.
    fn call<Value: Send + 'static>(&mut self, work: impl FnOnce(&mut Emulator) -> Value + Send + 'static) -> Value {
        let work = |emulator: &mut Emulator| (work(emulator), emulator.take_recording());
        let (value, recorded) = match &mut self.machine {
            Machine::Here(emulator) => work(emulator),
            Machine::OnThread(front_end) => front_end.call(work),
        };
        self.recording.iter_mut().for_each(|recording| recording.write(&recorded));
        value
    }
}

fn with_emulator(
    emulator: Option<&mut magpie_emulator>,
    work: impl FnOnce(&mut magpie_emulator) -> Outcome,
) -> magpie_status {
    guard(|| work(required(emulator, "emulator")?))
}

/// How an emulator uses the host. No option changes a pixel.
#[repr(C)]
pub struct magpie_options {
    /// This struct's sizeof.
    pub size: u32,
    /// How many threads render. With 0 or 1 it is the caller's.
    pub threads: u32,
    /// MAGPIE_OPTION_* bits.
    pub flags: u32,
}

// SAFETY: it is `repr(C)`, begins with its size, and has only numbers.
unsafe impl Growing for magpie_options {}

impl magpie_options {
    fn decode(&self) -> Outcome<Options> {
        if self.threads > MAGPIE_MAX_THREADS {
            let reason = format_args!("`threads` is {}, and must be at most {MAGPIE_MAX_THREADS}", self.threads);
            return Err(magpie_cmdlist::Error::InvalidValue.because(reason).into());
        }
        known((self.flags & !MAGPIE_OPTION_TIMING == 0).then_some(()), "flags", self.flags, "made of MAGPIE_OPTION_*")?;
        let threads = NonZeroUsize::new(self.threads as usize).unwrap_or(NonZeroUsize::MIN);
        Ok(Options::default().threads(threads).timing(self.flags & MAGPIE_OPTION_TIMING != 0))
    }
}

/// Makes a GPU with zeroed memory. `options` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn magpie_emulator_new(
    options: *const magpie_options,
    emulator: Option<&mut MaybeUninit<Box<magpie_emulator>>>,
) -> magpie_status {
    guard(|| {
        let out = required(emulator, "emulator")?;
        // SAFETY: the header's contract.
        let given = (!options.is_null()).then(|| unsafe { pointers::read(options, "options") }?.decode());
        let machine = Machine::Here(Box::new(Emulator::with_options(&given.transpose()?.unwrap_or_default())));
        let (events, findings, replayed) = Default::default();
        out.write(Box::new(magpie_emulator { machine, events, findings, recording: None, replayed }));
        Ok(())
    })
}

/// Waits for an emulator's thread, discards a recording that was not stopped, and frees it. Null does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_emulator_free(emulator: Option<Box<magpie_emulator>>) {
    guard(|| {
        emulator.into_iter().for_each(|mut emulator| emulator.stop_thread());
        Ok(())
    });
}

/// Runs a command list that lies in the GPU's memory. What would hang a console becomes a finding.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_run_list(emulator: Option<&mut magpie_emulator>, address: u32, bytes: u32) -> magpie_status {
    with_emulator(emulator, |emulator| emulator.execute(Command::RunList { address, size: bytes }))
}

/// Runs a command list that lies in the host's memory, and has under 16 MiB.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn magpie_run_words(
    emulator: Option<&mut magpie_emulator>,
    words: *const u32,
    count: usize,
) -> magpie_status {
    with_emulator(emulator, |emulator| {
        if count > MAX_LIST_WORDS {
            return Err(Failure::new(MAGPIE_GL_INVALID_VALUE, format!("a list has at most {MAX_LIST_WORDS} words")));
        }
        // SAFETY: the header's contract.
        emulator.execute(Command::RunWords(unsafe { pointers::slice(words, count, "words") }?.into()))
    })
}

/// Runs a list from the builder, up to the first command that is refused. The list stays as it is.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_submit(
    emulator: Option<&mut magpie_emulator>,
    context: Option<&magpie_context>,
    list: u64,
) -> magpie_status {
    with_emulator(emulator, |emulator| {
        required(context, "context")?.list(list)?.commands().try_for_each(|it| emulator.execute(it.into_owned()))
    })
}

/// Ends a frame: the screens show their framebuffers.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_end_frame(emulator: Option<&mut magpie_emulator>) -> magpie_status {
    with_emulator(emulator, |emulator| emulator.execute(Command::EndFrame))
}
