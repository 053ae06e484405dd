//! Loads and stores of general registers.
//!
//! Halfwords and words may have any alignment, as on an ARMv6 with its U bit set. A pair or a list must be aligned to a
//! word.

use std::iter;

use super::{Flow, data};
use crate::instruction::{Combine, Direction, Indexing, Multiple, Reg, Transfer, Width};
use crate::{Access, Fault, Memory, Registers};

#[inline(always)]
pub(super) fn check_alignment(address: u32, alignment: u32, direction: Direction) -> Result<(), Fault> {
    let access = match direction {
        Direction::Load => Access::Read,
        Direction::Store => Access::Write,
    };
    if address.is_multiple_of(alignment) { Ok(()) } else { Err(Fault { address, access, misaligned: true }) }
}

/// Reads a value for one register, which for a pair is one of its words.
#[inline(always)]
pub(crate) fn read<M: Memory + ?Sized>(memory: &mut M, address: u32, width: Width) -> Result<u32, Fault> {
    let value = match width {
        Width::Byte => memory.read_u8(address).map(u32::from),
        Width::SignedByte => memory.read_u8(address).map(|byte| byte.cast_signed() as u32),
        Width::Half => memory.read_u16(address).map(u32::from),
        Width::SignedHalf => memory.read_u16(address).map(|half| half.cast_signed() as u32),
        Width::Word | Width::Pair => memory.read_u32(address),
    };
    value.ok_or(Fault::refused(Access::Read, address))
}

#[inline(always)]
pub(super) fn write<M: Memory + ?Sized>(memory: &mut M, address: u32, width: Width, value: u32) -> Result<(), Fault> {
    let written = match width {
        Width::Byte | Width::SignedByte => memory.write_u8(address, value as u8),
        Width::Half | Width::SignedHalf => memory.write_u16(address, value as u16),
        Width::Word | Width::Pair => memory.write_u32(address, value),
    };
    written.ok_or(Fault::refused(Access::Write, address))
}

/// Moves `rt`, or the pair that it starts, to or from `address`.
#[inline(always)]
pub(crate) fn at<M: Memory + ?Sized>(
    direction: Direction,
    width: Width,
    rt: Reg,
    address: u32,
    registers: &mut Registers,
    memory: &mut M,
) -> Result<(), Fault> {
    if width == Width::Pair {
        check_alignment(address, 4, direction)?;
    }
    let second = address.wrapping_add(4);
    match direction {
        Direction::Load => {
            let value = read(memory, address, width)?;
            if width == Width::Pair {
                registers[rt.next()] = read(memory, second, width)?;
            }
            registers[rt] = value;
        }
        Direction::Store => {
            write(memory, address, width, registers[rt])?;
            if width == Width::Pair {
                write(memory, second, width, registers[rt.next()])?;
            }
        }
    }
    Ok(())
}

pub(super) fn single(transfer: Transfer, registers: &mut Registers, memory: &mut dyn Memory) -> Result<Flow, Fault> {
    let Transfer { direction, width, rt, rn, .. } = transfer;
    let (base, offset) = (registers[rn], data::operand(transfer.offset, registers).value);
    let moved = match transfer.combine {
        Combine::Add => base.wrapping_add(offset),
        Combine::Subtract => base.wrapping_sub(offset),
    };
    at(direction, width, rt, if transfer.indexing == Indexing::After { base } else { moved }, registers, memory)?;
    if transfer.indexing != Indexing::Offset {
        registers[rn] = moved;
    }
    Ok(if (direction, rt) == (Direction::Load, Reg::Pc) { jump_to_loaded(registers) } else { Flow::Next })
}

/// A load of the program counter can change the instruction set.
#[inline(always)]
fn jump_to_loaded(registers: &mut Registers) -> Flow {
    registers.jump(registers[Reg::Pc]);
    Flow::Jump
}

#[inline(always)]
fn listed(mut list: u16) -> impl Iterator<Item = Reg> {
    iter::from_fn(move || {
        let lowest = (list != 0).then(|| Reg::new(list.trailing_zeros()));
        list &= list.wrapping_sub(1);
        lowest
    })
}

#[inline(always)]
pub(crate) fn multiple<M: Memory + ?Sized>(
    multiple: Multiple,
    registers: &mut Registers,
    memory: &mut M,
) -> Result<Flow, Fault> {
    let Multiple { direction, rn, list, start, step } = multiple;
    let base = registers[rn];
    let mut address = base.wrapping_add_signed(start.into());
    check_alignment(address, 4, direction)?;
    for rt in listed(list) {
        at(direction, Width::Word, rt, address, registers, memory).inspect_err(|_| registers[rn] = base)?;
        address = address.wrapping_add(4);
    }
    let has_loaded = |reg: Reg| direction == Direction::Load && list & reg.bit() != 0;
    if !has_loaded(rn) {
        registers[rn] = base.wrapping_add_signed(step.into());
    }
    Ok(if has_loaded(Reg::Pc) { jump_to_loaded(registers) } else { Flow::Next })
}
