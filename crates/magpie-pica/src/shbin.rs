//! Reads the `.shbin` files that picasso writes (documented: 3dbrew, SHBIN).

use alloc::vec::Vec;
use core::{ffi::CStr, fmt};

use crate::assembly::Program;
use crate::interface::{Bank, Constant, GeometryMode, Interface, Output, Property, Uniform};
use crate::shader::CODE_WORDS;

/// The bytes that a `.shbin` begins with.
pub const MAGIC: &[u8] = b"DVLB";

/// These are more than any real file has, and bound the work on a damaged one.
const MOST_SHADERS: usize = 256;
const MOST_DECLARATIONS: usize = 256;
const LONGEST_NAME: usize = 256;

/// The part of a `.shbin` that is damaged or cut short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Damage {
    /// Its first bytes.
    Header,
    /// The code and the operand descriptors.
    Code,
    /// The declarations of the shader with this index.
    Shader(usize),
}

impl fmt::Display for Damage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Header => write!(out, "a `.shbin` begins with `DVLB` and a count of up to {MOST_SHADERS} shaders"),
            Self::Code => write!(out, "the code in the `.shbin` is damaged or cut short"),
            Self::Shader(index) => write!(out, "shader {index} of the `.shbin` is damaged or cut short"),
        }
    }
}

impl core::error::Error for Damage {}

/// A part of the file, from its header to the file's end.
#[derive(Clone, Copy)]
struct Section<'a>(&'a [u8]);

impl<'a> Section<'a> {
    fn at(bytes: &'a [u8], offset: usize, magic: &[u8]) -> Option<Self> {
        bytes.get(offset..).filter(|rest| rest.starts_with(magic)).map(Self)
    }

    fn bytes(self, offset: usize) -> Option<[u8; 4]> {
        self.0.get(offset..)?.first_chunk().copied()
    }

    fn word(self, offset: usize) -> Option<u32> {
        self.bytes(offset).map(u32::from_le_bytes)
    }

    /// What `read` makes of each entry of the table whose place and length are at `offset`.
    fn table<T>(
        self,
        offset: usize,
        entry_bytes: usize,
        most: usize,
        read: impl Fn(Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        let count = Some(self.word(offset + 4)? as usize).filter(|&count| count <= most)?;
        let table = self.0.get(self.word(offset)? as usize..)?.get(..count * entry_bytes)?;
        table.chunks_exact(entry_bytes).map(Section).map(read).collect()
    }
}

/// The code of a `.shbin`, with an interface for each of its shaders, in the order of picasso's input files.
pub fn read(bytes: &[u8]) -> Result<Program, Damage> {
    let count = Section::at(bytes, 0, MAGIC).and_then(|file| file.word(4)).map(|count| count as usize);
    let count = count.filter(|&count| count <= MOST_SHADERS).ok_or(Damage::Header)?;
    let program = Section::at(bytes, 8 + 4 * count, b"DVLP").ok_or(Damage::Code)?;
    let code = program.table(0x08, 4, CODE_WORDS, |entry| entry.word(0)).ok_or(Damage::Code)?;
    let descriptors = program.table(0x10, 8, CODE_WORDS, |entry| entry.word(0)).ok_or(Damage::Code)?;
    let interfaces = (0..count).map(|index| interface(bytes, index).ok_or(Damage::Shader(index)));
    Ok(Program::unnamed(code, descriptors, interfaces.collect::<Result<_, _>>()?))
}

fn interface(bytes: &[u8], index: usize) -> Option<Interface> {
    let header = Section::at(bytes, Section(bytes).word(8 + 4 * index)? as usize, b"DVLE")?;
    let [_, _, is_geometry, merges_outputs] = header.bytes(0x04)?;
    let names = header.0.get(header.word(0x38)? as usize..)?;
    Some(Interface {
        entry: header.word(0x08)?,
        geometry: if is_geometry == 0 { None } else { Some(geometry_mode(header.bytes(0x14)?)?) },
        merges_outputs: merges_outputs != 0,
        constants: header.table(0x18, 20, MOST_DECLARATIONS, constant)?,
        outputs: header.table(0x28, 8, MOST_DECLARATIONS, output)?,
        uniforms: header.table(0x30, 8, MOST_DECLARATIONS, |entry| uniform(entry, names))?,
    })
}

fn geometry_mode([mode, first_uniform, full_vertices, vertices]: [u8; 4]) -> Option<GeometryMode> {
    match mode {
        0 => Some(GeometryMode::Point),
        1 => Some(GeometryMode::Variable { full_vertices }),
        2 => Some(GeometryMode::Fixed { vertices, first_uniform }),
        _ => None,
    }
}

fn constant(entry: Section) -> Option<(u8, Constant)> {
    let [kind, _, register, _] = entry.bytes(0)?;
    let value = match kind {
        0 => Constant::Boolean(entry.word(4)? & 1 != 0),
        1 => Constant::Integer(entry.bytes(4)?),
        2 => Constant::Float([entry.word(4)?, entry.word(8)?, entry.word(12)?, entry.word(16)?]),
        _ => return None,
    };
    Some((register, value))
}

fn output(entry: Section) -> Option<Output> {
    let ([code, _, register, _], [mask, ..]) = (entry.bytes(0)?, entry.bytes(4)?);
    let components = [0, 1, 2, 3].map(|component| mask >> component & 1 != 0);
    (register < Bank::Output.size()).then_some(Output { property: Property::from_code(code), register, components })
}

fn uniform(entry: Section, names: &[u8]) -> Option<Uniform> {
    /// One range of numbers holds the registers of four banks, which begin at these.
    const BANKS: [(u8, Bank); 4] =
        [(0x78, Bank::Boolean), (0x70, Bank::Integer), (0x10, Bank::Float), (0, Bank::Input)];
    let name = CStr::from_bytes_until_nul(names.get(entry.word(0)? as usize..)?).ok()?.to_str().ok()?;
    let [first, _, last, _] = entry.bytes(4)?;
    let (start, bank) = BANKS.into_iter().find(|&(start, _)| start <= first)?;
    let count = last.saturating_sub(first).saturating_add(1);
    (name.len() <= LONGEST_NAME).then(|| Uniform { name: name.into(), bank, first: first - start, count })
}
