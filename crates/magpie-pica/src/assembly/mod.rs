//! Shader code as text, in the syntax of the picasso assembler.
//!
//! ```
//! use magpie_pica::assembly::{Listing, assemble};
//!
//! let program = assemble("mov o1, v1 \n dp4 o0.x, -c4[a0.x], v0.xyz \n end")?;
//! assert_eq!((program.code.len(), program.descriptors.len()), (3, 2));
//!
//! let text = Listing::new(&program.code, &program.descriptors).to_string();
//! assert!(text.contains("dp4 o0.x, -c4[a0.x], v0.xyz"));
//! assert_eq!(assemble(&text)?.code, program.code);
//! # Ok::<(), magpie_pica::assembly::Error>(())
//! ```
//!
//! [`link`] takes whole source files, with declarations such as `.fvec` and `.out`, and gives what picasso gives.
//! [`assemble`] takes code alone: instructions, labels, `.proc`, `.else`, `.end` and `.alias`. Both pad blocks with
//! `nop` as picasso does. Letter case matters only between names that differ in nothing else. These additions let text
//! say any program exactly:
//!
//! | Text | Meaning |
//! |---|---|
//! | `.org 16` | The address of the first instruction. |
//! | `.opdesc 0x36f, …` | Appends to the descriptor table. An instruction takes the first entry that suits it, or adds one. |
//! | `mov r0, v0 @5` | Takes descriptor 5, unless that entry says something else. |
//! | `.word 0x4c000000` | Any instruction word. |
//! | `dphi`, `dsti`, `sgei`, `slti`, `madi` | The inverted form, even with no uniform to call for it. |
//! | `call 12, 3`, `ifu b0, 12, 3`, `for i0, 12`, `jmpc cmp.x, 12` | A target and a count as numbers, with no block. |

mod assembler;
mod declarations;
mod descriptors;
mod display;
mod encode;
mod listing;
mod names;
mod operand;
mod space;
#[cfg(test)]
mod tests;

use alloc::vec::Vec;
use core::{fmt, ops::Range};

pub use assembler::{assemble, link};
pub use declarations::has_declarations;
pub use display::Disassembly;
pub use listing::Listing;
use names::Names;

use crate::interface::Interface;

/// Assembled shader code.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Program {
    /// The address of the first instruction.
    pub origin: u16,
    /// The instructions.
    pub code: Vec<u32>,
    /// The operand descriptors, from entry 0.
    pub descriptors: Vec<u32>,
    /// What each of the shaders that share the code declares. Code alone has none.
    pub interfaces: Vec<Interface>,
    addresses: Names<u16>,
}

impl Program {
    /// Code and declarations that have no names for addresses, as in a `.shbin`.
    pub(crate) fn unnamed(code: Vec<u32>, descriptors: Vec<u32>, interfaces: Vec<Interface>) -> Self {
        Self { code, descriptors, interfaces, ..Self::default() }
    }

    /// The address of a label or a procedure.
    pub fn address(&self, name: &str) -> Option<u16> {
        self.addresses.get(name).copied()
    }
}

/// The two kinds of text.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    /// Code alone, in which every letter of a swizzle reaches the descriptor, so that it lists as it was written.
    Exact,
    /// A source file, which gets the words that picasso would give it.
    Picasso,
}

/// The lines of a text, without their comments.
fn statements(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.trim_start_matches('\u{FEFF}').split(['\n', '\r']);
    lines.filter_map(|line| line.split([';', '#']).next()).map(str::trim)
}

/// Why text is no shader.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// Which of the linked texts is at fault, from 0.
    pub file: usize,
    /// The line, from 1.
    pub line: usize,
    /// The bytes of the whole text that are at fault.
    pub span: Range<usize>,
    /// The cause.
    pub message: &'static str,
}

impl Error {
    fn new(sources: &[&str], Fault(part, message): Fault<'_>) -> Self {
        let place = |text: &str| {
            part.as_ptr().addr().checked_sub(text.as_ptr().addr()).filter(|start| start + part.len() <= text.len())
        };
        let mut places = sources.iter().enumerate().filter_map(|(file, text)| Some((file, place(text)?)));
        let (file, start) = places.next().expect("a fault is a part of one of the texts");
        let before = &sources[file][..start];
        // A line ends with a line feed, a carriage return, or both.
        let line = before.matches(['\n', '\r']).count() - before.matches("\r\n").count() + 1;
        Self { file, line, span: start..start + part.len(), message }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "line {}: {}", self.line, self.message)
    }
}

impl core::error::Error for Error {}

/// A part of the text, and what is wrong with it.
struct Fault<'a>(&'a str, &'static str);

type Parsed<'a, T> = Result<T, Fault<'a>>;

const COMPARISONS: [&str; 6] = ["eq", "ne", "lt", "le", "gt", "ge"];

/// The mnemonic of each six-bit opcode below MAD's.
#[rustfmt::skip]
const MNEMONICS: [&str; 48] = [
    "add", "dp3", "dp4", "dph", "dst", "ex2", "lg2", "litp",
    "mul", "sge", "slt", "flr", "max", "min", "rcp", "rsq",
    "", "", "mova", "mov", "", "", "", "",
    "dphi", "dsti", "sgei", "slti", "", "", "", "",
    "break", "nop", "end", "breakc", "call", "callc", "callu", "ifu",
    "ifc", "for", "emit", "setemit", "jmpc", "jmpu", "cmp", "cmp",
];

/// The word that has only the opcode of `mnemonic`.
fn opcode_word(mnemonic: &str) -> Option<u32> {
    match mnemonic {
        "" => None,
        "mad" => Some(7 << 29),
        "madi" => Some(6 << 29),
        _ => MNEMONICS.iter().position(|known| *known == mnemonic).map(|number| (number as u32) << 26),
    }
}
