//! Thumb. Nearly every instruction is a short form of an ARM one, and decodes to the same value.

use super::transfer::{Walk, multiple_of};
use super::{Bits, shifted};
use crate::flags::Condition;
use crate::instruction::{
    Branch, Combine, Data, DataOp, Decoded, Direction, Extension, Indexing, Instruction, Media, MediaOp, Multiply,
    MultiplyResult, Operand, Product, Reg, Shift, Sign, Status, Transfer, Width,
};
use crate::{InstructionSet, Stop};

impl Bits {
    /// One of `r0` to `r7`.
    fn low_reg(self, position: u32) -> Reg {
        Reg::new(self.field(position..position + 3))
    }
}

/// `pc` is what the instruction reads as the program counter.
pub(super) fn decode(bits: Bits, pc: u32) -> Decoded {
    let code = bits.field(8..12);
    if bits.field(12..16) == 0b1101 && code < 0b1110 {
        let instruction = Instruction::Branch(Branch::To { target: pc.wrapping_add(bits.signed(8) << 1) });
        return Decoded { condition: Condition::from_code(code), instruction };
    }
    Decoded { condition: Condition::ALWAYS, instruction: unconditional(bits, pc) }
}

fn unconditional(bits: Bits, pc: u32) -> Instruction {
    let (rd, rn, upper) = (bits.low_reg(0), bits.low_reg(3), bits.low_reg(8));
    let (direction, byte) = (bits.loads_if(11), bits.field(0..8));
    let scaled = |size: u32| Operand::Immediate(size * bits.field(6..11));
    let finish_call = |into| Instruction::Branch(Branch::FinishCall { offset: bits.field(0..11) << 1, into });
    match bits.field(11..16) {
        0b00000..=0b00010 => setting_flags(DataOp::Mov, rd, rd, shifted(rn, bits.shift(11), bits.field(6..11))),
        0b00011 => add_or_subtract(bits),
        0b00100 => setting_flags(DataOp::Mov, upper, upper, Operand::Immediate(byte)),
        0b00101 => setting_flags(DataOp::Cmp, upper, upper, Operand::Immediate(byte)),
        0b00110 => setting_flags(DataOp::Add, upper, upper, Operand::Immediate(byte)),
        0b00111 => setting_flags(DataOp::Sub, upper, upper, Operand::Immediate(byte)),
        0b01000 if bits.bit(10) => with_high_registers(bits),
        0b01000 => with_low_registers(bits),
        0b01001 => {
            // The offset counts from the program counter rounded down to a word.
            let offset = Operand::Immediate((4 * byte).wrapping_sub(pc % 4));
            transfer(Direction::Load, Width::Word, upper, Reg::Pc, offset)
        }
        0b01010 | 0b01011 => transfer_by_register(bits),
        0b01100 | 0b01101 => transfer(direction, Width::Word, rd, rn, scaled(4)),
        0b01110 | 0b01111 => transfer(direction, Width::Byte, rd, rn, scaled(1)),
        0b10000 | 0b10001 => transfer(direction, Width::Half, rd, rn, scaled(2)),
        0b10010 | 0b10011 => transfer(direction, Width::Word, upper, Reg::Sp, Operand::Immediate(4 * byte)),
        0b10100 => keeping_flags(DataOp::Mov, upper, upper, Operand::Immediate((pc & !3).wrapping_add(4 * byte))),
        0b10101 => keeping_flags(DataOp::Add, upper, Reg::Sp, Operand::Immediate(4 * byte)),
        0b10110 | 0b10111 => miscellaneous(bits),
        0b11000 | 0b11001 => multiple_of(direction, upper, byte as u16, Walk::IncrementAfter, true),
        0b11011 if bits.bit(8) => Instruction::Stop(Stop::SupervisorCall(byte)),
        0b11100 => Instruction::Branch(Branch::To { target: pc.wrapping_add(bits.signed(11) << 1) }),
        0b11101 if !bits.bit(0) => finish_call(InstructionSet::Arm),
        0b11110 => {
            let partial_target = Operand::Immediate(pc.wrapping_add(bits.signed(11) << 12));
            keeping_flags(DataOp::Mov, Reg::Lr, Reg::Lr, partial_target)
        }
        0b11111 => finish_call(InstructionSet::Thumb),
        _ => Instruction::UNDEFINED,
    }
}

fn setting_flags(op: DataOp, rd: Reg, rn: Reg, operand: Operand) -> Instruction {
    Instruction::Data(Data { op, sets_flags: true, rd, rn, operand })
}

fn keeping_flags(op: DataOp, rd: Reg, rn: Reg, operand: Operand) -> Instruction {
    Instruction::Data(Data { op, sets_flags: false, rd, rn, operand })
}

fn transfer(direction: Direction, width: Width, rt: Reg, rn: Reg, offset: Operand) -> Instruction {
    let (combine, indexing) = (Combine::Add, Indexing::Offset);
    Instruction::Transfer(Transfer { direction, width, rt, rn, combine, offset, indexing })
}

fn add_or_subtract(bits: Bits) -> Instruction {
    let op = if bits.bit(9) { DataOp::Sub } else { DataOp::Add };
    let operand = if bits.bit(10) { Operand::Immediate(bits.field(6..9)) } else { Operand::register(bits.low_reg(6)) };
    setting_flags(op, bits.low_reg(0), bits.low_reg(3), operand)
}

