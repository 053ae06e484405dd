//! Skips the time that a program spends going round a loop and waiting.
//!
//! A thread that comes back to the very same registers and memory will go on doing so until something else happens, so
//! the clock can jump there. What the search finds depends only on the program, so a run is still the same everywhere.

use magpie_arm::{Cpu, Registers, Run, Stop};

use crate::memory::Memory;

/// A thread is looked at once it has run this many instructions without a call to the system.
const SUSPICIOUS_INSTRUCTIONS: u64 = 20_000;
/// The longest loop that is found. libctru's `hidScanInput` has a counter that repeats after 15 calls.
const LONGEST_LOOP: u64 = 4_096;

/// A program that reads the clock this often, with so few instructions between, is waiting for it.
const CLOCK_READS_IN_A_LOOP: u32 = 100;
const INSTRUCTIONS_BETWEEN_READS: u64 = 1_000;
/// Each further read then takes about a tenth of a millisecond.
const SKIPPED_TICKS: u64 = 26_811;

/// What a thread has done.
pub struct Stretch {
    pub run: Run,
    /// Whether it is in a loop that only something else can end.
    pub is_spinning: bool,
}

#[derive(Default)]
pub struct Polling {
    uninterrupted: u64,
    /// A search is slow, so after one has failed there is no other until the next vertical blank.
    has_failed: bool,
    clock_reads: u32,
    instructions_at_clock_read: u64,
}

impl Polling {
    /// Runs a thread for at most `budget` instructions.
    pub fn run(&mut self, cpu: &mut Cpu, registers: &mut Registers, memory: &mut Memory<'_>, budget: u64) -> Stretch {
        let stretch = match SUSPICIOUS_INSTRUCTIONS.saturating_sub(self.uninterrupted) {
            _ if self.has_failed => Stretch { run: cpu.run(registers, memory, budget), is_spinning: false },
            0 => {
                let stretch = search(cpu, registers, memory, budget.min(LONGEST_LOOP));
                self.has_failed = !stretch.is_spinning && stretch.run.executed == LONGEST_LOOP;
                stretch
            }
            until_search => Stretch { run: cpu.run(registers, memory, budget.min(until_search)), is_spinning: false },
        };
        self.uninterrupted =
            if stretch.run.stop == Stop::Budget { self.uninterrupted + stretch.run.executed } else { 0 };
        stretch
    }

    pub fn renew(&mut self) {
        self.has_failed = false;
    }

    /// `instructions` is the count of all that have run.
    pub fn ticks_to_skip_at_clock_read(&mut self, instructions: u64) -> u64 {
        let since_last = instructions - std::mem::replace(&mut self.instructions_at_clock_read, instructions);
        self.clock_reads = if since_last < INSTRUCTIONS_BETWEEN_READS { self.clock_reads.saturating_add(1) } else { 0 };
        if self.clock_reads > CLOCK_READS_IN_A_LOOP { SKIPPED_TICKS } else { 0 }
    }
}

/// Runs one instruction at a time, until the thread is back where it began.
fn search(cpu: &mut Cpu, registers: &mut Registers, memory: &mut Memory<'_>, budget: u64) -> Stretch {
    let start = registers.clone();
    let mut stretch = Stretch { run: Run { executed: 0, stop: Stop::Budget }, is_spinning: false };
    memory.space.begin_journal();
    while stretch.run.executed < budget && stretch.run.stop == Stop::Budget && !stretch.is_spinning {
        let step = cpu.run(registers, memory, 1);
        stretch.run = Run { executed: stretch.run.executed + step.executed, stop: step.stop };
        stretch.is_spinning = step.stop == Stop::Budget && memory.space.is_unchanged() && *registers == start;
    }
    memory.space.end_journal();
    stretch
}
