//! A strip of the render buffers, unpacked to one word a pixel whatever their formats.

use crate::lanes::Lanes;
use crate::timing::BandMeter;

/// The height of a band: a whole number of 32×32 blocks, and few enough rows to stay in the cache.
pub const BAND_ROWS: usize = 32;

/// The pixels are in 8×8 tiles of Z order, so each 4×4 block is one vector.
pub struct Band<'a> {
    /// The band's place from the top of the target.
    pub index: usize,
    pub width: usize,
    /// Red is the top byte, and alpha the lowest.
    pub color: &'a mut [Lanes],
    /// Stencil is the top byte, above the depth.
    pub depth: &'a mut [Lanes],
    pub early_depth: &'a mut [Lanes],
    pub meter: Option<&'a mut BandMeter>,
}

impl Band<'_> {
    #[inline(always)]
    pub fn top(&self) -> i32 {
        (self.index * BAND_ROWS) as i32
    }

    /// The block that holds column `x` of the target's row `y`.
    #[inline(always)]
    pub fn block(&self, x: i32, y: i32) -> usize {
        let (x, y) = (x as usize, y as usize % BAND_ROWS);
        y / 8 * (self.width / 2) + (y & 4) / 2 + x / 8 * 4 + (x & 4) / 4
    }
}
