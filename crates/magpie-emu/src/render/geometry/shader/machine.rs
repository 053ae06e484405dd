//! Takes groups of lanes through a shader's code.
//!
//! All lanes start as one [`Group`]. Where they branch differently it splits, and the group that is furthest behind
//! runs next. So the others wait where it may catch up, and groups that reach the same state join again:
//!
//! ```text
//!                       ┌─ lanes 0 to 9 ─── then … ─┐
//! 16 lanes ── … ── ifc ─┤                           ├─ 16 lanes ── … ── end
//!                       └─ lanes 10 to 15 ─ else … ─┘
//! ```
//!
//! The chip departs from IEEE 754 only for extreme values, and its rules for those take four times as long. So a batch
//! of vertices first runs with plain arithmetic while [`Extremes`] watches the results. If it sees such a value, the
//! batch runs again with the exact rules, and so does the rest of the draw.

use magpie_pica::shader::{FLOAT_UNIFORMS, Opcode};

use super::arithmetic::Extremes;
use super::execute::{self, Active};
use super::flow::{self, Flow, Group};
use super::outputs::{OutputComponents, OutputWrites, rewriting_fault};
use super::program::Operation;
use super::register_file::RegisterFile;
use super::unit::Shader;
use crate::base::simd::*;
use crate::render::geometry::fault::{Fault, Faults};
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

/// What follows an instruction.
enum Next {
    SameGroup,
    /// The group has ended, has split or is waiting.
    OtherGroup,
    Stop(Stop),
}

/// Sixteen invocations of a shader.
#[derive(Default)]
pub struct Machine {
    file: Box<RegisterFile>,
    writes: OutputWrites,
    emit: Emit,
    waiting: Vec<Group>,
    /// A bit for each lane that has a vertex.
    lanes: u16,
    /// Whether the chip's rules for extreme values are applied.
    is_exact: bool,
    /// Whether this batch has run without them, and needed them.
    met_extremes: bool,
    /// The instructions run in this draw, counted once for each group.
    steps: u64,
    step_limit: u64,
    /// The same, summed over its vertices.
    pub instructions: u64,
}

impl Machine {
    /// `mapped` are the components of the outputs that the output map names.
    pub fn begin_draw(&mut self, shader: &Shader, mapped: OutputComponents) {
        self.file.reset(shader);
        self.file.copy_uniforms(&shader.program);
        self.writes.begin_draw(shader, mapped);
        // A geometry shader's registers last from one invocation to the next, so it cannot be run again.
        self.is_exact = shader.uniforms.has_subnormals() || shader.kind == ShaderKind::Geometry;
        self.met_extremes = false;
        self.emit = Emit::default();
        (self.steps, self.instructions) = (0, 0);
    }

    /// Lends `lanes` of the next batch to another draw, which has its own values of the uniforms in the set `which`.
    pub fn give_lanes(&mut self, level: Level, lanes: &std::ops::Range<usize>, other: &Shader, which: u128) {
        let lanes = (1 << lanes.end) - (1 << lanes.start);
        dispatch!(level, simd => self.file.mix_uniforms(Mask::from_bitmask(simd, lanes), &other.uniforms, which));
    }

    /// Whether this draw has needed the chip's rules for extreme values.
    pub fn is_exact(&self) -> bool {
        self.is_exact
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
        let (steps, instructions, known_faults) = (self.steps, self.instructions, faults.len());
        if shader.kind == ShaderKind::Geometry {
            self.file.copy_uniforms(&shader.program);
        }
        self.lanes = u16::MAX >> (LANES - count);
        // Straight code makes the same mistakes in every batch, so only a draw's first needs to be watched.
        let is_routine = steps > 0 && steps + MAX_VERTEX_STEPS <= MAX_DRAW_STEPS && !self.is_exact;
        let stop = match shader.program.straight_code(shader.entry.into()) {
            Some(code) if is_routine => dispatch!(level, simd => self.run_unwatched(simd, shader, code)),
            _ => self.run_watched(level, shader, faults),
        };
        if !std::mem::take(&mut self.met_extremes) {
            return stop;
        }

        // That run may have been wrong, so it leaves no trace.
        (self.steps, self.instructions) = (steps, instructions);
        faults.truncate(known_faults);
        self.is_exact = true;
        self.start(level, shader, count, faults)
    }

