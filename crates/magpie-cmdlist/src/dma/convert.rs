//! Pixel conversion, which is Magpie's extension of the DMA unit.

use magpie_pixel::{Conversion, PixelFormat, PixelStore};

use crate::Error;
use crate::check::in_memory;

/// Reads an image under the unpack state and writes it under the pack state.
///
/// To one of the chip's tiled formats it is a texture upload, and from one it is a framebuffer read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ConvertPixels {
    /// The input's address.
    pub source: u32,
    /// Its format.
    pub source_format: PixelFormat,
    /// The output's address.
    pub target: u32,
    /// Its format.
    pub target_format: PixelFormat,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

impl ConvertPixels {
    /// Checks the arguments under `store`, and plans the work.
    ///
    /// # Errors
    /// Those of [`Conversion::new`], and `GL_INVALID_VALUE` for an image that leaves memory.
    pub fn validate(&self, store: &PixelStore) -> Result<Conversion, Error> {
        let conversion = Conversion::new(store, self.source_format, self.target_format, self.width, self.height)?;
        if conversion.target_size() != 0 {
            in_memory("the conversion's source", self.source, conversion.source_size() as u64)?;
            in_memory("the conversion's target", self.target, conversion.target_size() as u64)?;
        }
        Ok(conversion)
    }
}
