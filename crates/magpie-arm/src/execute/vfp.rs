//! The floating-point instructions. Their arithmetic is in `float`.

use super::transfer::{check_alignment, read, write};
use crate::float::{Operation, Precision, Rounding};
use crate::instruction::{Direction, Reg, Vfp, VfpArithmetic, VfpOp, VfpTransfer, Width};
use crate::{Fault, Memory, Registers};

/// FPSID of the VFP11 in an ARM11 MPCore.
const IDENTITY: u32 = 0x4101_20B4;

/// The words in a bank of registers. A short vector wraps around inside its bank, and the first bank holds scalars.
const BANK: u8 = 8;

impl Registers {
    /// The decoder keeps `s` in range, and the remainder only spares a bounds check.
    #[inline(always)]
    fn word(&mut self, s: u8) -> &mut u32 {
        &mut self.s[usize::from(s % 32)]
    }

    #[inline(always)]
    fn float(&mut self, precision: Precision, s: u8) -> u64 {
        let low = u64::from(*self.word(s));
        match precision {
            Precision::Single => low,
            Precision::Double => u64::from(*self.word(s + 1)) << 32 | low,
        }
    }

    #[inline(always)]
    fn set_float(&mut self, precision: Precision, s: u8, bits: u64) {
        *self.word(s) = bits as u32;
        if precision == Precision::Double {
            *self.word(s + 1) = (bits >> 32) as u32;
        }
    }
}

pub(super) fn execute(vfp: Vfp, registers: &mut Registers, memory: &mut dyn Memory) -> Result<(), Fault> {
    match vfp {
        Vfp::Arithmetic(instruction) => arithmetic(instruction, registers),
        Vfp::Transfer(instruction) => transfer(instruction, registers, memory)?,
        Vfp::Compare { precision, d, m, any_nan_is_invalid } => {
            let (a, b) = (registers.float(precision, d), m.map_or(0, |m| registers.float(precision, m)));
            registers.fpscr.compare(precision, a, b, any_nan_is_invalid);
        }
        Vfp::ChangePrecision { from, d, m } => {
            let source = registers.float(from, m);
            let result = registers.fpscr.change_precision(from, source);
            registers.set_float(from.other(), d, result);
        }
        Vfp::FromInteger { sign, to, d, m } => {
            let source = *registers.word(m);
            let result = registers.fpscr.integer_to_float(sign, to, source);
            registers.set_float(to, d, result);
        }
        Vfp::ToInteger { sign, from, truncates, d, m } => {
            let rounding = if truncates { Rounding::TowardZero } else { registers.fpscr.rounding };
            let source = registers.float(from, m);
            *registers.word(d) = registers.fpscr.float_to_integer(sign, from, source, rounding);
        }
        Vfp::Move { direction, rt, s } => move_word(direction, rt, s, registers),
        Vfp::MovePair { direction, rt, rt2, s } => {
            move_word(direction, rt, s, registers);
            move_word(direction, rt2, s + 1, registers);
        }
        Vfp::ReadStatus { rt } => registers[rt] = registers.fpscr(),
        Vfp::CopyFlags => registers.flags = registers.fpscr.flags,
        Vfp::WriteStatus { rt } => registers.set_fpscr(registers[rt]),
        Vfp::ReadIdentity { rt } => registers[rt] = IDENTITY,
    }
    Ok(())
}

fn move_word(direction: Direction, rt: Reg, s: u8, registers: &mut Registers) {
    match direction {
        Direction::Load => registers[rt] = *registers.word(s),
        Direction::Store => *registers.word(s) = registers[rt],
    }
}

pub(crate) fn arithmetic(instruction: VfpArithmetic, registers: &mut Registers) {
    let is_vector = registers.fpscr.vector_length() > 1 && instruction.d >= BANK;
    // Each precision gets its own copy of the arithmetic, with its constants folded in.
    match instruction.precision {
        _ if is_vector => vector(instruction, registers),
        Precision::Single => scalar(VfpArithmetic { precision: Precision::Single, ..instruction }, registers),
        Precision::Double => scalar(VfpArithmetic { precision: Precision::Double, ..instruction }, registers),
    }
}

#[cold]
fn vector(mut instruction: VfpArithmetic, registers: &mut Registers) {
    let stride = registers.fpscr.vector_stride() * instruction.precision.words();
    let advance = |s: u8| s - s % BANK + (s + stride) % BANK;
    for _ in 0..registers.fpscr.vector_length() {
        scalar(instruction, registers);
        instruction.d = advance(instruction.d);
        instruction.n = advance(instruction.n);
        if instruction.m >= BANK {
            instruction.m = advance(instruction.m);
        }
    }
}

#[inline(always)]
fn scalar(instruction: VfpArithmetic, registers: &mut Registers) {
    let VfpArithmetic { op, precision, .. } = instruction;
    let d = registers.float(precision, instruction.d);
    let n = registers.float(precision, instruction.n);
    let m = registers.float(precision, instruction.m);
    let (fpscr, sign) = (&mut registers.fpscr, precision.sign_bit());
    let result = match op {
        VfpOp::Mov => m,
        VfpOp::Abs => m & !sign,
        VfpOp::Neg => m ^ sign,
        VfpOp::Sqrt => fpscr.compute(Operation::SquareRoot, precision, m, m),
        VfpOp::Add => fpscr.compute(Operation::Add, precision, n, m),
        VfpOp::Sub => fpscr.compute(Operation::Subtract, precision, n, m),
        VfpOp::Div => fpscr.compute(Operation::Divide, precision, n, m),
        VfpOp::Mul => fpscr.compute(Operation::Multiply, precision, n, m),
        VfpOp::Nmul => fpscr.compute(Operation::Multiply, precision, n, m) ^ sign,
        // The product is rounded before it is added.
        VfpOp::Mla | VfpOp::Mls | VfpOp::Nmla | VfpOp::Nmls => {
            let product = fpscr.compute(Operation::Multiply, precision, n, m);
            let product = if matches!(op, VfpOp::Mls | VfpOp::Nmla) { product ^ sign } else { product };
            let addend = if matches!(op, VfpOp::Nmla | VfpOp::Nmls) { d ^ sign } else { d };
            fpscr.compute(Operation::Add, precision, addend, product)
        }
    };
    registers.set_float(precision, instruction.d, result);
}

/// Moves the word `s` to or from `address`.
#[inline(always)]
pub(crate) fn word_at<M: Memory + ?Sized>(
    direction: Direction,
    s: u8,
    address: u32,
    registers: &mut Registers,
    memory: &mut M,
) -> Result<(), Fault> {
    check_alignment(address, 4, direction)?;
    match direction {
        Direction::Load => *registers.word(s) = read(memory, address, Width::Word)?,
        Direction::Store => write(memory, address, Width::Word, *registers.word(s))?,
    }
    Ok(())
}

fn transfer(transfer: VfpTransfer, registers: &mut Registers, memory: &mut dyn Memory) -> Result<(), Fault> {
    let base = registers[transfer.rn];
    let mut address = base.wrapping_add_signed(transfer.start.into());
    // A big-endian double has its high word first.
    let swap_words = u8::from(registers.big_endian && transfer.precision == Precision::Double);
    for s in transfer.first..transfer.first + transfer.words {
        word_at(transfer.direction, s ^ swap_words, address, registers, memory)?;
        address = address.wrapping_add(4);
    }
    registers[transfer.rn] = base.wrapping_add_signed(transfer.step.into());
    Ok(())
}
