//! The instructions that compute with general registers.

use super::Reg;

/// A data-processing instruction.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Data {
    pub op: DataOp,
    pub sets_flags: bool,
    pub rd: Reg,
    pub rn: Reg,
    pub operand: Operand,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DataOp {
    And,
    Eor,
    Sub,
    Rsb,
    Add,
    Adc,
    Sbc,
    Rsc,
    Tst,
    Teq,
    Cmp,
    Cmn,
    Orr,
    Mov,
    Bic,
    Mvn,
}

impl DataOp {
    #[inline]
    pub fn writes_result(self) -> bool {
        !matches!(self, Self::Tst | Self::Teq | Self::Cmp | Self::Cmn)
    }
}

/// What comes through the shifter.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Operand {
    /// A constant that leaves the carry alone.
    Immediate(u32),
    /// A constant that was encoded with a rotation, which makes its top bit the carry.
    RotatedImmediate(u32),
    /// A register shifted by 0 to 32 places.
    Shifted { rm: Reg, shift: Shift, amount: u8 },
    /// A register shifted by the low byte of `rs`.
    ShiftedByRegister { rm: Reg, shift: Shift, rs: Reg },
    /// `rrx`: a register rotated right by one place, through the carry.
    ThroughCarry(Reg),
}

impl Operand {
    #[inline]
    pub fn register(rm: Reg) -> Self {
        Self::Shifted { rm, shift: Shift::Lsl, amount: 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shift {
    Lsl,
    Lsr,
    Asr,
    Ror,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    Signed,
    Unsigned,
}

/// One of the two halfwords of a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Half {
    Bottom,
    Top,
}

/// Whether a second value is added or subtracted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Combine {
    Add,
    Subtract,
}

/// A multiplication of `rn` by `rm`. A result of 64 bits has its high word in `rd` and its low word in `ra`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Multiply {
    pub product: Product,
    pub result: MultiplyResult,
    /// Whether the product is added to `ra`, or to both registers of a long result.
    pub accumulates: bool,
    pub sets_flags: bool,
    pub rd: Reg,
    pub ra: Reg,
    pub rn: Reg,
    pub rm: Reg,
}

/// Which parts of the operands are multiplied.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Product {
    Words(Sign),
    /// `smmls`.
    NegatedWords,
    /// `smulxy`, `smlaxy` and `smlalxy`.
    Halves(Half, Half),
    /// `smulwy` and `smlawy`, which drop the low 16 bits.
    WordByHalf(Half),
    /// `smuad` and its kin: two products of halves, combined. `crossed` exchanges the halves of `rm`.
    Dual {
        combine: Combine,
        crossed: bool,
    },
}

/// What is kept of the sum.
#[derive(Clone, Copy, Debug)]
pub(crate) enum MultiplyResult {
    /// The low word.
    Low,
    /// The low word, setting Q if the signed sum does not fit.
    LowChecked,
    /// The high word, with `ra` added as a high word too.
    High {
        rounded: bool,
    },
    Long,
    /// `umaal`: a long result, to which both of its registers are added as words.
    LongPlusWords,
}

/// The saturating, packed and bit-moving instructions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Media {
    pub op: MediaOp,
    pub rd: Reg,
    pub rn: Reg,
    pub rm: Reg,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum MediaOp {
    /// `qadd`, `qsub`, `qdadd` and `qdsub`.
    Saturating { combine: Combine, doubles: bool },
    /// `ssat` and `usat`.
    Saturate { sign: Sign, bits: u8, shift: Shift, amount: u8 },
    /// `ssat16` and `usat16`.
    SaturateHalves { sign: Sign, bits: u8 },
    /// `sadd16`, `uqsub8` and the 34 others.
    Parallel { sign: Sign, lanes: Lanes, overflow: LaneOverflow },
    /// `sel`.
    Select,
    /// `usad8`, or with an accumulator `usada8`.
    SumOfDifferences { ra: Option<Reg> },
    /// `pkhbt` and `pkhtb`: the half of `rn` that is `kept`, and the other half from the shifted `rm`.
    Pack { kept: Half, shift: Shift, amount: u8 },
    /// `sxtb`, `uxtah` and their kin.
    Extend { sign: Sign, from: Extension, rotation: u8, adds: bool },
    /// `clz`.
    CountLeadingZeros,
    /// `rev`.
    Reverse,
    /// `rev16`.
    ReverseHalves,
    /// `revsh`.
    ReverseSignedHalf,
}

/// How a parallel instruction divides its operands, and what it does with each part.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Lanes {
    Bytes(Combine),
    Halves(Combine),
    /// The halves of `rm` are exchanged. The top lane is combined in this way, and the bottom lane in the other.
    CrossedHalves(Combine),
}

/// What becomes of a lane's result that needs one more bit than the lane has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LaneOverflow {
    /// The bit goes to the GE flags.
    Wrap,
    Saturate,
    Halve,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Extension {
    Byte,
    Half,
    /// Bytes 0 and 2, each to a halfword.
    BytePair,
}
