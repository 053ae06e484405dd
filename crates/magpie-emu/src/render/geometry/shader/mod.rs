//! The shader units: an interpreter that runs 16 vertices at a time.
//!
//! Each component of a register is one vector, with a lane for each vertex:
//!
//! ```text
//!          vertex 0   vertex 1   …   vertex 15
//! r0.x   [    ·          ·       …       ·     ]    one vector
//! r0.y   [    ·          ·       …       ·     ]
//! ```
//!
//! A swizzle is then only a choice of vector, a write mask only skips one, and the cost of decoding an instruction is
//! shared by 16 vertices. That makes a JIT compiler needless, with the `unsafe` code and the back end for each CPU that
//! it would take.
//!
//! - [`program`] decodes the code once for each upload, and finds its runs of instructions that cannot branch.
//! - [`machine`] takes a group of lanes through those runs, and [`execute`] does their [`arithmetic`] in
//!   [`float24`].
//! - [`flow`] splits a group whose lanes branch differently, and joins groups that reach the same state.
//! - [`outputs`] watches that each output is written exactly once, since a console hangs otherwise.

mod arithmetic;
mod cells;
mod execute;
pub mod float24;
mod flow;
mod machine;
mod outputs;
mod program;
mod register_file;
mod uniforms;
mod unit;

pub use machine::{Emit, Machine, Stop};
pub use outputs::OutputComponents;
pub use unit::{HAS_RUN, Shader, ShaderUnit};
