//! Some pixels of a picture, in bytes that compress well. `assets/shared/plane.js` reads them.
//!
//! A patch begins with [numbers](Numbers): how many runs it has, and for each how many pixels to skip and how many
//! follow. Each of those pixels is guessed from its neighbours to the left and above, and stored as the error of that
//! guess. The errors' lowest bytes come first, all together, and so on, since bytes of one kind resemble each other.

use serde::Serialize;

use crate::numbers::{Numbers, fold_sign};

const DEPTH_MASK: u32 = 0xFF_FFFF;

/// What a pixel's word holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Content {
    /// `0xRRGGBBAA`.
    Color,
    /// A stencil value above 24 bits of depth.
    Depth,
}

/// A picture in rows, with one word for each pixel.
#[derive(Clone, Copy)]
pub struct Plane<'a> {
    pub content: Content,
    pub width: u32,
    pub words: &'a [u32],
}

#[derive(Clone, Copy)]
struct Neighbours {
    left: u32,
    above: u32,
    corner: u32,
}

impl Plane<'_> {
    pub fn whole(&self) -> Vec<u8> {
        let mut head = Numbers::default();
        [1, 0, self.words.len() as u32].into_iter().for_each(|number| head.unsigned(number));
        self.with_errors(head, 0..self.words.len())
    }

    /// `pixels` must be in order.
    pub fn patch(&self, pixels: &[u32]) -> Vec<u8> {
        let runs = pixels.chunk_by(|&pixel, &next| next == pixel + 1);
        let (mut head, mut end) = (Numbers::default(), 0);
        head.unsigned(runs.clone().count() as u32);
        for run in runs {
            head.unsigned(run[0] - end);
            head.unsigned(run.len() as u32);
            end = run[0] + run.len() as u32;
        }
        self.with_errors(head, pixels.iter().map(|&pixel| pixel as usize))
    }

    fn with_errors(&self, Numbers(mut bytes): Numbers, pixels: impl Iterator<Item = usize>) -> Vec<u8> {
        let errors: Vec<u32> = pixels.map(|pixel| self.error_at(pixel)).collect();
        for shift in [0, 8, 16, 24] {
            bytes.extend(errors.iter().map(|error| (error >> shift) as u8));
        }
        bytes
    }

    #[inline]
    fn error_at(&self, pixel: usize) -> u32 {
        let (words, width) = (self.words, self.width as usize);
        let left = if pixel > 0 { words[pixel - 1] } else { 0 };
        let (above, corner) =
            if pixel > width { (words[pixel - width], words[pixel - width - 1]) } else { (left, left) };
        match self.content {
            // A flat area is the commonest case, and needs no arithmetic.
            _ if words[pixel] == left && above == corner => 0,
            Content::Color => color_error(words[pixel], Neighbours { left, above, corner }),
            Content::Depth => depth_error(words[pixel], Neighbours { left, above, corner }),
        }
    }
}

/// Each channel is guessed to follow its slope, but to stay between its two neighbours, which suits edges too.
#[inline]
fn color_error(color: u32, Neighbours { left, above, corner }: Neighbours) -> u32 {
    let error = |shift: u32| {
        let channel = |word: u32| i32::from((word >> shift) as u8);
        let (left, above) = (channel(left), channel(above));
        (channel(color) - (left + above - channel(corner)).clamp(left.min(above), left.max(above))) as u8
    };
    // The channels tend to stray together, so red and blue keep only what green does not tell.
    let green = error(16);
    u32::from_be_bytes([error(24).wrapping_sub(green), green, error(8).wrapping_sub(green), error(0)])
}

/// Across a triangle depth is a plane, so its slope is nearly exact. The stencil value is guessed to repeat.
#[inline]
fn depth_error(word: u32, Neighbours { left, above, corner }: Neighbours) -> u32 {
    let error = word.wrapping_sub(left.wrapping_add(above).wrapping_sub(corner));
    let in_24_bits = (error << 8).cast_signed() >> 8;
    (word ^ left) & !DEPTH_MASK | fold_sign(in_24_bits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slope_of_depth_leaves_errors_only_at_its_edge() {
        let words: Vec<u32> = (0..9).map(|pixel| 1000 + 7 * (pixel % 3) + 300 * (pixel / 3)).collect();
        let patch = Plane { content: Content::Depth, width: 3, words: &words }.patch(&[2, 4, 5, 8]);
        let (runs, errors) = patch.split_at(7);
        assert_eq!(runs, [3, 2, 1, 1, 2, 2, 1]);
        assert_eq!(errors, [&[14][..], &[0; 15]].concat());
    }
}
