//! From triangles to fragments, one band of the target at a time.

mod band;
mod early_depth;
mod gradients;
mod scan;

pub use band::{BAND_ROWS, Band};
pub use early_depth::EarlyDepth;
pub use gradients::{Gradients, Offsets};
pub use scan::{FoundBlocks, block_positions, draw_band};
