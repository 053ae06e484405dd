//! A whole program as text.

use alloc::{collections::BTreeSet, format, string::String, vec::Vec};
use core::{fmt, ops::Range};

use super::{Disassembly, assemble};
use crate::shader::{CODE_WORDS, DESCRIPTORS, Instruction, Opcode};

/// Blocks nest no deeper than this in a listing, which is twice what the chip can run.
const DEEPEST: usize = 32;

/// A program that displays as assembly.
///
/// The text has procedures, blocks and labels if they give the same code, and numeric targets if not. The alternate
/// form, `{:#}`, also has the descriptor table, and assembles back to exactly the same words.
#[derive(Clone, Copy, Debug)]
pub struct Listing<'a> {
    origin: usize,
    code: &'a [u32],
    descriptors: &'a [u32],
    entries: &'a [u32],
}

impl<'a> Listing<'a> {
    /// The code at address 0, with its table of descriptors. Words past the chip's capacity are left out.
    pub fn new(code: &'a [u32], descriptors: &'a [u32]) -> Self {
        let descriptors = &descriptors[..descriptors.len().min(DESCRIPTORS)];
        Self { origin: 0, code: &code[..code.len().min(CODE_WORDS)], descriptors, entries: &[] }
    }

    /// The same code, beginning at `origin`.
    pub fn at(self, origin: u16) -> Self {
        Self { origin: origin.into(), ..self }
    }

    /// The same code, of shaders that begin at these addresses. The one at address N is the procedure `proc_N`.
    pub fn with_entries(self, entries: &'a [u32]) -> Self {
        Self { entries, ..self }
    }

    fn instructions(&self) -> impl Iterator<Item = Instruction> {
        self.code.iter().copied().map(Instruction)
    }

    fn text(&self, is_exact: bool, is_structured: bool) -> Option<String> {
        let jumps = self.instructions().filter(|word| matches!(word.opcode(), Opcode::Jmpc | Opcode::Jmpu));
        let labels = jumps.filter(|_| is_structured).map(|word| word.target().into()).collect();
        let mut writer = Writer { listing: self, is_exact, is_structured, labels, text: String::new() };
        if self.origin != 0 {
            writer.line(0, &format!(".org {}", self.origin));
        }
        let all = self.origin..self.origin + self.code.len();
        if is_structured {
            writer.procedures(all)?
        } else {
            writer.block(all, 0)?
        }
        for row in self.descriptors.chunks(8).filter(|_| is_exact) {
            let words: Vec<_> = row.iter().map(|word| format!("{word:#010x}")).collect();
            writer.line(0, &format!(".opdesc {}", words.join(", ")));
        }
        Some(writer.text)
    }
}

impl fmt::Display for Listing<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let again = self.text(true, true).and_then(|text| assemble(&text).ok());
        let is_structured = again.is_some_and(|program| program.code == self.code);
        out.write_str(&self.text(out.alternate(), is_structured).unwrap_or_default())
    }
}

struct Writer<'a> {
    listing: &'a Listing<'a>,
    is_exact: bool,
    is_structured: bool,
    labels: BTreeSet<usize>,
    text: String,
}

impl Writer<'_> {
    fn line(&mut self, depth: usize, line: &str) {
        self.text.extend(core::iter::repeat_n("  ", depth).chain([line, "\n"]));
    }

    /// Each called range is a procedure, and so is each stretch between them.
    fn procedures(&mut self, all: Range<usize>) -> Option<()> {
        let is_call = |word: &Instruction| matches!(word.opcode(), Opcode::Call | Opcode::Callc | Opcode::Callu);
        let calls = || self.listing.instructions().filter(is_call).map(|word| (word.target(), word.count()));
        let called: BTreeSet<usize> = calls().map(|(start, _)| start.into()).collect();
        let bounds = calls().flat_map(|(start, count)| [start, start + count]).map(usize::from);
        let bounds = bounds.chain(self.listing.entries.iter().map(|&entry| entry as usize));
        let ends: BTreeSet<usize> = bounds.filter(|bound| all.contains(bound)).chain([all.end]).collect();
        let (mut start, mut has_main) = (all.start, !self.listing.entries.is_empty());
        for end in ends.into_iter().filter(|&end| end > all.start) {
            let is_main = !has_main && !called.contains(&start);
            self.line(0, &if is_main { ".proc main".into() } else { format!(".proc proc_{start}") });
            self.block(start..end, 1)?;
            self.line(0, ".end");
            (start, has_main) = (end, has_main || is_main);
        }
        Some(())
    }

    fn block(&mut self, mut range: Range<usize>, depth: usize) -> Option<()> {
        use Opcode::*;
        while let Some(address) = range.next() {
            if self.labels.contains(&address) {
                self.line(depth - 1, &format!("label_{address}:"));
            }
            let word = Instruction(self.listing.code[address - self.listing.origin]);
            let shown = Disassembly::in_table(word, self.listing.descriptors);
            let target = usize::from(word.target());
            match (shown.exact(), word.opcode()) {
                (Err(raw), _) => self.line(depth, &raw),
                (Ok((text, Some(need))), _) => {
                    let first = self.listing.descriptors.iter().position(|entry| entry & need.mask == need.bits);
                    let is_plain = !self.is_exact || first == Some(word.descriptor());
                    self.line(depth, &if is_plain { text } else { format!("{text} @{}", word.descriptor()) });
                }
                (Ok((text, None)), _) if !self.is_structured => self.line(depth, &text),
                (_, Call | Callc | Callu) => self.line(depth, &shown.line(&format!("proc_{target}"))),
                (_, Jmpc | Jmpu) => self.line(depth, &shown.line(&format!("label_{target}"))),
                (_, opcode @ (Ifc | Ifu | Loop)) => {
                    let middle = target + usize::from(opcode == Loop);
                    let end = middle + usize::from(word.count());
                    if middle <= address || end > range.end || depth > DEEPEST {
                        return None;
                    }
                    self.line(depth, &shown.line(""));
                    self.block(address + 1..middle, depth + 1)?;
                    if end > middle {
                        self.line(depth, ".else");
                        self.block(middle..end, depth + 1)?;
                    }
                    self.line(depth, ".end");
                    range.start = end;
                }
                (Ok((text, None)), _) => self.line(depth, &text),
            }
        }
        Some(())
    }
}
