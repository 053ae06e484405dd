//! The render buffers of a draw, to be looked at later.

use magpie_pica::register::choices::DepthFormat;

use super::{BufferKind, DrawView, buffer_picture};
use crate::api::emulator::Emulator;
use crate::base::picture::Picture;
use crate::render::target::Target;

/// Where a draw's colour and depth buffers lie, with their size and formats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RenderTarget(Target);

impl RenderTarget {
    /// Where a buffer begins, if the target has it.
    pub fn address(&self, kind: BufferKind) -> Option<u32> {
        match kind {
            BufferKind::Color => self.0.color.map(|buffer| buffer.address),
            BufferKind::Depth | BufferKind::Stencil => self.0.depth.map(|buffer| buffer.address),
        }
    }

    /// How many bits a pixel has in a buffer, if the target has that. A colour is always widened to 32.
    pub fn bits(&self, kind: BufferKind) -> Option<u32> {
        let depth = self.0.depth.map(|buffer| buffer.format);
        match kind {
            BufferKind::Color => self.0.color.map(|_| u32::BITS),
            BufferKind::Depth => depth.map(|format| format.greatest_depth().count_ones()),
            BufferKind::Stencil => (depth == Some(DepthFormat::D24S8)).then_some(u8::BITS),
        }
    }

    /// The width and height of its buffers' pictures.
    pub fn size(&self) -> [u32; 2] {
        [self.0.height, self.0.width]
    }
}

impl DrawView<'_> {
    /// What it renders to.
    pub fn render_target(&self) -> RenderTarget {
        RenderTarget(self.target)
    }
}

impl Emulator {
    /// What the last draw rendered to.
    pub fn render_target(&self) -> RenderTarget {
        RenderTarget(self.engine.pass.target)
    }

    /// What one of an earlier draw's buffers holds now, turned as a screen would show it.
    pub fn buffer_of(&self, target: &RenderTarget, kind: BufferKind) -> Option<Picture> {
        Some(buffer_picture(&target.0, kind, &self.memory)?.with_errors_of(&self.findings))
    }
}
