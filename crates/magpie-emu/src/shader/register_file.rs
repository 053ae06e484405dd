//! The registers of 16 invocations, and the instructions that compute in them.

use fearless_simd::f32x4;
use magpie_pica::shader::Opcode;

use super::arithmetic::{self, Extremes, flushed, multiply, one_if};
use super::flow::Group;
use super::program::{FIRST_OUTPUT, FIRST_TEMPORARY, Operand, Operation, Origin, REGISTERS};
use super::unit::Shader;
use crate::lanes::*;

/// After the shader's registers come one for each operand and one for a result, and then copies of the uniforms.
const FIRST_SPARE: usize = REGISTERS;
const SPARE_RESULT: usize = FIRST_SPARE + 3;
const FIRST_UNIFORM: usize = SPARE_RESULT + 1;

pub struct RegisterFile {
    registers: [[Lanes; 4]; FIRST_UNIFORM + 128],
    /// For each uniform, whether its copy is current.
    is_copied: [bool; 128],
    addresses: [Lanes; 2],
    /// `cmp.x` and `cmp.y`, as a bit for each lane.
    pub comparisons: [u16; 2],
}

impl Default for RegisterFile {
    fn default() -> Self {
        Self {
            registers: [Default::default(); _],
            is_copied: [false; _],
            addresses: Default::default(),
            comparisons: [0; 2],
        }
    }
}

impl RegisterFile {
    /// Zeroes all that `shader` can see, so that no draw depends on which thread ran the one before (assumed).
    pub fn reset(&mut self, shader: &Shader) {
        for register in set_bits(shader.program.registers_read | u64::from(shader.outputs) << FIRST_OUTPUT) {
            self.registers[register] = Default::default();
        }
        (self.addresses, self.comparisons) = Default::default();
        self.forget_uniforms();
    }

    pub fn forget_uniforms(&mut self) {
        self.is_copied.fill(false);
    }

    #[inline(always)]
    pub fn inputs(&mut self) -> &mut [[Lanes; 4]] {
        &mut self.registers[..FIRST_TEMPORARY.into()]
    }

    #[inline(always)]
    pub fn outputs(&self) -> &[[Lanes; 4]] {
        &self.registers[FIRST_OUTPUT.into()..REGISTERS]
    }

    #[inline(always)]
    pub fn outputs_mut(&mut self) -> &mut [[Lanes; 4]] {
        &mut self.registers[FIRST_OUTPUT.into()..REGISTERS]
    }

    /// Notes the inputs that `shader` reads.
    #[inline(always)]
    pub fn note_inputs<S: Simd>(&self, simd: S, shader: &Shader, extremes: &mut Extremes<S>) {
        for register in set_bits(shader.program.registers_read & 0xFFFF) {
            each!(at => extremes.note(self.registers[register][at].floats(simd)));
        }
    }

