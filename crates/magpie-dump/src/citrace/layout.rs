//! The header and the stream's elements.

use crate::error::{Fault, Place};
use crate::source::first_words;

pub const MAGIC: &[u8; 4] = b"CiTr";
pub const VERSION: u32 = 1;
pub const HEADER_BYTES: usize = 100;
pub const ELEMENT_BYTES: usize = 20;

/// The size of every file that Azahar's recorder leaves.
const AZAHAR_FILE_BYTES: u64 = 29_572;

const END_FRAME: u32 = 0xE1;
const LOAD: u32 = 0xE2;
const WRITE: u32 = 0xE3;
/// The code of an 8-bit write. The next three codes each double the width.
const WIDTH_8: u32 = 0xD1;

/// Where a block of words or the stream of elements lies.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub offset: u32,
    pub count: u32,
}

/// The blocks of initial state, in the header's order. The geometry shader's three are never recorded.
#[derive(Clone, Copy)]
pub enum Block {
    ExternalRegisters,
    LcdRegisters,
    InternalRegisters,
    FixedAttributes,
    Program,
    Descriptors,
    Uniforms,
}

pub struct Header {
    pub blocks: [Extent; 10],
    pub stream: Extent,
}

impl Header {
    /// Reads a header, and checks that all it points to lies within a file of `file_size` bytes.
    pub fn parse(bytes: &[u8], file_size: u64) -> Result<Self, Fault> {
        let fault = |offset: u64, cause: String| Err(Fault::at(Place::Byte(offset), cause));
        let fields: [u32; HEADER_BYTES / 4] = first_words(bytes);
        if !bytes.starts_with(MAGIC) {
            return fault(0, "this is not a CiTrace: it does not begin with `CiTr`".into());
        }
        if bytes.len() < HEADER_BYTES {
            return fault(file_size, "the file is cut short inside its header".into());
        }
        if fields[1] != VERSION {
            return fault(4, format!("this is CiTrace version {}, and only {VERSION} is known", fields[1]));
        }
        let extent = |index: usize| Extent { offset: fields[3 + 2 * index], count: fields[4 + 2 * index] };
        let header = Self { blocks: std::array::from_fn(extent), stream: extent(10) };
        let block_ends = header.blocks.iter().map(|block| block.end(4));
        let end = block_ends.fold(header.stream.end(ELEMENT_BYTES), u64::max);
        if header.stream.count == 0 && (end > file_size || file_size == AZAHAR_FILE_BYTES) {
            let cause = "the recording is empty, as are all from Azahar and from Citra since December 2023; \
                         use Copy All in the Pica Command List widget instead, and open that text";
            return fault(96, cause.into());
        }
        if end > file_size {
            return fault(file_size, format!("the file is cut short: its header describes {end} bytes"));
        }
        Ok(header)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let extents = self.blocks.iter().chain([&self.stream]).flat_map(|extent| [extent.offset, extent.count]);
        let fields = [u32::from_le_bytes(*MAGIC), VERSION, HEADER_BYTES as u32].into_iter().chain(extents);
        fields.flat_map(u32::to_le_bytes).collect()
    }
}

impl Extent {
    fn end(self, unit_bytes: usize) -> u64 {
        if self.count == 0 { 0 } else { u64::from(self.offset) + u64::from(self.count) * unit_bytes as u64 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    EndFrame,
    Load { offset: u32, size: u32, address: u32 },
    Write { address: u32, bytes: u32, value: u64 },
}

impl Element {
    pub fn parse(bytes: &[u8; ELEMENT_BYTES]) -> Result<Self, String> {
        match first_words::<5>(bytes) {
            [END_FRAME, ..] => Ok(Self::EndFrame),
            [LOAD, offset, size, address, _] => Ok(Self::Load { offset, size, address }),
            [WRITE, address, width, low, high] => match width.wrapping_sub(WIDTH_8) {
                power @ 0..4 => {
                    Ok(Self::Write { address, bytes: 1 << power, value: u64::from(high) << 32 | u64::from(low) })
                }
                _ => Err(format!("a register write has the unknown width {width:#x}")),
            },
            [kind, ..] => Err(format!("an element has the unknown type {kind:#x}")),
        }
    }

    pub fn to_bytes(self) -> [u8; ELEMENT_BYTES] {
        let fields = match self {
            Self::EndFrame => [END_FRAME, 0, 0, 0, 0],
            Self::Load { offset, size, address } => [LOAD, offset, size, address, 0],
            Self::Write { address, bytes, value } => {
                [WRITE, address, WIDTH_8 + bytes.ilog2(), value as u32, (value >> 32) as u32]
            }
        };
        std::array::from_fn(|index| fields[index / 4].to_le_bytes()[index % 4])
    }
}
