//! Display transfers.

use magpie_pica::map::is_memory;
use magpie_pica::register::external::{
    transfer_control, transfer_flags, transfer_input, transfer_input_size, transfer_output, transfer_output_size,
};
use magpie_pixel::ColorFormat;

use super::{RegisterWrite, is_aligned, write};
use crate::Error;

/// Which sides of a transfer are tiled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tiling {
    /// From tiles to rows, as from a colour buffer to a screen.
    #[default]
    TiledToLinear,
    /// From rows to tiles, as into a texture.
    LinearToTiled,
    /// From tiles to tiles, as into a mip level.
    TiledToTiled,
}

/// How a transfer shrinks its image, by averaging. The value is the chip's code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Downscale {
    /// Not at all.
    #[default]
    None,
    /// To half the width.
    X,
    /// To half the width and half the height.
    Xy,
}

/// Converts an image's format and tiling, and may crop, shrink and flip it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Transfer {
    /// The input's address.
    pub source: u32,
    /// Its format.
    pub source_format: ColorFormat,
    /// Its width. What is past `width` is cropped.
    pub source_width: u16,
    /// The output's address.
    pub target: u32,
    /// Its format.
    pub target_format: ColorFormat,
    /// The columns to read: the output's width before any downscale.
    pub width: u16,
    /// The rows to read.
    pub height: u16,
    /// Which sides are tiled.
    pub tiling: Tiling,
    /// How the image shrinks.
    pub downscale: Downscale,
    /// Whether the rows are written in reverse order.
    pub flip: bool,
    /// Whether the tiled sides are in 32×32 blocks.
    pub block32: bool,
}

impl Transfer {
    /// A narrower transfer hangs a console (documented: 3dbrew, External Registers).
    pub const MIN_WIDTH: u16 = 64;

    /// The usual transfer: a whole RGBA8 colour buffer to an RGB8 framebuffer. Change the fields for any other.
    pub fn new(source: u32, target: u32, width: u16, height: u16) -> Self {
        Self { source, target, source_width: width, width, height, target_format: ColorFormat::Rgb8, ..Self::default() }
    }

    /// The output's width and height, after any downscale.
    pub fn target_dimensions(&self) -> (u16, u16) {
        match self.downscale {
            Downscale::None => (self.width, self.height),
            Downscale::X => (self.width / 2, self.height),
            Downscale::Xy => (self.width / 2, self.height / 2),
        }
    }

    /// Where the output begins. That is `target`, except that a flip with a crop finds the last row by the source's
    /// width, and so moves the image (documented: Citra, for games that rely on it).
    pub fn output_address(&self) -> u32 {
        let cropped = if self.flip { self.source_width.saturating_sub(self.width) } else { 0 };
        let pixels = u32::from(cropped) * u32::from(self.height.saturating_sub(1));
        self.target.saturating_add(pixels.saturating_mul(self.target_format.bytes_per_pixel() as u32))
    }

    /// Whether the chip converts between the two formats: RGBA8 to any, and the others to those of their own size.
    /// Any other pair hangs it (documented: 3dbrew, External Registers).
    pub fn has_convertible_formats(&self) -> bool {
        self.source_format == ColorFormat::Rgba8
            || self.source_format.bytes_per_pixel() == self.target_format.bytes_per_pixel()
    }

    /// Checks that a console would do the transfer.
    ///
    /// # Errors
    /// `GL_INVALID_VALUE` for an image that leaves memory or is not aligned to 16 bytes, a width under 64 or over the
    /// source's, or a tiled side that is not of whole tiles. `GL_INVALID_OPERATION` for formats that do not convert.
    pub fn validate(&self) -> Result<(), Error> {
        let tile = if self.block32 { 32 } else { 8 };
        let fits = |address, format: ColorFormat, (width, height): (u16, u16), is_tiled: bool| {
            let size = u64::from(width) * u64::from(height) * format.bytes_per_pixel() as u64;
            size != 0 && is_memory(address, size) && (!is_tiled || (width | height) % tile == 0)
        };
        let source_dimensions = (self.source_width, self.height);
        Error::InvalidValue.unless(
            is_aligned(self.source | self.target)
                && (Self::MIN_WIDTH..=self.source_width).contains(&self.width)
                && fits(self.source, self.source_format, source_dimensions, self.tiling != Tiling::LinearToTiled)
                && fits(
                    self.output_address(),
                    self.target_format,
                    self.target_dimensions(),
                    self.tiling != Tiling::TiledToLinear,
                ),
        )?;
        Error::InvalidOperation.unless(self.has_convertible_formats())
    }

    /// The writes that do the transfer. The last one starts it.
    pub fn register_writes(&self) -> impl Iterator<Item = RegisterWrite> + use<> {
        let height = self.height.into();
        let flags = [
            (transfer_flags::FLIP, self.flip.into()),
            (transfer_flags::TO_TILED, (self.tiling == Tiling::LinearToTiled).into()),
            (transfer_flags::KEEP_ORDER, (self.tiling == Tiling::TiledToTiled).into()),
            (transfer_flags::CROP, (self.source_width != self.width).into()),
            (transfer_flags::INPUT_FORMAT, self.source_format.transfer_code()),
            (transfer_flags::OUTPUT_FORMAT, self.target_format.transfer_code()),
            (transfer_flags::BLOCK32, self.block32.into()),
            (transfer_flags::DOWNSCALE, self.downscale as u32),
        ];
        [
            write(0, [(transfer_input::ADDRESS, self.source >> 3)]),
            write(0, [(transfer_output::ADDRESS, self.target >> 3)]),
            write(0, [(transfer_output_size::WIDTH, self.width.into()), (transfer_output_size::HEIGHT, height)]),
            write(0, [(transfer_input_size::WIDTH, self.source_width.into()), (transfer_input_size::HEIGHT, height)]),
            write(0, flags),
            write(0, [(transfer_control::BUSY, 1)]),
        ]
        .into_iter()
    }
}
