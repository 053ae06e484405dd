//! From shaded vertices to triangles on the screen, sorted into bands.

mod assembler;
mod clip;
mod cull;
mod geometry_shader;
mod mesh;
mod viewport;

pub use assembler::Assembler;
pub use clip::clip;
pub use cull::{Bounds, twice_area};
pub use geometry_shader::{GeometryShader, Invoker};
pub use mesh::{Mesh, VertexId};
pub use viewport::{Corners, Plane, Rectangle, SUBPIXELS, Viewport};

use crate::render::semantic;
use crate::render::varyings::Varyings;

/// What this unit takes from a draw's plan.
pub struct PrimitivePlan {
    pub viewport: Viewport,
    /// The parts of each vertex to keep.
    pub varyings: Varyings,
    /// Whether each triangle has the colour of its third vertex throughout.
    pub is_flat: bool,
}

/// One vertex in clip space, indexed by semantic.
pub type Vertex = [f32; semantic::COUNT];
