//! The forms of instruction that have a fast path.

use crate::instruction::{Reg, VfpArithmetic};

/// An instruction with all of its choices already made.
///
/// The inner loop does not keep `r15` up to date, so no op has it as an operand. None sets the flags unless it is a
/// comparison or its name ends in `s`.
#[derive(Clone, Copy)]
#[repr(u8)] // A plain tag, and not one packed into the spare values of a field, indexes the jump table directly.
pub(super) enum Op {
    /// Any other instruction.
    General,
    /// Any instruction that has a hook.
    Hook,

    MovImmediate {
        rd: Reg,
        value: u32,
    },
    AddImmediate {
        rd: Reg,
        rn: Reg,
        value: u32,
    },
    AndImmediate {
        rd: Reg,
        rn: Reg,
        value: u32,
    },
    OrrImmediate {
        rd: Reg,
        rn: Reg,
        value: u32,
    },
    RsbImmediate {
        rd: Reg,
        rn: Reg,
        value: u32,
    },
    AddsImmediate {
        rd: Reg,
        rn: Reg,
        value: u32,
    },
    SubsImmediate {
        rd: Reg,
        rn: Reg,
        value: u32,
    },
    CmpImmediate {
        rn: Reg,
        value: u32,
    },
    CmnImmediate {
        rn: Reg,
        value: u32,
    },
    /// Its constant has no rotation.
    TstImmediate {
        rn: Reg,
        value: u32,
    },
    Cmp {
        rn: Reg,
        rm: Reg,
    },
    Mov(Operands),
    Add(Operands),
    Sub(Operands),
    Rsb(Operands),
    And(Operands),
    Orr(Operands),
    Eor(Operands),
    Bic(Operands),
    Mul {
        rd: Reg,
        rn: Reg,
        rm: Reg,
    },
    Mla {
        rd: Reg,
        rn: Reg,
        rm: Reg,
        ra: Reg,
    },

    LoadLiteral {
        rt: Reg,
        address: u32,
    },
    LoadWord(Offset),
    LoadWordIndexed(Indexed),
    LoadWordUpdating(Updating),
    LoadByte(Offset),
    LoadByteIndexed(Indexed),
    LoadByteUpdating(Updating),
    LoadHalf(Offset),
    LoadHalfIndexed(Indexed),
    LoadHalfUpdating(Updating),
    LoadSignedHalf(Offset),
    LoadPair(Offset),
    LoadMultiple(List),
    StoreWord(Offset),
    StoreWordIndexed(Indexed),
    StoreWordUpdating(Updating),
    StoreByte(Offset),
    StoreByteIndexed(Indexed),
    StoreByteUpdating(Updating),
    StoreHalf(Offset),
    StoreHalfIndexed(Indexed),
    StoreHalfUpdating(Updating),
    StorePair(Offset),
    StoreMultiple(List),

    /// `b` to a slot of the same page.
    BranchInPage {
        index: u16,
    },
    Call {
        target: u32,
    },
    Exchange {
        rm: Reg,
    },

    Float(VfpArithmetic),
    LoadFloat {
        s: u8,
        rn: Reg,
        offset: i16,
    },
    StoreFloat {
        s: u8,
        rn: Reg,
        offset: i16,
    },
}

/// `rd, rn, rm`, with `rm` shifted by a constant.
///
/// A rotation and then a mask can stand for a shift either way, so that no branch has to choose between them.
#[derive(Clone, Copy)]
pub(super) struct Operands {
    pub rd: Reg,
    pub rn: Reg,
    pub rm: Reg,
    /// How far right `rm` is rotated, as a sign-extended value of 64 bits.
    pub rotation: u8,
    pub mask: u32,
}

/// `rt, [rn, #offset]`.
#[derive(Clone, Copy)]
pub(super) struct Offset {
    pub rt: Reg,
    pub rn: Reg,
    pub offset: i16,
}

/// `rt, [rn, rm, lsl #shift]`.
#[derive(Clone, Copy)]
pub(super) struct Indexed {
    pub rt: Reg,
    pub rn: Reg,
    pub rm: Reg,
    pub shift: u8,
}

/// `rt, [rn, #step]!`, whose offset is its step, and `rt, [rn], #step`, whose offset is zero.
#[derive(Clone, Copy)]
pub(super) struct Updating {
    pub rt: Reg,
    pub rn: Reg,
    pub offset: i16,
    pub step: i16,
}

/// The fields of a `Multiple` besides its direction.
#[derive(Clone, Copy)]
pub(super) struct List {
    pub rn: Reg,
    pub list: u16,
    pub start: i8,
    pub step: i8,
}
