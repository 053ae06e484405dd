//! Render buffers as pictures.

use crate::base::memory::Memory;
use crate::base::picture::Picture;
use crate::render::target::{Buffer, DepthFormat, Format, Target};

/// One of the things that the render buffers hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BufferKind {
    /// The colours, with their alpha.
    Color,
    /// The depths, with none of their bits lost: red has the top eight, and green and blue the rest.
    Depth,
    /// The stencil values, as greys.
    Stencil,
}

impl BufferKind {
    /// Every kind.
    pub const ALL: &[Self] = &[Self::Color, Self::Depth, Self::Stencil];

    /// The name that files use: `color`, `depth` or `stencil`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Color => "color",
            Self::Depth => "depth",
            Self::Stencil => "stencil",
        }
    }
}

/// A buffer of `target`, turned as a screen would show it.
pub fn buffer_picture(target: &Target, kind: BufferKind, memory: &Memory) -> Option<Picture> {
    match (kind, target.depth.map(|buffer| buffer.format)) {
        (BufferKind::Color, _) => picture(target, target.color?, memory, |color| color),
        (BufferKind::Depth, Some(DepthFormat::D16)) => picture(target, target.depth?, memory, |it| it << 16 | 0xFF),
        (BufferKind::Depth, _) => picture(target, target.depth?, memory, |pixel| pixel << 8 | 0xFF),
        (BufferKind::Stencil, Some(DepthFormat::D24S8)) => {
            picture(target, target.depth?, memory, |pixel| (pixel >> 24) * 0x0101_0100 + 0xFF)
        }
        (BufferKind::Stencil, _) => None,
    }
}

fn picture(target: &Target, buffer: Buffer<impl Format>, memory: &Memory, color: fn(u32) -> u32) -> Option<Picture> {
    let [stride, rows] = target.stored_size();
    let mut words = vec![0; stride * rows];
    buffer.format.unpack(memory.get(buffer.address, target.range(buffer).len())?, &mut words);
    // The screens are mounted on their side: a row of memory is a column, from the bottom up.
    let places = (0..target.width).rev().flat_map(|x| (0..target.height).map(move |y| target.pixel_index(x, y)));
    Picture::new(target.height, target.width, places.map(|at| color(words[at]).to_be_bytes()).collect())
        .filter(|_| target.width > 0)
}
