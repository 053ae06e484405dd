//! How the input and the output of a job lie in memory.

use super::Extent;
use crate::placement::Alignment;
use crate::tiling::{TILE, block32_index, tiled_index};

/// The order of an image's pixels in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Row after row.
    Linear,
    /// In 8×8 tiles.
    Tiles,
    /// In 32×32 blocks of tiles.
    Blocks32,
}

impl Order {
    /// The order of a tiled image, by the chip's flag for 32×32 blocks.
    pub const fn tiled(block32: bool) -> Self {
        if block32 { Self::Blocks32 } else { Self::Tiles }
    }

    /// The side of the squares whose pixels lie together.
    pub const fn side(self) -> u32 {
        match self {
            Self::Linear => 1,
            Self::Tiles => TILE,
            Self::Blocks32 => 32,
        }
    }

    /// The place of pixel (`x`, `y`) among the pixels of an image that is `pitch` wide.
    #[inline(always)]
    pub const fn index(self, x: u32, y: u32, pitch: u32) -> usize {
        match self {
            Self::Linear => y as usize * pitch as usize + x as usize,
            Self::Tiles => tiled_index(x, y, pitch),
            Self::Blocks32 => block32_index(x, y, pitch),
        }
    }
}

/// One side of a display transfer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Image {
    /// The address that the transfer is given.
    pub address: u32,
    /// The bytes from there to the first pixel. Only an output that is both cropped and flipped has any.
    pub offset: u32,
    /// The bytes in a pixel, which is all that the rules need to know of a format.
    pub pixel_bytes: u32,
    /// The order of its pixels.
    pub order: Order,
    /// The pixels from one row to the next.
    pub pitch: u32,
    /// The columns that are read or written.
    pub width: u32,
    /// The rows that are read or written.
    pub height: u32,
}

impl Image {
    /// Where its first pixel is.
    pub const fn start(&self) -> u32 {
        Alignment::DMA.round_down(self.address).saturating_add(self.offset)
    }

    /// The bytes from its first pixel to its last. A tile or block that it covers in part counts as whole.
    pub fn size(&self) -> u64 {
        if self.width == 0 || self.height == 0 {
            return 0;
        }
        let side = u64::from(self.order.side());
        let [columns, rows] = [self.width, self.height].map(|length| u64::from(length).next_multiple_of(side));
        let before_last_squares = (rows - side).saturating_mul(self.pitch.into());
        before_last_squares.saturating_add(columns * side).saturating_mul(self.pixel_bytes.into())
    }

    /// Whether its pitch and its height are whole tiles or blocks, as those of a linear image always are.
    pub const fn is_whole_tiles(&self) -> bool {
        self.pitch.is_multiple_of(self.order.side()) && self.height.is_multiple_of(self.order.side())
    }

    pub(super) const fn is_dense(&self) -> bool {
        self.is_whole_tiles() && self.width == self.pitch
    }

    pub(super) fn extent(&self) -> Extent {
        Extent { start: self.start(), size: self.size() }
    }
}

/// One side of a block copy: `unit` bytes are used, `interval` bytes are skipped, and so on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lines {
    /// Where the first unit begins.
    pub address: u32,
    /// The bytes in a unit.
    pub unit: i32,
    /// The bytes between two units. With 0, the side is contiguous whatever the unit.
    pub interval: i32,
}

impl Lines {
    /// A side without gaps.
    pub const fn contiguous(address: u32) -> Self {
        Self { address, unit: 0, interval: 0 }
    }

    /// The bytes from the address to the end of the `total`th byte that is used.
    pub fn span(&self, total: u32) -> u64 {
        let gaps = total.saturating_sub(1).checked_div(self.unit.unsigned_abs()).unwrap_or(0);
        u64::from(total) + u64::from(gaps) * u64::from(self.interval.unsigned_abs())
    }

    /// Whether it has gaps and nothing between them, so that a copy gets nowhere.
    pub const fn is_endless(&self) -> bool {
        self.unit == 0 && self.interval != 0
    }

    pub(super) fn extent(&self, total: u32) -> Extent {
        Extent { start: Alignment::DMA.round_down(self.address), size: self.span(total) }
    }
}
