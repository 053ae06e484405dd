//! Why a program has stopped.

use std::time::Duration;

use crate::limits;

/// Why a program runs no further.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Stop {
    /// It has exited with this status, which is 0 for success.
    #[error("the program exited with status {0}")]
    Exit(i32),
    /// It has crashed, or is stuck.
    #[error(transparent)]
    Crash(Box<Crash>),
}

/// A crash. It displays as a report, with the instruction, the registers and each thread's place.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}, in frame {frame}\n{details}")]
#[non_exhaustive]
pub struct Crash {
    /// What went wrong.
    pub cause: Cause,
    /// The frame that was under way.
    pub frame: u64,
    /// The address of the instruction at fault, unless every thread was waiting.
    pub address: Option<u32>,
    pub(crate) details: String,
}

/// What has gone wrong in a [`Crash`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// A load, a store or a jump to an address that does not allow it.
    #[error("the program crashed: {0}")]
    Fault(magpie_arm::Fault),
    /// An instruction that the CPU lacks, such as the one that `__builtin_trap` makes.
    #[error("the program crashed: an undefined instruction")]
    Undefined,
    /// A `bkpt` instruction.
    #[error("the program crashed: a breakpoint instruction")]
    Breakpoint,
    /// A call of `svcBreak`, with its reason. libctru and citro3d make it when they cannot go on.
    #[error("the program called svcBreak({0})")]
    Break(u32),
    /// A fatal error that the program reported to `err:f`.
    #[error("the program threw a fatal error: {0}")]
    Thrown(String),
    /// Every thread waits for something that will not come.
    #[error("the program is deadlocked: its threads all wait, and nothing will wake them")]
    Deadlock,
    /// The program has run for this much emulated time without a frame.
    #[error("the program is stuck: it has shown no frame for {0:?} of emulated time")]
    Stall(Duration),
    /// The program has given the GPU more than [`limits::GPU_JOBS_PER_FRAME`].
    #[error("the program is stuck: it has given the GPU {} jobs without showing a frame", limits::GPU_JOBS_PER_FRAME)]
    TooManyJobs,
}
