//! From shaded vertices to triangles on the screen, sorted into bands.

mod assembler;
mod clip;
mod cull;
mod geometry_shader;
mod mesh;
mod viewport;

pub use assembler::{Assembler, Topology};
pub use clip::clip;
pub use cull::twice_area;
pub use geometry_shader::{GeometryShader, Invoker};
pub use mesh::{Mesh, Triangle, VaryingGroup, VertexId};
pub use viewport::{Corners, Plane, Rectangle, SUBPIXELS, Viewport};

use crate::render::semantic;
use crate::render::varyings::Varyings;

/// What this unit takes from a draw's plan.
pub struct PrimitivePlan {
    pub viewport: Viewport,
    /// The parts of each vertex to keep.
    pub varyings: Varyings,
}

/// One vertex in clip space, indexed by semantic.
pub type Vertex = [f32; semantic::COUNT];
