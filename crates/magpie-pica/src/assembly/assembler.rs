//! Lines, blocks and names to a program.

use alloc::vec::Vec;

use super::declarations::{Declarations, SharedUniforms};
use super::descriptors::Table;
use super::encode::{self, LAST_TARGET, LONGEST_COUNT, Missing, TARGET_SHIFT};
use super::names::Names;
use super::operand::{Aliases, Operand, number};
use super::{Dialect, Error, Fault, Parsed, Program, statements};
use crate::shader::{Instruction, Opcode};

/// Assembles code alone, with no declarations. `;` and `#` begin comments.
pub fn assemble(text: &str) -> Result<Program, Error> {
    Assembler::new(Dialect::Exact).run(&[text])
}

/// Assembles and links source files as picasso does, to the same words. They share procedures and the uniforms of
/// vertex shaders, and each gives one of the program's [`interfaces`](Program::interfaces) unless it says `.nodvle`.
pub fn link(sources: &[&str]) -> Result<Program, Error> {
    Assembler::new(Dialect::Picasso).run(sources)
}

#[derive(Clone, Copy)]
struct Procedure {
    address: u32,
    length: u32,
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

struct Assembler<'a> {
    dialect: Dialect,
    program: Program,
    table: Table,
    procedures: Names<Procedure>,
    shared: SharedUniforms<'a>,
    /// The instructions that lack a descriptor or a procedure, with their indices and their lines.
    unfinished: Vec<(usize, &'a str, Missing<'a>)>,
    just_closed: bool,
    file: File<'a>,
}

/// The state that holds only to the end of a source file.
#[derive(Default)]
struct File<'a> {
    aliases: Aliases<'a>,
    labels: Names<u32>,
    /// The jumps, by their indices, with their labels.
    jumps: Vec<(usize, &'a str)>,
    blocks: Vec<Block<'a>>,
    declarations: Declarations<'a>,
}

impl<'a> Assembler<'a> {
    fn new(dialect: Dialect) -> Self {
        let (program, table, procedures, shared, unfinished, file) = Default::default();
        Self { dialect, program, table, procedures, shared, unfinished, just_closed: false, file }
    }

