//! The order of pixels in textures and render buffers: 8×8 tiles in rows, each tile in Z order.

/// The side of a tile, in pixels.
pub const TILE: u32 = 8;

/// A pixel's place in its tile. X is in the lowest bit (measured: citra-emu/hwtests).
#[inline]
pub const fn morton(x: u32, y: u32) -> u32 {
    #[inline]
    const fn spread(bits: u32) -> u32 {
        (bits & 1) | (bits & 2) << 1 | (bits & 4) << 2
    }
    spread(x) | spread(y) << 1
}

/// The column and row within a tile of the pixel at `index`.
#[inline]
pub const fn unmorton(index: u32) -> (u32, u32) {
    #[inline]
    const fn gather(bits: u32) -> u32 {
        (bits & 1) | (bits >> 1 & 2) | (bits >> 2 & 4)
    }
    (gather(index), gather(index >> 1))
}

/// The index of pixel (`x`, `y`) in an image of 8×8 tiles that is `width` pixels wide.
#[inline]
pub const fn tiled_index(x: u32, y: u32, width: u32) -> usize {
    (y & !7) as usize * width as usize + (x & !7) as usize * 8 + morton(x, y) as usize
}

/// The same in an image of 32×32 blocks. A block holds its 16 tiles in rows (assumed: only the place of the first
/// tile is measured).
#[inline]
pub const fn block32_index(x: u32, y: u32, width: u32) -> usize {
    (y & !31) as usize * width as usize + (x & !31) as usize * 32 + tiled_index(x & 31, y & 31, 32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn x_is_the_lowest_bit() {
        assert_eq!([morton(1, 0), morton(0, 1), morton(2, 0), morton(7, 7)], [1, 2, 4, 63]);
        assert!((0..64).all(|index| morton(unmorton(index).0, unmorton(index).1) == index));
    }

    #[test]
    fn tiles_and_blocks_lie_in_rows() {
        assert_eq!([tiled_index(8, 0, 64), tiled_index(0, 8, 64)], [64, 512]);
        assert_eq!([block32_index(0, 8, 64), block32_index(32, 0, 64), block32_index(0, 32, 64)], [256, 1024, 2048]);
    }
}
