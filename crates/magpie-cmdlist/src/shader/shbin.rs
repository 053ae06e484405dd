//! Reads the `.shbin` files that picasso writes (documented: 3dbrew, SHBIN).

use alloc::string::String;
use core::ffi::CStr;

use super::{Constant, GeometryMode, OUTPUT_REGISTERS, Shader};
use crate::Error;
use crate::state::Semantic;

/// More entries than any table of a real shader has. With the longest name, it bounds the work on a damaged file.
const MOST_ENTRIES: usize = 4096;
const LONGEST_NAME: usize = 256;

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

    /// The entries of the table whose place and length are at `offset`.
    fn table(self, offset: usize, entry_bytes: usize) -> Option<impl Iterator<Item = Section<'a>>> {
        let count = Some(self.word(offset + 4)? as usize).filter(|&count| count <= MOST_ENTRIES)?;
        let table = self.0.get(self.word(offset)? as usize..)?.get(..count * entry_bytes)?;
        Some(table.chunks_exact(entry_bytes).map(Section))
    }
}

impl Shader {
    /// One of the shaders in a `.shbin`, counted from 0 in the order of picasso's input files.
    ///
    /// # Errors
    /// `GL_INVALID_VALUE` if the file is damaged, or has no such shader.
    pub fn from_shbin(bytes: &[u8], index: usize) -> Result<Self, Error> {
        read(bytes, index).ok_or(Error::InvalidValue)
    }
}

fn read(bytes: &[u8], index: usize) -> Option<Shader> {
    let file = Section::at(bytes, 0, b"DVLB")?;
    let count = Some(file.word(4)? as usize).filter(|&count| index < count && count <= MOST_ENTRIES)?;
    let program = Section::at(bytes, 8 + 4 * count, b"DVLP")?;
    let header = Section::at(bytes, file.word(8 + 4 * index)? as usize, b"DVLE")?;
    let [_, _, is_geometry, merges_outputs] = header.bytes(0x04)?;
    let names = header.0.get(header.word(0x38)? as usize..)?;
    let mut shader = Shader {
        code: program.table(0x08, 4)?.map(|entry| entry.word(0)).collect::<Option<_>>()?,
        shares_code: count > 1,
        descriptors: program.table(0x10, 8)?.map(|entry| entry.word(0)).collect::<Option<_>>()?,
        entry: header.word(0x08)?,
        constants: header.table(0x18, 20)?.map(constant).collect::<Option<_>>()?,
        uniforms: header.table(0x30, 8)?.map(|entry| uniform(entry, names)).collect::<Option<_>>()?,
        geometry: if is_geometry == 0 { None } else { Some(geometry_mode(header.bytes(0x14)?)?) },
        merges_outputs: merges_outputs != 0,
        ..Shader::default()
    };
    header.table(0x28, 8)?.try_for_each(|entry| add_output(&mut shader, entry))?;
    Some(shader)
}

fn geometry_mode([mode, first_uniform, full_vertices, vertices]: [u8; 4]) -> Option<GeometryMode> {
    use GeometryMode::{Fixed, Point, Variable};
    [Point, Variable { full_vertices }, Fixed { vertices, first_uniform }].get(usize::from(mode)).copied()
}

fn constant(entry: Section) -> Option<(u8, Constant)> {
    let [kind, _, register, _] = entry.bytes(0)?;
    let value = match kind {
        0 => Constant::Boolean(entry.word(4)? & 1 != 0),
        1 => Constant::Integer(entry.bytes(4)?),
        2 => Constant::Float24([entry.word(4)?, entry.word(8)?, entry.word(12)?, entry.word(16)?]),
        _ => return None,
    };
    Some((register, value))
}

fn uniform(entry: Section, names: &[u8]) -> Option<(String, u8)> {
    let name = CStr::from_bytes_until_nul(names.get(entry.word(0)? as usize..)?).ok()?.to_str().ok()?;
    // One range of numbers holds the b, i, c and v registers.
    let [number, ..] = entry.bytes(4)?;
    let register = [0x78, 0x70, 0x10, 0].into_iter().find_map(|first| number.checked_sub(first))?;
    (name.len() <= LONGEST_NAME).then(|| (name.into(), register))
}

fn add_output(shader: &mut Shader, entry: Section) -> Option<()> {
    let ([kind, _, register, _], [mask, ..]) = (entry.bytes(0)?, entry.bytes(4)?);
    let meanings: &[Semantic] = match kind {
        0 => &Semantic::POSITION,
        1 => &Semantic::QUATERNION,
        2 => &Semantic::COLOR,
        3 => &Semantic::TEXCOORD0[..2],
        4 => &[Semantic::Texcoord0W],
        5 => &Semantic::TEXCOORD1[..2],
        6 => &Semantic::TEXCOORD2[..2],
        8 => &Semantic::VIEW[..3],
        _ => &[],
    };
    let register = Some(usize::from(register)).filter(|&register| register < OUTPUT_REGISTERS)?;
    let output = shader.outputs.entry(register).or_insert([Semantic::Unused; 4]);
    (0..4).filter(|component| mask >> component & 1 != 0).zip(meanings).for_each(|(at, &meaning)| output[at] = meaning);
    Some(())
}
