//! The shifter and the ALU.
//!
//! These functions are always inlined, so that a caller that passes constants is left with only its own case.

use super::Flow;
use crate::Registers;
use crate::flags::Flags;
use crate::instruction::{Data, DataOp, Operand, Reg, Shift};

/// What the shifter gives.
#[derive(Clone, Copy)]
pub(crate) struct Shifted {
    pub value: u32,
    pub carry: bool,
}

#[inline(always)]
pub(crate) fn shift(value: u32, shift: Shift, amount: u8, carry: bool) -> Shifted {
    if amount == 0 {
        return Shifted { value, carry };
    }
    // The carry is the last bit shifted out, so all but the last place are shifted first.
    let places = u32::from(amount) - 1;
    match shift {
        Shift::Lsl => {
            let nearly = value.unbounded_shl(places);
            Shifted { value: nearly << 1, carry: nearly >> 31 != 0 }
        }
        Shift::Lsr => {
            let nearly = value.unbounded_shr(places);
            Shifted { value: nearly >> 1, carry: nearly & 1 != 0 }
        }
        Shift::Asr => {
            let nearly = value.cast_signed().unbounded_shr(places);
            Shifted { value: (nearly >> 1).cast_unsigned(), carry: nearly & 1 != 0 }
        }
        Shift::Ror => {
            let nearly = value.rotate_right(places);
            Shifted { value: nearly.rotate_right(1), carry: nearly & 1 != 0 }
        }
    }
}

#[inline(always)]
pub(crate) fn operand(operand: Operand, registers: &Registers) -> Shifted {
    let carry = registers.flags.carry();
    match operand {
        Operand::Immediate(value) => Shifted { value, carry },
        Operand::RotatedImmediate(value) => Shifted { value, carry: value >> 31 != 0 },
        Operand::Shifted { rm, shift: kind, amount } => shift(registers[rm], kind, amount, carry),
        Operand::ShiftedByRegister { rm, shift: kind, rs } => shift(registers[rm], kind, registers[rs] as u8, carry),
        Operand::ThroughCarry(rm) => {
            Shifted { value: u32::from(carry) << 31 | registers[rm] >> 1, carry: registers[rm] & 1 != 0 }
        }
    }
}

#[inline(always)]
fn add(a: u32, b: u32, carry: bool) -> (u32, Flags) {
    let (sum, carry) = a.carrying_add(b, carry);
    let overflow = ((a ^ sum) & (b ^ sum)) >> 31 != 0;
    (sum, Flags::of(sum, carry, overflow))
}

/// The carry of a subtraction is set if it does not borrow.
#[inline(always)]
fn subtract(a: u32, b: u32, carry: bool) -> (u32, Flags) {
    let (difference, borrow) = a.borrowing_sub(b, !carry);
    let overflow = ((a ^ b) & (a ^ difference)) >> 31 != 0;
    (difference, Flags::of(difference, !borrow, overflow))
}

#[inline(always)]
pub(crate) fn execute(data: Data, registers: &mut Registers) -> Flow {
    let Shifted { value: b, carry: shifter_carry } = operand(data.operand, registers);
    let (a, old) = (registers[data.rn], registers.flags);
    let logical = |result: u32| (result, Flags::of(result, shifter_carry, old.overflow()));
    let (result, flags) = match data.op {
        DataOp::And | DataOp::Tst => logical(a & b),
        DataOp::Eor | DataOp::Teq => logical(a ^ b),
        DataOp::Orr => logical(a | b),
        DataOp::Bic => logical(a & !b),
        DataOp::Mov => logical(b),
        DataOp::Mvn => logical(!b),
        DataOp::Add | DataOp::Cmn => add(a, b, false),
        DataOp::Adc => add(a, b, old.carry()),
        DataOp::Sub | DataOp::Cmp => subtract(a, b, true),
        DataOp::Sbc => subtract(a, b, old.carry()),
        DataOp::Rsb => subtract(b, a, true),
        DataOp::Rsc => subtract(b, a, old.carry()),
    };
    if data.sets_flags {
        registers.flags = flags;
    }
    if !data.op.writes_result() {
        return Flow::Next;
    }
    registers[data.rd] = result;
    if data.rd == Reg::Pc { Flow::Jump } else { Flow::Next }
}
