//! Converts a rectangle of pixels from one format and layout to another.

mod placement;
mod recode;
mod rows;

use placement::Placement;
use rows::Rows;

use crate::format::Encoding;
use crate::{Error, PixelFormat, PixelStore};

const MAX_WIDTH: u32 = 1 << 20;
const MAX_PIXELS: u64 = 1 << 26;

/// A checked plan to read an image under the unpack state and write it under the pack state.
///
/// To a tiled format it is a texture upload, and from one it is a framebuffer read.
#[derive(Clone, Copy, Debug)]
pub struct Conversion {
    source: Placement,
    target: Placement,
    width: usize,
    height: usize,
}

impl Conversion {
    /// Plans a conversion.
    ///
    /// # Errors
    /// `GL_INVALID_VALUE` for an image past 2²⁰ columns, 2²⁶ pixels or 4 GiB, or a tiled one whose sides are no
    /// multiples of 8. `GL_INVALID_OPERATION` for a change of format to or from indices other than a bitmap.
    pub fn new(
        store: &PixelStore,
        source: PixelFormat,
        target: PixelFormat,
        width: u32,
        height: u32,
    ) -> Result<Self, Error> {
        Error::InvalidValue.unless(
            width <= MAX_WIDTH && u64::from(width) * u64::from(height) <= MAX_PIXELS,
            format_args!("the image is {width}×{height}, and may have {MAX_WIDTH} columns and {MAX_PIXELS} pixels"),
        )?;
        let encodings = [source.encoding(), target.encoding()];
        let is_index = |encoding| matches!(encoding, Encoding::Linear(layout) if layout.stored_channels().count() == 0);
        Error::InvalidOperation.unless(
            encodings[0] == encodings[1] || !encodings.into_iter().any(is_index),
            format_args!("{source} cannot become {target}, because indices convert only to their own format"),
        )?;
        let [unpack, pack] = store.sides();
        Ok(Self {
            source: Placement::new(encodings[0], unpack, width, height)?,
            target: Placement::new(encodings[1], pack, width, height)?,
            width: width as usize,
            height: height as usize,
        })
    }

    /// The bytes from the source's address to the last one that is read.
    pub fn source_size(&self) -> usize {
        self.source.size
    }

    /// The bytes from the target's address to the last one that is written.
    pub fn target_size(&self) -> usize {
        self.target.size
    }

    /// Converts the image in `source` into `target`. Bytes and bits outside the rectangle stay as they are, and the
    /// same format on both sides keeps every bit.
    ///
    /// # Errors
    /// `GL_INVALID_VALUE` if either slice is too short, and then nothing is written.
    pub fn run(&self, source: &[u8], target: &mut [u8]) -> Result<(), Error> {
        for (side, given, needed) in
            [("source", source.len(), self.source.size), ("target", target.len(), self.target.size)]
        {
            Error::InvalidValue.unless(
                given >= needed,
                format_args!("the {side} has {given} bytes, and a {}×{} image needs {needed}", self.width, self.height),
            )?;
        }
        let (source, target) = (&source[..self.source.size], &mut target[..self.target.size]);
        if source.is_empty() {
            return Ok(());
        }
        if let Some((from, to)) = self.source.unbroken().zip(self.target.unbroken())
            && (self.source.encoding, self.source.swap_bytes) == (self.target.encoding, self.target.swap_bytes)
        {
            target[to].copy_from_slice(&source[from]);
            return Ok(());
        }
        let [mut reader, mut writer] = [self.source, self.target].map(|side| Rows::new(side, self.width, self.height));
        for y in 0..self.height {
            writer.write(reader.layout, reader.read(source, y), target, y);
        }
        Ok(())
    }
}
