//! Shader code, decoded once for the interpreter.

use magpie_pica::shader::{DESCRIPTORS, Descriptor, Instruction, Opcode, Relative, Source};

use super::cells::Cells;
use crate::base::simd::Lanes;

/// The interpreter's registers are the inputs, the temporaries and then the outputs, 16 of each.
pub const FIRST_TEMPORARY: u8 = 16;
pub const FIRST_OUTPUT: u8 = 32;
pub const REGISTERS: usize = 48;
/// Then come a spare one for each operand and one for a result, and copies of the uniforms.
pub const FIRST_SPARE: usize = REGISTERS;
pub const SPARE_RESULT: usize = FIRST_SPARE + 3;
pub const FIRST_COPY: usize = SPARE_RESULT + 1;
/// The source number of `c0`.
const FIRST_UNIFORM: u8 = 32;
/// The boolean that the chip sets by itself.
const B15: u8 = 15;

/// A component of the address register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    X,
    Y,
}

/// Where an operand's values are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Register,
    Uniform,
    /// The uniforms, offset by `a0.x` or `a0.y`.
    Addressed(Axis),
    /// The uniforms, offset by `aL`.
    Counted,
}

#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub origin: Origin,
    pub index: u8,
    pub swizzle: [u8; 4],
    pub negated: bool,
}

impl Operand {
    fn new(source: Source, descriptor: Descriptor, nth: usize) -> Self {
        let origin = match source.relative {
            _ if source.register < FIRST_UNIFORM => Origin::Register,
            Relative::None => Origin::Uniform,
            Relative::AddressX => Origin::Addressed(Axis::X),
            Relative::AddressY => Origin::Addressed(Axis::Y),
            Relative::LoopCounter => Origin::Counted,
        };
        let index = source.register.checked_sub(FIRST_UNIFORM).unwrap_or(source.register);
        Self { origin, index, swizzle: descriptor.swizzle(nth), negated: descriptor.negates(nth) }
    }

    /// The register that has its values before any offset or sign.
    pub fn home(&self) -> usize {
        usize::from(self.index) + if self.origin == Origin::Register { 0 } else { FIRST_COPY }
    }

    fn needs_spare(&self) -> bool {
        self.negated || !matches!(self.origin, Origin::Register | Origin::Uniform)
    }

    /// For each component, where its vector is among the registers, in bytes, if it is the `nth` operand.
    fn offsets(&self, nth: usize) -> [u16; 4] {
        let register = if self.needs_spare() { FIRST_SPARE + nth } else { self.home() };
        self.swizzle.map(|component| ((register * 4 + usize::from(component)) * size_of::<Lanes>()) as u16)
    }

    /// Whether, with these components written in order, it would read one that has been written already.
    fn reads_after_write(&self, writes: u8) -> bool {
        let is_written = |component: u8| writes >> component & 1 != 0;
        (0..).zip(self.swizzle).any(|(component, read)| read < component && is_written(component) && is_written(read))
    }

    pub fn register(&self) -> Option<u8> {
        (self.origin == Origin::Register).then_some(self.index)
    }
}

/// An instruction together with its descriptor.
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    pub opcode: Opcode,
    pub instruction: Instruction,
    pub operands: [Operand; 3],
    /// For each component of each operand, where its vector is among the registers, in bytes.
    pub reads: [[u16; 4]; 3],
    pub destination: u8,
    /// Bit n is set if component n is written.
    pub writes: u8,
    /// What it writes of an output. It is empty for any other destination.
    pub output_cells: Cells,
    /// How many instructions from this one on have operands, and so no say in what runs next. Only the first of them
    /// can read two inputs, or be a MOVA after another.
    pub run_length: u16,
    /// A bit for each operand that is negated or offset, and is read from its spare register.
    pub spare_operands: u8,
    /// Whether writing one component could change an operand of the next.
    pub overwrites_operand: bool,
    pub reads_two_inputs: bool,
    pub reads_b15: bool,
}

