//! The 3D pipeline, from a draw's vertices to the pixels of its target.

pub(crate) mod band;
pub(crate) mod color;
pub(crate) mod column;
pub(crate) mod fragment;
pub(crate) mod geometry;
pub(crate) mod output;
pub(crate) mod pass;
pub(crate) mod plan;
pub(crate) mod raster;
pub(crate) mod target;
pub(crate) mod texture;
