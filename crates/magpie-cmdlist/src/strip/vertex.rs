//! A strip's vertex, with every value filled in.

use core::array::from_fn;
use core::fmt::Display;

use crate::Error;
use crate::check::require;

/// The most lights that shine on a strip.
pub(super) const MAX_LIGHTS: usize = 16;

/// The product of two numbers below this is still a finite float24.
pub(super) const LARGEST: f32 = 1e9;

/// Refuses NaN, and numbers that are too large to compute with.
pub(super) fn require_usable(what: impl Display, numbers: &[f32]) -> Result<(), Error> {
    for number in numbers {
        require!(number.abs() <= LARGEST, "{what} holds {number:?}, and its numbers must be within ±{LARGEST:e}");
    }
    Ok(())
}

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub position: [f32; 3],
    pub color: [f32; 3],
    pub opacity: f32,
    pub texture: [f32; 2],
    pub normal: [f32; 3],
    pub illumination: [f32; MAX_LIGHTS],
}

impl Vertex {
    /// Checks the vertex that has this `number` in its strip.
    pub fn validate(&self, number: usize) -> Result<(), Error> {
        let parts = [
            ("position", &self.position[..]),
            ("colour", &self.color),
            ("opacity", &[self.opacity]),
            ("texture coordinate", &self.texture),
            ("normal", &self.normal),
        ];
        parts
            .iter()
            .try_for_each(|(name, numbers)| require_usable(format_args!("the {name} of vertex {number}"), numbers))
    }

    /// The vertex that lies `share` of the way to `other`.
    pub fn towards(&self, other: &Self, share: f32) -> Self {
        fn mix<const N: usize>(from: [f32; N], to: [f32; N], share: f32) -> [f32; N] {
            from_fn(|index| from[index] + (to[index] - from[index]) * share)
        }
        Self {
            position: mix(self.position, other.position, share),
            color: mix(self.color, other.color, share),
            opacity: mix([self.opacity], [other.opacity], share)[0],
            texture: mix(self.texture, other.texture, share),
            normal: mix(self.normal, other.normal, share),
            illumination: mix(self.illumination, other.illumination, share),
        }
    }

    pub fn offset_to(&self, other: &Self) -> [f32; 3] {
        from_fn(|axis| other.position[axis] - self.position[axis])
    }
}
