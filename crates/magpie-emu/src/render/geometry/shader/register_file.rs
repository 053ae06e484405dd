//! The registers of 16 invocations, and the instructions that compute in them.

use bytemuck::Zeroable;
use magpie_pica::shader::Opcode;

use super::arithmetic::{self, Extremes, flushed, multiply, one_if};
use super::flow::Group;
use super::program::*;
use super::uniforms::{UniformValues, Uniforms};
use super::unit::Shader;
use crate::base::simd::*;

/// So many registers that no offset of 16 bits can miss them.
const ROOM: usize = (1 << u16::BITS) / size_of::<[Lanes; 4]>() + 1;

#[derive(Zeroable)]
pub struct RegisterFile {
    registers: [[Lanes; 4]; ROOM],
    pub uniforms: UniformValues,
    /// What the copies among the registers hold.
    copied: [Quad; 128],
    addresses: [Lanes; 2],
    /// Whether every lane has the same address, as neighbouring vertices often do.
    is_address_shared: [bool; 2],
    /// `cmp.x` and `cmp.y`, as a bit for each lane.
    pub comparisons: [u16; 2],
}

impl RegisterFile {
    /// Zeroes all that `shader` can see, so that no draw depends on which thread ran the one before (assumed).
    pub fn reset(&mut self, shader: &Shader) {
        for register in set_bits(shader.program.registers_read | u64::from(shader.outputs) << FIRST_OUTPUT) {
            self.registers[register] = Default::default();
        }
        (self.addresses, self.comparisons, self.is_address_shared) = Default::default();
        shader.uniforms.copy_to(&mut self.uniforms);
    }

    /// Brings the copies of the uniforms that `program` reads up to date.
    pub fn copy_uniforms(&mut self, program: &Program) {
        for index in program.uniforms_read.iter().map(|&index| usize::from(index % 128)) {
            let bits = self.uniforms[index].map(f32::to_bits);
            if std::mem::replace(&mut self.copied[index], bits) != bits {
                self.registers[FIRST_COPY + index] = bits.map(|bits| Lanes([bits; LANES]));
            }
        }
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

    /// Runs instructions that have operands, in the lanes of `group`. If that is `whole`, the others do not matter.
    #[inline(always)]
    pub fn compute_all<S: Simd, const IS_EXACT: bool>(
        &mut self,
        simd: S,
        operations: &[Operation],
        group: (&Group, bool),
        extremes: &mut Extremes<S>,
    ) {
        // In a function of its own, the loop keeps the extremes in the CPU's registers.
        *extremes = apart(
            simd,
            #[inline(always)]
            || {
                let (mut extremes, group) = (*extremes, group);
                for operation in operations {
                    self.compute::<S, IS_EXACT>(simd, operation, group, &mut extremes);
                }
                extremes
            },
        );
    }

    #[inline(always)]
    fn compute<S: Simd, const IS_EXACT: bool>(
        &mut self,
        simd: S,
        operation: &Operation,
        (group, is_whole): (&Group, bool),
        extremes: &mut Extremes<S>,
    ) {
        for nth in set_bits(operation.spare_operands.into()).map(|nth| nth.min(2)) {
            self.prepare(simd, &operation.operands[nth], FIRST_SPARE + nth, group.flow.counter);
        }
        let is_direct = is_whole && !operation.overwrites_operand;
        let target = if is_direct { usize::from(operation.destination) } else { SPARE_RESULT };
        macro_rules! read {
            ($nth:literal, $at:expr) => {
                self.read(simd, operation.reads[$nth][$at])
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
                self.set_comparisons(each!(at in [0, 3] => bits(operand[at].simd_ge(0.0))), group.lanes);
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
                    let new = active.select(arithmetic::address(read!(0, at)), old);
                    (self.addresses[at], self.is_address_shared[at]) = (Lanes::of(new), new.simd_eq(new[0]).all_true());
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

    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, offset: u16) -> Floats<S> {
        let bytes: &[u8] = bytemuck::cast_slice(&self.registers);
        bytemuck::pod_read_unaligned::<Lanes>(&bytes[usize::from(offset)..][..size_of::<Lanes>()]).floats(simd)
    }

    /// Puts an operand that is negated or offset in a spare register, before its swizzle.
    #[inline(always)]
    fn prepare<S: Simd>(&mut self, simd: S, operand: &Operand, spare: usize, counter: u8) {
        let uniform = |offset: u32| &self.uniforms[(usize::from(operand.index) + usize::from(offset as u8)) % 128];
        let values = match operand.origin {
            Origin::Register | Origin::Uniform => each!(at => self.registers[operand.home()][at].floats(simd)),
            Origin::Counted => splat_each(simd, uniform(if counter < 128 { counter.into() } else { 0 })),
            Origin::Addressed(axis) => {
                let offsets = &self.addresses[usize::from(axis % 2)].0;
                if self.is_address_shared[usize::from(axis % 2)] {
                    splat_each(simd, uniform(offsets[0]))
                } else {
                    let bits = gathered!(gather_quads, simd, lane => bytemuck::cast(*uniform(offsets[lane])));
                    each!(at => bits[at].bitcast())
                }
            }
        };
        self.registers[spare] = each!(at => Lanes::of(values[at]));
        if operand.negated {
            self.registers[spare] = each!(at => Lanes::of(-values[at]));
        }
    }

    #[inline(always)]
    fn set_comparisons(&mut self, outcomes: [u16; 2], lanes: u16) {
        self.comparisons = each!(at in [0, 1] => outcomes[at] & lanes | self.comparisons[at] & !lanes);
    }
}

#[inline(always)]
fn splat_each<S: Simd>(simd: S, vector: &[f32; 4]) -> [Floats<S>; 4] {
    each!(at => Floats::splat(simd, vector[at]))
}

impl Default for Box<RegisterFile> {
    fn default() -> Self {
        let mut file: Self = bytemuck::zeroed_box();
        file.uniforms = Uniforms::default().values();
        file
    }
}
