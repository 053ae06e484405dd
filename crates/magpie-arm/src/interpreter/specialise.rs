//! Choosing an instruction's fast path.

use super::op::{Indexed, List, Offset, Op, Operands, Updating};
use super::page::Key;
use crate::PAGE_SIZE;
use crate::instruction::Direction::{Load, Store};
use crate::instruction::{
    Branch, Combine, Data, DataOp, Extension, Indexing, Instruction, Media, MediaOp, Multiple, Multiply,
    MultiplyResult, Operand, Product, Reg, Shift, Sign, Transfer, Vfp, VfpTransfer, Width,
};

/// The op that does what the instruction at `address` does, if there is one.
pub(super) fn specialise(instruction: Instruction, address: u32, page: Key) -> Option<Op> {
    match instruction {
        // The fast loads and stores are little-endian.
        _ if page.big_endian => None,
        Instruction::Data(instruction) => data(instruction),
        Instruction::Multiply(instruction) => multiply(instruction),
        Instruction::Media(instruction) => media(instruction),
        Instruction::Transfer(instruction) => transfer(instruction, address.wrapping_add(2 * page.set.size())),
        Instruction::Multiple(instruction) => multiple(instruction),
        Instruction::Branch(instruction) => branch(instruction, page),
        Instruction::Vfp(instruction) => vfp(instruction),
        _ => None,
    }
}

fn without_pc<const N: usize>(registers: [Reg; N]) -> Option<()> {
    (!registers.contains(&Reg::Pc)).then_some(())
}

fn data(Data { op, sets_flags, rd, rn, operand }: Data) -> Option<Op> {
    without_pc([rd, rn])?;
    match operand {
        Operand::Immediate(value) if op == DataOp::Tst => Some(Op::TstImmediate { rn, value }),
        Operand::Immediate(value) | Operand::RotatedImmediate(value) => Some(match (op, sets_flags) {
            (DataOp::Mov, false) => Op::MovImmediate { rd, value },
            (DataOp::Mvn, false) => Op::MovImmediate { rd, value: !value },
            (DataOp::Add, false) => Op::AddImmediate { rd, rn, value },
            (DataOp::Sub, false) => Op::AddImmediate { rd, rn, value: value.wrapping_neg() },
            (DataOp::And, false) => Op::AndImmediate { rd, rn, value },
            (DataOp::Bic, false) => Op::AndImmediate { rd, rn, value: !value },
            (DataOp::Orr, false) => Op::OrrImmediate { rd, rn, value },
            (DataOp::Rsb, false) => Op::RsbImmediate { rd, rn, value },
            (DataOp::Add, true) => Op::AddsImmediate { rd, rn, value },
            (DataOp::Sub, true) => Op::SubsImmediate { rd, rn, value },
            (DataOp::Cmp, true) => Op::CmpImmediate { rn, value },
            (DataOp::Cmn, true) => Op::CmnImmediate { rn, value },
            _ => return None,
        }),
        Operand::Shifted { rm: Reg::Pc, .. } => None,
        Operand::Shifted { rm, amount: 0, .. } if op == DataOp::Cmp => Some(Op::Cmp { rn, rm }),
        Operand::Shifted { rm, shift, amount } if !sets_flags => {
            let (rotation, mask) = match shift {
                Shift::Lsl => ((64 - amount) % 64, u32::MAX << amount),
                Shift::Lsr => (amount, u32::MAX.unbounded_shr(amount.into())),
                Shift::Asr => (amount, u32::MAX),
                Shift::Ror => return None,
            };
            let operands = Operands { rd, rn, rm, rotation, mask };
            Some(match op {
                DataOp::Mov => Op::Mov(operands),
                DataOp::Add => Op::Add(operands),
                DataOp::Sub => Op::Sub(operands),
                DataOp::Rsb => Op::Rsb(operands),
                DataOp::And => Op::And(operands),
                DataOp::Orr => Op::Orr(operands),
                DataOp::Eor => Op::Eor(operands),
                DataOp::Bic => Op::Bic(operands),
                _ => return None,
            })
        }
        _ => None,
    }
}

fn multiply(Multiply { product, result, accumulates, sets_flags, rd, ra, rn, rm }: Multiply) -> Option<Op> {
    without_pc([rd, ra, rn, rm])?;
    match (product, result, sets_flags) {
        (Product::Words(_), MultiplyResult::Low, false) if accumulates => Some(Op::Mla { rd, rn, rm, ra }),
        (Product::Words(_), MultiplyResult::Low, false) => Some(Op::Mul { rd, rn, rm }),
        _ => None,
    }
}

