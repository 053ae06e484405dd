//! The chip's texture formats, which lie in 8×8 tiles.

mod decode;
mod encode;
mod etc1;

pub use decode::decode_texture;
pub(crate) use encode::encode_tile_row;
use magpie_pica::tiling::TILE;

use crate::format::Layout;

const SIDE: usize = TILE as usize;
const TILE_PIXELS: usize = SIDE * SIDE;

/// One of the chip's texture formats. The value is its code in the registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum TextureFormat {
    /// Eight bits for each channel.
    #[default]
    Rgba8,
    /// The same without alpha.
    Rgb8,
    /// Five bits for each colour, and one of alpha.
    Rgba5551,
    /// Five, six and five bits.
    Rgb565,
    /// Four bits for each channel.
    Rgba4,
    /// Eight bits each of luminance and alpha.
    La8,
    /// Eight bits each of red and green, for normal maps.
    Hilo8,
    /// Eight bits of luminance.
    L8,
    /// Eight bits of alpha.
    A8,
    /// Four bits each of luminance and alpha.
    La4,
    /// Four bits of luminance.
    L4,
    /// Four bits of alpha.
    A4,
    /// ETC1 blocks of 4×4 pixels.
    Etc1,
    /// The same, each after four bits of alpha for each pixel.
    Etc1A4,
}

/// Each format's name, bits for each pixel, and channels from the highest bit. ETC1's are those that it decodes to.
const TABLE: [(&str, usize, Layout); 14] = [
    ("PICA_RGBA8", 32, Layout::packed("R8G8B8A8")),
    ("PICA_RGB8", 24, Layout::packed("R8G8B8")),
    ("PICA_RGBA5551", 16, Layout::packed("R5G5B5A1")),
    ("PICA_RGB565", 16, Layout::packed("R5G6B5")),
    ("PICA_RGBA4", 16, Layout::packed("R4G4B4A4")),
    ("PICA_LA8", 16, Layout::packed("L8A8")),
    ("PICA_HILO8", 16, Layout::packed("R8G8")),
    ("PICA_L8", 8, Layout::packed("L8")),
    ("PICA_A8", 8, Layout::packed("A8")),
    ("PICA_LA4", 8, Layout::packed("L4A4")),
    ("PICA_L4", 4, Layout::packed("L4")),
    ("PICA_A4", 4, Layout::packed("A4")),
    ("PICA_ETC1", 4, Layout::RGBA8),
    ("PICA_ETC1A4", 8, Layout::RGBA8),
];

impl TextureFormat {
    /// Every format, in the order of their codes.
    pub const ALL: [Self; 14] = {
        use TextureFormat::*;
        [Rgba8, Rgb8, Rgba5551, Rgb565, Rgba4, La8, Hilo8, L8, A8, La4, L4, A4, Etc1, Etc1A4]
    };

    /// The format that `code` selects.
    pub fn from_code(code: u32) -> Option<Self> {
        Self::ALL.get(code as usize).copied()
    }

    /// The format's code in the registers.
    pub const fn code(self) -> u32 {
        self as u32
    }

    /// The size of a pixel.
    #[inline]
    pub const fn bits_per_pixel(self) -> usize {
        TABLE[self as usize].1
    }

    /// The size of one image, without mip levels. It saturates where it would overflow.
    #[inline]
    pub const fn size_in_bytes(self, width: usize, height: usize) -> usize {
        width.saturating_mul(height).saturating_mul(self.bits_per_pixel()) / 8
    }

    pub(crate) const fn name(self) -> &'static str {
        TABLE[self as usize].0
    }

    pub(crate) const fn layout(self) -> Layout {
        TABLE[self as usize].2
    }
}
