//! The interpreter.

use fearless_simd::f32x4;
use magpie_pica::shader::Opcode;

use super::arithmetic::{self, dot3, flushed, multiply, one_if};
use super::flow::{self, Flow, Group};
use super::program::{FIRST_OUTPUT, Operand, Operation, Origin, REGISTERS};
use super::unit::{Shader, Stage};
use crate::fault::{Fault, Faults, Site};
use crate::lanes::*;

/// A shader that runs more instructions than this for one vertex is taken to be endless.
const MAX_VERTEX_STEPS: u64 = 1 << 20;
/// The most instructions that one draw runs, counting once for up to 16 vertices.
const MAX_DRAW_STEPS: u64 = 1 << 26;

/// What SETEMIT asked of the next EMIT.
#[derive(Clone, Copy, Debug, Default)]
pub struct Emit {
    pub slot: usize,
    pub completes_triangle: bool,
    pub inverts_winding: bool,
}

/// Why the interpreter has returned.
#[derive(Clone, Copy, Debug)]
pub enum Stop {
    Ended,
    /// A geometry shader has a vertex in its outputs, and can be resumed.
    Emitted(Emit),
    /// The shader is past a limit, and its draw must be dropped.
    Abandoned,
}

/// The registers of 16 invocations.
pub struct Machine {
    registers: [[Lanes; 4]; REGISTERS],
    addresses: [Lanes; 2],
    comparisons: [u16; 2],
    emit: Emit,
    waiting: Vec<Group>,
    /// For each output component, the lanes that have written it.
    written: [[u16; 4]; 16],
    /// For each output register, a bit for each component that must be written exactly once.
    mapped: [u8; 16],
    /// The same bits, for what a geometry shader has yet to write in its current bank of outputs and in the other.
    unset: [[u8; 16]; 2],
    lanes: u16,
    steps: u64,
    step_limit: u64,
    /// The instructions run in this draw, summed over its vertices.
    pub instructions: u64,
}

impl Default for Machine {
    fn default() -> Self {
        Self {
            registers: [[Lanes::default(); 4]; REGISTERS],
            addresses: Default::default(),
            comparisons: [0; 2],
            emit: Emit::default(),
            waiting: Vec::new(),
            written: [[0; 4]; 16],
            mapped: [0; 16],
            unset: [[0; 16]; 2],
            lanes: 0,
            steps: 0,
            step_limit: 0,
            instructions: 0,
        }
    }
}

impl Machine {
    /// Zeroes all that `shader` can see, so that no draw depends on which thread ran the one before (assumed).
    pub fn begin_draw(&mut self, shader: &Shader, mapped: [u8; 16]) {
        let mut visible = shader.program.registers_read | u64::from(shader.outputs) << FIRST_OUTPUT;
        while visible != 0 {
            self.registers[visible.trailing_zeros() as usize] = Default::default();
            visible &= visible - 1;
        }
        (self.addresses, self.comparisons, self.emit) = Default::default();
        (self.mapped, self.unset, self.steps, self.instructions) = (mapped, [mapped; 2], 0, 0);
    }

    #[inline(always)]
    pub fn input(&mut self, register: usize) -> &mut [Lanes; 4] {
        &mut self.registers[register % 16]
    }

    #[inline(always)]
    pub fn outputs(&self) -> &[[Lanes; 4]] {
        &self.registers[usize::from(FIRST_OUTPUT)..]
    }

    #[inline(always)]
    pub fn outputs_mut(&mut self) -> &mut [[Lanes; 4]] {
        &mut self.registers[usize::from(FIRST_OUTPUT)..]
    }

    /// Runs `shader` from its entry point in the first `count` lanes.
    pub fn start(&mut self, level: Level, shader: &Shader, count: usize, faults: &mut Faults) -> Stop {
        self.lanes = u16::MAX >> (LANES - count);
        self.written = [[0; 4]; 16];
        self.step_limit = MAX_DRAW_STEPS.min(self.steps + MAX_VERTEX_STEPS);
        self.waiting.clear();
        self.waiting.push(Group { flow: Flow::starting_at(shader.entry), lanes: self.lanes, after_mova: false });
        self.resume(level, shader, faults)
    }

    /// Goes on after an EMIT.
    pub fn resume(&mut self, level: Level, shader: &Shader, faults: &mut Faults) -> Stop {
        while let Some(group) = flow::take_hindmost(&mut self.waiting) {
            if let Some(stop) = dispatch!(level, simd => self.run(simd, shader, group, faults)) {
                return stop;
            }
        }
        Stop::Ended
    }

