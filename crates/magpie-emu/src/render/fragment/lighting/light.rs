//! One light, and the angles that it makes with each fragment.

use super::curve::{Angle, Factor, Lookup};
use super::vector::{Vectors, inverse_length};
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
    #[inline(always)]
    pub fn measure<S: Simd>(&self, simd: S, span: Span, values: &Interpolated, scratch: &mut LightingScratch) {
        let LightingScratch { normal, tangent, unit_view, angles, geometric, .. } = scratch;
        let position = Vectors::splat(simd, self.position);
        let direction = position * inverse_length(position.dot(position));
        for at in span.vectors() {
            let mut light = direction;
            if !self.is_directional || self.wants(Angle::Distance) {
                // A directional light is as far away as its own vector is long (measured: citra-emu/citra pull 6366).
                let offset = if self.is_directional { position } else { position + view(simd, values, at) };
                let squared = offset.dot(offset);
                let inverse = inverse_length(squared);
                light = if self.is_directional { direction } else { offset * inverse };
                let distance = squared * inverse;
                angles[Angle::Distance as usize][at] = Lanes::of(distance * self.distance_scale + self.distance_bias);
            }
            let (normal, view) = (Vectors::load(simd, normal, at), Vectors::load(simd, unit_view, at));
            let light_normal = light.dot(normal);
            let half = view + light;
            let half_squared = half.dot(half);
            let half = half * inverse_length(half_squared);
            let normal_half = normal.dot(half);
            angles[Angle::LightNormal as usize][at] = Lanes::of(light_normal);
            angles[Angle::NormalHalf as usize][at] = Lanes::of(normal_half);
            if self.wants(Angle::ViewHalf) {
                angles[Angle::ViewHalf as usize][at] = Lanes::of(view.dot(half));
            }
            if self.wants(Angle::Spot) {
                angles[Angle::Spot as usize][at] = Lanes::of(light.dot(Vectors::splat(simd, self.spot_direction)));
            }
            if self.wants(Angle::CosPhi) {
                let on_surface = half - normal * normal_half;
                angles[Angle::CosPhi as usize][at] = Lanes::of(on_surface.dot(Vectors::load(simd, tangent, at)));
            }
            if self.is_geometric != [false; 2] {
                geometric[at] = Lanes::of(clamp(self.facing(light_normal) / half_squared, 0.0, 1.0));
            }
        }
    }
}
