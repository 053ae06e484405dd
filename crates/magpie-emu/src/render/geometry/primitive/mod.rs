//! From shaded vertices to triangles on the screen, sorted into bands.

mod assembler;
mod clip;
mod cull;
mod geometry_shader;
mod mesh;
mod stage;
mod viewport;

pub use assembler::{Assembler, Topology};
pub use cull::twice_area;
pub use geometry_shader::GeometryShader;
pub use mesh::{Mesh, Triangle, VaryingGroup, VertexId};
pub use stage::{Draw, DrawReport, Job, VertexStage};
pub use viewport::{Corners, Rectangle, SUBPIXELS, Viewport};

use crate::render::geometry::vertex::semantic;

/// One vertex in clip space, indexed by semantic.
pub type Vertex = [f32; semantic::COUNT];
