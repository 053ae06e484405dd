//! Lines, blocks and names to a program.

use alloc::vec::Vec;

use super::descriptors::Table;
use super::encode::{self, LAST_TARGET, LONGEST_COUNT, Missing, TARGET_SHIFT};
use super::operand::{Aliases, Operand, number};
use super::{Error, Fault, Parsed, Program, Symbol};
use crate::shader::{Instruction, Opcode};

/// Assembles shader text. `;` and `#` begin comments.
pub fn assemble(text: &str) -> Result<Program, Error> {
    let text = text.to_ascii_lowercase();
    let mut assembler = Assembler::default();
    let lines = text.trim_start_matches('\u{FEFF}').lines();
    let read = lines.filter_map(|line| line.split([';', '#']).next()).try_for_each(|line| assembler.line(line.trim()));
    read.and_then(|()| assembler.finish()).map_err(|Fault(part, message)| {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        Error { line: text[..start].matches('\n').count() + 1, span: start..start + part.len(), message }
    })
}

struct Block<'a> {
    line: &'a str,
    /// The index of the instruction that opens it, or of a procedure's first.
    start: usize,
    kind: Kind<'a>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind<'a> {
    Procedure(&'a str),
    For,
    If,
    Else,
}

#[derive(Default)]
struct Assembler<'a> {
    program: Program,
    table: Table,
    aliases: Aliases<'a>,
    blocks: Vec<Block<'a>>,
    unfinished: Vec<(usize, &'a str, Missing<'a>)>,
    just_closed: bool,
}

impl<'a> Assembler<'a> {
    fn here(&self) -> u32 {
        u32::from(self.program.origin) + self.program.code.len() as u32
    }

