//! One word to one line of assembly.

use alloc::{format, string::String, vec::Vec};
use core::fmt;

use super::descriptors::Need;
use super::encode::{self, Missing};
use super::operand::{Aliases, IDENTITY};
use super::{COMPARISONS, Dialect, MNEMONICS};
use crate::shader::{Condition, Descriptor, Instruction, Opcode, Relative};

const COMPONENTS: [char; 4] = ['x', 'y', 'z', 'w'];

/// One instruction with its descriptor, which displays as a line of assembly.
///
/// The alternate form, `{:#}`, names the descriptor too, and assembles back to the same word whatever that is.
///
/// ```
/// use magpie_pica::assembly::Disassembly;
/// use magpie_pica::shader::Instruction;
///
/// let mov = Disassembly::in_table(Instruction(0x4C20_1003), &[0, 0, 0, 0x36C]);
/// assert_eq!(format!("{mov} / {mov:#}"), "mov o1.xy, v1 / mov o1.xy, v1 @3");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Disassembly {
    instruction: Instruction,
    descriptor: Descriptor,
}

impl Disassembly {
    /// Pairs an instruction with the descriptor that it names.
    pub(super) const fn new(instruction: Instruction, descriptor: Descriptor) -> Self {
        Self { instruction, descriptor }
    }

    /// Looks the instruction's descriptor up in a table. An entry past its end is zero.
    pub fn in_table(instruction: Instruction, descriptors: &[u32]) -> Self {
        Self::new(instruction, Descriptor(descriptors.get(instruction.descriptor()).copied().unwrap_or(0)))
    }

    /// The line and what it needs of a descriptor, or a `.word` line if assembly would lose some of the bits.
    pub(super) fn exact(&self) -> Result<(String, Option<Need>), String> {
        let text = self.line(&self.numeric_target());
        let word = self.instruction.0;
        match encode::instruction(&text, &Aliases::default(), Dialect::Exact) {
            Ok((again, Missing::Nothing)) if again == word => Ok((text, None)),
            Ok((again, Missing::Descriptor(need)))
                if again | self.instruction.descriptor() as u32 == word
                    && self.descriptor.0 & need.mask == need.bits =>
            {
                Ok((text, Some(need)))
            }
            _ => Err(format!(".word {word:#010x} ; {text}")),
        }
    }

    fn numeric_target(&self) -> String {
        use Opcode::*;
        match self.instruction.opcode() {
            Call | Callc | Callu | Ifc | Ifu => format!("{}, {}", self.instruction.target(), self.instruction.count()),
            Jmpc | Jmpu | Loop => format!("{}", self.instruction.target()),
            _ => String::new(),
        }
    }

    /// The line, with `target` for where it leads.
    pub(super) fn line(&self, target: &str) -> String {
        let mut operands = self.operands();
        operands.push(target.into());
        operands.retain(|operand| !operand.is_empty());
        format!("{} {}", self.mnemonic(), operands.join(", ")).trim_end().into()
    }

    fn mnemonic(&self) -> &'static str {
        let word = self.instruction;
        let last = word.sources()[word.opcode().source_count().saturating_sub(1)];
        let is_implied = word.is_inverted() && (last.register >= 32 || last.relative != Relative::None);
        let name = match word.opcode() {
            Opcode::Undefined => "undefined",
            Opcode::Mad if word.is_inverted() => "madi",
            Opcode::Mad => "mad",
            _ => MNEMONICS[word.0 as usize >> 26],
        };
        if is_implied { name.trim_end_matches('i') } else { name }
    }

    fn operands(&self) -> Vec<String> {
        use Opcode::*;
        let word = self.instruction;
        let sources = (0..word.opcode().source_count()).map(|place| self.source(place));
        match word.opcode() {
            Break | Nop | End | Emit | Call | Undefined => Vec::new(),
            Breakc | Callc | Ifc | Jmpc => [self.condition()].into(),
            Jmpu if word.count() & 1 != 0 => [format!("!b{}", word.uniform())].into(),
            Callu | Ifu | Jmpu => [format!("b{}", word.uniform())].into(),
            Loop => [format!("i{}", word.uniform())].into(),
            Setemit => {
                let flags = [word.emits_primitive().then_some("prim"), word.inverts_winding().then_some("inv")];
                [format!("{}", word.emit_slot()), flags.into_iter().flatten().collect::<Vec<_>>().join(" ")].into()
            }
            Cmp => {
                let [x, y] = word.comparisons().map(|test| *COMPARISONS.get(test as usize).unwrap_or(&"always"));
                [self.source(0), x.into(), y.into(), self.source(1)].into()
            }
            Mova => [format!("a0.{}", self.written(2)), self.source(0)].into(),
            _ => [self.destination()].into_iter().chain(sources).collect(),
        }
    }

    fn written(&self, components: usize) -> String {
        (0..components).filter(|&component| self.descriptor.writes(component)).map(|index| COMPONENTS[index]).collect()
    }

    fn destination(&self) -> String {
        let register = self.instruction.destination();
        let name = format!("{}{}", if register < 16 { 'o' } else { 'r' }, register % 16);
        let mask = self.written(4);
        if mask.len() == 4 { name } else { format!("{name}.{mask}") }
    }

    fn source(&self, place: usize) -> String {
        let source = self.instruction.sources()[place];
        let sign = if self.descriptor.negates(place) { "-" } else { "" };
        let (bank, index) = match source.register {
            register @ ..16 => ('v', register),
            register @ ..32 => ('r', register - 16),
            register => ('c', register - 32),
        };
        let offset = ["", "[a0.x]", "[a0.y]", "[aL]"][source.relative as usize];
        let mut text = format!("{sign}{bank}{index}{offset}");
        let swizzle = self.descriptor.swizzle(place);
        if swizzle != IDENTITY {
            let length = swizzle.iter().rposition(|&component| component != swizzle[3]).map_or(1, |last| last + 2);
            text.push('.');
            text.extend(swizzle[..length].iter().map(|&component| COMPONENTS[usize::from(component)]));
        }
        text
    }

    fn condition(&self) -> String {
        let [x, y] = self.instruction.references().map(|wanted| if wanted { "" } else { "!" });
        match self.instruction.condition() {
            Condition::Either => format!("{x}cmp.x || {y}cmp.y"),
            Condition::Both => format!("{x}cmp.x && {y}cmp.y"),
            Condition::X => format!("{x}cmp.x"),
            Condition::Y => format!("{y}cmp.y"),
        }
    }
}

impl fmt::Display for Disassembly {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !out.alternate() {
            return out.pad(&self.line(&self.numeric_target()));
        }
        match self.exact() {
            Ok((text, Some(_))) => write!(out, "{text} @{}", self.instruction.descriptor()),
            Ok((text, None)) | Err(text) => out.write_str(&text),
        }
    }
}
