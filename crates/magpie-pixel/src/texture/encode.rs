//! From rows of RGBA8 to tiles.

use magpie_pica::tiling::unmorton;

use super::{SIDE, TILE_PIXELS, TextureFormat, etc1};
use crate::format::Layout;

/// Encodes eight rows of `width` pixels as a row of tiles. Each channel takes its nearest value.
pub fn encode_tile_row(format: TextureFormat, rows: &[u32], width: usize, tiles: &mut [u8]) {
    for (column, tile) in tiles.chunks_exact_mut(format.size_in_bytes(SIDE, SIDE)).enumerate() {
        let rows = &rows[column * SIDE..];
        match format {
            TextureFormat::Etc1 | TextureFormat::Etc1A4 => etc1::encode_tile(rows, width, tile),
            _ => encode_tile(format.layout(), rows, width, tile),
        }
    }
}

fn encode_tile(layout: Layout, rows: &[u32], stride: usize, tile: &mut [u8]) {
    let pixels: [u32; TILE_PIXELS] = core::array::from_fn(|index| {
        let (x, y) = unmorton(index as u32);
        rows[y as usize * stride + x as usize]
    });
    let mut words = [0; TILE_PIXELS];
    for (index, channel) in layout.stored_channels() {
        for (word, pixel) in words.iter_mut().zip(pixels) {
            *word |= channel.nearest((pixel >> (24 - 8 * index)) as u8);
        }
    }
    match tile.len() / TILE_PIXELS {
        0 => {
            for (byte, [first, second]) in tile.iter_mut().zip(words.as_chunks().0) {
                *byte = (first | second << 4) as u8;
            }
        }
        size => {
            for (stored, word) in tile.chunks_exact_mut(size).zip(words) {
                stored.iter_mut().zip(word.to_le_bytes()).for_each(|(stored, byte)| *stored = byte);
            }
        }
    }
}
