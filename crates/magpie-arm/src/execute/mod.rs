//! What each instruction does.
//!
//! While an instruction runs, `r15` holds what it reads as the program counter: its own address plus two instructions.

pub(crate) mod data;
pub(crate) mod media;
pub(crate) mod multiply;
pub(crate) mod transfer;
pub(crate) mod vfp;

mod atomic;
mod big_endian;
mod control;

pub(crate) use atomic::Monitor;
pub(crate) use control::call;

use crate::instruction::{Instruction, Reg};
use crate::{Memory, Registers, Stop};

/// Where a thread goes after an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flow {
    Next,
    /// To the address that the instruction has left in `r15`.
    Jump,
}

/// Runs the instruction at `address`, whose condition holds.
pub(crate) fn execute(
    instruction: &Instruction,
    address: u32,
    registers: &mut Registers,
    memory: &mut dyn Memory,
    monitor: &mut Monitor,
) -> Result<Flow, Stop> {
    let size = registers.instruction_set.size();
    let next = address.wrapping_add(size);
    registers[Reg::Pc] = next.wrapping_add(size);

    let mut swapped;
    let memory = if registers.big_endian {
        swapped = big_endian::Swapped(memory);
        &mut swapped
    } else {
        memory
    };

    match *instruction {
        Instruction::Data(data) => return Ok(data::execute(data, registers)),
        Instruction::Transfer(transfer) => return Ok(transfer::single(transfer, registers, memory)?),
        Instruction::Multiple(multiple) => return Ok(transfer::multiple(multiple, registers, memory)?),
        Instruction::Branch(branch) => return Ok(control::branch(branch, next, registers)),
        Instruction::Status(status) => return Ok(control::status(status, next, registers)),
        Instruction::Stop(stop) => return Err(stop),
        Instruction::Multiply(multiply) => multiply::execute(multiply, registers),
        Instruction::Media(media) => media::execute(media, registers),
        Instruction::Atomic(atomic) => atomic::execute(atomic, registers, memory, monitor)?,
        Instruction::Vfp(vfp) => vfp::execute(vfp, registers, memory)?,
        Instruction::Nothing => {}
    }
    Ok(Flow::Next)
}
