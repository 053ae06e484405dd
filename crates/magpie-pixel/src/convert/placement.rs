//! Where an image's rows lie in its bytes.

use core::ops::Range;

use magpie_pica::tiling::TILE;

use crate::Error;
use crate::format::Encoding;
use crate::store::Side;

/// The side of a DXT block.
pub const BLOCK: usize = 4;

/// One side of a conversion. A line is a row of pixels, or of blocks or tiles where the format has those.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub encoding: Encoding,
    pub swap_bytes: bool,
    pub lsb_first: bool,
    /// Where a bitmap's row begins within its first byte.
    pub first_bit: usize,
    /// The rows of pixels in a line.
    pub line_height: usize,
    /// The bytes from the image's address to the end of its last line.
    pub size: usize,
    start: usize,
    stride: usize,
    line_bytes: usize,
}

impl Placement {
    /// Pixel store lays out rows of pixels. Blocks and tiles always lie side by side.
    pub fn new(encoding: Encoding, side: Side, width: u32, height: u32) -> Result<Self, Error> {
        let (width, height) = (u64::from(width), u64::from(height));
        let rows = |pixel_bits: u64| {
            let row_length = if side.row_length > 0 { side.row_length } else { width };
            let stride = (row_length * pixel_bits).div_ceil(8).next_multiple_of(side.alignment);
            let skipped_bits = side.skip_pixels * pixel_bits;
            let start = side.skip_rows.saturating_mul(stride).saturating_add(skipped_bits / 8);
            (1, start, stride, (skipped_bits % 8 + width * pixel_bits).div_ceil(8))
        };
        let blocks = |block_side: u64, block_bytes: usize| {
            let line_bytes = width.div_ceil(block_side) * block_bytes as u64;
            (block_side, 0, line_bytes, line_bytes)
        };
        let (line_height, start, stride, line_bytes) = match encoding {
            Encoding::Linear(layout) => rows(u64::from(layout.pixel_bytes) * 8),
            Encoding::Bitmap => rows(1),
            Encoding::Dxt(format) => blocks(BLOCK as u64, format.block_size()),
            Encoding::Tiled(_) if (width | height) % u64::from(TILE) != 0 => {
                let reason = format_args!("a tiled image is {width}×{height}, and its sides must be multiples of 8");
                return Err(Error::InvalidValue.because(reason));
            }
            Encoding::Tiled(format) => blocks(TILE.into(), format.size_in_bytes(TILE as usize, TILE as usize)),
        };
        let size = match height.div_ceil(line_height) {
            lines if lines == 0 || width == 0 => 0,
            lines => (lines - 1).saturating_mul(stride).saturating_add(start).saturating_add(line_bytes),
        };
        Error::InvalidValue.unless(
            size <= u32::MAX.into(),
            format_args!("the pixel store spreads the image over {size} bytes, and it must lie within 4 GiB"),
        )?;
        Ok(Self {
            encoding,
            swap_bytes: side.swap_bytes && matches!(encoding, Encoding::Linear(layout) if layout.element_bytes > 1),
            lsb_first: side.lsb_first,
            first_bit: side.skip_pixels as usize % 8,
            line_height: line_height as usize,
            size: size as usize,
            // Whichever of these is used is no larger than the size.
            start: start as usize,
            stride: stride as usize,
            line_bytes: line_bytes as usize,
        })
    }

    /// The image's bytes, if nothing else lies among them.
    pub fn unbroken(&self) -> Option<Range<usize>> {
        (self.stride == self.line_bytes && self.encoding != Encoding::Bitmap).then_some(self.start..self.size)
    }

    /// The bytes of the line that holds row `y`.
    pub fn line(&self, y: usize) -> Range<usize> {
        let start = self.start + y / self.line_height * self.stride;
        start..start + self.line_bytes
    }
}
