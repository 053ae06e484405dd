//! The registers of 16 invocations.

use bytemuck::Zeroable;

use super::arithmetic::Extremes;
use super::program::*;
use super::uniforms::{UniformValues, Uniforms};
use super::unit::Shader;
use crate::base::simd::*;

/// So many registers that no offset of 16 bits can miss them, which lets [`RegisterFile::read`] do without a check.
const ROOM: usize = (1 << u16::BITS) / size_of::<[Lanes; 4]>() + 1;

#[derive(Zeroable)]
pub struct RegisterFile {
    registers: [[Lanes; 4]; ROOM],
    pub uniforms: UniformValues,
    /// What the copies among the registers hold. A copy has its uniform in every lane, and so reads as any register does.
    copied: [Quad; 128],
    /// A bit for each copy that has other values in some lanes.
    mixed: u128,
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
        self.addresses = Default::default();
        self.is_address_shared = [true; 2];
        self.comparisons = [0; 2];
        shader.uniforms.copy_to(&mut self.uniforms);
    }

    /// Brings the copies of the uniforms that `program` reads up to date.
    pub fn copy_uniforms(&mut self, program: &Program) {
        for index in uniforms_in(std::mem::take(&mut self.mixed)) {
            self.fill_copy(index);
        }
        for index in program.uniforms_read.iter().map(|&index| usize::from(index % 128)) {
            let bits = self.uniforms[index].map(f32::to_bits);
            if std::mem::replace(&mut self.copied[index], bits) != bits {
                self.fill_copy(index);
            }
        }
    }

    #[inline(always)]
    fn fill_copy(&mut self, index: usize) {
        for (copy, &bits) in self.registers[FIRST_COPY + index].iter_mut().zip(&self.copied[index]) {
            copy.0.fill(bits);
        }
    }

    /// Gives the copies of the uniforms in the set `which` the values of `uniforms`, but only in these lanes.
    #[inline(always)]
    pub fn mix_uniforms<S: Simd>(&mut self, lanes: Mask<S>, uniforms: &Uniforms, which: u128) {
        let simd = lanes.token();
        for index in uniforms_in(which) {
            let value = uniforms.get(index).map(f32::to_bits);
            if value != self.copied[index] {
                self.mixed |= 1 << index;
                for (copy, bits) in self.registers[FIRST_COPY + index].iter_mut().zip(value) {
                    *copy = Lanes::of(lanes.select(Words::splat(simd, bits), copy.words(simd)));
                }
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

    /// The vector at `offset` bytes from the first register.
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, offset: u16) -> Floats<S> {
        let bytes: &[u8] = bytemuck::cast_slice(&self.registers);
        bytemuck::pod_read_unaligned::<Lanes>(&bytes[usize::from(offset)..][..size_of::<Lanes>()]).floats(simd)
    }

    #[inline(always)]
    pub fn write<S: Simd>(&mut self, register: usize, component: usize, value: Floats<S>) {
        self.registers[register][component] = Lanes::of(value);
    }

    /// Moves the result of `operation` from the spare register to its destination, in these lanes.
    #[inline(always)]
    pub fn keep_spare_result<S: Simd>(&mut self, simd: S, operation: &Operation, lanes: u16) {
        let (active, destination) = (Mask::from_bitmask(simd, lanes.into()), usize::from(operation.destination));
        for component in set_bits(operation.writes.into()) {
            let new = self.registers[SPARE_RESULT][component % 4].words(simd);
            let old = &mut self.registers[destination][component % 4];
            *old = Lanes::of(active.select(new, old.words(simd)));
        }
    }

    /// Puts an operand that is negated or offset in a spare register, before its swizzle.
    #[inline(always)]
    pub fn prepare<S: Simd>(&mut self, simd: S, operand: &Operand, spare: usize, loop_counter: u8) {
        let uniform = |offset: u32| &self.uniforms[(usize::from(operand.index) + usize::from(offset as u8)) % 128];
        let values = match operand.origin {
            Origin::Register | Origin::Uniform => each!(at => self.registers[operand.home()][at].floats(simd)),
            // An offset past 127 is ignored (documented: 3dbrew, GPU/Shader Instruction Set).
            Origin::Counted => splat_each(simd, uniform(if loop_counter < 128 { loop_counter.into() } else { 0 })),
            Origin::Addressed(axis) => {
                let offsets = &self.addresses[axis as usize].0;
                if self.is_address_shared[axis as usize] {
                    splat_each(simd, uniform(offsets[0]))
                } else {
                    let bits = gathered!(gather_quads, simd, lane => bytemuck::cast(*uniform(offsets[lane])));
                    each!(at => bits[at].bitcast())
                }
            }
        };
        if operand.negated {
            self.registers[spare] = each!(at => Lanes::of(-values[at]));
        } else {
            self.registers[spare] = each!(at => Lanes::of(values[at]));
        }
    }

    /// Sets `a0.x` or `a0.y` in these lanes.
    #[inline(always)]
    pub fn set_address<S: Simd>(&mut self, axis: usize, offsets: Words<S>, lanes: u16) {
        let simd = offsets.token();
        let address = Mask::from_bitmask(simd, lanes.into()).select(offsets, self.addresses[axis].words(simd));
        self.addresses[axis] = Lanes::of(address);
        self.is_address_shared[axis] = address.simd_eq(address[0]).all_true();
    }

    /// Sets `cmp.x` and `cmp.y` in these lanes.
    #[inline(always)]
    pub fn set_comparisons(&mut self, outcomes: [u16; 2], lanes: u16) {
        for (comparison, outcome) in self.comparisons.iter_mut().zip(outcomes) {
            *comparison = outcome & lanes | *comparison & !lanes;
        }
    }
}

/// The uniforms that have a bit in `set`.
#[inline(always)]
fn uniforms_in(set: u128) -> impl Iterator<Item = usize> {
    set_bits(set as u64).chain(set_bits((set >> 64) as u64).map(|index| 64 + index))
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
