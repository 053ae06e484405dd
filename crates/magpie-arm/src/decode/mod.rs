//! From bits to instructions, by the tables of the ARM Architecture Reference Manual for ARMv6.
//!
//! An encoding that the manual calls unpredictable either does the obvious thing or is undefined here.

mod arm;
mod coprocessor;
mod media;
mod multiply;
mod thumb;
mod transfer;
mod vfp;

use std::ops::Range;

use crate::flags::Condition;
use crate::instruction::{Combine, Decoded, Direction, Half, Instruction, Operand, Reg, Shift, Sign};
use crate::{Access, Fault, InstructionSet, Memory, Stop};

/// Reads the instruction at `address`, which is aligned for its set.
pub(crate) fn fetch(memory: &mut dyn Memory, address: u32, set: InstructionSet) -> Option<u32> {
    let word = memory.fetch(address & !3)?;
    Some(match set {
        InstructionSet::Arm => word,
        InstructionSet::Thumb => word >> (address % 4 * 8) & 0xFFFF,
    })
}

/// Decodes the instruction at `address`. One that cannot be fetched becomes an instruction that faults.
pub(crate) fn decode(memory: &mut dyn Memory, address: u32, set: InstructionSet) -> Decoded {
    let Some(bits) = fetch(memory, address, set) else {
        let fault = Stop::Fault(Fault::refused(Access::Execute, address));
        return Decoded { condition: Condition::ALWAYS, instruction: Instruction::Stop(fault) };
    };
    let pc = address.wrapping_add(2 * set.size());
    match set {
        InstructionSet::Arm => arm::decode(Bits(bits), pc),
        InstructionSet::Thumb => thumb::decode(Bits(bits), pc),
    }
}

/// An encoded instruction, with readers for the kinds of field that recur.
#[derive(Clone, Copy)]
struct Bits(u32);

impl Bits {
    fn bit(self, position: u32) -> bool {
        self.0 >> position & 1 != 0
    }

    fn field(self, range: Range<u32>) -> u32 {
        self.0 >> range.start & !(u32::MAX << range.len())
    }

    /// The lowest `width` bits, sign-extended.
    fn signed(self, width: u32) -> u32 {
        ((self.0 << (32 - width)).cast_signed() >> (32 - width)).cast_unsigned()
    }

    fn reg(self, position: u32) -> Reg {
        Reg::new(self.0 >> position)
    }

    fn loads_if(self, position: u32) -> Direction {
        if self.bit(position) { Direction::Load } else { Direction::Store }
    }

    fn subtracts_if(self, position: u32) -> Combine {
        if self.bit(position) { Combine::Subtract } else { Combine::Add }
    }

    fn signed_if(self, position: u32) -> Sign {
        if self.bit(position) { Sign::Signed } else { Sign::Unsigned }
    }

    fn top_if(self, position: u32) -> Half {
        if self.bit(position) { Half::Top } else { Half::Bottom }
    }

    /// The two-bit kind of a shift.
    fn shift(self, position: u32) -> Shift {
        [Shift::Lsl, Shift::Lsr, Shift::Asr, Shift::Ror][self.field(position..position + 2) as usize]
    }
}

/// The number of places that a five-bit field stands for. A shift right by 0 is taken to mean 32.
fn shift_amount(shift: Shift, field: u32) -> u8 {
    if field == 0 && shift != Shift::Lsl { 32 } else { field as u8 }
}

/// A register shifted by a five-bit field.
fn shifted(rm: Reg, shift: Shift, field: u32) -> Operand {
    match (shift, field) {
        (Shift::Ror, 0) => Operand::ThroughCarry(rm),
        _ => Operand::Shifted { rm, shift, amount: shift_amount(shift, field) },
    }
}
