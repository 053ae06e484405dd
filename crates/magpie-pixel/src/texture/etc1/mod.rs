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

/// For each table, what its four colours add to the base and what they take from it.
const OFFSETS: [[[u32; 4]; 2]; 8] = {
    let (mut offsets, mut table) = ([[[0; 4]; 2]; 8], 0);
    while table < 8 {
        let (small, large) = (STEPS[table][0] as u32 * COLOR_ONES, STEPS[table][1] as u32 * COLOR_ONES);
        offsets[table] = [[small, large, 0, 0], [0, 0, small, large]];
        table += 1;
    }
    offsets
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
    let bases = if block >> DIFFERENTIAL & 1 == 1 {
        let first = upper >> 3 & (0x1F * COLOR_ONES);
        // The difference is widened from three bits to five. A sum out of range wraps (assumed: ETC1 forbids it).
        let difference = upper & (7 * COLOR_ONES) | ((upper & (4 * COLOR_ONES)) * 6);
        [first, (first + difference) & (0x1F * COLOR_ONES)].map(widen_five_bits)
    } else {
        [upper >> 4, upper].map(|color| (color & (0xF * COLOR_ONES)) * 0x11)
    };
    let halves = [0, 1].map(|half| half_colors(bases[half], (block >> TABLES[half]) as usize & 7));
    bytemuck::cast(halves)
}

#[inline(always)]
fn widen_five_bits(color: u32) -> u32 {
    color << 3 | color >> 2 & (7 * COLOR_ONES)
}

#[inline(always)]
fn half_colors(base: u32, table: usize) -> [u32; 4] {
    let [more, less]: [[u8; 16]; 2] = bytemuck::cast(OFFSETS[table]);
    let mut bytes: [u8; 16] = bytemuck::cast([base; 4]);
    for (index, byte) in bytes.iter_mut().enumerate() {
        *byte = byte.saturating_add(more[index]).saturating_sub(less[index]);
    }
    bytemuck::cast(bytes)
}
