//! The instructions that have operands.
//!
//! Everything here is inlined into [`run`], so that it is compiled for that function's SIMD level. For the same reason
//! components are walked with `each!`, and not with closures.

use magpie_pica::shader::Opcode;

use super::arithmetic::{self, Extremes, flushed, one_if};
use super::float24;
use super::program::{FIRST_SPARE, Operation, SPARE_RESULT};
use super::register_file::RegisterFile;
use crate::base::simd::*;

/// The lanes that run some instructions.
#[derive(Clone, Copy)]
pub struct Active {
    pub lanes: u16,
    /// Whether no other lane has a vertex, so that a result may overwrite them all.
    pub is_whole: bool,
    /// `aL`
    pub loop_counter: u8,
}

/// Runs `operations`, none of which can branch.
#[inline(always)]
pub fn run<S: Simd, const IS_EXACT: bool>(
    simd: S,
    file: &mut RegisterFile,
    operations: &[Operation],
    active: Active,
    extremes: &mut Extremes<S>,
) {
    // In a function of its own, the loop keeps the extremes in the CPU's registers.
    *extremes = apart(
        simd,
        #[inline(always)]
        || {
            let (mut extremes, active) = (*extremes, active);
            for operation in operations {
                Step::<S, IS_EXACT> { simd, file, operation, extremes: &mut extremes }.run(active);
            }
            extremes
        },
    );
}

/// One instruction as it runs.
struct Step<'a, S: Simd, const IS_EXACT: bool> {
    simd: S,
    file: &'a mut RegisterFile,
    operation: &'a Operation,
    extremes: &'a mut Extremes<S>,
}

