//! The inner loop.

use super::op::Op;
use super::page::{Page, Slot};
use super::thread::{Exit, Thread, follow};
use crate::execute::{Monitor, call, execute, vfp};
use crate::instruction::DataOp::{Add, And, Bic, Cmn, Cmp, Eor, Mov, Orr, Rsb, Sub, Tst};
use crate::instruction::Direction::{Load, Store};
use crate::instruction::Reg;
use crate::instruction::Width::{Byte, Half, Pair, SignedHalf, Word};
use crate::{Memory, Registers, Stop};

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
        let mut start = self.key.index_of(registers[Reg::Pc]);
        let mut thread = Thread { registers, memory, monitor, branch_target: 0, stop: Stop::Budget };
        loop {
            let rest = &self.slots[start..];
            let allowed = (*remaining).min(rest.len() as u64) as usize;
            let mut slots = rest[..allowed].iter();
            let exit = loop {
                let Some(slot) = slots.next() else { break None };
                if slot.condition.holds(thread.registers.flags)
                    && let Err(exit) = self.perform(slot, &mut thread)
                {
                    break Some(exit);
                }
            };
            let begun = allowed - slots.len();
            *remaining -= begun as u64;
            match exit {
                Some(Exit::BranchInPage) => start = thread.branch_target,
                Some(Exit::Jump) => return Ok(()),
                Some(Exit::Stop) => {
                    let unfinished = usize::from(!matches!(thread.stop, Stop::SupervisorCall(_)));
                    *remaining += unfinished as u64;
                    thread.registers[Reg::Pc] = self.key.address_of(start + begun - unfinished);
                    return Err(thread.stop);
                }
                None => {
                    thread.registers[Reg::Pc] = self.key.address_of(start + begun);
                    return Ok(());
                }
            }
        }
    }

    #[inline(always)]
    fn perform<M: Memory>(&self, slot: &Slot, thread: &mut Thread<'_, M>) -> Result<(), Exit> {
        match slot.op {
            Op::General => self.general(slot.index.into(), thread)?,
            Op::Hook => self.hook(slot.index.into(), thread)?,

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
            Op::Mov(ref operands) => thread.shifted(Mov, operands),
            Op::Add(ref operands) => thread.shifted(Add, operands),
            Op::Sub(ref operands) => thread.shifted(Sub, operands),
            Op::Rsb(ref operands) => thread.shifted(Rsb, operands),
            Op::And(ref operands) => thread.shifted(And, operands),
            Op::Orr(ref operands) => thread.shifted(Orr, operands),
            Op::Eor(ref operands) => thread.shifted(Eor, operands),
            Op::Bic(ref operands) => thread.shifted(Bic, operands),
            Op::Mul { rd, rn, rm } => thread.registers[rd] = thread.product(rn, rm),
            Op::Mla { rd, rn, rm, ra } => thread.keeping_flags(Add, rd, ra, thread.product(rn, rm)),

            Op::LoadLiteral { rt, address } => thread.transfer(Load, Word, rt, address)?,
            Op::LoadWord(ref place) => thread.offset(Load, Word, place)?,
            Op::LoadWordIndexed(ref place) => thread.indexed(Load, Word, place)?,
            Op::LoadWordUpdating(ref place) => thread.updating(Load, Word, place)?,
            Op::LoadByte(ref place) => thread.offset(Load, Byte, place)?,
            Op::LoadByteIndexed(ref place) => thread.indexed(Load, Byte, place)?,
            Op::LoadByteUpdating(ref place) => thread.updating(Load, Byte, place)?,
            Op::LoadHalf(ref place) => thread.offset(Load, Half, place)?,
            Op::LoadHalfIndexed(ref place) => thread.indexed(Load, Half, place)?,
            Op::LoadHalfUpdating(ref place) => thread.updating(Load, Half, place)?,
            Op::LoadSignedHalf(ref place) => thread.offset(Load, SignedHalf, place)?,
            Op::LoadPair(ref place) => thread.offset(Load, Pair, place)?,
            Op::LoadMultiple(ref list) => thread.multiple(Load, list)?,
            Op::StoreWord(ref place) => thread.offset(Store, Word, place)?,
            Op::StoreWordIndexed(ref place) => thread.indexed(Store, Word, place)?,
            Op::StoreWordUpdating(ref place) => thread.updating(Store, Word, place)?,
            Op::StoreByte(ref place) => thread.offset(Store, Byte, place)?,
            Op::StoreByteIndexed(ref place) => thread.indexed(Store, Byte, place)?,
            Op::StoreByteUpdating(ref place) => thread.updating(Store, Byte, place)?,
            Op::StoreHalf(ref place) => thread.offset(Store, Half, place)?,
            Op::StoreHalfIndexed(ref place) => thread.indexed(Store, Half, place)?,
            Op::StoreHalfUpdating(ref place) => thread.updating(Store, Half, place)?,
            Op::StorePair(ref place) => thread.offset(Store, Pair, place)?,
            Op::StoreMultiple(ref list) => thread.multiple(Store, list)?,

            Op::BranchInPage { index } => {
                thread.branch_target = index.into();
                return Err(Exit::BranchInPage);
            }
            Op::Call { target } => {
                call(target, self.key.address_of(usize::from(slot.index) + 1), thread.registers);
                return Err(Exit::Jump);
            }
            Op::Exchange { rm } => {
                thread.registers.jump(thread.registers[rm]);
                return Err(Exit::Jump);
            }

            Op::Float(ref arithmetic) => vfp::arithmetic(arithmetic, thread.registers),
            Op::CompareFloats(ref comparison) => vfp::compare(comparison, thread.registers),
            Op::CopyFloatFlags => thread.registers.flags = thread.registers.fpscr.flags,
            Op::MoveFloat { direction, rt, s } => vfp::move_word(direction, rt, s, thread.registers),
            Op::TransferFloats(ref transfer) => thread.floats(transfer)?,
            Op::LoadFloat { s, rn, offset } => thread.float(Load, s, rn, offset)?,
            Op::StoreFloat { s, rn, offset } => thread.float(Store, s, rn, offset)?,
        }
        Ok(())
    }

    #[inline(always)]
    fn general<M: Memory>(&self, index: usize, thread: &mut Thread<'_, M>) -> Result<(), Exit> {
        let (instruction, address) = (&self.decoded[index].instruction, self.key.address_of(index));
        let outcome = execute(instruction, address, thread.registers, thread.memory, thread.monitor);
        follow(outcome.map_err(|stop| thread.stop_for(stop))?)
    }

    /// Stops the first time that a thread comes here, and runs the instruction the second.
    #[inline(always)]
    fn hook<M: Memory>(&self, index: usize, thread: &mut Thread<'_, M>) -> Result<(), Exit> {
        if thread.registers.reported_hook.take().is_none() {
            thread.registers.reported_hook = Some(self.key.address_of(index));
            return Err(thread.stop_for(Stop::Hook));
        }
        if self.decoded[index].condition.holds(thread.registers.flags) { self.general(index, thread) } else { Ok(()) }
    }
}
