//! How the varyings change over one triangle, as functions of the weights of its vertices.

use bytemuck::Zeroable;
use fearless_simd::{f32x4, i32x4, u32x4};

use crate::base::simd::*;
use crate::render::raster::Weights;
use crate::render::semantic;

/// The values of four varyings at each of a triangle's vertices.
pub type VertexValues<'a> = [&'a [f32; 4]; 3];

/// Where red, green, blue and alpha lie in a colour.
const CHANNEL_SHIFTS: [u32; 4] = [24, 16, 8, 0];

/// Each varying's value at the first vertex, and its change from there to the other two.
///
/// They are kept as single numbers, since a CPU loads one into every lane as quickly as it loads a vector.
#[derive(Zeroable)]
pub struct Ramps {
    first: [f32; semantic::COUNT],
    to_second: [f32; semantic::COUNT],
    to_third: [f32; semantic::COUNT],
}

impl Ramps {
    /// Takes the four varyings from `place` on.
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, simd: S, place: usize, vertices: VertexValues<'_>) {
        self.store(place, load(simd, vertices));
    }

    /// The same for a quaternion. Its negative is the same rotation, so each vertex takes the one nearer to the first's.
    #[inline(always)]
    pub fn set_quaternion<S: Simd>(&mut self, simd: S, place: usize, vertices: VertexValues<'_>) {
        let [a, b, c] = load(simd, vertices);
        self.store(place, [a, b * side_of(vertices[0], vertices[1]), c * side_of(vertices[0], vertices[2])]);
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, place: usize, [a, b, c]: [f32x4<S>; 3]) {
        a.store_slice(&mut self.first[place..place + 4]);
        (b - a).store_slice(&mut self.to_second[place..place + 4]);
        (c - a).store_slice(&mut self.to_third[place..place + 4]);
    }

    /// How much the varying at `place` changes when the weights change by this much.
    #[inline(always)]
    pub fn change<S: Simd>(&self, place: usize, [second, third]: Weights<S>) -> Floats<S> {
        second * self.to_second[place] + third * self.to_third[place]
    }

    #[inline(always)]
    pub fn value<S: Simd>(&self, place: usize, weights: Weights<S>) -> Floats<S> {
        self.change(place, weights) + self.first[place]
    }
}

/// A triangle's colour. Most are the same all over, and most others have one alpha: only channels that vary cost work.
#[derive(Clone, Copy)]
pub struct ColorRamp {
    /// The place of red among the varyings.
    place: usize,
    /// A bit for each channel that is the same at all three vertices.
    constant_channels: u64,
    /// Those channels as bytes, with zeros for the others.
    constant_part: u32,
}

impl ColorRamp {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, place: usize, vertices: VertexValues<'_>) -> Self {
        let [a, b, c] = load(simd, vertices);
        let is_constant = a.simd_eq(b) & a.simd_eq(c);
        let bytes = (a.min(255.0).to_int::<i32x4<S>>() & is_constant.to_vector()).cast_unsigned();
        let constant_part = (bytes << u32x4::load_array(simd, CHANNEL_SHIFTS)).reduce_sum();
        Self { place, constant_channels: is_constant.to_bitmask(), constant_part }
    }

    /// A channel f becomes min(255, ⌊256·f⌋) (assumed). The vertices' channels are already multiplied.
    #[inline(always)]
    pub fn colors<S: Simd>(self, ramps: &Ramps, weights: Weights<S>) -> Words<S> {
        let mut colors = Words::splat(weights[0].token(), self.constant_part);
        if self.constant_channels != 0b1111 {
            each!(channel => if self.constant_channels >> channel & 1 == 0 {
                let value = ramps.value(self.place + channel, weights);
                colors |= truncate(clamp(value, 0.0, 255.0)) << CHANNEL_SHIFTS[channel];
            });
        }
        colors
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, [a, b, c]: VertexValues<'_>) -> [f32x4<S>; 3] {
    [f32x4::load_array_ref(simd, a), f32x4::load_array_ref(simd, b), f32x4::load_array_ref(simd, c)]
}

/// The sign of the dot product of two quaternions.
#[inline(always)]
fn side_of(a: &[f32; 4], b: &[f32; 4]) -> f32 {
    if a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] < 0.0 { -1.0 } else { 1.0 }
}