/// `uxtb` and `uxth` are masks.
fn media(Media { op, rd, rm, .. }: Media) -> Option<Op> {
    without_pc([rd, rm])?;
    let MediaOp::Extend { sign: Sign::Unsigned, from, rotation: 0, adds: false } = op else { return None };
    let value = match from {
        Extension::Byte => 0xFF,
        Extension::Half => 0xFFFF,
        Extension::BytePair => 0x00FF_00FF,
    };
    Some(Op::AndImmediate { rd, rn: rm, value })
}

fn transfer(Transfer { direction, width, rt, rn, combine, offset, indexing }: Transfer, pc: u32) -> Option<Op> {
    without_pc([rt, if width == Width::Pair { rt.next() } else { rt }])?;
    let offset = match (offset, combine, indexing) {
        (Operand::Immediate(value), Combine::Add, _) => value as i16,
        (Operand::Immediate(value), Combine::Subtract, _) => -(value as i16),
        (Operand::Shifted { rm, shift: Shift::Lsl, amount }, Combine::Add, Indexing::Offset) => {
            without_pc([rn, rm])?;
            let indexed = Indexed { rt, rn, rm, shift: amount };
            return match (direction, width) {
                (Load, Width::Word) => Some(Op::LoadWordIndexed(indexed)),
                (Load, Width::Byte) => Some(Op::LoadByteIndexed(indexed)),
                (Load, Width::Half) => Some(Op::LoadHalfIndexed(indexed)),
                (Store, Width::Word) => Some(Op::StoreWordIndexed(indexed)),
                (Store, Width::Byte) => Some(Op::StoreByteIndexed(indexed)),
                (Store, Width::Half) => Some(Op::StoreHalfIndexed(indexed)),
                _ => None,
            };
        }
        _ => return None,
    };
    if rn == Reg::Pc {
        let is_literal = (direction, width, indexing) == (Load, Width::Word, Indexing::Offset);
        return is_literal.then_some(Op::LoadLiteral { rt, address: pc.wrapping_add_signed(offset.into()) });
    }

    let fixed = Offset { rt, rn, offset };
    let updating = Updating { rt, rn, offset: if indexing == Indexing::Before { offset } else { 0 }, step: offset };
    Some(match (direction, width, indexing) {
        (Load, Width::Word, Indexing::Offset) => Op::LoadWord(fixed),
        (Load, Width::Byte, Indexing::Offset) => Op::LoadByte(fixed),
        (Load, Width::Half, Indexing::Offset) => Op::LoadHalf(fixed),
        (Load, Width::SignedHalf, Indexing::Offset) => Op::LoadSignedHalf(fixed),
        (Load, Width::Pair, Indexing::Offset) => Op::LoadPair(fixed),
        (Store, Width::Word, Indexing::Offset) => Op::StoreWord(fixed),
        (Store, Width::Byte, Indexing::Offset) => Op::StoreByte(fixed),
        (Store, Width::Half, Indexing::Offset) => Op::StoreHalf(fixed),
        (Store, Width::Pair, Indexing::Offset) => Op::StorePair(fixed),
        (Load, Width::Word, _) => Op::LoadWordUpdating(updating),
        (Load, Width::Byte, _) => Op::LoadByteUpdating(updating),
        (Load, Width::Half, _) => Op::LoadHalfUpdating(updating),
        (Store, Width::Word, _) => Op::StoreWordUpdating(updating),
        (Store, Width::Byte, _) => Op::StoreByteUpdating(updating),
        (Store, Width::Half, _) => Op::StoreHalfUpdating(updating),
        _ => return None,
    })
}

fn multiple(Multiple { direction, rn, list, start, step }: Multiple) -> Option<Op> {
    without_pc([rn])?;
    match direction {
        Load => Some(Op::LoadMultiple(List { rn, list, start, step })),
        Store => (list & Reg::Pc.bit() == 0).then_some(Op::StoreMultiple(List { rn, list, start, step })),
    }
}

fn branch(branch: Branch, page: Key) -> Option<Op> {
    match branch {
        Branch::To { target } if target.wrapping_sub(page.base) < PAGE_SIZE => {
            Some(Op::BranchInPage { index: page.index_of(target) as u16 })
        }
        Branch::Call { target } => Some(Op::Call { target }),
        Branch::Exchange { rm } if rm != Reg::Pc => Some(Op::Exchange { rm }),
        _ => None,
    }
}

fn vfp(vfp: Vfp) -> Option<Op> {
    match vfp {
        Vfp::Arithmetic(arithmetic) => Some(Op::Float(arithmetic)),
        Vfp::Transfer(VfpTransfer { direction, rn, first: s, words: 1, start: offset, step: 0, .. }) => {
            without_pc([rn])?;
            Some(match direction {
                Load => Op::LoadFloat { s, rn, offset },
                Store => Op::StoreFloat { s, rn, offset },
            })
        }
        _ => None,
    }
}