impl<S: Simd, const IS_EXACT: bool> Step<'_, S, IS_EXACT> {
    #[inline(always)]
    fn run(mut self, active: Active) {
        let operation = self.operation;
        for nth in set_bits(operation.spare_operands.into()) {
            // There are three operands, and saying so spares the checks of bounds.
            let nth = nth.min(2);
            self.file.prepare(self.simd, &operation.operands[nth], FIRST_SPARE + nth, active.loop_counter);
        }
        let is_direct = active.is_whole && !operation.overwrites_operand;
        let target = if is_direct { usize::from(operation.destination) } else { SPARE_RESULT };
        // Each arm names its opcode again, so that the second `match` folds away and one jump picks the code.
        match operation.opcode {
            Opcode::Add => self.write_components(Opcode::Add, target),
            Opcode::Mul => self.write_components(Opcode::Mul, target),
            Opcode::Mad => self.write_components(Opcode::Mad, target),
            Opcode::Sge => self.write_components(Opcode::Sge, target),
            Opcode::Slt => self.write_components(Opcode::Slt, target),
            Opcode::Flr => self.write_components(Opcode::Flr, target),
            Opcode::Max => self.write_components(Opcode::Max, target),
            Opcode::Min => self.write_components(Opcode::Min, target),
            Opcode::Dp3 => self.write_sum(self.dot3(), target),
            Opcode::Dp4 => self.write_sum(Self::add(self.dot3(), self.product(3)), target),
            Opcode::Dph => self.write_sum(Self::add(self.dot3(), self.read(1, 3)), target),
            Opcode::Ex2 => self.write_scalar(arithmetic::exp2(self.read(0, 0)), target),
            Opcode::Lg2 => self.write_scalar(arithmetic::log2(self.read(0, 0)), target),
            Opcode::Rcp => self.write_scalar(arithmetic::reciprocal(self.read(0, 0)), target),
            Opcode::Rsq => self.write_scalar(arithmetic::reciprocal(flushed(self.read(0, 0)).sqrt()), target),
            Opcode::Dst => self.distance_vector(target),
            Opcode::Litp => self.prepare_lighting(active.lanes, target),
            Opcode::Cmp => return self.compare(active.lanes),
            Opcode::Mova => return self.move_to_addresses(active.lanes),
            _ => self.write_components(Opcode::Mov, target),
        }
        if !is_direct {
            self.file.keep_spare_result(self.simd, operation, active.lanes);
        }
    }

    /// A component of an operand, after its swizzle.
    #[inline(always)]
    fn read(&self, operand: usize, component: usize) -> Floats<S> {
        self.file.read(self.simd, self.operation.reads[operand][component])
    }

    #[inline(always)]
    fn add(a: Floats<S>, b: Floats<S>) -> Floats<S> {
        arithmetic::add::<S, IS_EXACT>(a, b)
    }

    /// The product of a component of the first two operands.
    #[inline(always)]
    fn product(&self, component: usize) -> Floats<S> {
        arithmetic::multiply::<S, IS_EXACT>(self.read(0, component), self.read(1, component))
    }

    #[inline(always)]
    fn dot3(&self) -> Floats<S> {
        Self::add(Self::add(self.product(0), self.product(1)), self.product(2))
    }

    /// Rounds a sum or a product, and notes whether the plain arithmetic was enough for it.
    #[inline(always)]
    fn finish(&mut self, result: Floats<S>) -> Floats<S> {
        arithmetic::round::<S, IS_EXACT>(self.extremes.note(result))
    }

    /// One component of the result of an instruction that treats each alike.
    #[inline(always)]
    fn component(&mut self, opcode: Opcode, at: usize) -> Floats<S> {
        let first = self.read(0, at);
        match opcode {
            Opcode::Add => self.finish(Self::add(first, self.read(1, at))),
            Opcode::Mul => self.finish(self.product(at)),
            Opcode::Mad => self.finish(Self::add(self.product(at), self.read(2, at))),
            Opcode::Sge => one_if(first.simd_ge(self.read(1, at))),
            Opcode::Slt => one_if(first.simd_lt(self.read(1, at))),
            Opcode::Flr => first.floor(),
            Opcode::Max => arithmetic::maximum(first, self.read(1, at)),
            Opcode::Min => arithmetic::minimum(first, self.read(1, at)),
            _ => first,
        }
    }

    /// Computes only the components that are written.
    #[inline(always)]
    fn write_components(&mut self, opcode: Opcode, target: usize) {
        each!(at => if self.operation.writes_component(at) {
            let value = self.component(opcode, at);
            self.file.write(target, at, value);
        });
    }

    #[inline(always)]
    fn write_sum(&mut self, sum: Floats<S>, target: usize) {
        let sum = self.finish(sum);
        self.write([sum; 4], target);
    }

    /// Rounds the result of a function of one number, and gives it to every component that is written.
    #[inline(always)]
    fn write_scalar(&mut self, result: Floats<S>, target: usize) {
        self.write([float24::round(result); 4], target);
    }

    #[inline(always)]
    fn write(&mut self, result: [Floats<S>; 4], target: usize) {
        each!(at => if self.operation.writes_component(at) {
            self.file.write(target, at, result[at]);
        });
    }

    /// DST
    #[inline(always)]
    fn distance_vector(&mut self, target: usize) {
        let product = self.finish(self.product(1));
        self.write([Floats::splat(self.simd, 1.0), product, self.read(0, 2), self.read(1, 3)], target);
    }

    /// LITP
    #[inline(always)]
    fn prepare_lighting(&mut self, lanes: u16, target: usize) {
        let operand = each!(at => self.read(0, at));
        self.file.set_comparisons([bits(operand[0].simd_ge(0.0)), bits(operand[3].simd_ge(0.0))], lanes);
        self.write(arithmetic::prepare_lighting(operand), target);
    }

    /// CMP
    #[inline(always)]
    fn compare(&mut self, lanes: u16) {
        let [x_relation, y_relation] = self.operation.instruction.comparisons();
        let x = arithmetic::compare(x_relation, self.read(0, 0), self.read(1, 0));
        let y = arithmetic::compare(y_relation, self.read(0, 1), self.read(1, 1));
        self.file.set_comparisons([x, y], lanes);
    }

    /// MOVA
    #[inline(always)]
    fn move_to_addresses(&mut self, lanes: u16) {
        each!(axis in [0, 1] => if self.operation.writes_component(axis) {
            let offsets = arithmetic::address(self.read(0, axis));
            self.file.set_address(axis, offsets, lanes);
        });
    }
}
