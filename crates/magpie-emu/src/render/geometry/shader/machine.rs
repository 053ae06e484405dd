//! The interpreter.

use magpie_pica::shader::{FLOAT_UNIFORMS, Opcode};

use super::arithmetic::Extremes;
use super::flow::{self, Flow, Group};
use super::program::{Operation, space_out};
use super::register_file::RegisterFile;
use super::unit::Shader;
use crate::base::simd::*;
use crate::render::geometry::fault::{Fault, Faults, Site};
use crate::render::geometry::shader_kind::ShaderKind;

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

/// Sixteen invocations of a shader.
#[derive(Default)]
pub struct Machine {
    file: Box<RegisterFile>,
    emit: Emit,
    waiting: Vec<Group>,
    /// For each output register, the lanes that have written each component, in 16 bits each.
    written: [u64; 16],
    /// In the same form, the components that must be written exactly once.
    mapped: [u64; 16],
    /// What a geometry shader has yet to write of those, in its current bank of outputs and in the other.
    unset: [[u64; 16]; 2],
    lanes: u16,
    /// Whether products are worked out by the chip's rules. That takes four times as long, so a batch first runs with
    /// plain ones, and again only if it `met_extremes`.
    is_exact: bool,
    met_extremes: bool,
    steps: u64,
    step_limit: u64,
    /// The instructions run in this draw, summed over its vertices.
    pub instructions: u64,
}

impl Machine {
    /// `mapped` has, for each output register, a bit for each component that must be written exactly once.
    pub fn begin_draw(&mut self, shader: &Shader, mapped: [u8; 16]) {
        self.file.reset(shader);
        self.file.copy_uniforms(&shader.program);
        self.mapped = mapped.map(|components| space_out(components) * u64::from(u16::MAX));
        self.unset = [self.mapped; 2];
        // A geometry shader's registers last from one invocation to the next, so it cannot be run again.
        self.is_exact = shader.uniforms.has_subnormals() || shader.stage == ShaderKind::Geometry;
        (self.emit, self.steps, self.instructions, self.met_extremes) = Default::default();
    }

    #[inline(always)]
    pub fn input(&mut self, register: usize) -> &mut [Lanes; 4] {
        &mut self.file.inputs()[register % 16]
    }

    /// A geometry shader may be given vertices in these, which last until its draw ends.
    pub fn uniforms_mut(&mut self) -> &mut [[f32; 4]] {
        &mut self.file.uniforms[..FLOAT_UNIFORMS]
    }

    #[inline(always)]
    pub fn outputs(&self) -> &[[Lanes; 4]] {
        self.file.outputs()
    }

    #[inline(always)]
    pub fn outputs_mut(&mut self) -> &mut [[Lanes; 4]] {
        self.file.outputs_mut()
    }

    /// Runs `shader` from its entry point in the first `count` lanes.
    pub fn start(&mut self, level: Level, shader: &Shader, count: usize, faults: &mut Faults) -> Stop {
        let before = (self.steps, self.instructions, faults.0.len());
        if shader.stage == ShaderKind::Geometry {
            self.file.copy_uniforms(&shader.program);
        }
        self.lanes = u16::MAX >> (LANES - count);
        self.written = [0; 16];
        self.step_limit = MAX_DRAW_STEPS.min(self.steps + MAX_VERTEX_STEPS);
        self.waiting.clear();
        self.waiting.push(Group { flow: Flow::starting_at(shader.entry), lanes: self.lanes, after_mova: false });
        let stop = self.resume(level, shader, faults);
        if !std::mem::take(&mut self.met_extremes) {
            return stop;
        }
        (self.steps, self.instructions, self.is_exact) = (before.0, before.1, true);
        faults.0.truncate(before.2);
        self.start(level, shader, count, faults)
    }

    /// Goes on after an EMIT.
    pub fn resume(&mut self, level: Level, shader: &Shader, faults: &mut Faults) -> Stop {
        while let Some(group) = flow::take_hindmost(&mut self.waiting) {
            let stop = if self.is_exact {
                dispatch!(level, simd => self.run::<_, true>(simd, shader, group, faults))
            } else {
                dispatch!(level, simd => self.run::<_, false>(simd, shader, group, faults))
            };
            if let Some(stop) = stop {
                return stop;
            }
        }
        Stop::Ended
    }

