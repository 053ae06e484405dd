//! A texture decoded for sampling.
//!
//! A decoded texture has a one-texel border, filled according to its wrap mode, so that bilinear filtering needs no
//! wrapping and no bounds checks. Each texel is stored with its neighbour at greater t, as a [pair](super::pairs), so
//! the four texels of a sample are two neighbouring pairs, which one load fetches. That doubles the texture's size.
//!
//! The mip levels of a face, and then the faces, lie one below another at one stride. Rows are in the order of
//! memory, where the last has t = 0.

use std::sync::{Arc, OnceLock};

use magpie_pica::register::choices::Wrap;
use magpie_pica::tiling::TILE;
use magpie_pixel::decode_texture;

use super::Description;
use super::pairs::{Pair, exchange};
use crate::base::memory::Memory;
use crate::base::picture::Picture;
use crate::base::simd::*;

/// The rows that one thread decodes at a time.
const ROWS_AT_ONCE: usize = 64;
const TILE_ROWS: usize = TILE as usize;

/// Draws hold it from when they are queued, and it gets its pairs when their pass is rendered.
#[derive(Debug)]
pub struct Image {
    pub description: Description,
    index_mask: usize,
    pairs: OnceLock<Vec<Pair>>,
}

impl Image {
    /// An image that is yet to be decoded.
    pub fn new(description: Description) -> Self {
        let image = Self { description, index_mask: 0, pairs: OnceLock::new() };
        Self { index_mask: image.length().next_power_of_two() - 1, ..image }
    }

    pub fn stride(&self) -> usize {
        self.description.width + 2
    }

    /// The rows of a face's first `levels` levels, with their borders.
    pub fn rows_of(&self, levels: usize) -> usize {
        (0..levels).map(|level| (self.description.height >> level) + 2).sum()
    }

    /// The number of pairs. A sample on the border reads past it, with no weight, so there is a spare one at the end.
    pub fn length(&self) -> usize {
        self.description.faces.len() * self.rows_of(self.description.levels) * self.stride() + 1
    }

    /// Keeps every index of a pair, and keeps any other within the [padded length](Self::padded_length).
    ///
    /// If it were as narrow as an index, the compiler would mask a whole vector and then take each lane out of it,
    /// which is slower than loading them one by one.
    pub fn index_mask(&self) -> usize {
        self.index_mask
    }

    /// What lies past the pairs is never touched.
    pub fn padded_length(&self) -> usize {
        self.index_mask + 2
    }

    pub fn pairs(&self) -> &[Pair] {
        self.pairs.get().map_or(&[], Vec::as_slice)
    }

    pub fn into_pairs(self) -> Option<Vec<Pair>> {
        self.pairs.into_inner()
    }

    /// The first level of each face, one above another.
    pub fn picture(&self) -> Option<Picture> {
        let Description { width, height, levels, faces, .. } = &self.description;
        let rows = self.pairs().get(..self.length())?.chunks_exact(self.stride()).collect::<Vec<_>>();
        let rows = rows.chunks_exact(self.rows_of(*levels)).flat_map(|face| &face[1..=*height]);
        let pixels = rows.flat_map(|row| &row[1..=*width]).map(|&pair| exchange(pair)[0].to_be_bytes());
        Picture::new(*width as u32, (height * faces.len()) as u32, pixels.collect())
    }
}

/// An image, with the memory that it is being decoded into.
pub struct Undecoded {
    pub image: Arc<Image>,
    /// It has the image's [padded length](Image::padded_length).
    pub pairs: Vec<Pair>,
}

impl Undecoded {
    /// Divides the work of decoding, so that threads can share it.
    pub fn parts(&mut self) -> impl Iterator<Item = RowsToDecode<'_>> {
        let (description, stride) = (&self.image.description, self.image.stride());
        let mut rest = &mut self.pairs[..];
        let levels = description.faces.iter().flat_map(|&face| (0..description.levels).map(move |mip| (face, mip)));
        levels.flat_map(move |(face, mip)| {
            let level = rest.split_off_mut(..((description.height >> mip) + 2) * stride).unwrap_or_default();
            let parts = (0..).step_by(ROWS_AT_ONCE).zip(level.chunks_mut(ROWS_AT_ONCE * stride));
            parts.map(move |(first_row, pairs)| RowsToDecode { description, face, mip, first_row, pairs })
        })
    }

    /// Gives the image the pairs that its parts have filled.
    pub fn finish(self) {
        self.image.pairs.get_or_init(|| self.pairs);
    }
}

