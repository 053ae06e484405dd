//! VFPv2. Each function gives `None` for an undefined encoding.

use super::Bits;
use crate::float::Precision;
use crate::instruction::{Direction, Reg, Vfp, VfpArithmetic, VfpOp, VfpTransfer};

pub(super) fn decode(bits: Bits, precision: Precision) -> Option<Vfp> {
    match bits.field(21..28) {
        0b110_0010 => move_pair(bits, precision),
        0b110_0000..=0b110_1111 => transfer(bits, precision),
        _ if bits.bit(4) => move_word(bits, precision),
        _ => arithmetic(bits, precision),
    }
}

/// Where a register's number is encoded: four bits, and a fifth that picks an odd single.
#[derive(Clone, Copy)]
struct RegisterField {
    high: u32,
    odd: u32,
}

const D: RegisterField = RegisterField { high: 12, odd: 22 };
const N: RegisterField = RegisterField { high: 16, odd: 7 };
const M: RegisterField = RegisterField { high: 0, odd: 5 };

impl RegisterField {
    fn read(self, bits: Bits, precision: Precision) -> Option<u8> {
        let (pair, is_odd) = (bits.field(self.high..self.high + 4) as u8, bits.bit(self.odd));
        (precision == Precision::Single || !is_odd).then_some(2 * pair + u8::from(is_odd))
    }
}

fn arithmetic(bits: Bits, precision: Precision) -> Option<Vfp> {
    let [plain, with_bit_6] = match (bits.bit(23), bits.field(20..22)) {
        (false, 0b00) => [VfpOp::Mla, VfpOp::Mls],
        (false, 0b01) => [VfpOp::Nmls, VfpOp::Nmla],
        (false, 0b10) => [VfpOp::Mul, VfpOp::Nmul],
        (false, 0b11) => [VfpOp::Add, VfpOp::Sub],
        (true, 0b00) if !bits.bit(6) => [VfpOp::Div; 2],
        (true, 0b11) if bits.bit(6) => return one_operand(bits, precision),
        _ => return None,
    };
    let op = if bits.bit(6) { with_bit_6 } else { plain };
    let (d, n, m) = (D.read(bits, precision)?, N.read(bits, precision)?, M.read(bits, precision)?);
    Some(Vfp::Arithmetic(VfpArithmetic { op, precision, d, n, m }))
}

/// The instructions that use the field of `n` as more of the opcode.
fn one_operand(bits: Bits, precision: Precision) -> Option<Vfp> {
    let (d, m) = (D.read(bits, precision), M.read(bits, precision));
    let unary = |op: VfpOp| Some(Vfp::Arithmetic(VfpArithmetic { op, precision, d: d?, n: 0, m: m? }));
    let bit_7 = bits.bit(7);
    match (bits.field(16..20), bit_7) {
        (0b0000, false) => unary(VfpOp::Mov),
        (0b0000, true) => unary(VfpOp::Abs),
        (0b0001, false) => unary(VfpOp::Neg),
        (0b0001, true) => unary(VfpOp::Sqrt),
        (0b0100, _) => Some(Vfp::Compare { precision, d: d?, m: Some(m?), any_nan_is_invalid: bit_7 }),
        (0b0101, _) => Some(Vfp::Compare { precision, d: d?, m: None, any_nan_is_invalid: bit_7 }),
        (0b0111, true) => Some(Vfp::ChangePrecision { from: precision, d: D.read(bits, precision.other())?, m: m? }),
        (0b1000, _) => {
            let m = M.read(bits, Precision::Single)?;
            Some(Vfp::FromInteger { sign: bits.signed_if(7), to: precision, d: d?, m })
        }
        (0b1100 | 0b1101, _) => {
            let d = D.read(bits, Precision::Single)?;
            Some(Vfp::ToInteger { sign: bits.signed_if(16), from: precision, truncates: bit_7, d, m: m? })
        }
        _ => None,
    }
}

fn move_word(bits: Bits, precision: Precision) -> Option<Vfp> {
    const FPSID: u8 = 0;
    const FPSCR: u8 = 2;

    let (direction, rt, n) = (bits.loads_if(20), bits.reg(12), N.read(bits, precision)?);
    match (precision, bits.field(21..24)) {
        _ if bits.field(5..7) != 0 => None,
        (_, 0b000) => Some(Vfp::Move { direction, rt, s: n }),
        (Precision::Double, 0b001) => Some(Vfp::Move { direction, rt, s: n + 1 }),
        (Precision::Single, 0b111) => match (direction, n) {
            (Direction::Load, FPSID) => Some(Vfp::ReadIdentity { rt }),
            (Direction::Load, FPSCR) if rt == Reg::Pc => Some(Vfp::CopyFlags),
            (Direction::Load, FPSCR) => Some(Vfp::ReadStatus { rt }),
            (Direction::Store, FPSCR) => Some(Vfp::WriteStatus { rt }),
            _ => None,
        },
        _ => None,
    }
}

fn move_pair(bits: Bits, precision: Precision) -> Option<Vfp> {
    let s = M.read(bits, precision)?;
    let is_valid = bits.field(6..8) == 0 && bits.bit(4) && s < 31;
    is_valid.then_some(Vfp::MovePair { direction: bits.loads_if(20), rt: bits.reg(12), rt2: bits.reg(16), s })
}

fn transfer(bits: Bits, precision: Precision) -> Option<Vfp> {
    let count = bits.field(0..8) as u8;
    let length = 4 * i16::from(count);
    // An odd count of words for doubles is `fldmx` or `fstmx`, which skip the last one.
    let listed = count - count % precision.words();
    let (is_before, adds, writes_back) = (bits.bit(24), bits.bit(23), bits.bit(21));
    let (words, start, step) = match (is_before, adds, writes_back) {
        (true, true, false) => (precision.words(), length, 0),
        (true, false, false) => (precision.words(), -length, 0),
        (false, true, false) => (listed, 0, 0),
        (false, true, true) => (listed, 0, length),
        (true, false, true) => (listed, -length, -length),
        _ => return None,
    };
    let first = D.read(bits, precision)?;
    let transfer = VfpTransfer { direction: bits.loads_if(20), precision, rn: bits.reg(16), first, words, start, step };
    (1..=32 - first).contains(&words).then_some(Vfp::Transfer(transfer))
}
