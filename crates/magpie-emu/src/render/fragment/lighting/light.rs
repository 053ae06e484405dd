//! One light, and the angles that it makes with each fragment.

use super::curve::{Angle, Factor, Lookup};
use super::vector::Vectors;
use super::{Colors, LightingScratch, view};
use crate::base::simd::*;
use crate::render::column::Span;
use crate::render::fragment::interpolate::Interpolated;

#[derive(Debug)]
pub struct Light {
    pub position: [f32; 3],
    pub is_directional: bool,
    pub is_two_sided: bool,
    /// Whether the geometric factor dims its first and its second highlight.
    pub is_geometric: [bool; 2],
    pub ambient: [f32; 3],
    pub diffuse: [f32; 3],
    /// The colours of its two highlights.
    pub specular: [[f32; 3]; 2],
    pub spot_direction: [f32; 3],
    pub lookups: Vec<Lookup>,
    /// A bit for each angle that those take, and for each factor that they give.
    pub angles: u8,
    pub factors: u8,
    pub distance_scale: f32,
    pub distance_bias: f32,
    pub is_shadowed: Colors<bool>,
}

impl Light {
    #[inline(always)]
    pub fn has(&self, factor: Factor) -> bool {
        self.factors >> factor as u8 & 1 != 0
    }

    #[inline(always)]
    pub fn wants(&self, angle: Angle) -> bool {
        self.angles >> angle as u8 & 1 != 0
    }

    /// How squarely the light meets the surface, from 0 to 1.
    #[inline(always)]
    pub fn facing<S: Simd>(&self, light_normal: Floats<S>) -> Floats<S> {
        at_least(if self.is_two_sided { light_normal.abs() } else { light_normal }, 0.0)
    }

    /// Finds the angles that are wanted.
    ///
    /// It takes several loops, because the vectors of one long loop would not fit the CPU's registers.
    #[inline(always)]
    pub fn measure<S: Simd>(&self, simd: S, span: Span, values: &Interpolated, scratch: &mut LightingScratch) {
        let (position, views) = (Vectors::splat(simd, self.position), view(values));
        if self.is_directional {
            // A directional light is as far away as its own vector is long (measured: citra-emu/citra pull 6366).
            let (direction, distance) = position.direction_and_length();
            for at in span.vectors() {
                self.store_direction(direction, distance, scratch, at);
            }
        } else {
            for at in span.vectors() {
                let (direction, distance) = (position + Vectors::load(simd, views, at)).direction_and_length();
                self.store_direction(direction, distance, scratch, at);
            }
        }
        for at in span.vectors() {
            let half = scratch.half(simd, at).direction();
            let view_half = Vectors::load(simd, &scratch.unit_view, at).dot(half);
            scratch.angles[Angle::ViewHalf as usize][at] = Lanes::of(view_half);
            let normal_half = Vectors::load(simd, &scratch.normal, at).dot(half);
            scratch.angles[Angle::NormalHalf as usize][at] = Lanes::of(normal_half);
        }
        self.measure_rare_angles(simd, span, scratch);
    }

    #[inline(always)]
    fn store_direction<S: Simd>(
        &self,
        direction: Vectors<S>,
        distance: Floats<S>,
        scratch: &mut LightingScratch,
        at: usize,
    ) {
        direction.store(&mut scratch.unit_light, at);
        scratch.angles[Angle::Distance as usize][at] = Lanes::of(distance * self.distance_scale + self.distance_bias);
        let normal = Vectors::load(distance.token(), &scratch.normal, at);
        scratch.angles[Angle::LightNormal as usize][at] = Lanes::of(direction.dot(normal));
    }

    #[inline(always)]
    fn measure_rare_angles<S: Simd>(&self, simd: S, span: Span, scratch: &mut LightingScratch) {
        if self.wants(Angle::Spot) {
            for at in span.vectors() {
                let spot = Vectors::load(simd, &scratch.unit_light, at).dot(Vectors::splat(simd, self.spot_direction));
                scratch.angles[Angle::Spot as usize][at] = Lanes::of(spot);
            }
        }
        if self.wants(Angle::CosPhi) {
            for at in span.vectors() {
                let normal_half = scratch.angles[Angle::NormalHalf as usize][at].floats(simd);
                let off_surface = Vectors::load(simd, &scratch.normal, at) * normal_half;
                let on_surface = scratch.half(simd, at).direction() - off_surface;
                let cos_phi = on_surface.dot(Vectors::load(simd, &scratch.tangent, at));
                scratch.angles[Angle::CosPhi as usize][at] = Lanes::of(cos_phi);
            }
        }
        if self.is_geometric != [false; 2] {
            for at in span.vectors() {
                let facing = self.facing(scratch.angles[Angle::LightNormal as usize][at].floats(simd));
                let half = scratch.half(simd, at);
                scratch.geometric[at] = Lanes::of(clamp(facing / half.dot(half), 0.0, 1.0));
            }
        }
    }
}

impl LightingScratch {
    /// Halfway between the view and the latest light, and not yet of unit length.
    #[inline(always)]
    fn half<S: Simd>(&self, simd: S, at: usize) -> Vectors<S> {
        Vectors::load(simd, &self.unit_view, at) + Vectors::load(simd, &self.unit_light, at)
    }
}
