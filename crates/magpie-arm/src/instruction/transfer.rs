//! The instructions that move general registers to and from memory.

use super::{Combine, Operand, Reg};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    /// From memory or a coprocessor.
    Load,
    /// To memory or a coprocessor.
    Store,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Width {
    Byte,
    SignedByte,
    Half,
    SignedHalf,
    Word,
    /// Two words, in `rt` and the register after it.
    Pair,
}

/// `ldr`, `str` and their narrower and wider forms.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transfer {
    pub direction: Direction,
    pub width: Width,
    pub rt: Reg,
    pub rn: Reg,
    pub combine: Combine,
    pub offset: Operand,
    pub indexing: Indexing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Indexing {
    /// `[rn, offset]`.
    Offset,
    /// `[rn, offset]!`.
    Before,
    /// `[rn], offset`.
    After,
}

/// `ldm` and `stm`, of which `push` and `pop` are cases.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Multiple {
    pub direction: Direction,
    pub rn: Reg,
    /// A bit for each register. The lowest goes with the lowest address.
    pub list: u16,
    /// The lowest address, relative to `rn`.
    pub start: i8,
    /// What is then added to `rn`.
    pub step: i8,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Atomic {
    /// `ldrex`.
    LoadExclusive { width: Width, rt: Reg, rn: Reg },
    /// `strex`, which leaves 0 in `rd` if it has stored, and 1 if not.
    StoreExclusive { width: Width, rd: Reg, rt: Reg, rn: Reg },
    /// `clrex`.
    ClearExclusive,
    /// `swp`, which loads `rd` and stores `rt`.
    Swap { width: Width, rd: Reg, rt: Reg, rn: Reg },
}
