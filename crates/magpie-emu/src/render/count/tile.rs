//! The chip's unit of pixel work.

/// What one triangle does to a tile. A mask has a bit for each pixel, in Z order.
#[derive(Clone, Copy)]
pub struct Tile {
    /// The column of its first pixel, and above that the row.
    pub origin: u32,
    /// The pixels that get past the early depth test.
    pub fragments: u64,
    /// Those that also pass the tests that Magpie runs before shading.
    pub passing: u64,
}
