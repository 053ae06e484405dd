//! From tiles to rows of RGBA8.

use magpie_pica::tiling::morton;

use super::{SIDE, TILE_PIXELS, TextureFormat, etc1};
use crate::format::Layout;

/// Decodes an image as the chip's texture units read it. Rows keep their order in memory, and begin `stride` pixels
/// apart in `out`.
///
/// Only whole tiles that both `tiled` and `out` hold are decoded. The rest of `out` stays as it is.
pub fn decode_texture(
    format: TextureFormat,
    tiled: &[u8],
    width: usize,
    height: usize,
    out: &mut [u32],
    stride: usize,
) {
    let rows = Rows { out, stride, width, height };
    macro_rules! uncompressed {
        ($($name:ident)*) => {
            match format {
                $(TextureFormat::$name => {
                    const LAYOUT: Layout = TextureFormat::$name.layout();
                    const TILE_BYTES: usize = TextureFormat::$name.size_in_bytes(SIDE, SIDE);
                    rows.fill::<TILE_BYTES>(tiled, |tile, out| decode_tile(LAYOUT, tile, out, stride));
                })*
                TextureFormat::Etc1 => rows.fill::<32>(tiled, |tile, out| etc1::decode_tile(tile, out, stride)),
                TextureFormat::Etc1A4 => rows.fill::<64>(tiled, |tile, out| etc1::decode_tile(tile, out, stride)),
            }
        };
    }
    uncompressed!(Rgba8 Rgb8 Rgba5551 Rgb565 Rgba4 La8 Hilo8 L8 A8 La4 L4 A4);
}

struct Rows<'a> {
    out: &'a mut [u32],
    stride: usize,
    width: usize,
    height: usize,
}

impl Rows<'_> {
    /// Gives `decode` each tile, and the pixels from its first corner to its last.
    #[inline(always)]
    fn fill<const TILE_BYTES: usize>(self, tiled: &[u8], decode: impl Fn(&[u8; TILE_BYTES], &mut [u32])) {
        let across = self.width / SIDE;
        if across == 0 || self.stride > self.out.len() {
            return;
        }
        for (row, tiles) in tiled.as_chunks().0.chunks(across).take(self.height / SIDE).enumerate() {
            for (column, tile) in tiles.iter().enumerate() {
                let corner = (row * self.stride + column) * SIDE;
                let Some(out) = self.out.get_mut(corner..corner + (SIDE - 1) * self.stride + SIDE) else { return };
                decode(tile, out);
            }
        }
    }
}

#[inline(always)]
fn decode_tile<const TILE_BYTES: usize>(layout: Layout, tile: &[u8; TILE_BYTES], out: &mut [u32], stride: usize) {
    let mut pixels = [0; TILE_PIXELS];
    match TILE_BYTES / TILE_PIXELS {
        0 => {
            for (pair, &byte) in pixels.as_chunks_mut().0.iter_mut().zip(tile) {
                *pair = [layout.widen(byte.into()), layout.widen(u32::from(byte) >> 4)];
            }
        }
        size => {
            for (pixel, stored) in pixels.iter_mut().zip(tile.chunks_exact(size)) {
                let mut word = [0; 4];
                word[..size].copy_from_slice(stored);
                *pixel = layout.widen(u32::from_le_bytes(word));
            }
        }
    }
    for y in 0..SIDE {
        for (x, pixel) in out[y * stride..][..SIDE].iter_mut().enumerate() {
            *pixel = pixels[morton(x as u32, y as u32) as usize];
        }
    }
}