    /// Runs one group until it ends, splits or may join another.
    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, shader: &Shader, mut group: Group, faults: &mut Faults) -> Option<Stop> {
        let operations = &shader.program.operations[..];
        let next_group = self.waiting.iter().map(|other| other.flow.at).min().unwrap_or(u16::MAX);
        let first_step = self.steps;
        let lane_count = u64::from(group.lanes.count_ones());
        let stop = loop {
            let site = Some(Site { stage: shader.stage, word: group.flow.at });
            let Some(operation) = operations.get(usize::from(group.flow.at)) else {
                faults.note(Fault::PastTheCode, site);
                break None;
            };
            if self.steps >= self.step_limit {
                faults.note(if self.steps < MAX_DRAW_STEPS { Fault::EndlessShader } else { Fault::TooMuchWork }, site);
                break Some(Stop::Abandoned);
            }
            self.steps += 1;
            let is_mova = operation.opcode == Opcode::Mova;
            if std::mem::replace(&mut group.after_mova, is_mova) & is_mova {
                faults.note(Fault::ConsecutiveMova, site);
            }
            if operation.reads_two_inputs {
                faults.note(Fault::TwoInputs, site);
            }
            if let Some(result) = self.compute(simd, operation, shader, &group) {
                if self.store(simd, operation, result, group.lanes) {
                    faults.note(Fault::OutputWrittenTwice, site);
                }
                group.flow.advance();
            } else if let Some(stop) = self.control(operation, shader, &mut group, faults) {
                break stop;
            }
            if group.flow.at >= next_group {
                self.waiting.push(group);
                break None;
            }
        };
        self.instructions += (self.steps - first_step) * lane_count;
        stop
    }

    /// The result of an instruction that has one. MOVA and CMP have their whole effect here.
    #[inline(always)]
    fn compute<S: Simd>(
        &mut self,
        simd: S,
        operation: &Operation,
        shader: &Shader,
        group: &Group,
    ) -> Option<[Floats<S>; 4]> {
        let source_count = operation.opcode.source_count();
        if source_count == 0 {
            return None;
        }
        let a = self.read(simd, &operation.operands[0], shader, group);
        let b = if source_count > 1 { self.read(simd, &operation.operands[1], shader, group) } else { a };
        let one = Floats::splat(simd, 1.0);
        Some(match operation.opcode {
            Opcode::Add => each!(at => a[at] + b[at]),
            Opcode::Mul => each!(at => multiply(a[at], b[at])),
            Opcode::Mad => {
                let c = self.read(simd, &operation.operands[2], shader, group);
                each!(at => multiply(a[at], b[at]) + c[at])
            }
            Opcode::Dp3 => [dot3(&a, &b); 4],
            Opcode::Dp4 => [dot3(&a, &b) + multiply(a[3], b[3]); 4],
            Opcode::Dph => [dot3(&a, &b) + multiply(one, b[3]); 4],
            Opcode::Dst => [one, multiply(a[1], b[1]), a[2], b[3]],
            Opcode::Ex2 => [flushed(arithmetic::map(a[0], libm::exp2f)); 4],
            Opcode::Lg2 => [arithmetic::map(flushed(a[0]), libm::log2f); 4],
            Opcode::Rcp => [flushed(one / flushed(a[0])); 4],
            Opcode::Rsq => [one / flushed(a[0]).sqrt(); 4],
            Opcode::Sge => each!(at => one_if(a[at].simd_ge(b[at]))),
            Opcode::Slt => each!(at => one_if(a[at].simd_lt(b[at]))),
            Opcode::Flr => each!(at => a[at].floor()),
            Opcode::Max => each!(at => arithmetic::maximum(a[at], b[at])),
            Opcode::Min => each!(at => arithmetic::minimum(a[at], b[at])),
            Opcode::Litp => {
                let lit = each!(at in [0, 3] => a[at].simd_ge(0.0).to_bitmask() as u16);
                self.set_comparisons(lit, group.lanes);
                arithmetic::prepare_lighting(a)
            }
            Opcode::Cmp => {
                let tests = operation.instruction.comparisons();
                self.set_comparisons(each!(at in [0, 1] => arithmetic::compare(tests[at], a[at], b[at])), group.lanes);
                return None;
            }
            Opcode::Mova => {
                let active = Mask::from_bitmask(simd, group.lanes.into());
                for axis in (0..2).filter(|axis| operation.writes >> axis & 1 != 0) {
                    let old = self.addresses[axis].words(simd);
                    self.addresses[axis] = Lanes::of(active.select(arithmetic::address(a[axis]), old));
                }
                return None;
            }
            _ => a,
        })
    }

    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, operand: &Operand, shader: &Shader, group: &Group) -> [Floats<S>; 4] {
        let component = each!(at => usize::from(operand.swizzle[at] % 4));
        let uniform = |offset: u8| &shader.uniforms[usize::from(operand.index.wrapping_add(offset) % 128)];
        let values = match operand.origin {
            Origin::Register => {
                let register = &self.registers[usize::from(operand.index % FIRST_OUTPUT)];
                each!(at => register[component[at]].floats(simd))
            }
            Origin::Uniform | Origin::Counted => {
                let counts = operand.origin == Origin::Counted && group.flow.counter < 128;
                let uniform = uniform(if counts { group.flow.counter } else { 0 });
                each!(at => Floats::splat(simd, uniform[component[at]]))
            }
            Origin::Addressed(axis) => {
                let offsets = &self.addresses[usize::from(axis % 2)].0;
                let [a, b, c, d] = each!(quarter => {
                    let [a, b, c, d] = each!(at => f32x4::load_array_ref(simd, uniform(offsets[quarter * 4 + at] as u8)));
                    a.combine(b).combine(c.combine(d))
                });
                let ((near_xz, near_yw), (far_xz, far_yw)) = (a.deinterleave(b), c.deinterleave(d));
                let ((x, z), (y, w)) = (near_xz.deinterleave(far_xz), near_yw.deinterleave(far_yw));
                if component == [0, 1, 2, 3] { [x, y, z, w] } else { each!(at => [x, y, z, w][component[at]]) }
            }
        };
        if operand.negated { each!(at => -values[at]) } else { values }
    }

    /// Writes a result, and says whether a mapped output had been written already.
    #[inline(always)]
    fn store<S: Simd>(&mut self, simd: S, operation: &Operation, result: [Floats<S>; 4], lanes: u16) -> bool {
        let register = &mut self.registers[usize::from(operation.destination)];
        let result = if lanes == self.lanes {
            result
        } else {
            let active = Mask::from_bitmask(simd, lanes.into());
            each!(at => active.select(result[at], register[at].floats(simd)))
        };
        for at in 0..4 {
            if operation.writes >> at & 1 != 0 {
                register[at] = Lanes::of(result[at]);
            }
        }
        let Some(output) = operation.destination.checked_sub(FIRST_OUTPUT).map(usize::from) else { return false };
        let watched = operation.writes & self.mapped[output % 16];
        let mut twice = 0;
        for (at, written) in self.written[output % 16].iter_mut().enumerate() {
            let writing = lanes * u16::from(watched >> at & 1);
            twice |= *written & writing;
            *written |= writing;
        }
        twice != 0
    }

    #[inline(always)]
    fn set_comparisons(&mut self, outcomes: [u16; 2], lanes: u16) {
        self.comparisons = each!(at in [0, 1] => outcomes[at] & lanes | self.comparisons[at] & !lanes);
    }

    /// Runs an instruction that has no result. `Some` ends the group's turn, and may stop the machine.
    fn control(
        &mut self,
        operation: &Operation,
        shader: &Shader,
        group: &mut Group,
        faults: &mut Faults,
    ) -> Option<Option<Stop>> {
        let instruction = operation.instruction;
        let site = Some(Site { stage: shader.stage, word: group.flow.at });
        match operation.opcode {
            Opcode::End => {
                match shader.stage {
                    Stage::Vertex => note_unwritten(self.unwritten(self.mapped, group.lanes), site, faults),
                    Stage::Geometry => self.unset[0] = self.unwritten(self.unset[0], group.lanes),
                }
                return Some(None);
            }
            Opcode::Emit if shader.stage == Stage::Geometry => {
                // Outputs keep their values, so one write serves every later vertex of the same bank.
                self.unset = [self.unset[1], self.unwritten(self.unset[0], group.lanes)];
                note_unwritten(self.unset[1], site, faults);
                self.written = [[0; 4]; 16];
                group.flow.advance();
                self.waiting.push(*group);
                return Some(Some(Stop::Emitted(self.emit)));
            }
            Opcode::Setemit => {
                self.emit = Emit {
                    slot: usize::from(instruction.emit_slot()),
                    completes_triangle: instruction.emits_primitive(),
                    inverts_winding: instruction.inverts_winding(),
                };
            }
            Opcode::Undefined | Opcode::Emit => faults.note(Fault::UndefinedOpcode, site),
            Opcode::Nop | Opcode::Cmp | Opcode::Mova => {}
            _ => {
                let holding = flow::condition(instruction, self.comparisons, shader) & group.lanes;
                let mut branch = |mut group: Group, holds: bool| {
                    group.flow.branch(instruction, holds, shader).unwrap_or_else(|fault| faults.note(fault, site));
                    group
                };
                if holding == 0 || holding == group.lanes {
                    *group = branch(*group, holding != 0);
                    return None;
                }
                self.waiting.push(branch(Group { lanes: holding, ..*group }, true));
                self.waiting.push(branch(Group { lanes: group.lanes & !holding, ..*group }, false));
                return Some(None);
            }
        }
        group.flow.advance();
        None
    }

    /// Those of the `wanted` output components that one of `lanes` has not written.
    fn unwritten(&self, mut wanted: [u8; 16], lanes: u16) -> [u8; 16] {
        for (wanted, written) in wanted.iter_mut().zip(&self.written).filter(|(wanted, _)| **wanted != 0) {
            *wanted &= (0..4).map(|at| u8::from(written[at] & lanes != lanes) << at).sum::<u8>();
        }
        wanted
    }
}

fn note_unwritten(outputs: [u8; 16], site: Option<Site>, faults: &mut Faults) {
    if outputs != [0; 16] {
        for (register, components) in (0..).zip(outputs).filter(|&(_, components)| components != 0) {
            faults.note(Fault::OutputNotWritten { register, components }, site);
        }
    }
}
