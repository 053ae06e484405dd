//! A difference between two pictures, for JSON.

use magpie_snapshot::Difference;
use serde::Serialize;

#[derive(Default, Serialize)]
pub struct DifferenceFields {
    /// Both sizes, if they differ. Then there is nothing else to say.
    sizes: Option<[[u32; 2]; 2]>,
    pixels: Option<u64>,
    largest: Option<u8>,
    bounds: Option<Bounds>,
}

#[derive(Serialize)]
struct Bounds {
    x: u32,
    y: u32,
    width: u32,
    height: u32,
}

impl From<Difference> for DifferenceFields {
    fn from(difference: Difference) -> Self {
        match difference {
            Difference::Size { expected, actual, .. } => Self { sizes: Some([expected, actual]), ..Self::default() },
            Difference::Pixels { count, largest, bounds: region, .. } => {
                let bounds = Bounds { x: region.x, y: region.y, width: region.width, height: region.height };
                Self { sizes: None, pixels: Some(count), largest: Some(largest), bounds: Some(bounds) }
            }
            _ => Self::default(),
        }
    }
}