    fn line(&mut self, mut line: &'a str) -> Parsed<'a, ()> {
        while let Some((label, rest)) = line.split_once(':') {
            self.define(label.trim_end(), Symbol { address: self.here(), length: None })?;
            line = rest.trim_start();
        }
        match line.chars().next() {
            None => Ok(()),
            Some('.') => self.directive(line),
            Some(_) => self.instruction(line),
        }
    }

    fn instruction(&mut self, line: &'a str) -> Parsed<'a, ()> {
        let (word, missing) = encode::instruction(line, &self.aliases)?;
        let start = self.program.code.len();
        match missing {
            Missing::Block => {
                let kind = if Instruction(word).opcode() == Opcode::Loop { Kind::For } else { Kind::If };
                self.blocks.push(Block { line, start, kind });
            }
            _ => self.unfinished.push((start, line, missing)),
        }
        self.push(line, word)
    }

    fn push(&mut self, line: &'a str, word: u32) -> Parsed<'a, ()> {
        if self.here() > LAST_TARGET {
            return Err(Fault(line, "a shader has at most 4096 instructions"));
        }
        self.program.code.push(word);
        self.just_closed = false;
        Ok(())
    }

    fn define(&mut self, name: &'a str, symbol: Symbol) -> Parsed<'a, ()> {
        let is_letter = |letter: char| letter.is_ascii_alphabetic() || letter == '_' || letter == '$';
        if !name.starts_with(is_letter) || !name.chars().all(|letter| is_letter(letter) || letter.is_ascii_digit()) {
            return Err(Fault(name, "a name is a letter, then letters, digits and underscores"));
        }
        self.program.symbols.insert(name.into(), symbol).map_or(Ok(()), |_| Err(Fault(name, "this name is taken")))
    }

    fn directive(&mut self, line: &'a str) -> Parsed<'a, ()> {
        let (name, arguments) = encode::split(line);
        match (name, arguments.as_slice()) {
            (".proc", [name]) if self.blocks.is_empty() => {
                self.blocks.push(Block { line, start: self.program.code.len(), kind: Kind::Procedure(name) });
            }
            (".proc", [_]) => return Err(Fault(line, "a procedure cannot begin inside a block")),
            (".else", []) => {
                let block = self.blocks.pop_if(|block| block.kind == Kind::If);
                let block = block.ok_or(Fault(line, "no ifc or ifu is open"))?;
                self.close(line, &block)?;
                self.just_closed = false;
                self.blocks.push(Block { kind: Kind::Else, ..block });
            }
            (".end", []) => {
                let block = self.blocks.pop().ok_or(Fault(line, "no block is open"))?;
                self.close(line, &block)?;
            }
            (".alias", [both]) => {
                let (name, register) =
                    both.split_once(char::is_whitespace).ok_or(Fault(line, "expected a register"))?;
                self.aliases.insert(name, Operand::parse(register.trim(), &self.aliases)?);
            }
            (".org", [address]) if self.here() == 0 => self.program.origin = number(address, LAST_TARGET)? as u16,
            (".org", [_]) => return Err(Fault(line, ".org comes once, before any code")),
            (".word", words) => words.iter().try_for_each(|word| self.push(line, number(word, u32::MAX)?))?,
            (".opdesc", words) => {
                for word in words {
                    self.table
                        .declare(number(word, u32::MAX)?)
                        .ok_or(Fault(word, "the table holds 128 descriptors"))?;
                }
            }
            _ => return Err(Fault(line, "expected .proc NAME, .else, .end, .alias, .org, .opdesc or .word")),
        }
        Ok(())
    }

    /// The chip misses the end of a block that is empty, or ends with another block or a jump (documented: picasso).
    fn needs_padding(&self, block: &Block<'a>) -> bool {
        use Opcode::*;
        let body = block.start + usize::from(!matches!(block.kind, Kind::Procedure(_)));
        match self.program.code[body..].last().map(|&word| Instruction(word).opcode()) {
            None | Some(Jmpc | Jmpu | Call | Callc | Callu) => true,
            Some(Break | Breakc) if block.kind == Kind::For => true,
            Some(_) => self.just_closed,
        }
    }

    fn close(&mut self, line: &'a str, block: &Block<'a>) -> Parsed<'a, ()> {
        if self.needs_padding(block) {
            self.instruction("nop").map_err(|Fault(_, message)| Fault(line, message))?;
        }
        let here = self.here();
        let fields = match block.kind {
            Kind::Procedure(name) => {
                let length = (self.program.code.len() - block.start) as u32;
                return self.define(name, Symbol { address: here - length, length: Some(length) });
            }
            Kind::For => target(line, here - 1)?,
            Kind::If => target(line, here)?,
            Kind::Else => count(line, here - u32::from(Instruction(self.program.code[block.start]).target()))?,
        };
        self.program.code[block.start] |= fields;
        self.just_closed = true;
        Ok(())
    }

    fn finish(mut self) -> Parsed<'a, Program> {
        if let Some(block) = self.blocks.last() {
            return Err(Fault(block.line, "this block has no .end"));
        }
        // Entries that the text names go first, then those of MAD, which reaches only the start of the table.
        self.unfinished.sort_by_key(|(_, _, missing)| match missing {
            Missing::Descriptor(need) => (need.slot.is_none(), need.reach),
            _ => (false, 0),
        });
        for (index, line, missing) in self.unfinished {
            let find = |name| self.program.symbols.get(name).ok_or(Fault(name, "this name is not defined"));
            self.program.code[index] |= match missing {
                Missing::Nothing | Missing::Block => 0,
                Missing::Descriptor(need) => {
                    self.table.take(need).ok_or(Fault(line, "no operand descriptor is left for this"))? as u32
                }
                Missing::Label(name) => target(name, find(name)?.address)?,
                Missing::Procedure(name) => {
                    let Symbol { address, length } = *find(name)?;
                    target(name, address)? | count(name, length.ok_or(Fault(name, "this is no procedure"))?)?
                }
            };
        }
        Ok(Program { descriptors: self.table.into_words(), ..self.program })
    }
}

fn target(part: &str, address: u32) -> Parsed<'_, u32> {
    if address <= LAST_TARGET {
        Ok(address << TARGET_SHIFT)
    } else {
        Err(Fault(part, "this lies past the last address"))
    }
}

fn count(part: &str, length: u32) -> Parsed<'_, u32> {
    if length <= LONGEST_COUNT { Ok(length) } else { Err(Fault(part, "this block is longer than 255 instructions")) }
}