    /// Runs one group until it ends, splits or may join another.
    #[inline(always)]
    fn run<S: Simd, const IS_EXACT: bool>(
        &mut self,
        simd: S,
        shader: &Shader,
        mut group: Group,
        faults: &mut Faults,
    ) -> Option<Stop> {
        let operations = &shader.program.operations[..];
        let next_group = self.waiting.iter().map(|other| other.flow.at).min().unwrap_or(u16::MAX);
        let (lanes, mut steps) = (group.lanes, self.steps);
        let mut extremes = Extremes::new(simd);
        if lanes == self.lanes {
            self.file.note_inputs(simd, shader, &mut extremes);
        }
        let stop = loop {
            let word = group.flow.at;
            let mut note = |fault: Fault| faults.note(fault, Some(Site { stage: shader.stage, word }));
            let Some(operation) = operations.get(usize::from(word)) else {
                note(Fault::PastTheCode);
                break None;
            };
            if steps >= self.step_limit {
                note(if steps < MAX_DRAW_STEPS { Fault::EndlessShader } else { Fault::TooMuchWork });
                break Some(Stop::Abandoned);
            }
            let is_mova = operation.opcode == Opcode::Mova;
            if std::mem::replace(&mut group.after_mova, is_mova) & is_mova {
                note(Fault::ConsecutiveMova);
            }
            if operation.reads_two_inputs {
                note(Fault::TwoInputs);
            }
            if operation.run_length > 0 {
                let ahead = next_group.min(group.flow.next_end()).saturating_sub(word).max(1);
                let length = u64::from(operation.run_length.min(ahead)).min(self.step_limit - steps) as u16;
                let run = &operations[usize::from(word)..][..length.into()];
                self.file.compute_all::<S, IS_EXACT>(simd, run, (&group, lanes == self.lanes), &mut extremes);
                for (word, operation) in (word..).zip(run).filter(|(_, operation)| operation.output_writes != 0) {
                    if self.writes_twice(operation, lanes) {
                        faults.note(Fault::OutputWrittenTwice, Some(Site { stage: shader.stage, word }));
                    }
                }
                group.after_mova = run.last().is_some_and(|last| last.opcode == Opcode::Mova);
                (group.flow.at, steps) = (word + length - 1, steps + u64::from(length));
                group.flow.advance();
            } else {
                steps += 1;
                if let Some(stop) = self.control(operation, shader, &mut group, faults) {
                    break stop;
                }
            }
            if group.flow.at >= next_group {
                self.waiting.push(group);
                break None;
            }
        };
        self.met_extremes |= !IS_EXACT && extremes.lanes() & lanes != 0;
        self.instructions += (steps - self.steps) * u64::from(lanes.count_ones());
        self.steps = steps;
        stop
    }

    /// Records a write to an output, and says whether a mapped part of it had been written already.
    #[inline(always)]
    fn writes_twice(&mut self, operation: &Operation, lanes: u16) -> bool {
        let output = usize::from(operation.destination % 16);
        let writing = (operation.output_writes * u64::from(lanes)) & self.mapped[output];
        let twice = self.written[output] & writing;
        self.written[output] |= writing;
        twice != 0
    }

    /// Runs an instruction that has no operands. `Some` ends the group's turn, and may stop the machine.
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
                    ShaderKind::Vertex => note_unwritten(self.unwritten(&self.mapped, group.lanes), site, faults),
                    ShaderKind::Geometry => self.unset[0] = self.unwritten(&self.unset[0], group.lanes),
                }
                return Some(None);
            }
            Opcode::Emit if shader.stage == ShaderKind::Geometry => {
                // Outputs keep their values, so one write serves every later vertex of the same bank.
                self.unset = [self.unset[1], self.unwritten(&self.unset[0], group.lanes)];
                note_unwritten(self.unset[1], site, faults);
                self.written = [0; 16];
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
            Opcode::Nop => {}
            _ => {
                let holding = flow::condition(instruction, self.file.comparisons, shader) & group.lanes;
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

    /// What `lanes` have not written of the `wanted` output components.
    fn unwritten(&self, wanted: &[u64; 16], lanes: u16) -> [u64; 16] {
        std::array::from_fn(|output| wanted[output] & !self.written[output] & (space_out(0b1111) * u64::from(lanes)))
    }
}

fn note_unwritten(outputs: [u64; 16], site: Option<Site>, faults: &mut Faults) {
    if outputs.iter().fold(0, |any, lacking| any | lacking) != 0 {
        for (register, lacking) in (0..).zip(outputs).filter(|&(_, lacking)| lacking != 0) {
            let components = (0..4).map(|at| u8::from((lacking >> (16 * at)) as u16 != 0) << at).sum();
            faults.note(Fault::OutputNotWritten { register, components }, site);
        }
    }
}
