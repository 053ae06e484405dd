//! ARM's multiplications, which lie in three corners of the encoding.

use super::Bits;
use crate::instruction::{Instruction, Multiply, MultiplyResult, Product, Reg, Sign};

fn multiply(bits: Bits, product: Product, result: MultiplyResult, accumulates: bool) -> Multiply {
    let [rd, ra, rm, rn] = [16, 12, 8, 0].map(|position| bits.reg(position));
    Multiply { product, result, accumulates, sets_flags: false, rd, ra, rn, rm }
}

/// `mul`, `mla`, `umaal` and the long multiplications.
pub(super) fn words(bits: Bits) -> Instruction {
    let (sets_flags, accumulates) = (bits.bit(20), bits.bit(21));
    let (sign, result) = match bits.field(21..24) {
        0b000 | 0b001 => (Sign::Unsigned, MultiplyResult::Low),
        0b010 if !sets_flags => (Sign::Unsigned, MultiplyResult::LongPlusWords),
        0b100..=0b111 => (bits.signed_if(22), MultiplyResult::Long),
        _ => return Instruction::UNDEFINED,
    };
    Instruction::Multiply(Multiply { sets_flags, ..multiply(bits, Product::Words(sign), result, accumulates) })
}

/// The signed multiplications by a halfword, from ARMv5TE.
pub(super) fn halves(bits: Bits) -> Instruction {
    let both = Product::Halves(bits.top_if(5), bits.top_if(6));
    Instruction::Multiply(match bits.field(21..23) {
        0b00 => multiply(bits, both, MultiplyResult::LowChecked, true),
        0b01 => multiply(bits, Product::WordByHalf(bits.top_if(6)), MultiplyResult::LowChecked, !bits.bit(5)),
        0b10 => multiply(bits, both, MultiplyResult::Long, true),
        _ => multiply(bits, both, MultiplyResult::Low, false),
    })
}

/// The dual and most-significant-word multiplications, from ARMv6.
pub(super) fn media(bits: Bits) -> Instruction {
    let accumulates = bits.reg(12) != Reg::Pc;
    let dual = Product::Dual { combine: bits.subtracts_if(6), crossed: bits.bit(5) };
    let high = MultiplyResult::High { rounded: bits.bit(5) };
    Instruction::Multiply(match (bits.field(20..23), bits.field(6..8)) {
        (0b000, 0b00 | 0b01) => multiply(bits, dual, MultiplyResult::LowChecked, accumulates),
        (0b100, 0b00 | 0b01) => multiply(bits, dual, MultiplyResult::Long, true),
        (0b101, 0b00) => multiply(bits, Product::Words(Sign::Signed), high, accumulates),
        (0b101, 0b11) => multiply(bits, Product::NegatedWords, high, accumulates),
        _ => return Instruction::UNDEFINED,
    })
}
