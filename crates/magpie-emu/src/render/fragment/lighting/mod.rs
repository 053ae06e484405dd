//! Fragment lighting (documented: 3dbrew, GPU/Fragment Lighting; Kazakov and Ohbuchi, 2007).
//!
//! It is computed in `f32`, because the widths of the chip's intermediate values are not known.

mod config;
mod curve;
mod vector;

use self::curve::{Angle, Cursor, Lookup};
use self::vector::{Vectors, inverse_length};
use super::Interpolated;
use crate::base::simd::*;
use crate::render::color;
use crate::render::column::{Column, Span};
use crate::render::semantic;

/// The columns that take the results of a light's tables.
mod factor {
    pub const D0: usize = 0;
    pub const D1: usize = 1;
    /// Green and blue come next, and follow red where they have no table.
    pub const RED: usize = 2;
    pub const SPOT: usize = 5;
    pub const DISTANCE: usize = 6;
    pub const FRESNEL: usize = 7;
    pub const COUNT: usize = 8;
}

#[derive(Debug)]
pub struct Lighting {
    lights: Vec<Light>,
    ambient: [f32; 3],
    /// Whether Fresnel and shadows reach the alpha of the diffuse and of the specular colour.
    lit_alphas: [bool; 2],
    clamps_highlights: bool,
    bump: Option<Bump>,
    shadow: Option<Shadow>,
}

/// A factor that has no table.
static ONES: Column = Column::filled(1.0);

#[derive(Debug)]
struct Light {
    position: [f32; 3],
    is_directional: bool,
    is_two_sided: bool,
    geometric: [bool; 2],
    ambient: [f32; 3],
    diffuse: [f32; 3],
    specular: [[f32; 3]; 2],
    spot_direction: [f32; 3],
    lookups: Vec<Lookup>,
    /// A bit for each angle that those take, and for each factor that they give.
    angles: u8,
    factors: u8,
    distance_scale: f32,
    distance_bias: f32,
    /// Whether shadows dim its diffuse and its specular light.
    shadowed: [bool; 2],
}

#[derive(Clone, Copy, Debug)]
enum Bump {
    Normal { unit: usize, keeps_z: bool },
    Tangent { unit: usize },
}

#[derive(Debug)]
struct Shadow {
    unit: usize,
    is_inverted: bool,
    dims_alpha: bool,
}

/// Columns for what is worked out on the way.
#[derive(Default)]
pub struct Room {
    normal: [Column; 3],
    tangent: [Column; 3],
    /// Of unit length.
    view: [Column; 3],
    angles: [Column; Angle::COUNT],
    geometric: Column,
    factors: [Column; factor::COUNT],
    cursor: Cursor,
    /// Diffuse and specular.
    sums: [[Column; 3]; 2],
}

impl Lighting {
    pub fn reads_texture(&self, texture: usize) -> bool {
        matches!(self.bump, Some(Bump::Normal { unit, .. } | Bump::Tangent { unit }) if unit == texture)
            || self.shadow.as_ref().is_some_and(|shadow| shadow.unit == texture)
    }

    /// Fills the two columns of `lit` with the diffuse and the specular colour.
    pub fn apply(
        &self,
        level: Level,
        span: Span,
        values: &Interpolated,
        textures: &[Column],
        room: &mut Room,
        lit: &mut [Column],
    ) {
        dispatch!(level, simd => self.orient(simd, span, values, textures, room));
        for light in &self.lights {
            dispatch!(level, simd => light.measure(simd, span, values, room));
            room.cursor.forget();
            dispatch!(level, simd => for lookup in &light.lookups {
                room.cursor.find(simd, span, lookup, &room.angles, light.is_two_sided);
                lookup.evaluate(simd, span, &room.cursor, &mut room.factors);
            });
            dispatch!(level, simd => self.accumulate(simd, span, light, textures, room));
        }
        dispatch!(level, simd => self.finish(simd, span, textures, room, lit));
    }

