//! The inner loop. Each op calls the function in `execute` that has its rule, with its choices as constants.

use super::op::{Indexed, List, Offset, Op, Operands, Updating};
use super::page::Page;
use crate::execute::{Flow, Monitor, call, data, execute, transfer, vfp};
use crate::instruction::DataOp::{Add, And, Bic, Cmn, Cmp, Eor, Mov, Orr, Rsb, Sub, Tst};
use crate::instruction::Direction::{Load, Store};
use crate::instruction::Width::{Byte, Half, Pair, SignedHalf, Word};
use crate::instruction::{Data, DataOp, Direction, Multiple, Operand, Reg, Width};
use crate::{Fault, Memory, Registers, Stop};

/// Why the slots of a page stop being run one after another.
enum Exit {
    /// The page or the budget has ended.
    End,
    BranchInPage(u16),
    /// `r15` has been set.
    Jump,
    Stop(Stop),
}

impl From<Fault> for Exit {
    #[inline]
    fn from(fault: Fault) -> Self {
        Self::Stop(fault.into())
    }
}

#[inline(always)]
fn follow(flow: Flow) -> Result<(), Exit> {
    match flow {
        Flow::Next => Ok(()),
        Flow::Jump => Err(Exit::Jump),
    }
}

impl Page {
    /// Runs from the program counter until it leaves this page or `remaining` is spent.
    #[inline(always)]
    pub(super) fn run<M: Memory>(
        &self,
        registers: &mut Registers,
        memory: &mut M,
        monitor: &mut Monitor,
        remaining: &mut u64,
    ) -> Result<(), Stop> {
        let mut index = self.key.index_of(registers[Reg::Pc]);
        loop {
            let start = index;
            let end = (*remaining).saturating_add(start as u64).min(self.slots.len() as u64) as usize;
            let slots = &self.slots[..end];
            let exit = loop {
                let Some(slot) = slots.get(index) else { break Exit::End };
                if slot.condition.holds(registers.flags)
                    && let Err(exit) = self.perform(&slot.op, index, &mut Thread { registers, memory, monitor })
                {
                    break exit;
                }
                index += 1;
            };
            if matches!(exit, Exit::BranchInPage(_) | Exit::Jump | Exit::Stop(Stop::SupervisorCall(_))) {
                index += 1;
            }
            *remaining -= (index - start) as u64;
            match exit {
                Exit::BranchInPage(target) => index = target.into(),
                Exit::Jump => return Ok(()),
                Exit::End => {
                    registers[Reg::Pc] = self.key.address_of(index);
                    return Ok(());
                }
                Exit::Stop(stop) => {
                    registers[Reg::Pc] = self.key.address_of(index);
                    return Err(stop);
                }
            }
        }
    }

    #[inline(always)]
    fn perform<M: Memory>(&self, op: &Op, index: usize, thread: &mut Thread<'_, M>) -> Result<(), Exit> {
        match *op {
            Op::General => self.general(index, thread)?,
            Op::Hook => self.hook(index, thread)?,

            Op::MovImmediate { rd, value } => thread.registers[rd] = value,
            Op::AddImmediate { rd, rn, value } => thread.keeping_flags(Add, rd, rn, value),
            Op::AndImmediate { rd, rn, value } => thread.keeping_flags(And, rd, rn, value),
            Op::OrrImmediate { rd, rn, value } => thread.keeping_flags(Orr, rd, rn, value),
            Op::RsbImmediate { rd, rn, value } => thread.keeping_flags(Rsb, rd, rn, value),
            Op::AddsImmediate { rd, rn, value } => thread.setting_flags(Add, rd, rn, value),
            Op::SubsImmediate { rd, rn, value } => thread.setting_flags(Sub, rd, rn, value),
            Op::CmpImmediate { rn, value } => thread.setting_flags(Cmp, rn, rn, value),
            Op::CmnImmediate { rn, value } => thread.setting_flags(Cmn, rn, rn, value),
            Op::TstImmediate { rn, value } => thread.setting_flags(Tst, rn, rn, value),
            Op::Cmp { rn, rm } => thread.setting_flags(Cmp, rn, rn, thread.registers[rm]),
            Op::Mov(operands) => thread.shifted(Mov, operands),
            Op::Add(operands) => thread.shifted(Add, operands),
            Op::Sub(operands) => thread.shifted(Sub, operands),
            Op::Rsb(operands) => thread.shifted(Rsb, operands),
            Op::And(operands) => thread.shifted(And, operands),
            Op::Orr(operands) => thread.shifted(Orr, operands),
            Op::Eor(operands) => thread.shifted(Eor, operands),
            Op::Bic(operands) => thread.shifted(Bic, operands),
            Op::Mul { rd, rn, rm } => thread.registers[rd] = thread.product(rn, rm),
            Op::Mla { rd, rn, rm, ra } => thread.keeping_flags(Add, rd, ra, thread.product(rn, rm)),

            Op::LoadLiteral { rt, address } => thread.registers[rt] = transfer::read(thread.memory, address, Word)?,
            Op::LoadWord(place) => thread.offset(Load, Word, place)?,
            Op::LoadWordIndexed(place) => thread.indexed(Load, Word, place)?,
            Op::LoadWordUpdating(place) => thread.updating(Load, Word, place)?,
            Op::LoadByte(place) => thread.offset(Load, Byte, place)?,
            Op::LoadByteIndexed(place) => thread.indexed(Load, Byte, place)?,
            Op::LoadByteUpdating(place) => thread.updating(Load, Byte, place)?,
            Op::LoadHalf(place) => thread.offset(Load, Half, place)?,
            Op::LoadHalfIndexed(place) => thread.indexed(Load, Half, place)?,
            Op::LoadHalfUpdating(place) => thread.updating(Load, Half, place)?,
            Op::LoadSignedHalf(place) => thread.offset(Load, SignedHalf, place)?,
            Op::LoadPair(place) => thread.offset(Load, Pair, place)?,
            Op::LoadMultiple(list) => thread.multiple(Load, list)?,
            Op::StoreWord(place) => thread.offset(Store, Word, place)?,
            Op::StoreWordIndexed(place) => thread.indexed(Store, Word, place)?,
            Op::StoreWordUpdating(place) => thread.updating(Store, Word, place)?,
            Op::StoreByte(place) => thread.offset(Store, Byte, place)?,
            Op::StoreByteIndexed(place) => thread.indexed(Store, Byte, place)?,
            Op::StoreByteUpdating(place) => thread.updating(Store, Byte, place)?,
            Op::StoreHalf(place) => thread.offset(Store, Half, place)?,
            Op::StoreHalfIndexed(place) => thread.indexed(Store, Half, place)?,
            Op::StoreHalfUpdating(place) => thread.updating(Store, Half, place)?,
            Op::StorePair(place) => thread.offset(Store, Pair, place)?,
            Op::StoreMultiple(list) => thread.multiple(Store, list)?,

            Op::BranchInPage { index } => return Err(Exit::BranchInPage(index)),
            Op::Call { target } => {
                call(target, self.key.address_of(index + 1), thread.registers);
                return Err(Exit::Jump);
            }
            Op::Exchange { rm } => {
                thread.registers.jump(thread.registers[rm]);
                return Err(Exit::Jump);
            }

            Op::Float(arithmetic) => vfp::arithmetic(arithmetic, thread.registers),
            Op::LoadFloat { s, rn, offset } => thread.float(Load, s, rn, offset)?,
            Op::StoreFloat { s, rn, offset } => thread.float(Store, s, rn, offset)?,
        }
        Ok(())
    }