fn with_low_registers(bits: Bits) -> Instruction {
    let (rd, rm) = (bits.low_reg(0), bits.low_reg(3));
    let binary = |op| setting_flags(op, rd, rd, Operand::register(rm));
    let shift_by = |shift| setting_flags(DataOp::Mov, rd, rd, Operand::ShiftedByRegister { rm: rd, shift, rs: rm });
    match bits.field(6..10) {
        0b0000 => binary(DataOp::And),
        0b0001 => binary(DataOp::Eor),
        0b0010 => shift_by(Shift::Lsl),
        0b0011 => shift_by(Shift::Lsr),
        0b0100 => shift_by(Shift::Asr),
        0b0101 => binary(DataOp::Adc),
        0b0110 => binary(DataOp::Sbc),
        0b0111 => shift_by(Shift::Ror),
        0b1000 => binary(DataOp::Tst),
        0b1001 => setting_flags(DataOp::Rsb, rd, rm, Operand::Immediate(0)),
        0b1010 => binary(DataOp::Cmp),
        0b1011 => binary(DataOp::Cmn),
        0b1100 => binary(DataOp::Orr),
        0b1101 => Instruction::Multiply(Multiply {
            product: Product::Words(Sign::Unsigned),
            result: MultiplyResult::Low,
            accumulates: false,
            sets_flags: true,
            rd,
            ra: rd,
            rn: rd,
            rm,
        }),
        0b1110 => binary(DataOp::Bic),
        _ => binary(DataOp::Mvn),
    }
}

fn with_high_registers(bits: Bits) -> Instruction {
    let (rd, rm) = (Reg::new(bits.field(7..8) << 3 | bits.field(0..3)), bits.reg(3));
    match bits.field(8..10) {
        0b00 => keeping_flags(DataOp::Add, rd, rd, Operand::register(rm)),
        0b01 => setting_flags(DataOp::Cmp, rd, rd, Operand::register(rm)),
        0b10 => keeping_flags(DataOp::Mov, rd, rd, Operand::register(rm)),
        _ if bits.bit(7) => Instruction::Branch(Branch::CallRegister { rm }),
        _ => Instruction::Branch(Branch::Exchange { rm }),
    }
}

fn transfer_by_register(bits: Bits) -> Instruction {
    let (direction, width) = match bits.field(9..12) {
        0b000 => (Direction::Store, Width::Word),
        0b001 => (Direction::Store, Width::Half),
        0b010 => (Direction::Store, Width::Byte),
        0b011 => (Direction::Load, Width::SignedByte),
        0b100 => (Direction::Load, Width::Word),
        0b101 => (Direction::Load, Width::Half),
        0b110 => (Direction::Load, Width::Byte),
        _ => (Direction::Load, Width::SignedHalf),
    };
    transfer(direction, width, bits.low_reg(0), bits.low_reg(3), Operand::register(bits.low_reg(6)))
}

fn miscellaneous(bits: Bits) -> Instruction {
    let byte = bits.field(0..8);
    let list_with = |extra: Reg| byte as u16 | if bits.bit(8) { extra.bit() } else { 0 };
    let media = |op| Instruction::Media(Media { op, rd: bits.low_reg(0), rn: Reg::R0, rm: bits.low_reg(3) });
    let extend = |sign, from| media(MediaOp::Extend { sign, from, rotation: 0, adds: false });
    let adjust_stack = |op| keeping_flags(op, Reg::Sp, Reg::Sp, Operand::Immediate(4 * bits.field(0..7)));
    match (bits.field(8..12), bits.field(6..8)) {
        (0b0000, 0b00 | 0b01) => adjust_stack(DataOp::Add),
        (0b0000, _) => adjust_stack(DataOp::Sub),
        (0b0010, 0b00) => extend(Sign::Signed, Extension::Half),
        (0b0010, 0b01) => extend(Sign::Signed, Extension::Byte),
        (0b0010, 0b10) => extend(Sign::Unsigned, Extension::Half),
        (0b0010, 0b11) => extend(Sign::Unsigned, Extension::Byte),
        (0b0100 | 0b0101, _) => multiple_of(Direction::Store, Reg::Sp, list_with(Reg::Lr), Walk::DecrementBefore, true),
        (0b1100 | 0b1101, _) => multiple_of(Direction::Load, Reg::Sp, list_with(Reg::Pc), Walk::IncrementAfter, true),
        (0b0110, _) if matches!(byte, 0x50 | 0x58) => Instruction::Status(Status::SetEndianness { big: bits.bit(3) }),
        (0b0110, _) if byte & 0xE8 == 0x60 => Instruction::Nothing, // `cps`, which user mode ignores
        (0b1010, 0b00) => media(MediaOp::Reverse),
        (0b1010, 0b01) => media(MediaOp::ReverseHalves),
        (0b1010, 0b11) => media(MediaOp::ReverseSignedHalf),
        (0b1110, _) => Instruction::Stop(Stop::Breakpoint(byte as u16)),
        _ => Instruction::UNDEFINED,
    }
}
