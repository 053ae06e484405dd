//! Time and interrupts.

use std::mem::MaybeUninit;

use magpie_emu::Emulator;
use magpie_emu::timing::{Interrupt, Unit};

use super::{magpie_emulator, with_emulator};
use crate::pointers::{Out, required};
use crate::status::*;

/// The first fill unit has finished. The numbers are those of libctru's GSPGPU_Event.
pub const MAGPIE_INTERRUPT_PSC0: u32 = 0;
/// The second has.
pub const MAGPIE_INTERRUPT_PSC1: u32 = 1;
/// A display transfer or a texture copy has.
pub const MAGPIE_INTERRUPT_PPF: u32 = 4;
/// A command list has.
pub const MAGPIE_INTERRUPT_P3D: u32 = 5;

pub(super) fn interrupt_number(unit: Unit) -> u32 {
    match unit {
        Unit::Fill0 => MAGPIE_INTERRUPT_PSC0,
        Unit::Fill1 => MAGPIE_INTERRUPT_PSC1,
        Unit::Transfer => MAGPIE_INTERRUPT_PPF,
        _ => MAGPIE_INTERRUPT_P3D,
    }
}

fn give(
    emulator: Option<&mut magpie_emulator>,
    take: fn(&mut Emulator) -> Option<Interrupt>,
    interrupt: Option<Out<'_, u32>>,
    cycle: Option<Out<'_, u64>>,
) -> magpie_status {
    with_emulator(emulator, |emulator| {
        let out = required(interrupt, "interrupt")?;
        let taken = emulator.call(take).ok_or_else(|| Failure::new(MAGPIE_NONE, "there is no interrupt"))?;
        out.write(interrupt_number(taken.unit));
        cycle.into_iter().for_each(|cycle| _ = cycle.write(taken.cycle));
        Ok(())
    })
}

/// Takes the earliest MAGPIE_INTERRUPT_* whose time has come, with that time, or gives MAGPIE_NONE. `cycle` may be null.
/// Without MAGPIE_OPTION_TIMING, work takes no time.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_take_interrupt(
    emulator: Option<&mut magpie_emulator>,
    interrupt: Option<&mut MaybeUninit<u32>>,
    cycle: Option<&mut MaybeUninit<u64>>,
) -> magpie_status {
    give(emulator, Emulator::take_interrupt, interrupt, cycle)
}

/// The same, after letting the clock run to that interrupt. If none will ever come, no time passes.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_advance_to_interrupt(
    emulator: Option<&mut magpie_emulator>,
    interrupt: Option<&mut MaybeUninit<u32>>,
    cycle: Option<&mut MaybeUninit<u64>>,
) -> magpie_status {
    give(emulator, |emulator| emulator.clock_mut().advance_to_interrupt(), interrupt, cycle)
}

/// Lets cycles of the GPU's 268 MHz clock pass, and gives the time. `now` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_advance(
    emulator: Option<&mut magpie_emulator>,
    cycles: u64,
    now: Option<&mut MaybeUninit<u64>>,
) -> magpie_status {
    with_emulator(emulator, |emulator| {
        let time = emulator.call(move |emulator| {
            emulator.clock_mut().advance(cycles);
            emulator.clock().now()
        });
        now.into_iter().for_each(|now| _ = now.write(time));
        Ok(())
    })
}

/// What the frame that the last command was in would cost a console so far, with the overhead of its system, or
/// UINT64_MAX if it would hang or is past Magpie's limits. It needs MAGPIE_OPTION_TIMING.
#[unsafe(no_mangle)]
pub extern "C" fn magpie_frame_cycles(
    emulator: Option<&mut magpie_emulator>,
    cycles: Option<&mut MaybeUninit<u64>>,
) -> magpie_status {
    with_emulator(emulator, |emulator| {
        let out = required(cycles, "cycles")?;
        let cost =
            emulator.call(|emulator| emulator.frame_cost().map(|frame| frame.drawing_cycles.unwrap_or(u64::MAX)));
        out.write(cost.ok_or_else(|| Failure::new(MAGPIE_GL_INVALID_OPERATION, "MAGPIE_OPTION_TIMING is off"))?);
        Ok(())
    })
}
