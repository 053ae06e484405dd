//! The mistakes that a shader makes for every vertex, which its code shows without being run.
//!
//! What happens after a branch, a call or a loop depends on the vertices and the uniforms, so that is for the emulator
//! to find. The rules are those of its findings, which give their sources.

use core::fmt;

use magpie_pica::shader::{Descriptor, Instruction, Opcode};

use super::{OUTPUT_REGISTERS, Shader, Unit};
use crate::state::Semantic;

/// Where a shader's outputs go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Destination {
    Rasterizer,
    GeometryShader,
}

/// Some components of an output register. It displays as `o1.zw`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct OutputPart {
    register: usize,
    components: [bool; 4],
}

impl fmt::Display for OutputPart {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "o{}.", self.register)?;
        let mut names = "xyzw".chars().zip(self.components).filter(|&(_, is_included)| is_included);
        names.try_for_each(|(name, _)| write!(out, "{name}"))
    }
}

/// Why a shader cannot work on a console. It displays as a sentence.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Mistake {
    unit: Unit,
    fault: Fault,
}

/// `at` is the address of an instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fault {
    NeverWritten(OutputPart),
    WrittenTwice { at: usize, part: OutputPart },
    ConsecutiveMova { at: usize },
    TwoInputs { at: usize },
    BreakOutsideLoop { at: usize },
    NoEnd,
}

impl fmt::Display for Mistake {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "the {} shader ", if self.unit == Unit::Vertex { "vertex" } else { "geometry" })?;
        match self.fault {
            Fault::NeverWritten(part) => {
                write!(out, "never writes {part}, and a console hangs unless every component of an output is written")
            }
            Fault::WrittenTwice { at, part } => {
                write!(out, "writes {part} again at instruction {at}, and a console hangs unless it is written once")
            }
            Fault::ConsecutiveMova { at } => {
                write!(out, "has a second `mova` in a row at instruction {at}, and needs a `nop` between them")
            }
            Fault::TwoInputs { at } => {
                write!(out, "reads two input registers at instruction {at}, and the chip can read only one at a time")
            }
            Fault::BreakOutsideLoop { at } => write!(out, "has a `break` at instruction {at}, which is in no loop"),
            Fault::NoEnd => write!(out, "runs past its last instruction, and must stop with `end`"),
        }
    }
}

impl Shader {
    /// Its first mistake, if its code shows one.
    pub(super) fn mistake(&self, destination: Destination) -> Option<Mistake> {
        let mut fault = self.faulty_instruction();
        // A geometry shader's outputs last from one run to the next, and it writes them again for each vertex.
        if self.unit() == Unit::Vertex {
            fault = fault.or_else(|| self.unwritten_output());
            if destination == Destination::Rasterizer {
                fault = fault.or_else(|| self.rewritten_output());
            }
        }
        fault.map(|fault| Mistake { unit: self.unit(), fault })
    }

    /// The instructions from the entry point on, with their addresses.
    fn instructions(&self) -> impl Iterator<Item = (usize, Instruction)> {
        let all = (usize::from(self.origin)..).zip(self.code.iter().copied().map(Instruction));
        all.skip_while(|&(at, _)| at < self.interface.entry as usize)
    }

    /// What an instruction writes, if that is part of an output.
    fn output_of(&self, instruction: Instruction) -> Option<OutputPart> {
        let (opcode, register) = (instruction.opcode(), instruction.destination().into());
        let has_destination = opcode.source_count() > 0 && !matches!(opcode, Opcode::Cmp | Opcode::Mova);
        let descriptor = Descriptor(self.descriptors.get(instruction.descriptor()).copied().unwrap_or(0));
        let components = [0, 1, 2, 3].map(|component| descriptor.writes(component));
        (has_destination && register < OUTPUT_REGISTERS).then_some(OutputPart { register, components })
    }

    fn faulty_instruction(&self) -> Option<Fault> {
        let mut previous = Opcode::Nop;
        for (at, instruction) in self.instructions() {
            match instruction.opcode() {
                Opcode::Break => return Some(Fault::BreakOutsideLoop { at }),
                Opcode::Mova if previous == Opcode::Mova => return Some(Fault::ConsecutiveMova { at }),
                _ if instruction.reads_two_inputs() => return Some(Fault::TwoInputs { at }),
                opcode if always_goes_on(opcode) => previous = opcode,
                _ => return None,
            }
        }
        Some(Fault::NoEnd)
    }

    /// Any of the code may be called, so all of it counts.
    fn unwritten_output(&self) -> Option<Fault> {
        let mut unwritten = [[true; 4]; OUTPUT_REGISTERS];
        for part in self.code.iter().filter_map(|&word| self.output_of(Instruction(word))) {
            for (is_unwritten, is_written) in unwritten[part.register].iter_mut().zip(part.components) {
                *is_unwritten &= !is_written;
            }
        }
        let register = self.outputs.keys().copied().find(|&register| unwritten[register].contains(&true))?;
        Some(Fault::NeverWritten(OutputPart { register, components: unwritten[register] }))
    }

    /// Only components that have a meaning count. Writing a whole output and at once part of it is allowed, because
    /// that has run on a console.
    fn rewritten_output(&self) -> Option<Fault> {
        let mut written = [[false; 4]; OUTPUT_REGISTERS];
        let mut just_written_whole = None;
        for (at, instruction) in self.instructions().take_while(|(_, it)| always_goes_on(it.opcode())) {
            let part = self.output_of(instruction);
            just_written_whole = just_written_whole.filter(|&whole| part.is_some_and(|part| part.register == whole));
            let Some(OutputPart { register, components }) = part else { continue };
            let Some(meanings) = self.outputs.get(&register) else { continue };
            let again = [0, 1, 2, 3]
                .map(|index| components[index] && written[register][index] && meanings[index] != Semantic::Unused);
            let is_whole = components == [true; 4];
            if again.contains(&true) && (is_whole || just_written_whole.is_none()) {
                return Some(Fault::WrittenTwice { at, part: OutputPart { register, components: again } });
            }
            written[register] = [0, 1, 2, 3].map(|index| written[register][index] || components[index]);
            if is_whole {
                just_written_whole = Some(register);
            }
        }
        None
    }
}

/// Whether the next instruction is sure to run after this one.
fn always_goes_on(opcode: Opcode) -> bool {
    opcode.source_count() > 0 || matches!(opcode, Opcode::Nop | Opcode::Emit | Opcode::Setemit)
}
