//! Why a pixel has its colour.
//!
//! It takes two replays. In the first, a [`PixelSearch`] follows the pixel back from the screen, through transfers and
//! copies, to the render buffers. In the second, its [`PixelHistory`] probes each draw to those buffers.

mod bench;
mod misses;
mod probe;
mod search;

use std::collections::VecDeque;
use std::ops::Range;

pub use self::search::PixelSearch;
use super::writes::Placed;
use super::{Cause, DrawView, FragmentTest, PixelWriter};
use crate::base::finding::Place;
use crate::render::target::Target;

/// What happened to one pixel in memory, from the last time that it was replaced until it was shown or moved on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PixelHistory {
    /// Where the pixel lies.
    pub address: u32,
    /// What last replaced it, if anything did.
    pub origin: Option<PixelOrigin>,
    /// The fragments that fell on it since, in order: the last [`Self::MAX_FRAGMENTS`] of them.
    pub fragments: VecDeque<Fragment>,
    /// How many fragments came before those.
    pub earlier_fragments: u64,
    /// The triangles that lay over it and made no fragment there: of each draw, the first for each cause. It keeps the
    /// last [`Self::MAX_FRAGMENTS`] of them.
    pub misses: VecDeque<Miss>,
    /// The commands whose draws count.
    commands: Range<u64>,
    /// The pixel's column and row in the target of the last draw.
    position: (Target, Option<[u32; 2]>),
}

/// A write to a pixel that was no draw.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PixelOrigin {
    /// What wrote it.
    pub writer: PixelWriter,
    /// When.
    pub place: Place,
    /// The pixels that a transfer or a copy read for it: two or four with a downscale. They are followed through four
    /// such moves at most.
    pub sources: Vec<PixelHistory>,
}

/// A triangle that lies over a pixel, and makes no fragment there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Miss {
    /// The number of its draw.
    pub draw: u64,
    /// How many triangles the draw assembled before this one.
    pub triangle: u64,
    /// [`Cause::Culled`], [`Cause::Clipped`] or [`Cause::Viewport`].
    pub cause: Cause,
}

/// What the render buffers hold at one pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StoredPixel {
    /// Red, green, blue and alpha, widened to a byte each.
    pub color: [u8; 4],
    /// The depth, if there is a depth buffer.
    pub depth: Option<u32>,
    /// The stencil value, if the depth buffer has one.
    pub stencil: Option<u8>,
}

/// One triangle at one pixel. Colours are red, green, blue and alpha, and are given even if a test rejects it first.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fragment {
    /// The number of its draw.
    pub draw: u64,
    /// Where that draw was started.
    pub place: Place,
    /// How many triangles the draw assembled before this one, culled ones included.
    pub triangle: u64,
    /// Its depth, in the units of the depth buffer, or in 24 bits without one.
    pub depth: u32,
    /// The interpolated colour of the vertices.
    pub vertex_color: [u8; 4],
    /// The filtered texel of each texture unit that is on. The last is the procedural one.
    pub texels: [Option<[u8; 4]>; 4],
    /// The diffuse and the specular colour, if lighting is on.
    pub lighting: Option<[[u8; 4]; 2]>,
    /// The result of each combiner stage.
    pub stages: [[u8; 4]; 6],
    /// The colour after fog or gas shading, if that is on.
    pub fog: Option<[u8; 4]>,
    /// The first test that it failed.
    pub rejected_by: Option<FragmentTest>,
    /// The pixel as the fragment found it.
    pub before: StoredPixel,
    /// The pixel as the fragment left it.
    pub after: StoredPixel,
}

impl PixelHistory {
    /// The most fragments that one history keeps.
    pub const MAX_FRAGMENTS: usize = 1000;

    fn new(address: u32, origin: Option<PixelOrigin>, commands: Range<u64>) -> Self {
        let (fragments, earlier_fragments, misses, position) = Default::default();
        Self { address, origin, fragments, earlier_fragments, misses, commands, position }
    }

    /// Collects a draw's fragments. Call it from [`Emulator::execute_around`](crate::Emulator::execute_around), while
    /// a new emulator runs the commands that the search saw.
    pub fn observe(&mut self, draw: &DrawView<'_>) {
        let command = draw.place().command;
        if draw.is_rendered() || command >= self.commands.end {
            return;
        }
        if command < self.commands.start {
            let sources = self.origin.iter_mut().flat_map(|origin| &mut origin.sources);
            return sources.for_each(|source| source.observe(draw));
        }
        if self.position.0 != draw.target {
            self.position = (draw.target, Placed::color_of(&draw.target).and_then(|it| it.locate(self.address)));
        }
        let Some(position) = self.position.1 else { return };
        let (fragments, left_out) = probe::fragments(draw, position, Self::MAX_FRAGMENTS);
        if left_out == 0 {
            self.misses.extend(misses::at(draw, position, &fragments));
            self.misses.drain(..self.misses.len().saturating_sub(Self::MAX_FRAGMENTS));
        }
        self.fragments.extend(fragments);
        let excess = self.fragments.len().saturating_sub(Self::MAX_FRAGMENTS);
        self.fragments.drain(..excess);
        self.earlier_fragments += (left_out + excess) as u64;
    }
}
