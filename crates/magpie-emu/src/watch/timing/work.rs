//! What the units count. None of it is a time.

use crate::render::count::{PixelWork, Traffic};

/// What a draw asks of each stage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Work {
    /// The command words since the draw before, or since the start of the list.
    pub command_words: u64,
    /// The vertices or indices that it names.
    pub vertices: u64,
    /// Those that miss the vertex cache, and so are loaded and shaded.
    pub shaded_vertices: u64,
    /// Those of them that lie far from the last few that were loaded.
    pub scattered_vertices: u64,
    /// What is read from arrays for each shaded vertex.
    pub bytes_per_vertex: Traffic,
    /// How many of a vertex's array attributes are a single float.
    pub single_float_attributes: u64,
    /// How many are 16-bit integers.
    pub short_attributes: u64,
    /// What the vertex shader runs, for all shaded vertices.
    pub vertex_shader: ShaderWork,
    /// What a geometry shader runs.
    pub geometry_shader: ShaderWork,
    /// The triangles assembled, before clipping and culling.
    pub triangles: u64,
    /// The lights that shine on each fragment.
    pub lights: u64,
    /// What the triangles cover.
    pub pixels: PixelWork,
}

/// What a shader runs in one draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShaderWork {
    /// Its instructions.
    pub instructions: u64,
    /// About how many of them read the result of the one before.
    pub dependent_instructions: u64,
}
