//! Block copies that move a rectangle of a tiled image.

use magpie_pica::tiling::TILE;
use magpie_pixel::TextureFormat;

use super::{BlockCopy, Lines};
use crate::Error;
use crate::check::require;

/// A texture or a colour buffer in 8×8 tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TiledImage {
    /// Where its first tile is.
    pub address: u32,
    /// The number of columns.
    pub width: u16,
    /// The number of rows.
    pub height: u16,
    /// Its format. A colour buffer's is [`ColorFormat::texture_format`](crate::ColorFormat::texture_format).
    pub format: TextureFormat,
}

/// A rectangle of pixels. Row 0 is the first in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// The first column.
    pub x: u16,
    /// The first row.
    pub y: u16,
    /// The number of columns.
    pub width: u16,
    /// The number of rows.
    pub height: u16,
}

/// The source of a block copy, which [`BlockCopy::cut`] makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Cut {
    image: TiledImage,
    region: Region,
}

impl TiledImage {
    /// A region's rows of tiles, as one side of a copy.
    fn lines(&self, Region { x, y, width, height }: Region) -> Result<Lines, Error> {
        let fits = |start: u16, length: u16, side: u16| start <= side && length <= side - start;
        let (image_width, image_height) = (self.width, self.height);
        require!(
            u32::from(x | y | width | height | image_width | image_height).is_multiple_of(TILE),
            "the region is {width}×{height} at ({x}, {y}) of a {image_width}×{image_height} image, and all of those \
             must be multiples of 8"
        );
        require!(
            fits(x, width, image_width) && fits(y, height, image_height),
            "the region is {width}×{height} at ({x}, {y}), and must lie within its {image_width}×{image_height} image"
        );
        let tile_row = TILE as u16;
        let offset = self.bytes(self.width, y)? as u32 + self.bytes(x, tile_row)? as u32;
        // An address that is this high lies outside memory either way, and the copy is refused for that.
        let address = self.address.checked_add(offset).unwrap_or(self.address);
        if width == self.width || width == 0 || height <= tile_row {
            return Ok(Lines::contiguous(address));
        }
        Ok(Lines { address, unit: self.bytes(width, tile_row)?, interval: self.bytes(self.width - width, tile_row)? })
    }

    fn bytes(&self, width: u16, height: u16) -> Result<i32, Error> {
        let bits = u64::from(width) * u64::from(height) * self.format.bits_per_pixel() as u64;
        require!(
            bits / 8 <= i32::MAX as u64,
            "{width}×{height} pixels take {} bytes, and a copy has under 2 GiB",
            bits / 8
        );
        Ok((bits / 8) as i32)
    }
}

impl BlockCopy {
    /// Begins a copy of `region`, which must be of whole tiles.
    ///
    /// ```
    /// use magpie_cmdlist::{BlockCopy, Lines, Region, TextureFormat, TiledImage};
    ///
    /// let framebuffer = TiledImage { address: 0x1800_0000, width: 240, height: 400, format: TextureFormat::Rgba8 };
    /// let copy = BlockCopy::cut(framebuffer, Region { x: 8, y: 16, width: 64, height: 64 }).to(0x2000_0000)?;
    /// assert_eq!(copy.source, Lines { address: 0x1800_3D00, unit: 2048, interval: 5632 });
    /// assert_eq!(copy.total, 16384);
    /// # Ok::<(), magpie_cmdlist::Error>(())
    /// ```
    pub fn cut(image: TiledImage, region: Region) -> Cut {
        Cut { image, region }
    }
}

impl Cut {
    /// Makes the region an image of its own at `address`.
    ///
    /// # Errors
    /// As [`Self::paste`].
    pub fn to(self, address: u32) -> Result<BlockCopy, Error> {
        let Region { width, height, .. } = self.region;
        self.paste(TiledImage { address, width, height, format: self.image.format }, 0, 0)
    }

    /// Puts the region into `image`, from column `x` of row `y` on.
    ///
    /// # Errors
    /// `GL_INVALID_OPERATION` if the images' pixels differ in size, `GL_INVALID_VALUE` for a rectangle that leaves
    /// its image or is not of whole tiles, and those of [`BlockCopy::validate_arguments`].
    pub fn paste(self, image: TiledImage, x: u16, y: u16) -> Result<BlockCopy, Error> {
        let (from, to) = (self.image.format, image.format);
        Error::InvalidOperation.unless(
            from.bits_per_pixel() == to.bits_per_pixel(),
            format_args!("a block copy cannot put {from:?} pixels into {to:?} ones, which have another size"),
        )?;
        let copy = BlockCopy {
            source: self.image.lines(self.region)?,
            target: image.lines(Region { x, y, ..self.region })?,
            total: image.bytes(self.region.width, self.region.height)?,
        };
        copy.validate_arguments().map(|()| copy)
    }
}
