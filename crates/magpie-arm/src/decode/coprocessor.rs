//! The coprocessors that user mode can reach: the VFP, and a few registers of the system's.

use super::{Bits, vfp};
use crate::float::Precision;
use crate::instruction::{Direction, Instruction, Status};

pub(super) fn decode(bits: Bits) -> Instruction {
    let is_register_move = bits.field(24..28) == 0b1110 && bits.bit(4);
    let instruction = match bits.field(8..12) {
        10 => vfp::decode(bits, Precision::Single).map(Instruction::Vfp),
        11 => vfp::decode(bits, Precision::Double).map(Instruction::Vfp),
        15 if is_register_move && bits.field(21..24) == 0 => system(bits),
        _ => None,
    };
    instruction.unwrap_or(Instruction::UNDEFINED)
}

fn system(bits: Bits) -> Option<Instruction> {
    // Each is CRn, CRm and the second opcode.
    const THREAD_WORD: [u32; 3] = [13, 0, 2];
    const THREAD_POINTER: [u32; 3] = [13, 0, 3];
    const FLUSH_PREFETCH: [u32; 3] = [7, 5, 4];
    const SYNCHRONISATION_BARRIER: [u32; 3] = [7, 10, 4];
    const MEMORY_BARRIER: [u32; 3] = [7, 10, 5];

    let rt = bits.reg(12);
    Some(match (bits.loads_if(20), [bits.field(16..20), bits.field(0..4), bits.field(5..8)]) {
        (Direction::Load, THREAD_POINTER) => Instruction::Status(Status::ReadThreadPointer { rd: rt }),
        (Direction::Load, THREAD_WORD) => Instruction::Status(Status::ReadThreadWord { rd: rt }),
        (Direction::Store, THREAD_WORD) => Instruction::Status(Status::WriteThreadWord { rm: rt }),
        (Direction::Store, FLUSH_PREFETCH | SYNCHRONISATION_BARRIER | MEMORY_BARRIER) => Instruction::Nothing,
        _ => return None,
    })
}
