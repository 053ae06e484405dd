//! Shader code, decoded once for the interpreter.

use magpie_pica::shader::{DESCRIPTORS, Descriptor, Instruction, Opcode, Relative, Source};

/// The interpreter's registers are the inputs, the temporaries and then the outputs, 16 of each.
pub const FIRST_TEMPORARY: u8 = 16;
pub const FIRST_OUTPUT: u8 = 32;
pub const REGISTERS: usize = 48;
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
    pub destination: u8,
    /// Bit n is set if component n is written.
    pub writes: u8,
    /// For an output, those bits 16 apart.
    pub output_writes: u64,
    /// Whether it has operands, and so no say in what runs next.
    pub computes: bool,
    /// A bit for each operand that is negated or is no plain register.
    pub indirect_operands: u8,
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
            destination,
            writes,
            output_writes: if destination >= FIRST_OUTPUT && opcode != Opcode::Mova { spread(writes) } else { 0 },
            computes: !used.is_empty(),
            indirect_operands: (0..)
                .zip(used)
                .map(|(nth, it)| u8::from(it.negated || it.register().is_none()) << nth)
                .sum(),
            overwrites_operand: used.iter().any(|operand| {
                operand.register() == Some(destination) && (0..).zip(operand.swizzle).any(is_overwritten)
            }),
            reads_two_inputs: inputs.next().is_some_and(|first| inputs.any(|other| other != first)),
        }
    }
}

/// Four bits, 16 apart, so that a product with a set of lanes has a bit for each component of each lane.
pub fn spread(components: u8) -> u64 {
    (u64::from(components) * 0x2000_4000_8001) & 0x0001_0001_0001_0001
}

/// A unit's code, up to its last word that is not zero.
#[derive(Debug, Default)]
pub struct Program {
    pub operations: Vec<Operation>,
    /// A bit for each input and temporary that some instruction reads.
    pub registers_read: u64,
    /// Kept so that a finding can show its instruction.
    pub descriptors: Vec<u32>,
}

impl Program {
    pub fn new(code: &[u32], descriptors: &[u32; DESCRIPTORS]) -> Self {
        let length = code.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        let operations: Vec<_> =
            code[..length].iter().map(|&word| Operation::new(Instruction(word), descriptors)).collect();
        let registers_read = operations
            .iter()
            .flat_map(|operation| &operation.operands[..operation.opcode.source_count()])
            .filter_map(Operand::register)
            .fold(0, |set, register| set | 1 << register);
        Self { operations, registers_read, descriptors: descriptors.into() }
    }
}
