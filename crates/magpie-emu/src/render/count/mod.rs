//! Counts the pixel work that a console would do for a draw, when timing is on. The timing model prices the counts.

mod pixels;
mod texels;
mod tile;
mod work;

pub(crate) use self::pixels::BandCounter;
pub use self::work::{PixelWork, Traffic};
