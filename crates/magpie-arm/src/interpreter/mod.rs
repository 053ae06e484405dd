//! The interpreter.
//!
//! Code is decoded a page at a time into an array with a slot for each instruction, so a branch inside a page only
//! changes an index, and the budget only shortens the slice that is run. Basic blocks would need a lookup at every
//! branch, and a second way to run in order to stop in the middle of one.
//!
//! A slot holds an `Op`. The commonest forms of instruction have ops of their own, which `run` does in place with one
//! jump through a table. The others, about a tenth of those that run, go to `execute`.

mod cache;
mod op;
mod page;
mod run;
mod specialise;

use cache::CodeCache;

use crate::execute::Monitor;
use crate::{Memory, Registers, Run, Stop};

/// One core. It keeps the decoded code of one address space, which all the threads that it runs must share.
#[derive(Default)]
pub struct Cpu {
    code: CodeCache,
    monitor: Monitor,
}

impl Cpu {
    /// A core that has decoded nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs a thread for at most `budget` instructions. How a run is divided into budgets never changes its result.
    pub fn run(&mut self, registers: &mut Registers, memory: &mut impl Memory, budget: u64) -> Run {
        if registers.reported_hook != Some(registers.r[crate::PC]) {
            registers.reported_hook = None;
        }
        let mut remaining = budget;
        let stop = loop {
            if remaining == 0 {
                break Stop::Budget;
            }
            let page = self.code.page(registers, memory);
            if let Err(stop) = page.run(registers, memory, &mut self.monitor, &mut remaining) {
                break stop;
            }
        };
        Run { executed: budget - remaining, stop }
    }

    /// Makes the next `strex` fail, as a kernel must when it switches threads.
    pub fn clear_exclusive(&mut self) {
        self.monitor = Monitor::Open;
    }

    /// Forgets the decoded code in a range of addresses. Call it when code, or the permission to run it, has changed.
    pub fn invalidate(&mut self, address: u32, length: u32) {
        self.code.invalidate(address, length);
    }

    /// Makes every thread stop with [`Stop::Hook`] just before the instruction at `address`. Other code runs no slower.
    pub fn add_hook(&mut self, address: u32) {
        // The address of a Thumb function has bit 0 set.
        self.code.add_hook(address & !1);
    }
}

impl std::fmt::Debug for Cpu {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Cpu").field("monitor", &self.monitor).finish_non_exhaustive()
    }
}