    /// Runs any code from its entry point, and notes its mistakes.
    fn run_watched(&mut self, level: Level, shader: &Shader, faults: &mut Faults) -> Stop {
        self.writes.begin_vertices();
        self.step_limit = MAX_DRAW_STEPS.min(self.steps + MAX_VERTEX_STEPS);
        self.waiting.clear();
        self.waiting.push(Group { flow: Flow::starting_at(shader.entry), lanes: self.lanes, after_mova: false });
        self.resume(level, shader, faults)
    }

    /// Runs `code` and the END that follows it in every lane, with plain arithmetic.
    #[inline(always)]
    fn run_unwatched<S: Simd>(&mut self, simd: S, shader: &Shader, code: &[Operation]) -> Stop {
        let mut extremes = Extremes::new(simd);
        self.file.note_inputs(simd, shader, &mut extremes);
        let active = Active { lanes: self.lanes, is_whole: true, loop_counter: 0 };
        execute::run::<S, false>(simd, &mut self.file, code, active, &mut extremes);
        self.met_extremes = extremes.lanes() & self.lanes != 0;
        let steps = code.len() as u64 + 1;
        self.steps += steps;
        self.instructions += steps * u64::from(self.lanes.count_ones());
        Stop::Ended
    }

    /// Goes on after an EMIT.
    pub fn resume(&mut self, level: Level, shader: &Shader, faults: &mut Faults) -> Stop {
        while let Some(group) = flow::take_hindmost(&mut self.waiting) {
            let next = if self.is_exact {
                dispatch!(level, simd => self.run::<_, true>(simd, shader, group, faults))
            } else {
                dispatch!(level, simd => self.run::<_, false>(simd, shader, group, faults))
            };
            if let Next::Stop(stop) = next {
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
    ) -> Next {
        let operations = &shader.program.operations[..];
        let next_group = self.waiting.iter().map(|other| other.flow.at).min().unwrap_or(u16::MAX);
        let (lanes, is_whole, mut steps) = (group.lanes, group.lanes == self.lanes, self.steps);
        let mut extremes = Extremes::new(simd);
        if is_whole {
            self.file.note_inputs(simd, shader, &mut extremes);
        }
        let next = loop {
            let word = group.flow.at;
            let Some(operation) = operations.get(usize::from(word)) else {
                faults.note_at(Fault::PastTheCode, shader.site(word));
                break Next::OtherGroup;
            };
            if steps >= self.step_limit {
                let fault = if steps < MAX_DRAW_STEPS { Fault::EndlessShader } else { Fault::TooMuchWork };
                faults.note_at(fault, shader.site(word));
                break Next::Stop(Stop::Abandoned);
            }
            check_instruction(operation, shader, &mut group, faults);
            if operation.run_length > 0 {
                // A run stops where another group waits, and where a call, a branch or a loop ends.
                let room = next_group.min(group.flow.next_end()).saturating_sub(word).max(1);
                let length = u64::from(operation.run_length.min(room)).min(self.step_limit - steps) as u16;
                let run = &operations[usize::from(word)..][..length.into()];
                let active = Active { lanes, is_whole, loop_counter: group.flow.counter };
                execute::run::<S, IS_EXACT>(simd, &mut self.file, run, active, &mut extremes);
                self.check_writes(run, shader, &group, faults);
                steps += u64::from(length);
                group.after_mova = run.last().is_some_and(|last| last.opcode == Opcode::Mova);
                group.flow.at = word + length - 1;
                group.flow.advance();
            } else {
                steps += 1;
                match self.control(operation, shader, &mut group, faults) {
                    Next::SameGroup => {}
                    other => break other,
                }
            }
            if group.flow.at >= next_group {
                self.waiting.push(group);
                break Next::OtherGroup;
            }
        };
        self.met_extremes |= !IS_EXACT && extremes.lanes() & lanes != 0;
        self.instructions += (steps - self.steps) * u64::from(lanes.count_ones());
        self.steps = steps;
        next
    }

    /// Records the writes to outputs of a `run` that begins where `group` is.
    #[inline(always)]
    fn check_writes(&mut self, run: &[Operation], shader: &Shader, group: &Group, faults: &mut Faults) {
        for (nth, operation) in run.iter().enumerate() {
            if !operation.output_cells.is_empty() && self.writes.is_second_write(operation, group.lanes) {
                faults.note_at(rewriting_fault(operation, &run[..nth]), shader.site(group.flow.at + nth as u16));
            }
        }
    }

    /// Runs an instruction that has no operands.
    fn control(&mut self, operation: &Operation, shader: &Shader, group: &mut Group, faults: &mut Faults) -> Next {
        let (instruction, site) = (operation.instruction, shader.site(group.flow.at));
        match (operation.opcode, shader.kind) {
            (Opcode::End, ShaderKind::Vertex) => {
                self.writes.end_vertices(group.lanes, site, faults);
                return Next::OtherGroup;
            }
            (Opcode::End, ShaderKind::Geometry) => {
                self.writes.end_invocation(group.lanes);
                return Next::OtherGroup;
            }
            (Opcode::Emit, ShaderKind::Geometry) => {
                self.writes.emit(group.lanes, site, faults);
                group.flow.advance();
                self.waiting.push(*group);
                return Next::Stop(Stop::Emitted(self.emit));
            }
            (Opcode::Setemit, _) => {
                self.emit = Emit {
                    slot: usize::from(instruction.emit_slot()),
                    completes_triangle: instruction.emits_primitive(),
                    inverts_winding: instruction.inverts_winding(),
                };
            }
            (Opcode::Undefined | Opcode::Emit, _) => faults.note_at(Fault::UndefinedOpcode, site),
            (Opcode::Nop, _) => {}
            _ => return self.branch(operation, shader, group, faults),
        }
        group.flow.advance();
        Next::SameGroup
    }

    /// Runs a branch, a call, a jump or a loop, and splits the group if its lanes disagree.
    fn branch(&mut self, operation: &Operation, shader: &Shader, group: &mut Group, faults: &mut Faults) -> Next {
        let (instruction, site) = (operation.instruction, shader.site(group.flow.at));
        if operation.reads_b15 && shader.kind == ShaderKind::Vertex {
            faults.note_at(Fault::VertexShaderReadsB15, site);
        }
        let mut follow = |mut group: Group, holds: bool| {
            if let Err(fault) = group.flow.branch(instruction, holds, shader) {
                faults.note_at(fault, site);
            }
            group
        };
        let holding = flow::condition(instruction, self.file.comparisons, shader) & group.lanes;
        if holding == 0 || holding == group.lanes {
            *group = follow(*group, holding != 0);
            return Next::SameGroup;
        }
        self.waiting.push(follow(Group { lanes: holding, ..*group }, true));
        self.waiting.push(follow(Group { lanes: group.lanes & !holding, ..*group }, false));
        Next::OtherGroup
    }
}

/// Looks for the mistakes that only the first instruction of a run can make.
#[inline(always)]
fn check_instruction(operation: &Operation, shader: &Shader, group: &mut Group, faults: &mut Faults) {
    let is_mova = operation.opcode == Opcode::Mova;
    if is_mova && group.after_mova {
        faults.note_at(Fault::ConsecutiveMova, shader.site(group.flow.at));
    }
    group.after_mova = is_mova;
    if operation.reads_two_inputs {
        faults.note_at(Fault::TwoInputs, shader.site(group.flow.at));
    }
}