/// Some rows of one level of one face, counted from the top of its border.
pub struct RowsToDecode<'a> {
    description: &'a Description,
    face: u32,
    mip: usize,
    first_row: usize,
    pairs: &'a mut [Pair],
}

impl RowsToDecode<'_> {
    /// A level that is outside memory is transparent black.
    pub fn decode(self, level: Level, memory: &Memory) {
        let Self { description, face, mip, first_row, pairs } = self;
        let (width, height) = (description.width >> mip, description.height >> mip);
        let bytes = memory.from(face).get(description.level_offset(mip)..description.level_offset(mip + 1));
        let (bytes, tiles) = (bytes.unwrap_or_default(), vec![0; width * TILE_ROWS]);
        let mut rows = BorderedRows { description, bytes, width, height, tiles, tile_row: None };
        // These are the rows at greater and at lesser t.
        let (mut greater, mut lesser) = (vec![0; width + 2], vec![0; width + 2]);
        rows.read(first_row.saturating_sub(1), &mut greater);
        for (row, pairs) in (first_row..).zip(pairs.chunks_exact_mut(description.width + 2)) {
            rows.read(row, &mut lesser);
            dispatch!(level, _simd => pair_up(&lesser, &greater, pairs));
            std::mem::swap(&mut lesser, &mut greater);
        }
    }
}

#[inline(always)]
fn pair_up(lesser: &[u32], greater: &[u32], pairs: &mut [Pair]) {
    for (pair, (&lesser, &greater)) in pairs.iter_mut().zip(lesser.iter().zip(greater)) {
        *pair = exchange([lesser, greater]);
    }
}

/// The texels of one level, with their border.
struct BorderedRows<'a> {
    description: &'a Description,
    bytes: &'a [u8],
    width: usize,
    height: usize,
    /// The texels of the latest row of tiles, and its number.
    tiles: Vec<u32>,
    tile_row: Option<usize>,
}

impl BorderedRows<'_> {
    fn read(&mut self, bordered_row: usize, texels: &mut [u32]) {
        let &Description { wraps: [wrap_s, wrap_t], border_color, format, .. } = self.description;
        let (width, height) = (self.width, self.height);
        let [below, above] = border_sources(wrap_t, height).map(|t| t.map(|t| height - 1 - t));
        let row = match bordered_row {
            0 => above,
            _ if bordered_row == height + 1 => below,
            _ => Some(bordered_row - 1),
        };
        let Some(row) = row else { return texels.fill(border_color) };
        let tile_row = row / TILE_ROWS;
        if self.tile_row != Some(tile_row) {
            self.tile_row = Some(tile_row);
            let bytes = self.bytes.get(format.size_in_bytes(width, tile_row * TILE_ROWS)..).unwrap_or_default();
            decode_texture(format, bytes, width, TILE_ROWS, &mut self.tiles, width);
        }
        texels[1..=width].copy_from_slice(&self.tiles[row % TILE_ROWS * width..][..width]);
        [texels[0], texels[width + 1]] =
            border_sources(wrap_s, width).map(|s| s.map_or(border_color, |s| texels[1 + s]));
    }
}

/// The texels that the border repeats just before and just after a line of `length`. `None` is the border colour.
fn border_sources(wrap: Wrap, length: usize) -> [Option<usize>; 2] {
    let (first, last) = (Some(0), Some(length - 1));
    match wrap {
        Wrap::ClampToEdge | Wrap::Mirror => [first, last],
        Wrap::ClampToBorder => [None, None],
        Wrap::Repeat | Wrap::Repeat6 | Wrap::Repeat7 => [last, first],
        Wrap::RepeatThenEdge => [last, last],
        Wrap::RepeatThenBorder => [last, None],
    }
}