    #[inline(always)]
    fn general<M: Memory>(&self, index: usize, thread: &mut Thread<'_, M>) -> Result<(), Exit> {
        let (instruction, address) = (&self.decoded[index].instruction, self.key.address_of(index));
        follow(execute(instruction, address, thread.registers, thread.memory, thread.monitor).map_err(Exit::Stop)?)
    }

    /// Stops the first time that a thread comes here, and runs the instruction the second.
    #[inline(always)]
    fn hook<M: Memory>(&self, index: usize, thread: &mut Thread<'_, M>) -> Result<(), Exit> {
        if thread.registers.reported_hook.take().is_none() {
            thread.registers.reported_hook = Some(self.key.address_of(index));
            return Err(Exit::Stop(Stop::Hook));
        }
        if self.decoded[index].condition.holds(thread.registers.flags) { self.general(index, thread) } else { Ok(()) }
    }
}

/// What an op works on.
struct Thread<'a, M> {
    registers: &'a mut Registers,
    memory: &'a mut M,
    monitor: &'a mut Monitor,
}

impl<M: Memory> Thread<'_, M> {
    #[inline(always)]
    fn keeping_flags(&mut self, op: DataOp, rd: Reg, rn: Reg, value: u32) {
        data::execute(Data { op, sets_flags: false, rd, rn, operand: Operand::Immediate(value) }, self.registers);
    }

    #[inline(always)]
    fn setting_flags(&mut self, op: DataOp, rd: Reg, rn: Reg, value: u32) {
        data::execute(Data { op, sets_flags: true, rd, rn, operand: Operand::Immediate(value) }, self.registers);
    }

    #[inline(always)]
    fn shifted(&mut self, op: DataOp, Operands { rd, rn, rm, rotation, mask }: Operands) {
        let rotated = i64::from(self.registers[rm].cast_signed()).rotate_right(rotation.into());
        self.keeping_flags(op, rd, rn, rotated as u32 & mask);
    }

    #[inline(always)]
    fn product(&self, rn: Reg, rm: Reg) -> u32 {
        self.registers[rn].wrapping_mul(self.registers[rm])
    }

    #[inline(always)]
    fn plus(&self, rn: Reg, offset: i16) -> u32 {
        self.registers[rn].wrapping_add_signed(offset.into())
    }

    #[inline(always)]
    fn offset(&mut self, direction: Direction, width: Width, Offset { rt, rn, offset }: Offset) -> Result<(), Fault> {
        transfer::at(direction, width, rt, self.plus(rn, offset), self.registers, self.memory)
    }

    #[inline(always)]
    fn indexed(&mut self, direction: Direction, width: Width, place: Indexed) -> Result<(), Fault> {
        let address = self.registers[place.rn].wrapping_add(self.registers[place.rm] << place.shift);
        transfer::at(direction, width, place.rt, address, self.registers, self.memory)
    }

    #[inline(always)]
    fn updating(&mut self, direction: Direction, width: Width, place: Updating) -> Result<(), Fault> {
        let Updating { rt, rn, offset, step } = place;
        let moved = self.plus(rn, step);
        self.offset(direction, width, Offset { rt, rn, offset })?;
        self.registers[rn] = moved;
        Ok(())
    }

    #[inline(always)]
    fn multiple(&mut self, direction: Direction, List { rn, list, start, step }: List) -> Result<(), Exit> {
        follow(transfer::multiple(Multiple { direction, rn, list, start, step }, self.registers, self.memory)?)
    }

    #[inline(always)]
    fn float(&mut self, direction: Direction, s: u8, rn: Reg, offset: i16) -> Result<(), Fault> {
        vfp::word_at(direction, s, self.plus(rn, offset), self.registers, self.memory)
    }
}
