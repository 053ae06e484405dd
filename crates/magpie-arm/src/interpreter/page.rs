//! A page of decoded code.

use std::collections::BTreeSet;

use super::op::Op;
use super::specialise::specialise;
use crate::decode::decode;
use crate::flags::Condition;
use crate::instruction::{Decoded, Reg};
use crate::{InstructionSet, Memory, PAGE_SIZE, Registers};

/// Everything besides its bytes that decides how a page is decoded.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub base: u32,
    pub set: InstructionSet,
    pub big_endian: bool,
}

impl Key {
    #[inline]
    pub fn of(registers: &Registers) -> Self {
        let base = registers[Reg::Pc] & !(PAGE_SIZE - 1);
        Self { base, set: registers.instruction_set, big_endian: registers.big_endian }
    }

    /// The slot of the instruction at an address in this page. As on the chip, the lowest bits are ignored.
    #[inline]
    pub fn index_of(self, address: u32) -> usize {
        ((address % PAGE_SIZE) >> self.set.size().ilog2()) as usize
    }

    #[inline]
    pub fn address_of(self, index: usize) -> u32 {
        self.base.wrapping_add(index as u32 * self.set.size())
    }
}

/// What the inner loop reads for an instruction. It is kept small, so that hot code stays in the host's cache.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub condition: Condition,
    pub op: Op,
}

pub(super) struct Page {
    pub key: Key,
    pub slots: Box<[Slot]>,
    /// The whole instruction behind each slot.
    pub decoded: Box<[Decoded]>,
}

impl Page {
    pub fn decode(key: Key, memory: &mut dyn Memory, hooks: &BTreeSet<u32>) -> Self {
        let addresses = (0..(PAGE_SIZE / key.set.size()) as usize).map(|index| key.address_of(index));
        let decoded: Box<[Decoded]> = addresses.clone().map(|address| decode(memory, address, key.set)).collect();
        let slot = |(&Decoded { condition, instruction }, address): (&Decoded, u32)| {
            if hooks.contains(&address) {
                return Slot { condition: Condition::ALWAYS, op: Op::Hook };
            }
            Slot { condition, op: specialise(instruction, address, key).unwrap_or(Op::General) }
        };
        Self { key, slots: decoded.iter().zip(addresses).map(slot).collect(), decoded }
    }
}
