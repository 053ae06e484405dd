//! The render buffers that draws go to.

use std::ops::Range;

use magpie_pica::register::*;
use magpie_pica::tiling::{block32_index, tiled_index};
use magpie_pixel::ColorFormat;

use crate::base::memory::Memory;
use crate::base::registers::Registers;
use crate::render::band::BAND_ROWS;

/// The longest side of a render buffer (documented: 3dbrew, `GPUREG_FRAMEBUFFER_DIM`).
pub const MAX_SIDE: u32 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DepthFormat {
    D16,
    D24,
    D24S8,
}

impl DepthFormat {
    pub fn greatest(self) -> u32 {
        if self == Self::D16 { 0xFFFF } else { 0xFF_FFFF }
    }
}

/// How pixels are stored, and the words that they unpack to.
pub trait Format: Copy {
    fn bytes(self) -> usize;
    fn unpack(self, bytes: &[u8], words: &mut [u32]);
    fn pack(self, words: &[u32], bytes: &mut [u8]);
}

impl Format for ColorFormat {
    fn bytes(self) -> usize {
        self.bytes_per_pixel()
    }

    fn unpack(self, bytes: &[u8], words: &mut [u32]) {
        self.decode_row(bytes, words);
    }

    fn pack(self, words: &[u32], bytes: &mut [u8]) {
        self.encode_row(words, bytes);
    }
}

impl Format for DepthFormat {
    fn bytes(self) -> usize {
        match self {
            Self::D16 => 2,
            Self::D24 => 3,
            Self::D24S8 => 4,
        }
    }

    fn unpack(self, bytes: &[u8], words: &mut [u32]) {
        fn widen<const SIZE: usize>(bytes: &[u8], words: &mut [u32]) {
            for (word, stored) in words.iter_mut().zip(bytes.as_chunks::<SIZE>().0) {
                let mut whole = [0; 4];
                whole[..SIZE].copy_from_slice(stored);
                *word = u32::from_le_bytes(whole);
            }
        }
        [widen::<2>, widen::<3>, widen::<4>][self.bytes() - 2](bytes, words);
    }

    fn pack(self, words: &[u32], bytes: &mut [u8]) {
        fn cut<const SIZE: usize>(words: &[u32], bytes: &mut [u8]) {
            for (word, stored) in words.iter().zip(bytes.as_chunks_mut::<SIZE>().0) {
                stored.copy_from_slice(&word.to_le_bytes()[..SIZE]);
            }
        }
        [cut::<2>, cut::<3>, cut::<4>][self.bytes() - 2](words, bytes);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Buffer<F> {
    pub address: u32,
    pub format: F,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Target {
    pub width: u32,
    pub height: u32,
    /// Whether the last row of memory has y = 0, as is usual.
    pub is_flipped: bool,
    pub is_block32: bool,
    /// A buffer is absent if its format is reserved or it is not wholly in memory.
    pub color: Option<Buffer<ColorFormat>>,
    pub depth: Option<Buffer<DepthFormat>>,
}

impl Target {
    /// The buffers as the registers give them, wherever they lie.
    pub fn described(registers: &Registers) -> Self {
        use DepthFormat::*;
        let color = ColorFormat::from_code(registers.get(colorbuffer_format::FORMAT));
        let depth = [Some(D16), None, Some(D24), Some(D24S8)][registers.get(depthbuffer_format::FORMAT) as usize];
        Self {
            width: registers.get(framebuffer_dim::WIDTH).min(MAX_SIDE),
            height: registers.get(framebuffer_dim::HEIGHT_MINUS_1) + 1,
            is_flipped: registers.flag(framebuffer_dim::FLIP),
            is_block32: registers.flag(framebuffer_block32::ENABLE),
            color: color.map(|format| Buffer { address: registers.address(colorbuffer_loc::ADDRESS), format }),
            depth: depth.map(|format| Buffer { address: registers.address(depthbuffer_loc::ADDRESS), format }),
        }
    }

    /// Without the buffers that leave memory.
    pub fn in_memory(self, memory: &Memory) -> Self {
        let exists = |range: Range<u32>| memory.contains(range.start, range.len() as u64);
        Self {
            color: self.color.filter(|&buffer| exists(self.range(buffer))),
            depth: self.depth.filter(|&buffer| exists(self.range(buffer))),
            ..self
        }
    }

    /// The width and height in memory, which are whole tiles or blocks (assumed).
    #[inline]
    pub fn stored_size(&self) -> [usize; 2] {
        [self.width, self.height].map(|side| side.next_multiple_of(if self.is_block32 { 32 } else { 8 }) as usize)
    }

    /// The place in a buffer of column `x` of row `y`, in pixels.
    #[inline]
    pub fn pixel_index(&self, x: u32, y: u32) -> usize {
        let stride = self.stored_size()[0] as u32;
        if self.is_block32 { block32_index(x, y, stride) } else { tiled_index(x, y, stride) }
    }

    pub fn bands(&self) -> usize {
        (self.height as usize).div_ceil(BAND_ROWS)
    }

    /// The pixels of a whole band.
    pub fn band_pixels(&self) -> usize {
        self.stored_size()[0] * BAND_ROWS
    }

    pub fn range(&self, buffer: Buffer<impl Format>) -> Range<u32> {
        let [width, height] = self.stored_size();
        buffer.address..buffer.address + (width * height * buffer.format.bytes()) as u32
    }

    pub fn ranges(&self) -> impl Iterator<Item = Range<u32>> + use<> {
        self.color.map(|buffer| self.range(buffer)).into_iter().chain(self.depth.map(|buffer| self.range(buffer)))
    }
}
