//! From vertex arrays, through the shaders, to clipped and culled triangles.

pub(crate) mod fault;
pub(crate) mod primitive;
pub(crate) mod shader;
pub(crate) mod vertex;
