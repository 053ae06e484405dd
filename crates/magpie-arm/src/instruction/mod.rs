//! Instructions by what they mean. ARM and Thumb code decode to the same values, so each rule is executed in one place.
//!
//! Registers have the names of ARM's manual: `rd` is the destination, `rn` and `rm` are the first and second operands,
//! `ra` is an accumulator, and `rt` is what a load or a store transfers.

mod arithmetic;
mod transfer;
mod vfp;

use std::ops::{Index, IndexMut};

pub(crate) use arithmetic::*;
pub(crate) use transfer::*;
pub(crate) use vfp::*;

use crate::flags::Condition;
use crate::{InstructionSet, Registers, Stop};

/// An instruction with the condition under which it runs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Decoded {
    pub condition: Condition,
    pub instruction: Instruction,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Instruction {
    Data(Data),
    Multiply(Multiply),
    Media(Media),
    Transfer(Transfer),
    Multiple(Multiple),
    Atomic(Atomic),
    Branch(Branch),
    Status(Status),
    Vfp(Vfp),
    /// A hint, a preload or a barrier, none of which a program on one core can observe.
    Nothing,
    /// An instruction that ends the run.
    Stop(Stop),
}

impl Instruction {
    pub const UNDEFINED: Self = Self::Stop(Stop::Undefined);
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Branch {
    /// `b`.
    To { target: u32 },
    /// `bl`, and `blx` to a label. Bit 0 of the target selects Thumb.
    Call { target: u32 },
    /// `bx`, and `bxj` with Jazelle off.
    Exchange { rm: Reg },
    /// `blx` to a register.
    CallRegister { rm: Reg },
    /// The second half of Thumb's `bl` or `blx`. The first half has left the rest of the target in `lr`.
    FinishCall { offset: u32, into: InstructionSet },
}

/// The instructions that reach the status register or the system coprocessor.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Status {
    /// `mrs`.
    Read {
        rd: Reg,
    },
    /// `msr`, which changes the bits of `mask`.
    Write {
        source: Operand,
        mask: u32,
    },
    /// `setend`.
    SetEndianness {
        big: bool,
    },
    ReadThreadPointer {
        rd: Reg,
    },
    ReadThreadWord {
        rd: Reg,
    },
    WriteThreadWord {
        rm: Reg,
    },
}

/// A general register. It is an enum so that indexing by it needs no bounds check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub(crate) enum Reg { R0, R1, R2, R3, R4, R5, R6, R7, R8, R9, R10, R11, R12, Sp, Lr, Pc }

impl Reg {
    /// The register with the low four bits of `number`.
    #[inline]
    pub fn new(number: u32) -> Self {
        use Reg::*;
        [R0, R1, R2, R3, R4, R5, R6, R7, R8, R9, R10, R11, R12, Sp, Lr, Pc][number as usize % 16]
    }

    /// The second register of a pair that starts with this one.
    #[inline]
    pub fn next(self) -> Self {
        Self::new(self as u32 + 1)
    }

    /// This register's bit in a list of registers.
    #[inline]
    pub fn bit(self) -> u16 {
        1 << self as u16
    }
}

impl Index<Reg> for Registers {
    type Output = u32;

    #[inline]
    fn index(&self, reg: Reg) -> &u32 {
        &self.r[reg as usize]
    }
}

impl IndexMut<Reg> for Registers {
    #[inline]
    fn index_mut(&mut self, reg: Reg) -> &mut u32 {
        &mut self.r[reg as usize]
    }
}
