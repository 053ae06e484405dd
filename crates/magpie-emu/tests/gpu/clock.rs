//! Busy flags and interrupts come at their modelled times.

use magpie_cmdlist::{Command, Fill, FillUnit, Transfer};
use magpie_emu::timing::{Clock, Unit};
use magpie_pica::map::VRAM;

use crate::scene::FREE_MEMORY;
use crate::timing::timed;

const SECOND_BANK: u32 = VRAM.start + 0x30_0000;

pub fn fill(address: u32, size: u32, unit: FillUnit) -> Command {
    Command::Fill(Fill { address, size, unit, ..Fill::default() })
}

fn transfer() -> Command {
    Command::Transfer(Transfer::new(VRAM.start, FREE_MEMORY, 240, 400))
}

/// Returns the job's cycles, if it ends.
fn submit(clock: &mut Clock, command: Command) -> Option<u64> {
    let mut emulator = timed();
    let job = emulator.run([command]).unwrap().job_cost().expect("the command starts a job");
    clock.submit(job);
    job.cycles.ok()
}

fn remaining(clock: &mut Clock) -> Vec<(Unit, u64)> {
    std::iter::from_fn(|| clock.advance_to_interrupt()).map(|interrupt| (interrupt.unit, interrupt.cycle)).collect()
}

#[test]
fn a_unit_is_busy_until_the_cycle_of_its_interrupt() {
    let mut clock = Clock::new();
    clock.advance(100);
    let cycles = submit(&mut clock, transfer()).unwrap();
    clock.advance(cycles - 1);
    assert_eq!((clock.is_busy(Unit::Transfer), clock.status(), clock.take_interrupt()), (true, 1 << 30, None));
    clock.advance(1);
    assert_eq!((clock.is_busy(Unit::Transfer), clock.status()), (false, 0));
    assert_eq!(clock.take_interrupt().map(|interrupt| interrupt.cycle), Some(100 + cycles));
    assert_eq!(clock.take_interrupt(), None);
}

#[test]
fn units_overlap_and_each_takes_its_jobs_in_turn() {
    let mut clock = Clock::new();
    let [slow, _, quick] = [transfer(), transfer(), fill(SECOND_BANK, 4096, FillUnit::Second)]
        .map(|command| submit(&mut clock, command).unwrap());
    let expected = [(Unit::Fill1, quick), (Unit::Transfer, slow), (Unit::Transfer, 2 * slow)];
    assert_eq!(remaining(&mut clock.clone()), expected);
    // Interrupts that are taken late keep their times, and the clock stops at its end.
    (0..2).for_each(|_| clock.advance(u64::MAX));
    assert_eq!((remaining(&mut clock), clock.now()), (expected.to_vec(), u64::MAX));
}

#[test]
fn two_fills_overlap_only_in_different_banks() {
    let [apart, together] = [SECOND_BANK, VRAM.start + 0x10_0000].map(|second| {
        let fills = [fill(VRAM.start, 384_000, FillUnit::First), fill(second, 384_000, FillUnit::Second)];
        let frame = timed().run(&fills).unwrap().frame_cost().unwrap().drawing_cycles.unwrap();
        let mut clock = Clock::new();
        let [each, _] = fills.map(|fill| submit(&mut clock, fill).unwrap());
        (remaining(&mut clock), frame, each)
    });
    let each = apart.2;
    assert_eq!(apart.0, [(Unit::Fill0, each), (Unit::Fill1, each)]);
    assert_eq!(together.0, [(Unit::Fill0, each), (Unit::Fill1, 2 * each)]);
    assert_eq!(together.1, apart.1 + each);
}

#[test]
fn a_job_that_hangs_keeps_its_unit_busy_and_no_other() {
    let mut clock = Clock::new();
    let mut emulator = timed();
    // A texture copy of no bytes.
    for (address, value) in [(0x1040_0C10, 8), (0x1040_0C18, 1)] {
        emulator.write_register(address, value).unwrap();
    }
    clock.submit(emulator.job_cost().unwrap());
    submit(&mut clock, transfer());
    let cycles = submit(&mut clock, fill(VRAM.start, 4096, FillUnit::First)).unwrap();
    assert_eq!(remaining(&mut clock), [(Unit::Fill0, cycles)]);
    clock.advance(1 << 40);
    assert!(clock.is_busy(Unit::Transfer) && !clock.is_busy(Unit::Fill0));
}
