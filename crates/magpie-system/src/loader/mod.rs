//! From a file to a program that is ready to start.

mod elf;
mod homebrew;
mod landmarks;
mod launch;
mod romfs;
mod symbols;

use std::fmt;
use std::sync::Arc;

pub use self::landmarks::Landmarks;
pub use self::launch::launch;
use self::symbols::Symbols;
use crate::limits;
use crate::memory::Permissions;

/// Why a file cannot be used. It displays as `FILE: at byte OFFSET: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct LoadError {
    /// The file's name.
    pub file: String,
    /// Where the fault is, unless it is in the file as a whole.
    pub offset: Option<u64>,
    /// What is wrong.
    pub cause: String,
}

impl fmt::Display for LoadError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, offset, cause } = self;
        match offset {
            Some(offset) => write!(out, "{file}: at byte {offset}: {cause}"),
            None => write!(out, "{file}: {cause}"),
        }
    }
}

/// A [`LoadError`] as a reader knows it, without the file's name.
#[derive(Debug)]
pub struct Damage {
    offset: usize,
    cause: String,
}

impl Damage {
    pub fn at(offset: usize, cause: impl ToString) -> Self {
        Self { offset, cause: cause.to_string() }
    }

    pub fn in_file(self, file: &str) -> LoadError {
        LoadError { file: file.into(), offset: Some(self.offset as u64), cause: self.cause }
    }
}

/// A part of a program as it lies in memory.
#[derive(Debug)]
pub struct Segment {
    pub address: u32,
    /// The first bytes. The rest are zeros.
    pub bytes: Vec<u8>,
    pub size: u32,
    pub permissions: Permissions,
}

#[derive(Debug)]
pub struct Image {
    pub entry: u32,
    pub segments: Vec<Segment>,
}

impl Image {
    fn code(&self) -> impl Iterator<Item = &Segment> {
        self.segments.iter().filter(|segment| segment.permissions.contains(Permissions::EXECUTE))
    }

    pub fn is_code(&self, address: u32) -> bool {
        self.code().any(|segment| address.wrapping_sub(segment.address) < segment.size)
    }

    /// Whether both have the same code, apart from padding at its end.
    fn has_code_of(&self, other: &Self) -> bool {
        let unpadded = |segment: &Segment| segment.bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        let [mine, theirs] = [self, other]
            .map(|image| image.code().map(|segment| (segment.address, &segment.bytes[..unpadded(segment)])));
        mine.eq(theirs)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Format {
    Homebrew,
    Elf,
}

/// A homebrew program: a 3DSX file, or the ELF file from which one is made. Clones are cheap.
#[derive(Clone)]
pub struct Program {
    name: String,
    format: Format,
    pub(crate) image: Arc<Image>,
    pub(crate) symbols: Arc<Symbols>,
    /// What is put on the SD card, where libctru opens it to read the RomFS.
    pub(crate) file: Arc<Vec<u8>>,
    pub(crate) romfs_offset: Option<usize>,
}

impl Program {
    /// Whether a file that begins with `head` is meant to be a program. Four bytes are enough to tell.
    pub fn is_program(head: &[u8]) -> bool {
        head.starts_with(homebrew::MAGIC) || head.starts_with(elf::MAGIC)
    }

    /// Reads a program, whose content tells its format. Errors call it `name`.
    ///
    /// # Errors
    /// The file is foreign, damaged, or past a [limit](crate::limits).
    pub fn from_bytes(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Self, LoadError> {
        Self::read(name, bytes.into()).map_err(|damage| damage.in_file(name))
    }

    fn read(name: &str, bytes: Vec<u8>) -> Result<Self, Damage> {
        if bytes.len() > limits::PROGRAM_BYTES {
            let cause = format!("the program is past the limit of {} MiB", limits::PROGRAM_BYTES >> 20);
            return Err(Damage::at(limits::PROGRAM_BYTES, cause));
        }
        let (format, image, symbols, romfs_offset) = if bytes.starts_with(homebrew::MAGIC) {
            let (image, romfs_offset) = homebrew::read(&bytes)?;
            (Format::Homebrew, image, Symbols::default(), romfs_offset)
        } else if bytes.starts_with(elf::MAGIC) {
            let (image, symbols) = elf::read(&bytes)?;
            (Format::Elf, image, symbols, None)
        } else {
            return Err(Damage::at(0, "this is neither a 3DSX file nor an ELF file"));
        };
        let (image, symbols, file) = (Arc::new(image), Arc::new(symbols), Arc::new(bytes));
        Ok(Self { name: name.into(), format, image, symbols, file, romfs_offset })
    }

    /// Adds what the other file of the same build has. The code that runs is still this program's.
    ///
    /// A 3DSX takes the names of functions from its ELF, unless their code differs. An ELF takes the RomFS of its 3DSX.
    #[must_use]
    pub fn with_companion(self, other: Self) -> Self {
        match (self.format, other.format) {
            (Format::Homebrew, Format::Elf) if self.image.has_code_of(&other.image) => {
                Self { symbols: other.symbols, ..self }
            }
            (Format::Elf, Format::Homebrew) => Self { file: other.file, romfs_offset: other.romfs_offset, ..self },
            _ => self,
        }
    }

    /// The name that errors use.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file's format: `3dsx` or `elf`.
    pub fn format(&self) -> &'static str {
        match self.format {
            Format::Homebrew => "3dsx",
            Format::Elf => "elf",
        }
    }

    pub(crate) fn refusal(&self, cause: impl ToString) -> LoadError {
        LoadError { file: self.name.clone(), offset: None, cause: cause.to_string() }
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Program").field("name", &self.name).field("format", &self.format).finish_non_exhaustive()
    }
}
