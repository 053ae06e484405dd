//! A texture decoded for sampling.

use std::sync::OnceLock;

use magpie_pixel::decode_texture;

use super::Description;
use crate::memory::Memory;
use crate::picture::Picture;

/// Rows of colours, with the levels of each face one below another at one stride.
///
/// Each level has a frame of one texel that holds what wrapping would find there, so the four texels of a filtered
/// sample are always two pairs of neighbours. Rows are in the order of memory, where the last has t = 0.
#[derive(Debug)]
pub struct Image {
    pub description: Description,
    texels: OnceLock<Vec<u32>>,
}

impl Image {
    /// An image that is yet to be [decoded](Self::decode).
    pub fn new(description: Description) -> Self {
        Self { description, texels: OnceLock::new() }
    }

    pub fn stride(&self) -> usize {
        self.description.width + 2
    }

    /// The rows of a face's first `levels` levels, with their frames.
    pub fn rows_of(&self, levels: usize) -> usize {
        (0..levels).map(|level| (self.description.height >> level) + 2).sum()
    }

    /// The number of texels. A sample on the frame reads past it, with no weight, so there is a spare row at each end.
    pub fn length(&self) -> usize {
        (self.description.faces.len() * self.rows_of(self.description.levels) + 2) * self.stride()
    }

    pub fn texels(&self) -> &[u32] {
        self.texels.get().map_or(&[], Vec::as_slice)
    }

    /// A level that is outside memory stays transparent black.
    pub fn decode(&self, memory: &Memory) {
        let (description, stride) = (&self.description, self.stride());
        self.texels.get_or_init(|| {
            let mut texels = vec![0; self.length()];
            let mut rest = &mut texels[stride..];
            for &face in &description.faces {
                for level in 0..description.levels {
                    let (width, height) = (description.width >> level, description.height >> level);
                    let framed;
                    (framed, rest) = rest.split_at_mut((height + 2) * stride);
                    let stored = description.level_offset(level)..description.level_offset(level + 1);
                    if let Some(bytes) = memory.from(face).get(stored) {
                        decode_texture(description.format, bytes, width, height, &mut framed[stride + 1..], stride);
                    }
                    self.frame(framed, width, height);
                }
            }
            texels
        });
    }

    /// The first level of each face, one above another.
    pub fn picture(&self) -> Option<Picture> {
        let Description { width, height, levels, faces, .. } = &self.description;
        let rows = self.texels().chunks_exact(self.stride()).skip(1).collect::<Vec<_>>();
        let rows = rows.chunks_exact(self.rows_of(*levels)).flat_map(|face| &face[1..=*height]);
        let pixels = rows.flat_map(|row| &row[1..=*width]).map(|texel| texel.to_be_bytes());
        Picture::new(*width as u32, (height * faces.len()) as u32, pixels.collect())
    }

    fn frame(&self, framed: &mut [u32], width: usize, height: usize) {
        let (Description { wraps, border, .. }, stride) = (&self.description, self.stride());
        for row in framed.chunks_exact_mut(stride).skip(1).take(height) {
            [row[0], row[width + 1]] = wraps[0].neighbours(width).map(|s| s.map_or(*border, |s| row[1 + s]));
        }
        for (row, neighbour) in [height + 1, 0].into_iter().zip(wraps[1].neighbours(height)) {
            match neighbour.map(|t| (height - t) * stride) {
                Some(source) => framed.copy_within(source..source + width + 2, row * stride),
                None => framed[row * stride..][..width + 2].fill(*border),
            }
        }
    }
}
