//! Branches, and the status and thread registers. `next` is the address of the following instruction.

use super::{Flow, data};
use crate::instruction::{Branch, Reg, Status};
use crate::{InstructionSet, Registers};

pub(super) fn branch(branch: Branch, next: u32, registers: &mut Registers) -> Flow {
    match branch {
        Branch::To { target } => registers[Reg::Pc] = target,
        Branch::Call { target } => call(target, next, registers),
        Branch::Exchange { rm } => registers.jump(registers[rm]),
        Branch::CallRegister { rm } => call(registers[rm], next, registers),
        Branch::FinishCall { offset, into } => {
            let target = registers[Reg::Lr].wrapping_add(offset);
            let target = match into {
                InstructionSet::Arm => target & !3,
                InstructionSet::Thumb => target | 1,
            };
            call(target, next, registers);
        }
    }
    Flow::Jump
}

#[inline]
pub(crate) fn call(target: u32, next: u32, registers: &mut Registers) {
    registers[Reg::Lr] = next | u32::from(registers.instruction_set == InstructionSet::Thumb);
    registers.jump(target);
}

pub(super) fn status(status: Status, next: u32, registers: &mut Registers) -> Flow {
    let was_big_endian = registers.big_endian;
    match status {
        Status::Read { rd } => registers[rd] = registers.cpsr(),
        Status::Write { source, mask } => {
            let value = data::operand(source, registers).value;
            registers.set_cpsr(registers.cpsr() & !mask | value & mask);
        }
        Status::SetEndianness { big } => registers.big_endian = big,
        Status::ReadThreadPointer { rd } => registers[rd] = registers.thread_pointer,
        Status::ReadThreadWord { rd } => registers[rd] = registers.thread_word,
        Status::WriteThreadWord { rm } => registers.thread_word = registers[rm],
    }
    if registers.big_endian == was_big_endian {
        return Flow::Next;
    }
    // Code is prepared for one byte order, and a jump makes the interpreter look it up again.
    registers[Reg::Pc] = next;
    Flow::Jump
}
