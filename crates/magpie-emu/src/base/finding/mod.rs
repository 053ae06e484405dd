//! A mistake in a program's commands, as data.

pub(crate) mod address;
mod code;
mod fields;
mod log;
mod table;

use std::fmt;

use magpie_pica::register::{self, external};

pub(crate) use self::address::report_outside;
pub use self::code::{Severity, UnknownCode};
pub(crate) use self::fields::Fields;
pub(crate) use self::log::{Findings, Mistake};
pub use self::table::Code;

/// Where in the stream of commands something happened. It displays as `frame 3, list 0x20140000, word 412, draw 7`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The frame, from 0.
    pub frame: u64,
    /// The command given to the emulator, from 0.
    pub command: u64,
    /// The address of the list that was running, if it has one.
    pub list: Option<u32>,
    /// The word of that list, if one was running.
    pub word: Option<u32>,
    /// The draw, if it was one, counted from 0 over all frames.
    pub draw: Option<u64>,
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "frame {}", self.frame)?;
        self.list.map_or(Ok(()), |address| write!(out, ", list {address:#010x}"))?;
        self.word.map_or(Ok(()), |word| write!(out, ", word {word}"))?;
        self.draw.map_or(Ok(()), |draw| write!(out, ", draw {draw}"))
    }
}

/// The register or shader instruction that a finding is about. A register displays as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Subject {
    /// A register that lists write, by its id.
    Register(u16),
    /// A register of the DMA unit or a screen, by its id.
    ExternalRegister(u16),
    /// The instruction at this word of the vertex shader's code.
    VertexInstruction(u16),
    /// The instruction at this word of the geometry shader's code.
    GeometryInstruction(u16),
}

impl fmt::Display for Subject {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (id, instance) = match *self {
            Self::Register(id) => (id, register::by_id(id)),
            Self::ExternalRegister(id) => (id, external::by_id(id)),
            Self::VertexInstruction(word) => return write!(out, "instruction {word} of the vertex shader"),
            Self::GeometryInstruction(word) => return write!(out, "instruction {word} of the geometry shader"),
        };
        match instance {
            Some(instance) => write!(out, "{instance}"),
            None => write!(out, "register {id:#05x}"),
        }
    }
}

/// A mistake, with where it first happened. It displays as `error[code]: message (place)`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The kind of mistake, which knows its severity, its effect on a console and its remedy.
    pub code: Code,
    /// Where it first happened.
    pub place: Place,
    /// The register or instruction involved, if there is one.
    pub subject: Option<Subject>,
    /// What was wrong there.
    pub message: String,
    /// How often it happened. The [last](Self::MAX_PER_CODE) finding of a code also counts all further mistakes of it.
    pub count: u64,
}

impl Finding {
    /// The most findings of one code that an emulator keeps apart.
    pub const MAX_PER_CODE: usize = 32;
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}[{}]: {} ({})", self.code.severity(), self.code, self.message, self.place)
    }
}
