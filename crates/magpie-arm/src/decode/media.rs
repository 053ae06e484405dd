//! The media instructions that ARMv6 added.

use super::{Bits, multiply, shift_amount};
use crate::instruction::{
    Combine, Extension, Half, Instruction, LaneOverflow, Lanes, Media, MediaOp, Reg, Shift, Sign,
};

pub(super) fn decode(bits: Bits) -> Instruction {
    let op = match bits.field(23..25) {
        0b00 => parallel(bits),
        0b01 => packing(bits),
        0b10 => return multiply::media(bits),
        _ => return sum_of_differences(bits),
    };
    op.map_or(Instruction::UNDEFINED, |op| instruction(bits, op))
}

/// Gives `op` the registers in their usual fields.
pub(super) fn instruction(bits: Bits, op: MediaOp) -> Instruction {
    Instruction::Media(Media { op, rd: bits.reg(12), rn: bits.reg(16), rm: bits.reg(0) })
}

fn sign(bits: Bits) -> Sign {
    if bits.bit(22) { Sign::Unsigned } else { Sign::Signed }
}

fn parallel(bits: Bits) -> Option<MediaOp> {
    let overflow = match bits.field(20..22) {
        0b01 => LaneOverflow::Wrap,
        0b10 => LaneOverflow::Saturate,
        0b11 => LaneOverflow::Halve,
        _ => return None,
    };
    let lanes = match bits.field(5..8) {
        0b000 => Lanes::Halves(Combine::Add),
        0b001 => Lanes::CrossedHalves(Combine::Add),
        0b010 => Lanes::CrossedHalves(Combine::Subtract),
        0b011 => Lanes::Halves(Combine::Subtract),
        0b100 => Lanes::Bytes(Combine::Add),
        0b111 => Lanes::Bytes(Combine::Subtract),
        _ => return None,
    };
    Some(MediaOp::Parallel { sign: sign(bits), lanes, overflow })
}

fn packing(bits: Bits) -> Option<MediaOp> {
    let sign = sign(bits);
    let (kept, shift) = if bits.bit(6) { (Half::Top, Shift::Asr) } else { (Half::Bottom, Shift::Lsl) };
    let amount = shift_amount(shift, bits.field(7..12));
    // A signed range of no bits would be empty, so its field counts from 1.
    let saturated_bits = bits.field(16..21) as u8 + u8::from(sign == Sign::Signed);
    let rotation = 8 * bits.field(10..12) as u8;
    let extend = |from: Extension| MediaOp::Extend { sign, from, rotation, adds: bits.reg(16) != Reg::Pc };
    Some(match (bits.field(20..23), bits.field(5..8)) {
        (0b000, _) if !bits.bit(5) => MediaOp::Pack { kept, shift, amount },
        _ if bits.bit(21) && !bits.bit(5) => MediaOp::Saturate { sign, bits: saturated_bits, shift, amount },
        (0b010 | 0b110, 0b001) => MediaOp::SaturateHalves { sign, bits: saturated_bits },
        (0b000 | 0b100, 0b011) => extend(Extension::BytePair),
        (0b010 | 0b110, 0b011) => extend(Extension::Byte),
        (0b011 | 0b111, 0b011) => extend(Extension::Half),
        (0b000, 0b101) => MediaOp::Select,
        (0b011, 0b001) => MediaOp::Reverse,
        (0b011, 0b101) => MediaOp::ReverseHalves,
        (0b111, 0b101) => MediaOp::ReverseSignedHalf,
        _ => return None,
    })
}

fn sum_of_differences(bits: Bits) -> Instruction {
    if bits.field(20..23) != 0 || bits.field(5..8) != 0 {
        return Instruction::UNDEFINED;
    }
    let op = MediaOp::SumOfDifferences { ra: Some(bits.reg(12)).filter(|&ra| ra != Reg::Pc) };
    Instruction::Media(Media { op, rd: bits.reg(16), rn: bits.reg(0), rm: bits.reg(8) })
}
