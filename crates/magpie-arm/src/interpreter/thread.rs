//! The steps that ops are made of. Each calls the function in `execute` that has its rule, with constants for choices.
//!
//! Operands come by reference. Passed by value, a small struct is loaded whole and taken apart again with shifts.

use super::op::{Indexed, List, Offset, Operands, Updating};
use crate::execute::{Flow, Monitor, data, transfer, vfp};
use crate::instruction::{Data, DataOp, Direction, Multiple, Operand, Reg, VfpTransfer, Width};
use crate::{Memory, Registers, Stop};

/// Why the slots of a page stop being run one after another.
///
/// It has no fields, so that the compiler turns each way out of an op into a plain jump. The details are in `Thread`.
#[derive(Clone, Copy)]
pub(super) enum Exit {
    BranchInPage,
    /// `r15` has been set.
    Jump,
    Stop,
}

#[inline(always)]
pub(super) fn follow(flow: Flow) -> Result<(), Exit> {
    match flow {
        Flow::Next => Ok(()),
        Flow::Jump => Err(Exit::Jump),
    }
}

/// What an op works on.
pub(super) struct Thread<'a, M> {
    pub registers: &'a mut Registers,
    pub memory: &'a mut M,
    pub monitor: &'a mut Monitor,
    /// The slot to go to after [`Exit::BranchInPage`].
    pub branch_target: usize,
    /// The reason for [`Exit::Stop`].
    pub stop: Stop,
}

impl<M: Memory> Thread<'_, M> {
    #[inline(always)]
    pub fn stop_for(&mut self, reason: impl Into<Stop>) -> Exit {
        self.stop = reason.into();
        Exit::Stop
    }

    #[inline(always)]
    pub fn keeping_flags(&mut self, op: DataOp, rd: Reg, rn: Reg, value: u32) {
        data::execute(&Data { op, sets_flags: false, rd, rn, operand: Operand::Immediate(value) }, self.registers);
    }

    #[inline(always)]
    pub fn setting_flags(&mut self, op: DataOp, rd: Reg, rn: Reg, value: u32) {
        data::execute(&Data { op, sets_flags: true, rd, rn, operand: Operand::Immediate(value) }, self.registers);
    }

    #[inline(always)]
    pub fn shifted(&mut self, op: DataOp, &Operands { rd, rn, rm, rotation, mask }: &Operands) {
        let rotated = i64::from(self.registers[rm].cast_signed()).rotate_right(rotation.into());
        self.keeping_flags(op, rd, rn, rotated as u32 & mask);
    }

    #[inline(always)]
    pub fn product(&self, rn: Reg, rm: Reg) -> u32 {
        self.registers[rn].wrapping_mul(self.registers[rm])
    }

    #[inline(always)]
    fn plus(&self, rn: Reg, offset: i16) -> u32 {
        self.registers[rn].wrapping_add_signed(offset.into())
    }

    #[inline(always)]
    pub fn transfer(&mut self, direction: Direction, width: Width, rt: Reg, address: u32) -> Result<(), Exit> {
        transfer::at(direction, width, rt, address, self.registers, self.memory).map_err(|fault| self.stop_for(fault))
    }

    #[inline(always)]
    pub fn offset(&mut self, direction: Direction, width: Width, place: &Offset) -> Result<(), Exit> {
        self.transfer(direction, width, place.rt, self.plus(place.rn, place.offset))
    }

    #[inline(always)]
    pub fn indexed(&mut self, direction: Direction, width: Width, place: &Indexed) -> Result<(), Exit> {
        let address = self.registers[place.rn].wrapping_add(self.registers[place.rm].wrapping_shl(place.shift.into()));
        self.transfer(direction, width, place.rt, address)
    }

    #[inline(always)]
    pub fn updating(&mut self, direction: Direction, width: Width, place: &Updating) -> Result<(), Exit> {
        let moved = self.plus(place.rn, place.step);
        self.transfer(direction, width, place.rt, self.plus(place.rn, place.offset))?;
        self.registers[place.rn] = moved;
        Ok(())
    }

    #[inline(always)]
    pub fn multiple(&mut self, direction: Direction, &List { rn, list, start, step }: &List) -> Result<(), Exit> {
        let outcome = transfer::multiple(&Multiple { direction, rn, list, start, step }, self.registers, self.memory);
        follow(outcome.map_err(|fault| self.stop_for(fault))?)
    }

    #[inline(always)]
    pub fn float(&mut self, direction: Direction, s: u8, rn: Reg, offset: i16) -> Result<(), Exit> {
        let address = self.plus(rn, offset);
        vfp::word_at(direction, s, address, self.registers, self.memory).map_err(|fault| self.stop_for(fault))
    }

    #[inline(always)]
    pub fn floats(&mut self, transfer: &VfpTransfer) -> Result<(), Exit> {
        vfp::transfer(transfer, self.registers, self.memory).map_err(|fault| self.stop_for(fault))
    }
}
