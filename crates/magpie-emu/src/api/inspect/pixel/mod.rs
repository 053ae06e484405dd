//! Why a pixel has its colour.
//!
//! It takes two replays. In the first, a [`PixelSearch`] follows the pixel back from the screen, through transfers and
//! copies, to the render buffers. In the second, its [`PixelHistory`] probes each draw to those buffers.

mod probe;
mod search;
mod variant;

use std::collections::VecDeque;
use std::ops::Range;

use magpie_pica::dma::{Image, Order};

pub use self::search::PixelSearch;
use super::DrawView;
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

/// Something that replaces pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PixelWriter {
    /// The CPU.
    Load,
    /// A memory fill.
    Fill,
    /// A display transfer.
    Transfer,
    /// A texture copy.
    Copy,
    /// A pixel conversion.
    Conversion,
}

impl PixelWriter {
    /// `load`, `fill`, `transfer`, `copy` or `conversion`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Load => "load",
            Self::Fill => "fill",
            Self::Transfer => "transfer",
            Self::Copy => "copy",
            Self::Conversion => "conversion",
        }
    }
}

/// A test that can reject a fragment. They run in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FragmentTest {
    /// The scissor box.
    Scissor,
    /// The coarse depth test in the rasteriser.
    EarlyDepth,
    /// The alpha test.
    Alpha,
    /// The stencil test.
    Stencil,
    /// The depth test.
    Depth,
}

impl FragmentTest {
    /// `scissor`, `early-depth`, `alpha`, `stencil` or `depth`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Scissor => "scissor",
            Self::EarlyDepth => "early-depth",
            Self::Alpha => "alpha",
            Self::Stencil => "stencil",
            Self::Depth => "depth",
        }
    }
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
        let (fragments, earlier_fragments, position) = Default::default();
        Self { address, origin, fragments, earlier_fragments, commands, position }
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
            self.position = (draw.target, color_image(&draw.target).and_then(|it| it.locate(self.address)));
        }
        let Some(position) = self.position.1 else { return };
        let (fragments, left_out) = probe::fragments(draw, position, Self::MAX_FRAGMENTS);
        self.fragments.extend(fragments);
        let excess = self.fragments.len().saturating_sub(Self::MAX_FRAGMENTS);
        self.fragments.drain(..excess);
        self.earlier_fragments += (left_out + excess) as u64;
    }
}

/// An image at an address.
#[derive(Clone, Copy)]
struct Placed(Image);

impl Placed {
    fn address_of(self, [x, y]: [u32; 2]) -> u32 {
        self.0.start() + self.0.order.index(x, y, self.0.pitch) as u32 * self.0.pixel_bytes
    }

    /// The column and row of the pixel that holds the byte at `address`.
    fn locate(self, address: u32) -> Option<[u32; 2]> {
        let Self(image) = self;
        let offset = address.checked_sub(image.start()).filter(|&offset| u64::from(offset) < image.size())?;
        let mut pixels = (0..image.height).flat_map(|y| (0..image.width).map(move |x| [x, y]));
        pixels.find(|&[x, y]| image.order.index(x, y, image.pitch) as u32 == offset / image.pixel_bytes)
    }
}

fn color_image(target: &Target) -> Option<Placed> {
    let (&Target { width, height, .. }, buffer) = (target, target.color?);
    let (order, pitch) = (Order::tiled(target.is_block32), target.stored_size()[0] as u32);
    let pixel_bytes = buffer.format.bytes_per_pixel() as u32;
    Some(Placed(Image { address: buffer.address, offset: 0, pixel_bytes, order, pitch, width, height }))
}
