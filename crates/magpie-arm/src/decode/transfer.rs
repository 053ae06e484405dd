//! ARM's loads and stores.

use super::Bits;
use crate::instruction::{Atomic, Combine, Direction, Indexing, Instruction, Multiple, Operand, Reg, Transfer, Width};

fn transfer(bits: Bits, direction: Direction, width: Width, offset: Operand) -> Instruction {
    let indexing = match (bits.bit(24), bits.bit(21)) {
        (true, false) => Indexing::Offset,
        (true, true) => Indexing::Before,
        // This includes `ldrt` and `strt`, which only differ in a privileged mode.
        (false, _) => Indexing::After,
    };
    let combine = if bits.bit(23) { Combine::Add } else { Combine::Subtract };
    Instruction::Transfer(Transfer { direction, width, rt: bits.reg(12), rn: bits.reg(16), combine, offset, indexing })
}

pub(super) fn word_or_byte(bits: Bits, offset: Operand) -> Instruction {
    transfer(bits, bits.loads_if(20), if bits.bit(22) { Width::Byte } else { Width::Word }, offset)
}

pub(super) fn half_or_pair(bits: Bits) -> Instruction {
    let (direction, width) = match (bits.loads_if(20), bits.field(5..7)) {
        (direction, 0b01) => (direction, Width::Half),
        (Direction::Load, 0b10) => (Direction::Load, Width::SignedByte),
        (Direction::Load, _) => (Direction::Load, Width::SignedHalf),
        // There are no signed stores, so those encodings are `ldrd` and `strd`, whose pair starts at an even register.
        (Direction::Store, _) if bits.bit(12) => return Instruction::UNDEFINED,
        (Direction::Store, 0b10) => (Direction::Load, Width::Pair),
        (Direction::Store, _) => (Direction::Store, Width::Pair),
    };
    let immediate = Operand::Immediate(bits.field(8..12) << 4 | bits.field(0..4));
    transfer(bits, direction, width, if bits.bit(22) { immediate } else { Operand::register(bits.reg(0)) })
}

/// Where the words of a multiple transfer lie, relative to its base.
#[derive(Clone, Copy)]
pub(super) enum Walk {
    IncrementAfter,
    IncrementBefore,
    DecrementAfter,
    DecrementBefore,
}

pub(super) fn multiple(bits: Bits) -> Instruction {
    let is_privileged = bits.bit(22);
    if is_privileged {
        return Instruction::UNDEFINED;
    }
    let walk = match (bits.bit(23), bits.bit(24)) {
        (true, false) => Walk::IncrementAfter,
        (true, true) => Walk::IncrementBefore,
        (false, false) => Walk::DecrementAfter,
        (false, true) => Walk::DecrementBefore,
    };
    multiple_of(bits.loads_if(20), bits.reg(16), bits.field(0..16) as u16, walk, bits.bit(21))
}

pub(super) fn multiple_of(direction: Direction, rn: Reg, list: u16, walk: Walk, writes_back: bool) -> Instruction {
    if list == 0 {
        return Instruction::UNDEFINED;
    }
    let length = 4 * list.count_ones() as i8;
    let (start, step) = match walk {
        Walk::IncrementAfter => (0, length),
        Walk::IncrementBefore => (4, length),
        Walk::DecrementAfter => (4 - length, -length),
        Walk::DecrementBefore => (-length, -length),
    };
    Instruction::Multiple(Multiple { direction, rn, list, start, step: if writes_back { step } else { 0 } })
}

pub(super) fn atomic(bits: Bits) -> Instruction {
    let (rn, rd, rt) = (bits.reg(16), bits.reg(12), bits.reg(0));
    let width = [Width::Word, Width::Pair, Width::Byte, Width::Half][bits.field(21..23) as usize];
    Instruction::Atomic(match bits.field(20..24) {
        0b0000 | 0b0100 => Atomic::Swap { width, rd, rt, rn },
        0b1000..=0b1111 if bits.bit(20) => Atomic::LoadExclusive { width, rt: rd, rn },
        0b1000..=0b1111 => Atomic::StoreExclusive { width, rd, rt, rn },
        _ => return Instruction::UNDEFINED,
    })
}
