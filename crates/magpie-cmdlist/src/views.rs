//! A render target, a texture and a tiled image as one another. All three are the same tiles in memory.

use crate::state::{Target, Texture};
use crate::{ColorFormat, Error, TiledImage};

impl TiledImage {
    /// The image as a texture with one level.
    ///
    /// # Errors
    /// `GL_INVALID_VALUE` unless its sides are powers of two from 8 to 1024.
    pub fn to_texture(&self) -> Result<Texture, Error> {
        let texture = Texture::new(self.address, self.width.into(), self.height.into(), self.format);
        texture.validate_size().map(|()| texture)
    }

    /// The image as a colour buffer, with no depth buffer.
    ///
    /// # Errors
    /// `GL_INVALID_OPERATION` for a format that the chip cannot draw in, and `GL_INVALID_VALUE` for a size.
    pub fn to_target(&self) -> Result<Target, Error> {
        let format = ColorFormat::ALL.into_iter().find(|format| format.texture_format() == self.format);
        let format = format.ok_or_else(|| {
            let reason =
                format_args!("the image is {:?}, and a target must be one of {:?}", self.format, ColorFormat::ALL);
            Error::InvalidOperation.because(reason)
        })?;
        let target = Target::new(self.address, self.width.into(), self.height.into()).format(format);
        target.validate_size().map(|()| target)
    }
}

impl Target {
    /// The colour buffer as an image, for [block copies](crate::BlockCopy::cut).
    ///
    /// # Errors
    /// `GL_INVALID_OPERATION` for a `block32` target, whose tiles lie in another order, and `GL_INVALID_VALUE` for a
    /// size that no target can have.
    pub fn to_image(&self) -> Result<TiledImage, Error> {
        self.validate_size()?;
        let reason =
            format_args!("a `block32` target's tiles lie in another order than a texture's: transfer it first");
        Error::InvalidOperation.unless(!self.block32, reason)?;
        let (width, height) = (self.width as u16, self.height as u16);
        Ok(TiledImage { address: self.address, width, height, format: self.format.texture_format() })
    }

    /// The colour buffer as a texture, in which the top of clip space has t = 1.
    ///
    /// # Errors
    /// Those of [`Self::to_image`] and [`TiledImage::to_texture`].
    pub fn to_texture(&self) -> Result<Texture, Error> {
        self.to_image()?.to_texture()
    }
}

impl Texture {
    /// The largest level of the first face as an image.
    ///
    /// # Errors
    /// `GL_INVALID_VALUE` for a size that no texture can have.
    pub fn to_image(&self) -> Result<TiledImage, Error> {
        self.validate_size()?;
        Ok(TiledImage {
            address: self.address,
            width: self.width as u16,
            height: self.height as u16,
            format: self.format,
        })
    }

    /// The same as a colour buffer. To be drawn to, it must lie in VRAM.
    ///
    /// # Errors
    /// Those of [`Self::to_image`] and [`TiledImage::to_target`].
    pub fn to_target(&self) -> Result<Target, Error> {
        self.to_image()?.to_target()
    }
}
