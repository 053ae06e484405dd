//! Display transfers.

use magpie_pica::dma::{Flaw, Image, Order, Shape};
use magpie_pica::register::choices::Downscale;
use magpie_pica::register::external::{
    transfer_control, transfer_flags, transfer_input, transfer_input_size, transfer_output, transfer_output_size,
};
use magpie_pixel::ColorFormat;

use super::refusal::refusal;
use super::{RegisterWrite, write};
use crate::Error;
use crate::check::require;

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

    /// What it reads.
    pub fn input(&self) -> Image {
        Image {
            address: self.source,
            offset: 0,
            pixel_bytes: self.source_format.bytes_per_pixel() as u32,
            order: if self.tiling == Tiling::LinearToTiled { Order::Linear } else { Order::tiled(self.block32) },
            pitch: self.source_width.into(),
            width: self.width.into(),
            height: self.height.into(),
        }
    }

    /// What it writes. That begins at `target`, except that a flip with a crop finds the last row by the source's
    /// width, and so moves the image (documented: Citra, for games that rely on it).
    pub fn output(&self) -> Image {
        let (width, height) = self.target_dimensions();
        let pixel_bytes = self.target_format.bytes_per_pixel() as u32;
        let cropped = if self.flip { self.source_width.saturating_sub(self.width) } else { 0 };
        Image {
            address: self.target,
            offset: (u32::from(cropped) * u32::from(self.height.saturating_sub(1))).saturating_mul(pixel_bytes),
            pixel_bytes,
            order: if self.tiling == Tiling::TiledToLinear { Order::Linear } else { Order::tiled(self.block32) },
            pitch: width.into(),
            width: width.into(),
            height: height.into(),
        }
    }

    /// The memory that it names, which gives its footprint and its flaws.
    pub fn shape(&self) -> Shape {
        Shape::Transfer { input: self.input(), output: self.output() }
    }

    /// Checks that a console would do the transfer.
    ///
    /// # Errors
    /// Those of [`Self::validate_arguments`], and then `GL_INVALID_VALUE` for a transfer that has too few rows or a width
    /// that is not aligned, or that both crops and downscales from tiles to rows. `GL_INVALID_OPERATION` if it changes
    /// the size of a pixel from rows to tiles, which the sources dispute that a console can do.
    pub fn validate(&self) -> Result<(), Error> {
        self.validate_arguments()?;
        self.shape().flaws().first().map_or(Ok(()), |&flaw| Err(self.refusal(flaw)))
    }

    /// Checks what an emulator needs to run the transfer. It reports any other flaw as a finding.
    ///
    /// # Errors
    /// `GL_INVALID_VALUE` for an image that is empty, leaves memory or is not aligned to 16 bytes, a width under 64 or
    /// over the source's, or a tiled side that is not of whole tiles. `GL_INVALID_OPERATION` for formats that do not
    /// convert.
    pub fn validate_arguments(&self) -> Result<(), Error> {
        for (name, image @ Image { pitch, height, .. }) in [("source", self.input()), ("target", self.output())] {
            require!(image.size() != 0, "the transfer's {name} is {}×{height}, and must not be empty", image.width);
            require!(
                image.is_whole_tiles(),
                "the transfer's tiled {name} is {pitch}×{height}, and its sides must be multiples of {}",
                image.order.side()
            );
        }
        let cannot_run = |flaw: &Flaw| {
            use Flaw::{Formats, Misaligned, OutsideMemory, TooNarrow, WiderThanInput};
            matches!(flaw, Misaligned(_) | OutsideMemory(_) | TooNarrow | WiderThanInput | Formats)
        };
        self.shape().flaws().into_iter().find(cannot_run).map_or(Ok(()), |flaw| Err(self.refusal(flaw)))
    }

    fn refusal(&self, flaw: Flaw) -> Error {
        let rule = match flaw {
            Flaw::Formats => "only Rgba8 converts to a format of another size",
            Flaw::DisputedFormats => "from rows to tiles, a console may not be able to change the size of a pixel",
            _ => return refusal(self.shape(), flaw),
        };
        let (from, to) = (self.source_format, self.target_format);
        Error::InvalidOperation.because(format_args!("a transfer cannot convert {from:?} to {to:?}: {rule}"))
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
