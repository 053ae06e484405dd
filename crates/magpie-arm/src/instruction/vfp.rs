//! The floating-point instructions. A register is given by its index in `Registers::s`, so `d3` is 6.

use super::{Direction, Reg, Sign};
use crate::float::Precision;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Vfp {
    Arithmetic(VfpArithmetic),
    Transfer(VfpTransfer),
    /// `vcmp` and `vcmpe`, with zero if there is no `m`.
    Compare {
        precision: Precision,
        d: u8,
        m: Option<u8>,
        any_nan_is_invalid: bool,
    },
    ChangePrecision {
        from: Precision,
        d: u8,
        m: u8,
    },
    FromInteger {
        sign: Sign,
        to: Precision,
        d: u8,
        m: u8,
    },
    /// `vcvt` truncates, and `vcvtr` follows the rounding mode.
    ToInteger {
        sign: Sign,
        from: Precision,
        truncates: bool,
        d: u8,
        m: u8,
    },
    /// `vmov` between a general register and a word of the VFP's.
    Move {
        direction: Direction,
        rt: Reg,
        s: u8,
    },
    /// `vmov` between two general registers and two consecutive words.
    MovePair {
        direction: Direction,
        rt: Reg,
        rt2: Reg,
        s: u8,
    },
    /// `vmrs` from FPSCR to a register.
    ReadStatus {
        rt: Reg,
    },
    /// `vmrs APSR_nzcv, FPSCR`.
    CopyFlags,
    /// `vmsr` to FPSCR.
    WriteStatus {
        rt: Reg,
    },
    /// `vmrs` from FPSID.
    ReadIdentity {
        rt: Reg,
    },
}

/// An instruction that works on short vectors if FPSCR says so.
#[derive(Clone, Copy, Debug)]
pub(crate) struct VfpArithmetic {
    pub op: VfpOp,
    pub precision: Precision,
    pub d: u8,
    pub n: u8,
    pub m: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum VfpOp {
    Mla,
    Mls,
    Nmla,
    Nmls,
    Mul,
    Nmul,
    Add,
    Sub,
    Div,
    Mov,
    Abs,
    Neg,
    Sqrt,
}

/// `vldr`, `vstr`, `vldm` and `vstm`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct VfpTransfer {
    pub direction: Direction,
    pub precision: Precision,
    pub rn: Reg,
    pub first: u8,
    pub words: u8,
    /// The lowest address, relative to `rn`.
    pub start: i16,
    /// What is then added to `rn`.
    pub step: i16,
}
