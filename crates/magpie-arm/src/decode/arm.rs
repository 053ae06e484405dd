//! The top level of the ARM encoding, with data processing, branches and the status register.

use super::{Bits, coprocessor, media, multiply, shifted, transfer};
use crate::Stop;
use crate::flags::Condition;
use crate::instruction::{Atomic, Branch, Data, DataOp, Decoded, Instruction, MediaOp, Operand, Reg, Status};

/// `pc` is what the instruction reads as the program counter.
pub(super) fn decode(bits: Bits, pc: u32) -> Decoded {
    let code = bits.field(28..32);
    let instruction = if code == 0b1111 { unconditional(bits, pc) } else { conditional(bits, pc) };
    Decoded { condition: Condition::from_code(code), instruction }
}

fn conditional(bits: Bits, pc: u32) -> Instruction {
    // A comparison that sets no flags would be useless, so other instructions have those encodings.
    let is_miscellaneous = bits.field(23..25) == 0b10 && !bits.bit(20);
    match bits.field(25..28) {
        0b000 if bits.field(4..8) == 0b1001 && bits.bit(24) => transfer::atomic(bits),
        0b000 if bits.field(4..8) == 0b1001 => multiply::words(bits),
        0b000 if bits.bit(7) && bits.bit(4) => transfer::half_or_pair(bits),
        0b000 if is_miscellaneous => miscellaneous(bits),
        0b000 if bits.bit(4) => {
            data(bits, Operand::ShiftedByRegister { rm: bits.reg(0), shift: bits.shift(5), rs: bits.reg(8) })
        }
        0b000 => data(bits, shifted_register(bits)),
        0b001 if is_miscellaneous => write_status(bits, immediate(bits)),
        0b001 => data(bits, immediate(bits)),
        0b010 => transfer::word_or_byte(bits, Operand::Immediate(bits.field(0..12))),
        0b011 if bits.bit(4) => media::decode(bits),
        0b011 => transfer::word_or_byte(bits, shifted_register(bits)),
        0b100 => transfer::multiple(bits),
        0b101 if bits.bit(24) => Instruction::Branch(Branch::Call { target: branch_target(bits, pc) }),
        0b101 => Instruction::Branch(Branch::To { target: branch_target(bits, pc) }),
        0b111 if bits.bit(24) => Instruction::Stop(Stop::SupervisorCall(bits.field(0..24))),
        _ => coprocessor::decode(bits),
    }
}

fn unconditional(bits: Bits, pc: u32) -> Instruction {
    match bits.0 {
        0xF57F_F01F => Instruction::Atomic(Atomic::ClearExclusive),
        0xF101_0000 | 0xF101_0200 => Instruction::Status(Status::SetEndianness { big: bits.bit(9) }),
        word if word & 0xFFF1_FE20 == 0xF100_0000 => Instruction::Nothing, // `cps`, which user mode ignores
        word if word & 0xFD70_F000 == 0xF550_F000 => Instruction::Nothing, // `pld`
        _ if bits.field(25..28) == 0b101 => {
            let halfword = bits.field(24..25) * 2;
            Instruction::Branch(Branch::Call { target: branch_target(bits, pc) | halfword | 1 })
        }
        _ => Instruction::UNDEFINED,
    }
}

fn branch_target(bits: Bits, pc: u32) -> u32 {
    pc.wrapping_add(bits.signed(24) << 2)
}

fn immediate(bits: Bits) -> Operand {
    match bits.field(8..12) {
        0 => Operand::Immediate(bits.field(0..8)),
        rotation => Operand::RotatedImmediate(bits.field(0..8).rotate_right(2 * rotation)),
    }
}

fn shifted_register(bits: Bits) -> Operand {
    shifted(bits.reg(0), bits.shift(5), bits.field(7..12))
}

fn data(bits: Bits, operand: Operand) -> Instruction {
    use DataOp::*;
    let ops = [And, Eor, Sub, Rsb, Add, Adc, Sbc, Rsc, Tst, Teq, Cmp, Cmn, Orr, Mov, Bic, Mvn];
    let op = ops[bits.field(21..25) as usize];
    let (sets_flags, rd) = (bits.bit(20), bits.reg(12));
    let returns_from_exception = sets_flags && rd == Reg::Pc && op.writes_result();
    if returns_from_exception {
        return Instruction::UNDEFINED;
    }
    Instruction::Data(Data { op, sets_flags, rd, rn: bits.reg(16), operand })
}

fn miscellaneous(bits: Bits) -> Instruction {
    match (bits.field(4..8), bits.field(21..23)) {
        (0b0000, 0b00) => Instruction::Status(Status::Read { rd: bits.reg(12) }),
        (0b0000, 0b01) => write_status(bits, Operand::register(bits.reg(0))),
        (0b0001 | 0b0010, 0b01) => Instruction::Branch(Branch::Exchange { rm: bits.reg(0) }),
        (0b0011, 0b01) => Instruction::Branch(Branch::CallRegister { rm: bits.reg(0) }),
        (0b0001, 0b11) => media::instruction(bits, MediaOp::CountLeadingZeros),
        (0b0101, _) => {
            media::instruction(bits, MediaOp::Saturating { combine: bits.subtracts_if(21), doubles: bits.bit(22) })
        }
        (0b0111, 0b01) => Instruction::Stop(Stop::Breakpoint((bits.field(8..20) << 4 | bits.field(0..4)) as u16)),
        (0b1000..=0b1111, _) => multiply::halves(bits),
        _ => Instruction::UNDEFINED,
    }
}

fn write_status(bits: Bits, source: Operand) -> Instruction {
    // The other values name the SPSR, which user mode lacks, or ARMv7's `movw` and `movt`.
    if bits.field(21..23) != 0b01 {
        return Instruction::UNDEFINED;
    }
    let mask = u32::from_le_bytes([16, 17, 18, 19].map(|position| if bits.bit(position) { 0xFF } else { 0 }));
    match mask {
        0 => Instruction::Nothing, // `nop`, `yield`, `wfe`, `wfi` and `sev`
        _ => Instruction::Status(Status::Write { source, mask }),
    }
}
