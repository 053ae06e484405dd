//! The formats of colour buffers, display transfers and screens.

use crate::format::Layout;
use crate::{PixelFormat, TextureFormat};

/// A format that the chip draws in, transfers and shows. Pixels are little-endian, with red in the highest bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ColorFormat {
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
}

/// Runs `$body` with the format as the constant `$known`, so that its shifts and masks fold and its loops vectorise.
macro_rules! specialize {
    ($format:expr, $known:ident => $body:expr) => {
        specialize!($format, $known => $body; Rgba8 Rgb8 Rgba5551 Rgb565 Rgba4)
    };
    ($format:expr, $known:ident => $body:expr; $($name:ident)*) => {
        match $format {
            $(ColorFormat::$name => {
                const $known: ColorFormat = ColorFormat::$name;
                $body
            })*
        }
    };
}

impl ColorFormat {
    /// Every format, in the order of the colour buffer's codes.
    pub const ALL: [Self; 5] = [Self::Rgba8, Self::Rgb8, Self::Rgba5551, Self::Rgb565, Self::Rgba4];
    /// Transfers and screens exchange two of the codes (documented: 3dbrew, External Registers).
    const TRANSFER_ORDER: [Self; 5] = [Self::Rgba8, Self::Rgb8, Self::Rgb565, Self::Rgba5551, Self::Rgba4];

    /// The format that `code` selects for a colour buffer.
    pub fn from_code(code: u32) -> Option<Self> {
        Self::ALL.get(code as usize).copied()
    }

    /// The format's code for a colour buffer.
    pub const fn code(self) -> u32 {
        self as u32
    }

    /// The format that `code` selects for a display transfer or a screen.
    pub fn from_transfer_code(code: u32) -> Option<Self> {
        Self::TRANSFER_ORDER.get(code as usize).copied()
    }

    /// The format's code for a display transfer or a screen.
    pub const fn transfer_code(self) -> u32 {
        Self::TRANSFER_ORDER[self as usize] as u32
    }

    /// The texture format with the same bytes.
    #[inline]
    pub const fn texture_format(self) -> TextureFormat {
        TextureFormat::ALL[self as usize]
    }

    /// The size of a pixel.
    #[inline]
    pub const fn bytes_per_pixel(self) -> usize {
        self.texture_format().bits_per_pixel() / 8
    }

    /// The bits of red, green, blue and alpha.
    #[inline]
    pub const fn channel_bits(self) -> [u8; 4] {
        let [red, green, blue, alpha] = self.layout().channels;
        [red.bits, green.bits, blue.bits, alpha.bits]
    }

    /// Widens the pixels in `bytes` into `out`, as far as both reach. A channel repeats its top bits (assumed; zero
    /// and all ones are measured), and a missing alpha is 255.
    #[inline(always)]
    pub fn decode_row(self, bytes: &[u8], out: &mut [u32]) {
        specialize!(self, FORMAT => {
            const LAYOUT: Layout = FORMAT.layout();
            const SIZE: usize = FORMAT.bytes_per_pixel();
            for (pixel, stored) in out.iter_mut().zip(bytes.as_chunks::<SIZE>().0) {
                let mut word = [0; 4];
                word[..SIZE].copy_from_slice(stored);
                *pixel = LAYOUT.widen(u32::from_le_bytes(word));
            }
        });
    }

    /// Narrows `pixels` into `out`, as far as both reach. A channel keeps its top bits (measured: citra-emu/hwtests).
    #[inline(always)]
    pub fn encode_row(self, pixels: &[u32], out: &mut [u8]) {
        specialize!(self, FORMAT => {
            const LAYOUT: Layout = FORMAT.layout();
            const SIZE: usize = FORMAT.bytes_per_pixel();
            for (stored, &pixel) in out.as_chunks_mut::<SIZE>().0.iter_mut().zip(pixels) {
                stored.copy_from_slice(&LAYOUT.truncate(pixel).to_le_bytes()[..SIZE]);
            }
        });
    }

    const fn layout(self) -> Layout {
        self.texture_format().layout()
    }
}

impl From<ColorFormat> for PixelFormat {
    /// The format of a colour buffer, which is tiled.
    fn from(format: ColorFormat) -> Self {
        format.texture_format().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn transfers_exchange_two_codes() {
        assert_eq!(ColorFormat::ALL.map(ColorFormat::transfer_code), [0, 1, 3, 2, 4]);
        assert_eq!(ColorFormat::from_transfer_code(2), Some(ColorFormat::Rgb565));
        assert_eq!(ColorFormat::from_code(2), Some(ColorFormat::Rgba5551));
    }

    #[test]
    fn narrowing_keeps_the_top_bits() {
        let mut bytes = [0; 6];
        ColorFormat::Rgba4.encode_row(&[100, 127, 0xFF00_0080], &mut bytes);
        assert_eq!(bytes, [6, 0, 7, 0, 8, 0xF0]);
        ColorFormat::Rgba5551.encode_row(&[100, 127, 0x00FF_0080], &mut bytes);
        assert_eq!(bytes, [0, 0, 0, 0, 0xC1, 0x07]);
        ColorFormat::Rgb8.encode_row(&[0x0102_0304, 0x0506_0708], &mut bytes);
        assert_eq!(bytes, [3, 2, 1, 7, 6, 5]);
    }

    #[test]
    fn widening_repeats_the_top_bits() {
        let mut pixels = [0; 2];
        ColorFormat::Rgb565.decode_row(&[0xFF, 0xFF, 0x10, 0x1C], &mut pixels);
        assert_eq!(pixels, [0xFFFF_FFFF, 0x1882_84FF]);
        ColorFormat::Rgba5551.decode_row(&[0x01, 0x00, 0x3E, 0x00], &mut pixels);
        assert_eq!(pixels, [0x0000_00FF, 0x0000_FF00]);
    }
}
