//! A strip's vertex, with every value filled in.

use core::array::from_fn;

/// The most lights that shine on a strip.
pub(super) const MAX_LIGHTS: usize = 16;

/// The product of two numbers below this is still a finite float24.
const LARGEST: f32 = 1e9;

/// Whether all of `numbers` are small enough to compute with. NaN is not.
pub(super) fn are_usable(numbers: &[f32]) -> bool {
    numbers.iter().all(|number| number.abs() <= LARGEST)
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
    pub fn is_usable(&self) -> bool {
        [&self.position[..], &self.color, &[self.opacity], &self.texture, &self.normal].into_iter().all(are_usable)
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