    /// Runs an instruction that has operands, in the lanes of `group`. If that is `whole`, the others do not matter.
    #[inline(always)]
    pub fn compute<S: Simd, const IS_EXACT: bool>(
        &mut self,
        simd: S,
        operation: &Operation,
        shader: &Shader,
        (group, is_whole): (&Group, bool),
        extremes: &mut Extremes<S>,
    ) {
        let mut sources = each!(nth in [0, 1, 2] => usize::from(operation.operands[nth].index));
        for nth in set_bits(operation.indirect_operands.into()) {
            sources[nth % 3] =
                self.prepare(simd, &operation.operands[nth % 3], FIRST_SPARE + nth, shader, group.flow.counter);
        }
        let is_direct = is_whole && !operation.overwrites_operand;
        let target = if is_direct { usize::from(operation.destination) } else { SPARE_RESULT };
        macro_rules! read {
            ($nth:literal, $at:expr) => {
                self.registers[sources[$nth]][usize::from(operation.operands[$nth].swizzle[$at] % 4)].floats(simd)
            };
        }
        macro_rules! product {
            ($at:expr) => {
                multiply::<S, IS_EXACT>(read!(0, $at), read!(1, $at))
            };
        }
        macro_rules! write_each {
            ($at:ident => $value:expr) => {{
                each!($at => if operation.writes >> $at & 1 != 0 {
                    self.registers[target][$at] = Lanes::of($value);
                });
            }};
        }
        macro_rules! write_all {
            ($value:expr) => {{
                let value = $value;
                write_each!(at => value)
            }};
        }
        let one = Floats::splat(simd, 1.0);
        match operation.opcode {
            Opcode::Add => write_each!(at => extremes.note(read!(0, at) + read!(1, at))),
            Opcode::Mul => write_each!(at => extremes.note(product!(at))),
            Opcode::Mad => write_each!(at => extremes.note(product!(at) + read!(2, at))),
            Opcode::Dp3 => write_all!(extremes.note(product!(0) + product!(1) + product!(2))),
            Opcode::Dp4 => write_all!(extremes.note(product!(0) + product!(1) + product!(2) + product!(3))),
            Opcode::Dph => write_all!(extremes.note(product!(0) + product!(1) + product!(2) + flushed(read!(1, 3)))),
            Opcode::Ex2 => write_all!(arithmetic::exp2(read!(0, 0))),
            Opcode::Lg2 => write_all!(arithmetic::log2(read!(0, 0))),
            Opcode::Rcp => write_all!(flushed(one / flushed(read!(0, 0)))),
            Opcode::Rsq => write_all!(flushed(one / flushed(read!(0, 0)).sqrt())),
            Opcode::Sge => write_each!(at => one_if(read!(0, at).simd_ge(read!(1, at)))),
            Opcode::Slt => write_each!(at => one_if(read!(0, at).simd_lt(read!(1, at)))),
            Opcode::Flr => write_each!(at => read!(0, at).floor()),
            Opcode::Max => write_each!(at => arithmetic::maximum(read!(0, at), read!(1, at))),
            Opcode::Min => write_each!(at => arithmetic::minimum(read!(0, at), read!(1, at))),
            Opcode::Dst => {
                let result = [one, extremes.note(product!(1)), read!(0, 2), read!(1, 3)];
                write_each!(at => result[at]);
            }
            Opcode::Litp => {
                let operand = each!(at => read!(0, at));
                self.set_comparisons(each!(at in [0, 3] => operand[at].simd_ge(0.0).to_bitmask() as u16), group.lanes);
                let result = arithmetic::prepare_lighting(operand);
                write_each!(at => result[at]);
            }
            Opcode::Cmp => {
                let tests = operation.instruction.comparisons();
                let outcomes = each!(at in [0, 1] => arithmetic::compare(tests[at], read!(0, at), read!(1, at)));
                return self.set_comparisons(outcomes, group.lanes);
            }
            Opcode::Mova => {
                let active = Mask::from_bitmask(simd, group.lanes.into());
                each!(at in [0, 1] => if operation.writes >> at & 1 != 0 {
                    let old = self.addresses[at].words(simd);
                    self.addresses[at] = Lanes::of(active.select(arithmetic::address(read!(0, at)), old));
                });
                return;
            }
            _ => write_each!(at => read!(0, at)),
        }
        if !is_direct {
            let (active, destination) =
                (Mask::from_bitmask(simd, group.lanes.into()), usize::from(operation.destination));
            for at in set_bits(operation.writes.into()) {
                let [new, old] =
                    each!(nth in [0, 1] => self.registers[[SPARE_RESULT, destination][nth]][at % 4].words(simd));
                self.registers[destination][at % 4] = Lanes::of(active.select(new, old));
            }
        }
    }

    /// Returns a register that holds an operand which is no plain register, before its swizzle.
    #[inline(always)]
    fn prepare<S: Simd>(&mut self, simd: S, operand: &Operand, spare: usize, shader: &Shader, counter: u8) -> usize {
        let uniform = |offset: u8| usize::from(operand.index.wrapping_add(offset) % 128);
        let register = match operand.origin {
            Origin::Register => operand.index.into(),
            Origin::Uniform => self.copy_uniform(shader, uniform(0)),
            Origin::Counted => self.copy_uniform(shader, uniform(if counter < 128 { counter } else { 0 })),
            Origin::Addressed(axis) => {
                let offsets = &self.addresses[usize::from(axis % 2)].0;
                let quarters = each!(quarter => {
                    let [a, b, c, d] = each!(at => f32x4::load_array_ref(simd, &shader.uniforms[uniform(offsets[quarter * 4 + at] as u8)]));
                    let ((xy_even, zw_even), (xy_odd, zw_odd)) = (a.interleave(c), b.interleave(d));
                    let ((x, y), (z, w)) = (xy_even.interleave(xy_odd), zw_even.interleave(zw_odd));
                    [x, y, z, w]
                });
                self.registers[spare] = each!(at => {
                    let [a, b, c, d] = each!(quarter => quarters[quarter][at]);
                    Lanes::of(a.combine(b).combine(c.combine(d)))
                });
                spare
            }
        };
        if !operand.negated {
            return register;
        }
        self.registers[spare] = each!(at => Lanes::of(-self.registers[register][at].floats(simd)));
        spare
    }

    #[inline(always)]
    fn copy_uniform(&mut self, shader: &Shader, index: usize) -> usize {
        if !std::mem::replace(&mut self.is_copied[index], true) {
            self.registers[FIRST_UNIFORM + index] = each!(at => Lanes::filled(shader.uniforms[index][at]));
        }
        FIRST_UNIFORM + index
    }

    #[inline(always)]
    fn set_comparisons(&mut self, outcomes: [u16; 2], lanes: u16) {
        self.comparisons = each!(at in [0, 1] => outcomes[at] & lanes | self.comparisons[at] & !lanes);
    }
}

/// The place of each bit that is set, from the lowest.
#[inline(always)]
fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = std::num::NonZero::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(place as usize)
    })
}