    /// Finds what is the same for every light.
    #[inline(always)]
    fn orient<S: Simd>(&self, simd: S, span: Span, values: &Interpolated, textures: &[Column], room: &mut Room) {
        let needs_tangent = self.lights.iter().any(|light| light.angles >> Angle::CosPhi as u8 & 1 != 0);
        for at in span.vectors() {
            let [x, y, z, w] = each!(axis => values.get(semantic::QUATERNION + axis as u8)[at].floats(simd));
            let (mut normal, mut tangent) =
                (Vectors::splat(simd, [0.0, 0.0, 1.0]), Vectors::splat(simd, [1.0, 0.0, 0.0]));
            match self.bump {
                Some(Bump::Normal { unit, keeps_z }) => {
                    normal = unpack_vectors(textures[unit][at].words(simd), keeps_z)
                }
                Some(Bump::Tangent { unit }) => tangent = unpack_vectors(textures[unit][at].words(simd), true),
                None => {}
            }
            let normal = normal.rotated(Vectors([x, y, z]), w);
            normal.store(&mut room.normal, at);
            if needs_tangent {
                tangent.rotated(Vectors([x, y, z]), w).store(&mut room.tangent, at);
            }
            let view = view(simd, values, at);
            let view = view * inverse_length(view.dot(view));
            view.store(&mut room.view, at);
            room.angles[Angle::NormalView as usize][at] = Lanes::of(normal.dot(view));
            Vectors::splat(simd, self.ambient).store(&mut room.sums[0], at);
            Vectors::splat(simd, [0.0; 3]).store(&mut room.sums[1], at);
        }
    }

    /// Adds one light to the sums.
    #[inline(always)]
    fn accumulate<S: Simd>(&self, simd: S, span: Span, light: &Light, textures: &[Column], room: &mut Room) {
        let (zero, one) = (Floats::splat(simd, 0.0), Floats::splat(simd, 1.0));
        let factor_or = |which: usize, other| if light.has(which) { &room.factors[which] } else { other };
        let red = factor_or(factor::RED, &ONES);
        let factors: [_; factor::FRESNEL] = std::array::from_fn(|which| {
            factor_or(which, if (factor::RED..factor::SPOT).contains(&which) { red } else { &ONES })
        });
        for at in span.vectors() {
            let [d0, d1, spot, distance] =
                each!(nth => factors[[factor::D0, factor::D1, factor::SPOT, factor::DISTANCE][nth]][at].floats(simd));
            let facing = light.facing(room.angles[Angle::LightNormal as usize][at].floats(simd));
            let attenuation = spot * distance;
            let highlight =
                if self.clamps_highlights { facing.simd_eq(0.0).select(zero, attenuation) } else { attenuation };
            let [d0, d1] = each!(nth in [0, 1] => {
                let strength = [d0, d1][nth] * highlight;
                if light.geometric[nth] { strength * room.geometric[at].floats(simd) } else { strength }
            });
            for channel in 0..3 {
                let mut diffuse = facing * light.diffuse[channel];
                let mut specular = d0 * light.specular[0][channel]
                    + d1 * factors[factor::RED + channel][at].floats(simd) * light.specular[1][channel];
                if light.shadowed != [false; 2] {
                    let unshadowed = self.unshadowed(simd, textures, at, channel);
                    diffuse *= if light.shadowed[0] { unshadowed } else { one };
                    specular *= if light.shadowed[1] { unshadowed } else { one };
                }
                let [diffuse_sum, specular_sum] = &mut room.sums;
                let diffuse = (diffuse + light.ambient[channel]) * attenuation;
                diffuse_sum[channel][at] = Lanes::of(diffuse_sum[channel][at].floats(simd) + diffuse);
                specular_sum[channel][at] = Lanes::of(specular_sum[channel][at].floats(simd) + specular);
            }
        }
    }

    #[inline(always)]
    fn finish<S: Simd>(&self, simd: S, span: Span, textures: &[Column], room: &Room, lit: &mut [Column]) {
        let has_fresnel = self.lights.iter().any(|light| light.has(factor::FRESNEL));
        for ((colors, sums), has_alpha) in lit.iter_mut().zip(&room.sums).zip(self.lit_alphas) {
            for at in span.vectors() {
                let mut alpha = Floats::splat(simd, 1.0);
                if has_alpha && has_fresnel {
                    alpha = room.factors[factor::FRESNEL][at].floats(simd);
                }
                if has_alpha && self.shadow.as_ref().is_some_and(|shadow| shadow.dims_alpha) {
                    alpha *= self.unshadowed(simd, textures, at, 3);
                }
                let Vectors([red, green, blue]) = Vectors::load(simd, sums, at);
                colors[at] = Lanes::of(color::pack(each!(nth => color::to_byte([red, green, blue, alpha][nth]))));
            }
        }
    }

