//! The 3D pipeline, from a draw's vertices to the pixels of its target.
//!
//! Each line uses only those below it:
//!
//! ```text
//! pass        queues draws, and shares their vertices and then their bands among threads
//! draw        a queued draw, and the report of what came of it
//! count       the pixel work that a console would do, for the timing model
//! plan        the registers, decoded; each unit below takes its own part
//! fragment    interpolation, textures, lighting, combiners and fog
//! raster      the pixels that a triangle covers, and the tests that need no colour
//! output      the alpha, stencil and depth tests, and blending
//! geometry    vertex arrays, shaders, clipping and culling
//! target  band  column  color  varyings  semantic
//! ```

pub(crate) mod band;
pub(crate) mod color;
pub(crate) mod column;
pub(crate) mod count;
pub(crate) mod draw;
pub(crate) mod fragment;
pub(crate) mod geometry;
pub(crate) mod output;
pub(crate) mod pass;
pub(crate) mod plan;
pub(crate) mod raster;
pub(crate) mod semantic;
pub(crate) mod target;
pub(crate) mod varyings;
