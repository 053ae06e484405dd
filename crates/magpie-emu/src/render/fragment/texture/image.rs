//! A texture decoded for sampling.

use std::sync::OnceLock;

use magpie_pica::tiling::TILE;
use magpie_pixel::decode_texture;

use super::Description;
use super::pairs::{Pair, exchange};
use crate::base::memory::Memory;
use crate::base::picture::Picture;
use crate::base::simd::*;

/// The rows that one thread decodes at a time.
const STRIP_ROWS: usize = 64;
const TILE_ROWS: usize = TILE as usize;

/// Rows of [pairs](super::pairs), with the levels of each face one below another at one stride.
///
/// Each level has a frame of one texel that holds what wrapping would find there, so the four texels of a filtered
/// sample are always two neighbouring pairs. Rows are in the order of memory, where the last has t = 0.
#[derive(Debug)]
pub struct Image {
    pub description: Description,
    index_mask: u32,
    pairs: OnceLock<Vec<Pair>>,
}

impl Image {
    /// An image that is yet to be decoded.
    pub fn new(description: Description) -> Self {
        let image = Self { description, index_mask: 0, pairs: OnceLock::new() };
        Self { index_mask: image.length().next_power_of_two() as u32 - 1, ..image }
    }

    pub fn stride(&self) -> usize {
        self.description.width + 2
    }

    /// The rows of a face's first `levels` levels, with their frames.
    pub fn rows_of(&self, levels: usize) -> usize {
        (0..levels).map(|level| (self.description.height >> level) + 2).sum()
    }

    /// The number of pairs. A sample on the frame reads past it, with no weight, so there is a spare one at the end.
    pub fn length(&self) -> usize {
        self.description.faces.len() * self.rows_of(self.description.levels) * self.stride() + 1
    }

    /// Keeps every index of a pair, and keeps any other within the [padded length](Self::padded_length).
    pub fn index_mask(&self) -> u32 {
        self.index_mask
    }

    /// What lies past the pairs is never touched.
    pub fn padded_length(&self) -> usize {
        self.index_mask as usize + 2
    }

    pub fn pairs(&self) -> &[Pair] {
        self.pairs.get().map_or(&[], Vec::as_slice)
    }

    pub fn into_pairs(self) -> Option<Vec<Pair>> {
        self.pairs.into_inner()
    }

    /// Divides the work of decoding into `pairs`, which has the image's [padded length](Self::padded_length).
    pub fn strips<'a>(&'a self, mut pairs: &'a mut [Pair]) -> impl Iterator<Item = Strip<'a>> {
        let (description, stride) = (&self.description, self.stride());
        let levels = description.faces.iter().flat_map(|&face| (0..description.levels).map(move |mip| (face, mip)));
        levels.flat_map(move |(face, mip)| {
            let framed = pairs.split_off_mut(..((description.height >> mip) + 2) * stride).unwrap_or_default();
            let strips = (0..).step_by(STRIP_ROWS).zip(framed.chunks_mut(STRIP_ROWS * stride));
            strips.map(move |(first_row, pairs)| Strip { description, face, mip, first_row, pairs })
        })
    }

    /// Takes the pairs that its strips have filled.
    pub fn finish(&self, pairs: Vec<Pair>) {
        self.pairs.get_or_init(|| pairs);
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

/// Some rows of one level of one face, counted from the top of its frame.
pub struct Strip<'a> {
    description: &'a Description,
    face: u32,
    mip: usize,
    first_row: usize,
    pairs: &'a mut [Pair],
}

impl Strip<'_> {
    /// A level that is outside memory is transparent black.
    pub fn decode(self, level: Level, memory: &Memory) {
        let Self { description, face, mip, first_row, pairs } = self;
        let (width, height) = (description.width >> mip, description.height >> mip);
        let bytes = memory.from(face).get(description.level_offset(mip)..description.level_offset(mip + 1));
        let (bytes, tiles) = (bytes.unwrap_or_default(), vec![0; width * TILE_ROWS]);
        let mut rows = FramedRows { description, bytes, width, height, tiles, decoded: None };
        let (mut greater, mut lesser) = (vec![0; width + 2], vec![0; width + 2]);
        rows.read(first_row.saturating_sub(1), &mut greater);
        for (row, pairs) in (first_row..).zip(pairs.chunks_exact_mut(description.width + 2)) {
            rows.read(row, &mut lesser);
            dispatch!(level, _simd => for (pair, (&lesser, &greater)) in pairs.iter_mut().zip(lesser.iter().zip(&greater)) {
                *pair = exchange([lesser, greater]);
            });
            std::mem::swap(&mut lesser, &mut greater);
        }
    }
}

/// The texels of one level, with their frame.
struct FramedRows<'a> {
    description: &'a Description,
    bytes: &'a [u8],
    width: usize,
    height: usize,
    /// The latest row of tiles, and its number.
    tiles: Vec<u32>,
    decoded: Option<usize>,
}

impl FramedRows<'_> {
    fn read(&mut self, framed_row: usize, texels: &mut [u32]) {
        let (Description { wraps, border, format, .. }, width, height) = (self.description, self.width, self.height);
        let [before, after] = wraps[1].neighbours(height).map(|t| t.map(|t| height - 1 - t));
        let row = if framed_row == height + 1 { before } else { framed_row.checked_sub(1).or(after) };
        let Some(row) = row else { return texels.fill(*border) };
        if self.decoded.replace(row / TILE_ROWS) != self.decoded {
            let bytes = self.bytes.get(format.size_in_bytes(width, row / TILE_ROWS * TILE_ROWS)..).unwrap_or_default();
            decode_texture(*format, bytes, width, TILE_ROWS, &mut self.tiles, width);
        }
        texels[1..=width].copy_from_slice(&self.tiles[row % TILE_ROWS * width..][..width]);
        [texels[0], texels[width + 1]] = wraps[0].neighbours(width).map(|s| s.map_or(*border, |s| texels[1 + s]));
    }
}
