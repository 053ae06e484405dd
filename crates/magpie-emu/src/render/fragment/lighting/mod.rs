//! Fragment lighting (documented: 3dbrew, GPU/Fragment Lighting; Kazakov and Ohbuchi, 2007).
//!
//! The chip has no lighting formula of its own beyond the diffuse term. For each light it finds a few cosines, looks
//! them up in tables that the program has filled, and multiplies the results. It is computed in `f32` here, because
//! the widths of the chip's intermediate values are not known.

mod config;
mod curve;
mod light;
mod vector;

use self::curve::{Angle, Cursor, Factor};
use self::light::Light;
use self::vector::Vectors;
use super::interpolate::Interpolated;
use crate::base::simd::*;
use crate::render::column::{Column, Span};
use crate::render::{color, semantic};

/// A factor that has no table.
static ONES: Column = Column::filled(1.0);

#[derive(Debug)]
pub struct Lighting {
    lights: Vec<Light>,
    ambient: [f32; 3],
    /// Whether Fresnel and shadows reach each colour's alpha.
    has_alpha: Colors<bool>,
    clamps_highlights: bool,
    bump: Option<Bump>,
    shadow: Option<Shadow>,
}

/// Something of each of the two colours that lighting gives.
#[derive(Clone, Copy, Debug, Default)]
struct Colors<T> {
    diffuse: T,
    specular: T,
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
pub struct LightingScratch {
    normal: [Column; 3],
    tangent: [Column; 3],
    unit_view: [Column; 3],
    /// From the fragment to the latest light.
    unit_light: [Column; 3],
    angles: [Column; Angle::COUNT],
    geometric: Column,
    factors: [Column; Factor::COUNT],
    cursor: Cursor,
    /// The red, green and blue of the lights so far.
    sums: Colors<[Column; 3]>,
}

impl LightingScratch {
    /// It passes through the stack, so a caller that inlined this would set up a huge frame at every call.
    #[inline(never)]
    pub fn boxed() -> Box<Self> {
        Box::default()
    }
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
        scratch: &mut LightingScratch,
        lit: &mut [Column],
    ) {
        dispatch!(level, simd => self.orient(simd, span, values, textures, scratch));
        for light in &self.lights {
            dispatch!(level, simd => light.measure(simd, span, values, scratch));
            scratch.cursor.forget();
            dispatch!(level, simd => for lookup in &light.lookups {
                scratch.cursor.find(simd, span, lookup.argument, &scratch.angles, light.is_two_sided);
                lookup.evaluate(simd, span, &scratch.cursor, &mut scratch.factors);
            });
            dispatch!(level, simd => self.accumulate(simd, span, light, textures, scratch));
        }
        dispatch!(level, simd => self.finish(simd, span, textures, scratch, lit));
    }

    /// Finds what is the same for every light.
    #[inline(always)]
    fn orient<S: Simd>(
        &self,
        simd: S,
        span: Span,
        values: &Interpolated,
        textures: &[Column],
        scratch: &mut LightingScratch,
    ) {
        let needs_tangent = self.lights.iter().any(|light| light.wants(Angle::CosPhi));
        let view = view(values);
        for at in span.vectors() {
            Vectors::load(simd, view, at).direction().store(&mut scratch.unit_view, at);
        }
        let quaternion: &[Column; 4] = values.vector(semantic::QUATERNION);
        for at in span.vectors() {
            let [x, y, z, w] = each!(axis => quaternion[axis][at].floats(simd));
            let mut normal = Vectors::splat(simd, [0.0, 0.0, 1.0]);
            let mut tangent = Vectors::splat(simd, [1.0, 0.0, 0.0]);
            match self.bump {
                Some(Bump::Normal { unit, keeps_z }) => normal = unpack(textures[unit][at].words(simd), keeps_z),
                Some(Bump::Tangent { unit }) => tangent = unpack(textures[unit][at].words(simd), true),
                None => {}
            }
            let normal = normal.rotated(Vectors([x, y, z]), w);
            normal.store(&mut scratch.normal, at);
            if needs_tangent {
                tangent.rotated(Vectors([x, y, z]), w).store(&mut scratch.tangent, at);
            }
            let view = Vectors::load(simd, &scratch.unit_view, at);
            scratch.angles[Angle::NormalView as usize][at] = Lanes::of(normal.dot(view));
            Vectors::splat(simd, self.ambient).store(&mut scratch.sums.diffuse, at);
            Vectors::splat(simd, [0.0; 3]).store(&mut scratch.sums.specular, at);
        }
    }

