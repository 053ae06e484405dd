//! A pixel's place in the target, packed into one word so that a vector holds sixteen.

use bytemuck::{Pod, Zeroable};

use crate::base::simd::*;

/// The column in the low half of a word, and the row in the high half. Rows are those of memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Position(pub u32);

impl Position {
    #[inline(always)]
    pub const fn new(x: u32, y: u32) -> Self {
        Self(x | y << 16)
    }

    #[inline(always)]
    pub const fn x(self) -> u32 {
        self.0 & 0xFFFF
    }

    #[inline(always)]
    pub const fn y(self) -> u32 {
        self.0 >> 16
    }

    /// One addition serves both halves, since no column is large enough to carry into the row.
    #[inline(always)]
    pub const fn plus(self, x: u32, y: u32) -> Self {
        Self(self.0 + Self::new(x, y).0)
    }
}

/// Sixteen [`Position`]s.
#[derive(Clone, Copy)]
pub struct Positions<S: Simd>(pub Words<S>);

/// The column and the row of each pixel of a 4×4 block, in the chip's Z order.
pub const BLOCK_COLUMNS: Lanes = Lanes([0, 1, 0, 1, 2, 3, 2, 3, 0, 1, 0, 1, 2, 3, 2, 3]);
pub const BLOCK_ROWS: Lanes = Lanes([0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 3, 3, 2, 2, 3, 3]);

impl<S: Simd> Positions<S> {
    #[inline(always)]
    pub fn new(x: Ints<S>, y: Ints<S>) -> Self {
        Self((x | y << 16).cast_unsigned())
    }

    /// The pixels of the block whose first pixel is `origin`.
    #[inline(always)]
    pub fn of_block(simd: S, origin: Position) -> Self {
        Self((BLOCK_COLUMNS.words(simd) | BLOCK_ROWS.words(simd) << 16) + origin.0)
    }

    #[inline(always)]
    pub fn x(self) -> Words<S> {
        self.0 & 0xFFFF
    }

    #[inline(always)]
    pub fn y(self) -> Words<S> {
        self.0 >> 16
    }

    /// The first pixel of the 2×2 quad that holds each.
    #[inline(always)]
    pub fn quad_origins(self) -> Self {
        Self(self.0 & !Position::new(1, 1).0)
    }
}
