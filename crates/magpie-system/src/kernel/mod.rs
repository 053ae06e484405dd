//! The kernel: threads, the objects that they wait for, and time.
//!
//! Time is a count of the system's ticks. An instruction takes one, and when every thread waits the clock jumps to
//! whatever comes next. The supervisor calls and their result codes are documented: libctru, svc.h and result.h;
//! 3dbrew, SVC.

mod calls;
mod memory_calls;
mod objects;
mod pages;
mod refusal;
mod threads;
mod waiting;
mod waiting_calls;

use std::time::Duration;

use magpie_emu::timing::CYCLES_PER_SECOND;

pub use self::calls::Outcome;
pub use self::objects::{Block, Object, ObjectId, Objects, Reset, Signal};
pub use self::pages::map_system_pages;
pub use self::refusal::Refusal;
pub use self::threads::{Start, Thread, ThreadId, Threads};
pub use self::waiting::{Awaited, Wait};
use crate::outbox::Outbox;

const NANOSECONDS_PER_SECOND: u128 = 1_000_000_000;

#[derive(Default)]
pub struct Kernel {
    /// The ticks since the program started.
    pub now: u64,
    pub threads: Threads,
    pub objects: Objects,
    pub outbox: Outbox,
    /// Is set when a thread is woken by another or by the clock, as opposed to by an interrupt. libctru's own threads
    /// take interrupts for ever, so only this shows that a program is alive.
    pub has_woken_a_thread: bool,
    /// The timers that are running.
    timers: Vec<waiting::Alarm>,
    /// Linear memory below this address has been in use, and so may hold something other than zeros.
    linear_high_water: u32,
}

/// Rounds up, so that a sleep is never too short.
pub fn ticks_of(duration: Duration) -> u64 {
    let ticks = (duration.as_nanos() * u128::from(CYCLES_PER_SECOND)).div_ceil(NANOSECONDS_PER_SECOND);
    ticks.try_into().unwrap_or(u64::MAX)
}

pub fn duration_of(ticks: u64) -> Duration {
    Duration::from_nanos_u128(u128::from(ticks) * NANOSECONDS_PER_SECOND / u128::from(CYCLES_PER_SECOND))
}
