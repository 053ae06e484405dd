//! The watchers. They judge what the units do, and never change a pixel.

pub(crate) mod hazard;
pub(crate) mod recorder;
pub mod timing;
