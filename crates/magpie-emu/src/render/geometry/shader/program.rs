//! Shader code, decoded once for the interpreter.

use magpie_pica::shader::{DESCRIPTORS, Descriptor, Instruction, Opcode, Relative, Source};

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

/// Where an operand's values are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Register,
    Uniform,
    /// The uniforms, offset by `a0.x` or `a0.y`.
    Addressed(u8),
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
            Relative::AddressX => Origin::Addressed(0),
            Relative::AddressY => Origin::Addressed(1),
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
    /// For an output, those bits 16 apart.
    pub output_writes: u64,
    /// How many instructions from this one on have operands, and so no say in what runs next. Only the first of them
    /// can read two inputs, or be a MOVA after another.
    pub run_length: u16,
    /// A bit for each operand that is negated or offset, and is read from its spare register.
    pub spare_operands: u8,
    /// Whether writing one component could change an operand of the next.
    pub overwrites_operand: bool,
    pub reads_two_inputs: bool,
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
        let is_overwritten = |(at, read): (u8, u8)| read < at && writes >> at & writes >> read & 1u8 != 0;
        let mut inputs = used.iter().filter_map(Operand::register).filter(|&at| at < FIRST_TEMPORARY);
        Self {
            opcode,
            instruction,
            operands,
            reads: std::array::from_fn(|nth| {
                let register = if operands[nth].needs_spare() { FIRST_SPARE + nth } else { operands[nth].home() };
                operands[nth].swizzle.map(|at| ((register * 4 + usize::from(at)) * size_of::<Lanes>()) as u16)
            }),
            destination,
            writes,
            output_writes: if destination >= FIRST_OUTPUT && opcode != Opcode::Mova { space_out(writes) } else { 0 },
            run_length: (!used.is_empty()).into(),
            spare_operands: (0..).zip(used).map(|(nth, operand)| u8::from(operand.needs_spare()) << nth).sum(),
            overwrites_operand: used.iter().any(|operand| {
                operand.register() == Some(destination) && (0..).zip(operand.swizzle).any(is_overwritten)
            }),
            reads_two_inputs: inputs.next().is_some_and(|first| inputs.any(|other| other != first)),
        }
    }
}

/// Four bits, 16 apart, so that a product with a set of lanes has a bit for each component of each lane.
pub fn space_out(components: u8) -> u64 {
    (u64::from(components) * 0x2000_4000_8001) & 0x0001_0001_0001_0001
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
        for at in (1..length).rev() {
            let (before, next) = (operations[at - 1], operations[at]);
            let is_mistake = next.reads_two_inputs || [before.opcode, next.opcode] == [Opcode::Mova; 2];
            operations[at - 1].run_length += if before.run_length == 0 || is_mistake { 0 } else { next.run_length };
        }
        let read = |origin: Origin| {
            let operands =
                operations.iter().flat_map(|operation| &operation.operands[..operation.opcode.source_count()]);
            operands.filter(|operand| operand.origin == origin).fold(0u128, |set, operand| set | 1 << operand.index)
        };
        let (registers_read, uniforms) = (read(Origin::Register) as u64, read(Origin::Uniform));
        let uniforms_read = (0..128).filter(|index| uniforms >> index & 1 != 0).collect();
        Self { operations, registers_read, uniforms_read, descriptors: descriptors.into() }
    }
}
