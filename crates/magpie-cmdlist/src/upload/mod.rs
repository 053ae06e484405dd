//! Textures from images in the program's own memory, and from tex3ds's files.

mod decompress;
mod t3x;

use alloc::{vec, vec::Vec};

use magpie_pixel::Conversion;
pub use t3x::{Atlas, SubTexture};

use crate::state::Texture;
use crate::{Allocator, CommandList, Error, Pack, PixelFormat, PixelStore, TextureFormat};

/// Pixels in the program's own memory. The first row is the top one, and becomes t = 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image<'a> {
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
    /// How a pixel is stored.
    pub format: PixelFormat,
    /// The pixels, in rows that lie as the `GL_UNPACK_` parameters say.
    pub bytes: &'a [u8],
}

impl<'a> Image<'a> {
    /// An image in any format.
    pub const fn new(width: u32, height: u32, format: PixelFormat, bytes: &'a [u8]) -> Self {
        Self { width, height, format, bytes }
    }

    /// An image of red, green, blue and alpha bytes.
    pub const fn rgba(width: u32, height: u32, pixels: &'a [[u8; 4]]) -> Self {
        Self::new(width, height, PixelFormat::BYTE_RGBA, pixels.as_flattened())
    }

    fn converted(&self, store: &PixelStore, format: PixelFormat) -> Result<Vec<u8>, Error> {
        let conversion = Conversion::new(store, self.format, format, self.width, self.height)?;
        let mut bytes = vec![0; conversion.target_size()];
        conversion.run(self.bytes, &mut bytes).map(|()| bytes)
    }
}

/// Which mip levels an upload makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MipLevels {
    /// Only the image itself.
    None,
    /// Each that the chip can sample, down to 8 texels on the shorter side. A texel is the mean of four above it.
    All,
}

/// The next mip level of RGBA rows that are `width` wide.
fn halved(bytes: &[u8], width: usize) -> Vec<u8> {
    let pairs_of_rows = bytes.as_chunks::<4>().0.chunks_exact(2 * width);
    let means = pairs_of_rows.flat_map(|rows| {
        (0..width).step_by(2).flat_map(move |x| {
            let square = [rows[x], rows[x + 1], rows[width + x], rows[width + x + 1]];
            [0, 1, 2, 3]
                .map(|channel| ((square.iter().map(|pixel| u16::from(pixel[channel])).sum::<u16>() + 2) / 4) as u8)
        })
    });
    means.collect()
}

impl CommandList {
    /// Makes a texture of `image` in a new block of FCRAM, as `glTexImage2D` and `glGenerateMipmap` do. The image is
    /// read under this list's `GL_UNPACK_` parameters. The builder converts it, so the list gets one plain load.
    ///
    /// # Errors
    /// `GL_INVALID_VALUE` unless the sides are powers of two from 8 to 1024 and the bytes hold the image.
    pub fn upload_texture(
        &mut self,
        memory: &mut Allocator,
        image: &Image,
        format: TextureFormat,
        levels: MipLevels,
    ) -> Result<Texture, Error> {
        let mut texture = Texture::new(0, image.width, image.height, format);
        texture.validate_size()?;
        let mut tiles = image.converted(&self.store, format.into())?;
        if levels == MipLevels::All {
            texture.levels = [0, texture.last_possible_level()];
            let mut unpack_only = self.store;
            for plain in [Pack::RowLength(0), Pack::SkipRows(0), Pack::SkipPixels(0), Pack::Alignment(4)] {
                unpack_only.set(plain)?;
            }
            let mut rows = image.converted(&unpack_only, PixelFormat::BYTE_RGBA)?;
            for level in 1..=texture.levels[1] {
                let (width, height) = (image.width >> level, image.height >> level);
                rows = halved(&rows, 2 * width as usize);
                let smaller = Image::new(width, height, PixelFormat::BYTE_RGBA, &rows);
                tiles.extend(smaller.converted(&PixelStore::default(), format.into())?);
            }
        }
        texture.address = self.load_new(memory, &tiles)?;
        Ok(texture)
    }
}
