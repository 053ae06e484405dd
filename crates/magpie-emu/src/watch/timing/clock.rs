//! When a console's units would be busy, and when their interrupts would come.

use std::collections::VecDeque;

use magpie_pica::register::external::status;

use super::{JobCost, Unit, count};
use crate::dma;

const UNITS: usize = Unit::ALL.len();
/// The most interrupts of one unit that wait to be taken.
const MAX_WAITING: usize = 1 << 16;

/// A unit's signal that it has finished a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Interrupt {
    /// The unit.
    pub unit: Unit,
    /// The clock's time when it did.
    pub cycle: u64,
}

/// The time of the bare hardware, with none of the system's overhead. Units work at once, each on one job at a time.
///
/// Up to 65,536 of a unit's interrupts wait to be taken, and later ones are dropped.
#[derive(Clone, Debug, Default)]
pub struct Clock {
    now: u64,
    queues: [Queue; UNITS],
    /// When each bank of VRAM is rid of its fills.
    banks_free: [u64; 2],
}

#[derive(Clone, Debug, Default)]
struct Queue {
    /// When the last job that ends does.
    free: u64,
    is_hung: bool,
    interrupts: VecDeque<u64>,
}

impl Queue {
    fn raise(&mut self, cycle: Option<u64>) {
        self.interrupts.extend(cycle.filter(|_| self.interrupts.len() < MAX_WAITING));
    }
}

impl Clock {
    /// A clock at cycle 0, with every unit idle.
    pub fn new() -> Self {
        Self::default()
    }

    /// The cycles that have passed.
    pub fn now(&self) -> u64 {
        self.now
    }

    /// Starts a job now or, if its unit is busy, after those before it. After one that hangs, none ever ends.
    pub fn submit(&mut self, job: &JobCost) {
        let queue = &mut self.queues[job.unit as usize];
        queue.is_hung |= job.cycles.is_err();
        let (Ok(cycles), false) = (job.cycles, queue.is_hung) else { return };
        // Two fills in one bank barely overlap (measured: profi200/libn3ds).
        let banks = (0..self.banks_free.len()).filter(|bank| job.banks >> bank & 1 != 0);
        let start = banks.clone().map(|bank| self.banks_free[bank]).fold(queue.free.max(self.now), u64::max);
        queue.free = start.saturating_add(cycles);
        banks.for_each(|bank| self.banks_free[bank] = queue.free);
        queue.raise(job.interrupts.then_some(queue.free));
    }

    /// Without timing, a job takes no time and never hangs.
    pub(crate) fn finish_at_once(&mut self, unit: Unit) {
        self.queues[unit as usize].raise(Some(self.now));
    }

    pub(crate) fn finish_dma_at_once(&mut self, job: &dma::Job) {
        self.finish_at_once(count::dma(job).unit);
    }

    /// All that it holds, for a saved state.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = u64> {
        let queues = self.queues.iter().flat_map(|Queue { free, is_hung, interrupts }| {
            [*free, (*is_hung).into(), interrupts.len() as u64].into_iter().chain(interrupts.iter().copied())
        });
        [self.now].into_iter().chain(self.banks_free).chain(queues)
    }

    /// The clock whose [numbers](Self::numbers) `next` gives.
    pub(crate) fn from_numbers(mut next: impl FnMut() -> u64) -> Self {
        let (now, banks_free) = (next(), [next(), next()]);
        let queue = |_| Queue {
            free: next(),
            is_hung: next() != 0,
            interrupts: (0..next().min(MAX_WAITING as u64)).map(|_| next()).collect(),
        };
        Self { now, banks_free, queues: std::array::from_fn(queue) }
    }

    /// Whether a unit has work that is not finished.
    pub fn is_busy(&self, unit: Unit) -> bool {
        let queue = &self.queues[unit as usize];
        queue.is_hung || queue.free > self.now
    }

    /// The busy flags, as the register at 0x10400034 shows them.
    pub fn status(&self) -> u32 {
        let flags = Unit::ALL.iter().zip([status::FILL0, status::FILL1, status::TRANSFER, status::LIST]);
        flags.filter(|&(&unit, _)| self.is_busy(unit)).fold(0, |word, (_, flag)| word | flag.mask())
    }

    /// The earliest interrupt that has not been taken, whether or not its time has come. Ties go by [`Unit::ALL`].
    pub fn next_interrupt(&self) -> Option<Interrupt> {
        let first_of = |&unit: &Unit| Some(Interrupt { unit, cycle: *self.queues[unit as usize].interrupts.front()? });
        Unit::ALL.iter().filter_map(first_of).min_by_key(|interrupt| interrupt.cycle)
    }

    /// Lets `cycles` pass. The interrupts that come on the way wait for [`take_interrupt`](Self::take_interrupt).
    pub fn advance(&mut self, cycles: u64) {
        self.now = self.now.saturating_add(cycles);
    }

    /// Takes the earliest interrupt whose time has come.
    pub fn take_interrupt(&mut self) -> Option<Interrupt> {
        let interrupt = self.next_interrupt().filter(|interrupt| interrupt.cycle <= self.now)?;
        self.queues[interrupt.unit as usize].interrupts.pop_front();
        Some(interrupt)
    }

    /// Lets time pass until there is an interrupt, and takes it. If none will ever come, no time passes.
    pub fn advance_to_interrupt(&mut self) -> Option<Interrupt> {
        self.now = self.now.max(self.next_interrupt()?.cycle);
        self.take_interrupt()
    }
}
