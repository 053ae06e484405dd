//! The two shaders of the pipeline.

/// Which shader a unit runs. The value is the instance of its registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShaderKind {
    Vertex = 0,
    Geometry = 1,
}
