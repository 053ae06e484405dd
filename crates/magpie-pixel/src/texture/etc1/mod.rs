//! ETC1 (documented: Khronos, OES_compressed_ETC1_RGB8_texture; gbatek for the chip's byte order and alpha).
//!
//! A tile holds four blocks in Z order. A block is a little-endian `u64`, and numbers its pixels down each column.

mod encode;

pub use encode::encode_tile;

/// The side of a block.
const SIDE: usize = 4;
/// The small and the large step of each table.
const STEPS: [[u8; 2]; 8] = [[2, 8], [5, 17], [9, 29], [13, 42], [18, 60], [24, 80], [33, 106], [47, 183]];

/// The lowest bit of each part of a block. The bits below `SIGNS` choose each pixel's large step.
const SIGNS: u32 = 16;
const FLIP: u32 = 32;
const DIFFERENTIAL: u32 = 33;
const TABLES: [u32; 2] = [37, 34];

/// The lowest bit of red, green and blue in a `u32` pixel, and in the upper half of a block.
const COLOR_ONES: u32 = 0x0101_0100;

/// A byte's bits, each at the bottom of a nibble.
const NIBBLES: [u32; 256] = {
    let (mut table, mut byte) = ([0; 256], 1);
    while byte < 256 {
        table[byte] = table[byte >> 1] << 4 | byte as u32 & 1;
        byte += 1;
    }
    table
};

/// For each table and each base, a channel's four values. They are words, so that a colour is a few vector operations.
static SHADES: [[[u32; 4]; 256]; 8] = {
    let (mut shades, mut index) = ([[[0; 4]; 256]; 8], 0);
    while index < 8 * 256 {
        let (base, [small, large]) = (index as u8, STEPS[index / 256]);
        shades[index / 256][index % 256] = [
            base.saturating_add(small) as u32,
            base.saturating_add(large) as u32,
            base.saturating_sub(small) as u32,
            base.saturating_sub(large) as u32,
        ];
        index += 1;
    }
    shades
};

/// Decodes a tile of 32 bytes, or of 64 with alpha, into rows that begin `stride` apart.
#[inline(always)]
pub fn decode_tile<const TILE_BYTES: usize>(tile: &[u8; TILE_BYTES], out: &mut [u32], stride: usize) {
    let words = tile.as_chunks().0;
    for (place, words) in words.chunks_exact(words.len() / 4).enumerate() {
        let block = u64::from_le_bytes(words[words.len() - 1]);
        let alphas = if words.len() == 2 { u64::from_le_bytes(words[0]) } else { u64::MAX };
        let (colors, choices) = (block_colors(block), choices(block));
        for y in 0..SIDE {
            let row = &mut out[(place / 2 * SIDE + y) * stride + place % 2 * SIDE..][..SIDE];
            for (x, pixel) in row.iter_mut().enumerate() {
                let nibble = 4 * (x * SIDE + y);
                *pixel = colors[(choices >> nibble) as usize & 7] | (((alphas >> nibble) as u32 & 0xF) * 0x11);
            }
        }
    }
}

/// For each pixel, a nibble with its index into the block's colours.
#[inline(always)]
fn choices(block: u64) -> u64 {
    let spread =
        |bits: u64| u64::from(NIBBLES[bits as usize & 0xFF]) | u64::from(NIBBLES[(bits >> 8) as usize & 0xFF]) << 32;
    let second_half = if block >> FLIP & 1 == 1 { 0x4400_4400_4400_4400 } else { 0x4444_4444_0000_0000 };
    spread(block) | spread(block >> SIGNS) << 1 | second_half
}

/// The four colours of each half, without alpha.
#[inline(always)]
fn block_colors(block: u64) -> [u32; 8] {
    let upper = (block >> 32) as u32;
    let (first, second) = if block >> DIFFERENTIAL & 1 == 1 {
        let first = upper >> 3 & (0x1F * COLOR_ONES);
        // The difference is widened from three bits to five. A sum out of range wraps (assumed: ETC1 forbids it).
        let difference = upper & (7 * COLOR_ONES) | ((upper & (4 * COLOR_ONES)) * 6);
        (widen_five_bits(first), widen_five_bits((first + difference) & (0x1F * COLOR_ONES)))
    } else {
        ((upper >> 4 & (0xF * COLOR_ONES)) * 0x11, (upper & (0xF * COLOR_ONES)) * 0x11)
    };
    let table = |half: usize| (block >> TABLES[half]) as usize & 7;
    bytemuck::cast([half_colors(first, table(0)), half_colors(second, table(1))])
}

#[inline(always)]
fn widen_five_bits(color: u32) -> u32 {
    color << 3 | color >> 2 & (7 * COLOR_ONES)
}

#[inline(always)]
fn half_colors(base: u32, table: usize) -> [u32; 4] {
    let shades = |shift: u32| &SHADES[table][(base >> shift) as usize & 0xFF];
    let (red, green, blue) = (shades(24), shades(16), shades(8));
    let color = |choice: usize| red[choice] << 24 | green[choice] << 16 | blue[choice] << 8;
    [color(0), color(1), color(2), color(3)]
}
