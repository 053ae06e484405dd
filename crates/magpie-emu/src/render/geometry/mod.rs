//! From vertex arrays, through the shaders, to clipped and culled triangles.

pub(crate) mod fault;
pub(crate) mod primitive;
pub(crate) mod shader;
pub(crate) mod shader_kind;
pub(crate) mod vertex;
