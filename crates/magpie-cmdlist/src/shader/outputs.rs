//! Finds the part of an output that no instruction writes. Whether one is written on every path depends on the
//! vertices, so that is for the emulator to find.

use core::fmt;

use magpie_pica::shader::{Descriptor, Instruction, Opcode};

use super::{OUTPUT_REGISTERS, Shader};

/// Some components of an output register, such as `o1.zw`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct UnwrittenOutput {
    register: usize,
    components: [bool; 4],
}

impl fmt::Display for UnwrittenOutput {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "o{}.", self.register)?;
        let mut names = "xyzw".chars().zip(self.components).filter(|&(_, is_unwritten)| is_unwritten);
        names.try_for_each(|(name, _)| write!(out, "{name}"))
    }
}

impl Shader {
    pub(super) fn unwritten_output(&self) -> Option<UnwrittenOutput> {
        let mut unwritten = [[true; 4]; OUTPUT_REGISTERS];
        for instruction in self.code.iter().copied().map(Instruction) {
            let opcode = instruction.opcode();
            let has_destination = opcode.source_count() > 0 && !matches!(opcode, Opcode::Cmp | Opcode::Mova);
            if has_destination && let Some(components) = unwritten.get_mut(usize::from(instruction.destination())) {
                let descriptor = Descriptor(self.descriptors.get(instruction.descriptor()).copied().unwrap_or(0));
                for (component, is_unwritten) in components.iter_mut().enumerate() {
                    *is_unwritten &= !descriptor.writes(component);
                }
            }
        }
        let register = self.outputs.keys().copied().find(|&register| unwritten[register].contains(&true))?;
        Some(UnwrittenOutput { register, components: unwritten[register] })
    }
}