impl Operation {
    fn new(instruction: Instruction, descriptors: &[u32; DESCRIPTORS]) -> Self {
        let opcode = instruction.opcode();
        let descriptor = Descriptor(descriptors[instruction.descriptor()]);
        let sources = instruction.sources();
        let operands: [Operand; 3] = std::array::from_fn(|nth| Operand::new(sources[nth], descriptor, nth));
        let used = &operands[..opcode.source_count()];
        let destination = instruction.destination();
        let destination = if destination < FIRST_TEMPORARY { destination + FIRST_OUTPUT } else { destination };
        let has_result = !used.is_empty() && opcode != Opcode::Cmp;
        let writes = (0..4).map(|component| u8::from(has_result && descriptor.writes(component)) << component).sum();
        let writes_output = destination >= FIRST_OUTPUT && opcode != Opcode::Mova;
        let is_overwritten =
            |operand: &Operand| operand.register() == Some(destination) && operand.reads_after_write(writes);
        let mut inputs = used.iter().filter_map(Operand::register).filter(|&register| register < FIRST_TEMPORARY);
        Self {
            opcode,
            instruction,
            operands,
            reads: std::array::from_fn(|nth| operands[nth].offsets(nth)),
            destination,
            writes,
            output_cells: Cells::of_components(if writes_output { writes } else { 0 }),
            run_length: (!used.is_empty()).into(),
            spare_operands: (0..).zip(used).map(|(nth, operand)| u8::from(operand.needs_spare()) << nth).sum(),
            overwrites_operand: used.iter().any(is_overwritten),
            reads_two_inputs: inputs.next().is_some_and(|first| inputs.any(|other| other != first)),
            reads_b15: matches!(opcode, Opcode::Ifu | Opcode::Callu | Opcode::Jmpu) && instruction.uniform() == B15,
        }
    }

    #[inline(always)]
    pub fn writes_component(&self, component: usize) -> bool {
        self.writes >> component & 1 != 0
    }

    fn used_operands(&self) -> &[Operand] {
        &self.operands[..self.opcode.source_count()]
    }
}

/// A unit's code, up to its last word that is not zero.
#[derive(Debug, Default)]
pub struct Program {
    pub operations: Vec<Operation>,
    /// A bit for each input and temporary that some instruction reads.
    pub registers_read: u64,
    /// The uniforms that some instruction reads with no offset.
    pub uniforms_read: Vec<u8>,
    /// Kept so that a finding can show its instruction.
    pub descriptors: Vec<u32>,
}

impl Program {
    pub fn new(code: &[u32], descriptors: &[u32; DESCRIPTORS]) -> Self {
        let length = code.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        let mut operations: Vec<_> =
            code[..length].iter().map(|&word| Operation::new(Instruction(word), descriptors)).collect();
        join_runs(&mut operations);
        let registers_read = indices_read(&operations, Origin::Register) as u64;
        let uniforms = indices_read(&operations, Origin::Uniform);
        let uniforms_read = (0..128).filter(|index| uniforms >> index & 1 != 0).collect();
        Self { operations, registers_read, uniforms_read, descriptors: descriptors.into() }
    }

    /// The code from `entry` up to its END, if that is one run.
    pub fn straight_code(&self, entry: usize) -> Option<&[Operation]> {
        let end = entry + usize::from(self.operations.get(entry)?.run_length);
        (self.operations.get(end)?.opcode == Opcode::End).then(|| &self.operations[entry..end])
    }

    /// A bit for each uniform that the [straight code](Self::straight_code) reads, unless it reads one at an offset.
    pub fn uniforms_of_straight_code(&self, entry: usize) -> Option<u128> {
        let mut operands = self.straight_code(entry)?.iter().flat_map(Operation::used_operands);
        operands.try_fold(0, |set, operand| match operand.origin {
            Origin::Register => Some(set),
            Origin::Uniform => Some(set | 1 << operand.index),
            Origin::Addressed(_) | Origin::Counted => None,
        })
    }
}

/// Gives each operation the length of its run. A mistake starts a new run, where the interpreter looks for it.
fn join_runs(operations: &mut [Operation]) {
    for at in (1..operations.len()).rev() {
        let (before, next) = (&operations[at - 1], &operations[at]);
        let is_mistake = next.reads_two_inputs || [before.opcode, next.opcode] == [Opcode::Mova; 2];
        if before.run_length > 0 && !is_mistake {
            operations[at - 1].run_length += operations[at].run_length;
        }
    }
}

/// A bit for the index of each operand with this `origin`.
fn indices_read(operations: &[Operation], origin: Origin) -> u128 {
    let operands = operations.iter().flat_map(Operation::used_operands);
    operands.filter(|operand| operand.origin == origin).fold(0, |set, operand| set | 1 << operand.index)
}
