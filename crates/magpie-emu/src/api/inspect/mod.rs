//! Looks at the machine between draws.

mod accesses;
mod blank;
mod buffers;
mod cause;
mod changes;
mod pixel;
mod prefix;
mod render_target;
mod resources;
mod triangles;
mod variant;
mod vertices;
mod why;
mod writes;

pub use self::buffers::BufferKind;
pub(crate) use self::buffers::buffer_picture;
pub use self::cause::Cause;
pub use self::changes::BufferCopy;
pub use self::pixel::{Fragment, Miss, PixelHistory, PixelOrigin, PixelSearch, StoredPixel};
pub use self::render_target::RenderTarget;
pub use self::resources::{ShaderMemory, TextureId};
pub use self::triangles::Outline;
pub use self::variant::FragmentTest;
pub use self::vertices::{DrawMesh, ShadedVertex};
pub use self::why::{
    DrawCounts, Loss, MemoryContent, MissingMemory, PixelFate, PixelRun, RegisterValue, ScreenSource, Verdict, Why,
};
pub use self::writes::PixelWriter;
use crate::base::finding::{Finding, Place};
use crate::base::picture::Picture;
use crate::engine::DrawView;

impl DrawView<'_> {
    /// How many draws came before it, in all frames.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Whether its pixels are in memory, and its textures decoded. Only
    /// [`Emulator::execute_around`](crate::Emulator::execute_around) shows a draw before that.
    pub fn is_rendered(&self) -> bool {
        self.is_rendered
    }

    /// Where it was started.
    pub fn place(&self) -> Place {
        self.draw.place
    }

    /// The mistakes met so far. Once it is rendered, their counts include its own.
    pub fn findings(&self) -> &[Finding] {
        self.findings
    }

    /// The value of each internal register, by id.
    pub fn registers(&self) -> &[u32] {
        &self.processor.registers.0
    }

    /// How many vertices or indices it has.
    pub fn vertex_count(&self) -> usize {
        self.draw.vertices.count()
    }

    /// One of its render buffers, turned as a screen would show it.
    pub fn buffer(&self, kind: BufferKind) -> Option<Picture> {
        buffer_picture(&self.target, kind, self.memory)
    }

    /// The first level of the texture that it samples through unit 0, 1 or 2. A cube map's faces are one above another.
    pub fn texture(&self, unit: usize) -> Option<Picture> {
        self.draw.plan.fragment.samplers.get(unit)?.as_ref()?.image.picture()
    }

    /// How many faces that texture has: six if it is a cube map, in the order +X, −X, +Y, −Y, +Z, −Z, and otherwise one.
    pub fn texture_faces(&self, unit: usize) -> Option<usize> {
        Some(self.draw.plan.fragment.samplers.get(unit)?.as_ref()?.image.description.faces.len())
    }

    /// Where that texture begins in memory.
    pub fn texture_address(&self, unit: usize) -> Option<u32> {
        self.draw.plan.fragment.samplers.get(unit)?.as_ref()?.image.description.faces.first().copied()
    }
}