    /// Adds one light to the sums.
    #[inline(always)]
    fn accumulate<S: Simd>(
        &self,
        simd: S,
        span: Span,
        light: &Light,
        textures: &[Column],
        scratch: &mut LightingScratch,
    ) {
        let LightingScratch { angles, geometric, factors, sums, .. } = scratch;
        let factor_or = |factor: Factor, other| if light.has(factor) { &factors[factor as usize] } else { other };
        let [d0, d1, spot, distance, red] = [Factor::D0, Factor::D1, Factor::Spot, Factor::Distance, Factor::Red]
            .map(|factor| factor_or(factor, &ONES));
        // Green and blue follow red where they have no table.
        let reflection = [red, factor_or(Factor::Green, red), factor_or(Factor::Blue, red)];
        let (zero, one) = (Floats::splat(simd, 0.0), Floats::splat(simd, 1.0));
        // Copies stay in registers, where the light's own fields would be loaded again after each store.
        let Light { is_geometric, is_shadowed, diffuse: diffuse_color, specular: specular_colors, ambient, .. } =
            *light;

        for at in span.vectors() {
            let facing = light.facing(angles[Angle::LightNormal as usize][at].floats(simd));
            let attenuation = spot[at].floats(simd) * distance[at].floats(simd);
            let highlight =
                if self.clamps_highlights { facing.simd_eq(0.0).select(zero, attenuation) } else { attenuation };
            let (mut first, mut second) = (d0[at].floats(simd) * highlight, d1[at].floats(simd) * highlight);
            if is_geometric[0] {
                first *= geometric[at].floats(simd);
            }
            if is_geometric[1] {
                second *= geometric[at].floats(simd);
            }
            for (channel, reflection) in reflection.into_iter().enumerate() {
                let mut diffuse = facing * diffuse_color[channel];
                let mut specular = first * specular_colors[0][channel]
                    + second * reflection[at].floats(simd) * specular_colors[1][channel];
                if is_shadowed.diffuse || is_shadowed.specular {
                    let unshadowed = self.unshadowed(simd, textures, at, channel);
                    diffuse *= if is_shadowed.diffuse { unshadowed } else { one };
                    specular *= if is_shadowed.specular { unshadowed } else { one };
                }
                add_to(&mut sums.diffuse[channel][at], (diffuse + ambient[channel]) * attenuation);
                add_to(&mut sums.specular[channel][at], specular);
            }
        }
    }

    /// Turns the sums into colours.
    #[inline(always)]
    fn finish<S: Simd>(&self, simd: S, span: Span, textures: &[Column], scratch: &LightingScratch, lit: &mut [Column]) {
        let has_fresnel = self.lights.iter().any(|light| light.has(Factor::Fresnel));
        let shadow_dims_alpha = self.shadow.as_ref().is_some_and(|shadow| shadow.dims_alpha);
        let both = [(&scratch.sums.diffuse, self.has_alpha.diffuse), (&scratch.sums.specular, self.has_alpha.specular)];
        for (colors, (sums, has_alpha)) in lit.iter_mut().zip(both) {
            for at in span.vectors() {
                let mut alpha = Floats::splat(simd, 1.0);
                if has_alpha && has_fresnel {
                    alpha = scratch.factors[Factor::Fresnel as usize][at].floats(simd);
                }
                if has_alpha && shadow_dims_alpha {
                    alpha *= self.unshadowed(simd, textures, at, 3);
                }
                let Vectors([red, green, blue]) = Vectors::load(simd, sums, at);
                let channels = [red, green, blue, alpha];
                colors[at] = Lanes::of(color::pack(each!(channel => color::to_byte(channels[channel]))));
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

#[inline(always)]
fn add_to<S: Simd>(sum: &mut Lanes, term: Floats<S>) {
    *sum = Lanes::of(sum.floats(term.token()) + term);
}

/// From the fragment to the eye.
#[inline(always)]
fn view(values: &Interpolated) -> &[Column; 3] {
    values.vector(semantic::VIEW)
}

/// A bump map's texels as vectors. Unless z is kept, it is what gives them unit length.
#[inline(always)]
fn unpack<S: Simd>(texels: Words<S>, keeps_z: bool) -> Vectors<S> {
    let [x, y, z] = each!(axis in [0, 1, 2] => to_floats(color::channel(texels, axis)) * (2.0 / 255.0) - 1.0);
    Vectors([x, y, if keeps_z { z } else { at_least(-(x * x + y * y) + 1.0, 0.0).sqrt() }])
}
