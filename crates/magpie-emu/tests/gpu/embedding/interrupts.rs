use magpie_emu::timing::{Interrupt, Unit};
use magpie_emu::{Command, Emulator, Options};

use super::cube;

fn timed() -> Emulator {
    Emulator::with_options(&Options::default().timing(true))
}

fn await_all(emulator: &mut Emulator) -> Vec<Interrupt> {
    std::iter::from_fn(|| emulator.clock_mut().advance_to_interrupt()).collect()
}

#[test]
fn without_timing_each_job_interrupts_at_once() {
    let mut emulator = Emulator::new();
    let units = cube().into_iter().filter_map(|command| Some(emulator.run([command]).unwrap().take_interrupt()?.unit));
    assert_eq!(units.collect::<Vec<_>>(), [Unit::Fill0, Unit::Fill1, Unit::P3d, Unit::Transfer]);
    assert_eq!(emulator.take_interrupt(), None);
}

#[test]
fn timed_interrupts_wait_for_the_clock_and_outlast_a_restore() {
    let (mut emulator, mut restored) = (timed(), timed());
    emulator.run(cube()).unwrap().clock_mut().advance(5);
    assert_eq!(emulator.take_interrupt(), None);
    restored.restore_state(&emulator.save_state()).unwrap();
    assert_eq!((restored.clock().now(), restored.clock().status()), (5, emulator.clock().status()));
    let interrupts = await_all(emulator.run(cube()).unwrap());
    assert_eq!(interrupts.len(), 8);
    assert_eq!(await_all(restored.run(cube()).unwrap()), interrupts);
}

#[test]
fn interrupts_that_nobody_takes_are_bounded() {
    let mut emulator = Emulator::new();
    emulator.run(std::iter::repeat_n(Command::RunWords([].into()), 70_000)).unwrap();
    assert_eq!(await_all(&mut emulator).len(), 65_536);
}
