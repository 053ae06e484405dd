//! Takes a strip to clip space, and widens its lines into quads there.
//!
//! The builder does this, and not the vertex shader, because a line's depth has to agree with its triangle's more
//! closely than float24 arithmetic could make it.

use magpie_pica::float::F24;
use magpie_pica::register::{viewport_height, viewport_width};

use crate::Error;
use crate::encoder::Encoder;

/// Without a transform, z runs this far to either side of the screen.
const DEPTH_RANGE: f64 = 1024.0;
/// Lines move this far right and down, in pixels, so that one along whole coordinates has a row to itself, and a
/// diagonal one meets its corners.
pub(super) const LINE_SHIFT: f64 = 3.0 / 8.0;
/// A finite float24 that is near the largest.
const FARTHEST: f64 = 1e19;

/// The x, y, z and w of a point in clip space.
pub(super) type Clip = [f64; 4];

pub(super) struct View {
    transform: [[f64; 4]; 4],
    /// Half the viewport's width and height, in pixels.
    pub half_size: [f64; 2],
}

impl View {
    pub fn new(out: &Encoder, transform: Option<[[f32; 4]; 4]>) -> Result<Self, Error> {
        let half_size = [viewport_width::VALUE, viewport_height::VALUE].map(|half| F24.decode(out.field(half)).into());
        Error::InvalidOperation.unless(
            half_size.iter().all(|&half| half > 0.0),
            format_args!("a strip needs to know the viewport: call `set_target` or `set_viewport` first"),
        )?;
        let [x, y] = half_size.map(|half: f64| 1.0 / half);
        let upright =
            [[0.0, -x, 0.0, 1.0], [-y, 0.0, 0.0, 1.0], [0.0, 0.0, 0.5 / DEPTH_RANGE, -0.5], [0.0, 0.0, 0.0, 1.0]];
        Ok(Self { transform: transform.map_or(upright, |rows| rows.map(|row| row.map(f64::from))), half_size })
    }

    pub fn clip(&self, position: [f32; 3]) -> Clip {
        let [x, y, z] = position.map(f64::from);
        self.transform.map(|row| row[0] * x + row[1] * y + row[2] * z + row[3])
    }

    /// The step along a line on the screen, in pixels. Its length is such that a line of width 1 has one pixel in each
    /// row or column that it crosses.
    pub fn step_along(&self, from: Clip, to: Clip) -> [f64; 2] {
        // This is the difference after the division by w, times both w, so it holds for an end behind the eye too.
        let [x, y] = [0, 1].map(|axis| (to[axis] * from[3] - from[axis] * to[3]) * self.half_size[axis]);
        let longer = x.abs().max(y.abs());
        // A point has no direction, and any will do.
        let [x, y] = if longer > 0.0 { [x / longer, y / longer] } else { [1.0, 0.0] };
        [x, y].map(|component| component / (x * x + y * y))
    }

    /// The corner of a line's quad that lies so many steps `along` the line and `across` it from `end`.
    pub fn corner(&self, end: Clip, [step_x, step_y]: [f64; 2], [along, across]: [f64; 2]) -> Clip {
        let pixels = [along * step_x - across * step_y, along * step_y + across * step_x];
        let [x, y] = [0, 1].map(|axis| end[axis] + (pixels[axis] - LINE_SHIFT) / self.half_size[axis] * end[3]);
        [x, y, end[2], end[3]]
    }
}

/// The nearest float24s. Sending a number would round it towards zero, which is twice as far off.
pub(super) fn rounded(clip: Clip) -> [f32; 4] {
    /// Half of float24's last place, in the bits of an `f32`.
    const HALF_STEP: u32 = 1 << 6;
    clip.map(|component| f32::from_bits((component.clamp(-FARTHEST, FARTHEST) as f32).to_bits() + HALF_STEP))
}