    fn run(mut self, sources: &[&'a str]) -> Result<Program, Error> {
        let files = sources.iter().map(|text| self.read_file(text)).collect::<Parsed<Vec<_>>>();
        files.and_then(|files| self.finish(files)).map_err(|fault| Error::new(sources, fault))
    }

    fn here(&self) -> u32 {
        u32::from(self.program.origin) + self.program.code.len() as u32
    }

    fn read_file(&mut self, text: &'a str) -> Parsed<'a, Declarations<'a>> {
        self.file.declarations = Declarations::new(text);
        self.shared.begin_file();
        statements(text).try_for_each(|line| self.line(line))?;
        let File { labels, jumps, blocks, declarations, .. } = core::mem::take(&mut self.file);
        if let Some(line) = blocks.last().map(|block| block.line).or(declarations.open_array()) {
            return Err(Fault(line, "this block has no .end"));
        }
        for (index, name) in jumps {
            let procedure = || self.procedures.get(name).map(|procedure| procedure.address);
            let address =
                labels.get(name).copied().or_else(procedure).ok_or(Fault(name, "this label is not defined"))?;
            self.program.code[index] |= target(name, address)?;
        }
        labels.iter().for_each(|(name, &address)| self.program.addresses.set(name, address as u16));
        Ok(declarations)
    }

    fn line(&mut self, mut line: &'a str) -> Parsed<'a, ()> {
        while let Some((label, rest)) = line.split_once(':') {
            let address = self.here();
            self.file.labels.define(label.trim_end(), address)?;
            line = rest.trim_start();
        }
        let File { aliases, declarations, .. } = &mut self.file;
        if self.dialect == Dialect::Picasso && declarations.line(line, aliases, &mut self.shared)? {
            return Ok(());
        }
        match line.chars().next() {
            None => Ok(()),
            Some('.') => self.directive(line),
            Some(_) => self.instruction(line),
        }
    }

    fn instruction(&mut self, line: &'a str) -> Parsed<'a, ()> {
        let (word, missing) = encode::instruction(line, &self.file.aliases, self.dialect)?;
        let start = self.program.code.len();
        match missing {
            Missing::Block => {
                let kind = if Instruction(word).opcode() == Opcode::Loop { Kind::For } else { Kind::If };
                self.file.blocks.push(Block { line, start, kind });
            }
            Missing::Label(name) => self.file.jumps.push((start, name)),
            Missing::Descriptor(_) | Missing::Procedure(_) => self.unfinished.push((start, line, missing)),
            Missing::Nothing => {}
        }
        if Instruction(word).opcode() == Opcode::Setemit {
            self.file.declarations.imply_geometry();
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

    fn directive(&mut self, line: &'a str) -> Parsed<'a, ()> {
        let (name, arguments) = encode::split(line);
        match (name.to_ascii_lowercase().as_str(), arguments.as_slice()) {
            (".proc", [name]) if self.file.blocks.is_empty() => {
                self.file.blocks.push(Block { line, start: self.program.code.len(), kind: Kind::Procedure(name) });
            }
            (".proc", [_]) => return Err(Fault(line, "a procedure cannot begin inside a block")),
            (".else", []) => {
                let block = self.file.blocks.pop_if(|block| block.kind == Kind::If);
                let block = block.ok_or(Fault(line, "no ifc or ifu is open"))?;
                self.close(line, &block)?;
                self.just_closed = false;
                self.file.blocks.push(Block { kind: Kind::Else, ..block });
            }
            (".end", []) => {
                let block = self.file.blocks.pop().ok_or(Fault(line, "no block is open"))?;
                self.close(line, &block)?;
            }
            (".alias", [both]) => {
                let (name, register) =
                    both.split_once(char::is_whitespace).ok_or(Fault(line, "expected a register"))?;
                let operand = Operand::parse(register.trim(), &self.file.aliases)?;
                self.file.aliases.set(name, operand);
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
            _ if self.dialect == Dialect::Picasso => {
                return Err(Fault(line, "expected one of picasso's directives, with its arguments"));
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
                return self.procedures.define(name, Procedure { address: here - length, length });
            }
            Kind::For => target(line, here - 1)?,
            Kind::If => target(line, here)?,
            Kind::Else => count(line, here - u32::from(Instruction(self.program.code[block.start]).target()))?,
        };
        self.program.code[block.start] |= fields;
        self.just_closed = true;
        Ok(())
    }

    fn finish(mut self, files: Vec<Declarations<'a>>) -> Parsed<'a, Program> {
        if self.dialect == Dialect::Exact {
            // Entries that the text names go first, then those of MAD, which reaches only the start of the table.
            self.unfinished.sort_by_key(|(_, _, missing)| match missing {
                Missing::Descriptor(need) => (need.slot.is_none(), need.reach),
                _ => (false, 0),
            });
        }
        let mut tickets = Vec::new();
        for (index, line, missing) in self.unfinished {
            match missing {
                Missing::Descriptor(need) => {
                    let ticket = self.table.take(need).ok_or(Fault(line, "no operand descriptor is left for this"))?;
                    tickets.push((index, ticket));
                }
                Missing::Procedure(name) => {
                    let procedure = self.procedures.get(name).ok_or(Fault(name, "this procedure is not defined"))?;
                    self.program.code[index] |= target(name, procedure.address)? | count(name, procedure.length)?;
                }
                Missing::Nothing | Missing::Block | Missing::Label(_) => {}
            }
        }
        for (index, ticket) in tickets {
            self.program.code[index] |= self.table.index(ticket) as u32;
        }
        for (name, procedure) in self.procedures.iter() {
            self.program.addresses.set(name, procedure.address as u16);
        }
        if self.dialect == Dialect::Picasso {
            let find = |name: &str| self.procedures.get(name).map(|procedure| procedure.address);
            let interfaces = files.into_iter().filter_map(|file| file.finish(find).transpose());
            self.program.interfaces = interfaces.collect::<Parsed<_>>()?;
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