    /// How much of a channel the shadow lets through.
    #[inline(always)]
    fn unshadowed<S: Simd>(&self, simd: S, textures: &[Column], at: usize, channel: usize) -> Floats<S> {
        let Some(shadow) = &self.shadow else { return Floats::splat(simd, 1.0) };
        let texel = textures[shadow.unit][at].words(simd);
        to_floats(color::channel(if shadow.is_inverted { !texel } else { texel }, channel)) * (1.0 / 255.0)
    }
}

impl Light {
    #[inline(always)]
    fn has(&self, factor: usize) -> bool {
        self.factors >> factor & 1 != 0
    }

    #[inline(always)]
    fn facing<S: Simd>(&self, light_normal: Floats<S>) -> Floats<S> {
        at_least(if self.is_two_sided { light_normal.abs() } else { light_normal }, 0.0)
    }

    /// Finds the angles that are wanted.
    #[inline(always)]
    fn measure<S: Simd>(&self, simd: S, span: Span, values: &Interpolated, room: &mut Room) {
        let wants = |angle: Angle| self.angles >> angle as u8 & 1 != 0;
        let position = Vectors::splat(simd, self.position);
        let direction = position * inverse_length(position.dot(position));
        for at in span.vectors() {
            let mut light = direction;
            if !self.is_directional || wants(Angle::Distance) {
                let offset = position + view(simd, values, at);
                let squared = offset.dot(offset);
                let inverse = inverse_length(squared);
                light = if self.is_directional { direction } else { offset * inverse };
                room.angles[Angle::Distance as usize][at] =
                    Lanes::of(squared * inverse * self.distance_scale + self.distance_bias);
            }
            let (normal, view) = (Vectors::load(simd, &room.normal, at), Vectors::load(simd, &room.view, at));
            let light_normal = light.dot(normal);
            let half = view + light;
            let half_squared = half.dot(half);
            let half = half * inverse_length(half_squared);
            let normal_half = normal.dot(half);
            room.angles[Angle::LightNormal as usize][at] = Lanes::of(light_normal);
            room.angles[Angle::NormalHalf as usize][at] = Lanes::of(normal_half);
            if wants(Angle::ViewHalf) {
                room.angles[Angle::ViewHalf as usize][at] = Lanes::of(view.dot(half));
            }
            if wants(Angle::Spot) {
                room.angles[Angle::Spot as usize][at] = Lanes::of(light.dot(Vectors::splat(simd, self.spot_direction)));
            }
            if wants(Angle::CosPhi) {
                let tangent = Vectors::load(simd, &room.tangent, at);
                room.angles[Angle::CosPhi as usize][at] = Lanes::of((half - normal * normal_half).dot(tangent));
            }
            if self.geometric != [false; 2] {
                room.geometric[at] = Lanes::of(clamp(self.facing(light_normal) / half_squared, 0.0, 1.0));
            }
        }
    }
}

/// From the fragment to the eye.
#[inline(always)]
fn view<S: Simd>(simd: S, values: &Interpolated, at: usize) -> Vectors<S> {
    Vectors(each!(axis in [0, 1, 2] => values.get(semantic::VIEW + axis as u8)[at].floats(simd)))
}

/// A bump map's texels as vectors. Unless z is kept, it is what gives them unit length.
#[inline(always)]
fn unpack_vectors<S: Simd>(texels: Words<S>, keeps_z: bool) -> Vectors<S> {
    let [x, y, z] = each!(axis in [0, 1, 2] => to_floats(color::channel(texels, axis)) * (2.0 / 255.0) - 1.0);
    Vectors([x, y, if keeps_z { z } else { at_least(-(x * x + y * y) + 1.0, 0.0).sqrt() }])
}
