//! Threads, and which of them runs.
//!
//! On each core the thread with the best priority runs until it waits, and equals go in the order in which they became
//! ready. Cores take turns on the one emulated CPU, so that a thread which spins on one does not starve another.

use std::fmt;

use magpie_arm::{Registers, SP};

use super::{Refusal, Wait};
use crate::memory::Memory;
use crate::memory::layout::{THREAD_STORAGE, THREAD_STORAGE_BYTES};

pub const CORES: u32 = 4;
const WORST_PRIORITY: u32 = 0x3F;
/// Rounding toward zero, with flush to zero and the default NaN (assumed, after Azahar). libctru has set its own value
/// since 2022.
const FIRST_FPSCR: u32 = 0x03C0_0010;

/// Threads are numbered from 0 in the order that they are made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThreadId(pub u32);

impl ThreadId {
    pub const MAIN: Self = Self(0);
}

impl fmt::Display for ThreadId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::MAIN { write!(out, "the main thread") } else { write!(out, "thread {}", self.0) }
    }
}

pub struct Thread {
    pub id: ThreadId,
    pub registers: Registers,
    /// A lower number is better.
    pub priority: u32,
    pub core: u32,
    pub wait: Option<Wait>,
    /// Its place among equals, whether they are ready or waiting.
    pub ticket: u64,
}

impl Thread {
    /// The thread with the least of these is served first.
    pub fn rank(&self) -> (u32, u64) {
        (self.priority, self.ticket)
    }
}

/// How a thread begins.
pub struct Start {
    pub entry: u32,
    pub argument: u32,
    pub stack_top: u32,
    pub priority: u32,
    pub core: u32,
}

#[derive(Default)]
pub struct Threads {
    /// Those that are alive.
    pub all: Vec<Thread>,
    /// The index of the one that runs, or that ran last.
    current: usize,
    /// The core whose turn it is.
    turn: u32,
    threads_made: u32,
    tickets_given: u64,
}

impl Threads {
    pub fn create(&mut self, start: &Start, memory: &mut Memory<'_>) -> Result<ThreadId, Refusal> {
        check_priority(start.priority)?;
        let is_free = |storage: &u32| self.all.iter().all(|thread| thread.registers.thread_pointer != *storage);
        let storage =
            THREAD_STORAGE.step_by(THREAD_STORAGE_BYTES as usize).find(is_free).ok_or(Refusal::OUT_OF_THREADS)?;
        memory.clear(storage..storage + THREAD_STORAGE_BYTES);

        let mut registers = Registers::starting_at(start.entry);
        registers.r[0] = start.argument;
        registers.r[SP] = start.stack_top & !7;
        registers.thread_pointer = storage;
        registers.set_fpscr(FIRST_FPSCR);
        let (id, ticket) = (ThreadId(self.threads_made), self.take_ticket());
        self.threads_made = self.threads_made.checked_add(1).ok_or(Refusal::OUT_OF_THREADS)?;
        self.all.push(Thread { id, registers, priority: start.priority, core: start.core, wait: None, ticket });
        Ok(id)
    }

    /// Makes current the thread that should run, if any is ready.
    pub fn choose(&mut self) -> Option<ThreadId> {
        let cores_until_turn = |thread: &Thread| (thread.core + CORES - self.turn) % CORES;
        let ready = self.all.iter().enumerate().filter(|(_, thread)| thread.wait.is_none());
        let (index, thread) = ready.min_by_key(|(_, thread)| (cores_until_turn(thread), thread.rank()))?;
        (self.current, self.turn) = (index, thread.core);
        Some(thread.id)
    }

    pub fn end_turn(&mut self) {
        self.turn = (self.turn + 1) % CORES;
    }

    /// Whether a thread is ready on a core other than the one whose turn it is.
    pub fn is_another_core_ready(&self) -> bool {
        self.all.iter().any(|thread| thread.wait.is_none() && thread.core != self.turn)
    }

    /// The thread last [chosen](Self::choose). After one has exited, another must be chosen first.
    pub fn current(&mut self) -> &mut Thread {
        &mut self.all[self.current]
    }

    pub fn remove_current(&mut self) -> ThreadId {
        self.all.remove(self.current).id
    }

    pub fn get_mut(&mut self, id: ThreadId) -> Option<&mut Thread> {
        self.all.iter_mut().find(|thread| thread.id == id)
    }

    pub fn is_alive(&self, id: ThreadId) -> bool {
        self.all.iter().any(|thread| thread.id == id)
    }

    pub fn take_ticket(&mut self) -> u64 {
        self.tickets_given += 1;
        self.tickets_given
    }
}

pub fn check_priority(priority: u32) -> Result<u32, Refusal> {
    if priority <= WORST_PRIORITY { Ok(priority) } else { Err(Refusal::OUT_OF_RANGE) }
}
