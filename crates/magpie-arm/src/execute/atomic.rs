//! Exclusive accesses and swaps.

use super::transfer::{at, check_alignment, read, write};
use crate::instruction::{Atomic, Direction, Width};
use crate::{Fault, Memory, Registers};

/// The local exclusive monitor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Monitor {
    #[default]
    Open,
    /// `ldrex` has marked this address.
    Exclusive(u32),
}

/// These accesses must be aligned to their size.
fn alignment(width: Width) -> u32 {
    match width {
        Width::Byte | Width::SignedByte => 1,
        Width::Half | Width::SignedHalf => 2,
        Width::Word => 4,
        Width::Pair => 8,
    }
}

pub(super) fn execute(
    atomic: Atomic,
    registers: &mut Registers,
    memory: &mut dyn Memory,
    monitor: &mut Monitor,
) -> Result<(), Fault> {
    match atomic {
        Atomic::LoadExclusive { width, rt, rn } => {
            let address = registers[rn];
            check_alignment(address, alignment(width), Direction::Load)?;
            at(Direction::Load, width, rt, address, registers, memory)?;
            *monitor = Monitor::Exclusive(address);
        }
        Atomic::StoreExclusive { width, rd, rt, rn } => {
            let address = registers[rn];
            check_alignment(address, alignment(width), Direction::Store)?;
            let is_exclusive = *monitor == Monitor::Exclusive(address);
            if is_exclusive {
                at(Direction::Store, width, rt, address, registers, memory)?;
            }
            registers[rd] = u32::from(!is_exclusive);
            *monitor = Monitor::Open;
        }
        Atomic::ClearExclusive => *monitor = Monitor::Open,
        Atomic::Swap { width, rd, rt, rn } => {
            let address = registers[rn];
            check_alignment(address, alignment(width), Direction::Load)?;
            let old = read(memory, address, width)?;
            write(memory, address, width, registers[rt])?;
            registers[rd] = old;
        }
    }
    Ok(())
}
