//! The shader units: an interpreter that runs 16 vertices at a time.

mod arithmetic;
mod flow;
mod machine;
mod program;
mod register_file;
mod uniforms;
mod unit;

pub use machine::{Machine, Stop};
pub use unit::{Shader, ShaderUnit};
