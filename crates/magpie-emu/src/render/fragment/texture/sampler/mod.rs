//! Samples a texture for a queue of fragments.
//!
//! The work is a chain of short loops, each of which hands columns to the next. A draw runs only those that it needs:
//!
//! ```text
//! project   u, v and w to s and t, for cube maps, shadows and projections
//! detail    the slopes of s and t to a level of detail, for mipmaps or unlike filters
//! levels    that to a mip level's size and place in the image
//! locate    s and t, wrapped, to the index of a texel and the fractions past it
//! fetch     one load for each sample, and the filter
//! ```
//!
//! Trilinear filtering runs the last three again for the next level, and mixes the results. No step knows of texture
//! formats or of tiles, and the fetch knows nothing of edges: the [decoded image](super::image) has dealt with those.

mod fetch;
mod levels;
mod locate;

use std::sync::Arc;

use magpie_pica::register::choices::{Filter, TextureMode};
use magpie_pica::register::{texunit_config, texunit_lod, texunit_param, texunit0_shadow};

pub use self::levels::approximate_log2;
use self::levels::{Mip, Slopes};
use super::image::Image;
use super::projection::Projection;
use crate::base::registers::Registers;
use crate::base::simd::*;
use crate::render::color;
use crate::render::column::{Column, Span};
use crate::render::fragment::interpolate::Interpolated;
use crate::render::semantic;

/// Filters weigh in these parts of a texel (assumed).
const PARTS: f32 = 256.0;

#[derive(Clone, Debug)]
pub struct Sampler {
    pub image: Arc<Image>,
    pub mode: TextureMode,
    /// The semantic of u. That of v follows it.
    pub coordinates: u8,
    pub divides_by_w: bool,
    pub magnification: Filter,
    pub minification: Filter,
    pub blends_levels: bool,
    pub level_bias: f32,
    pub first_level: f32,
    pub last_level: f32,
    /// For a shadow texture, what is taken from a fragment's depth.
    shadow_bias: Option<u32>,
}

/// Columns for what is worked out on the way.
#[derive(Default)]
pub struct SamplerScratch {
    projected: [Column; 2],
    faces: Column,
    /// The depth that a shadow texture is compared with.
    depths: Column,
    /// The mip level, before it is limited to those that exist.
    details: Column,
    samples: Samples,
    /// For each sample, if they differ: the size of its level against the first's, and that level's last row.
    scales: Column,
    last_rows: Column,
    /// The share of the second mip level, in 256ths.
    shares: Column,
    second_level: Column,
}

/// Where samples fall.
#[derive(Default)]
struct Samples {
    /// The first of their two pairs.
    indices: Column,
    /// How far they are past it in 256ths: along s in the lowest byte, and along t in the next.
    fractions: Column,
}

impl Sampler {
    pub fn new(registers: &Registers, unit: usize, mode: TextureMode, image: Arc<Image>) -> Self {
        let own = registers.instance(unit);
        let set = if unit == 2 && registers.flag(texunit_config::UNIT2_USES_TEXCOORD1) { 1 } else { unit };
        let last_level = (image.description.levels - 1) as f32;
        let is_shadow = matches!(mode, TextureMode::Shadow | TextureMode::ShadowCube);
        let is_orthographic = mode == TextureMode::Shadow && registers.flag(texunit0_shadow::ORTHOGRAPHIC);
        Self {
            image,
            mode,
            coordinates: semantic::TEXCOORD[set],
            divides_by_w: mode != TextureMode::Flat && !is_orthographic,
            magnification: own.chosen(texunit_param::MAG_FILTER),
            minification: own.chosen(texunit_param::MIN_FILTER),
            blends_levels: own.chosen::<Filter>(texunit_param::MIP_FILTER) == Filter::Linear && last_level > 0.0,
            level_bias: own.float(texunit_lod::BIAS) / 256.0,
            first_level: own.float(texunit_lod::MIN_LEVEL).min(last_level),
            last_level,
            shadow_bias: is_shadow.then(|| registers.get(texunit0_shadow::BIAS) << 1),
        }
    }

    /// A bit for each semantic that it reads.
    pub fn semantics(&self) -> u32 {
        0b11 << self.coordinates | u32::from(self.mode != TextureMode::Flat) << semantic::TEXCOORD0_W
    }

    #[inline(always)]
    pub fn needs_slopes(&self) -> bool {
        self.last_level > 0.0 || self.magnification != self.minification
    }

    pub fn sample(
        &self,
        level: Level,
        span: Span,
        values: &Interpolated,
        scratch: &mut SamplerScratch,
        texels: &mut Column,
    ) {
        if self.mode != TextureMode::Flat {
            dispatch!(level, simd => self.project(simd, span, values, scratch));
        } else if self.needs_slopes() {
            dispatch!(level, simd => self.find_details(simd, span, values, &mut scratch.details));
        }
        if !self.needs_slopes() && !self.mode.is_cube() {
            dispatch!(level, simd => self.locate::<_, false>(simd, span, values, scratch));
            return self.fetch(level, span, &scratch.samples, &scratch.depths, texels);
        }
        let has_second_level = self.locate_in_level(level, span, values, scratch, Mip::First);
        self.fetch(level, span, &scratch.samples, &scratch.depths, texels);
        if has_second_level {
            self.locate_in_level(level, span, values, scratch, Mip::Second);
            self.fetch(level, span, &scratch.samples, &scratch.depths, &mut scratch.second_level);
            dispatch!(level, simd => mix_levels(simd, span, &scratch.second_level, &scratch.shares, texels));
        }
    }

    /// Finds each sample's s and t, its face, its depth for a shadow and, if that is needed, its level of detail.
    #[inline(always)]
    fn project<S: Simd>(&self, simd: S, span: Span, values: &Interpolated, scratch: &mut SamplerScratch) {
        let semantics = [self.coordinates, self.coordinates + 1, semantic::TEXCOORD0_W];
        for at in span.vectors() {
            let coordinates = each!(axis in [0, 1, 2] => values.get(semantics[axis])[at].floats(simd));
            let projection = Projection::new(self.mode, coordinates);
            let [s, t, w] = projection.apply(coordinates);
            let scale = if self.divides_by_w { w.recip() } else { Floats::splat(simd, 1.0) };
            let (s, t) = (s * scale, t * scale);
            scratch.projected[0][at] = Lanes::of(s);
            scratch.projected[1][at] = Lanes::of(t);
            scratch.faces[at] = Lanes::of(projection.face(simd));
            let depth = truncate(clamp(w.abs(), 0.0, 1.0) * 0xFF_FFFF as f32);
            scratch.depths[at] = Lanes::of(depth.saturating_sub(self.shadow_bias.unwrap_or(0)));
            if self.needs_slopes() {
                let [per_x, per_y] = each!(step in [0, 1] => {
                    let slopes = each!(axis in [0, 1, 2] => values.slopes(semantics[axis])[step][at].floats(simd));
                    let [of_s, of_t, of_w] = projection.apply(slopes);
                    // A division by w brings in the quotient rule.
                    if self.divides_by_w { [(of_s - s * of_w) * scale, (of_t - t * of_w) * scale] } else { [of_s, of_t] }
                });
                let slopes = Slopes { of_s: [per_x[0], per_y[0]], of_t: [per_x[1], per_y[1]] };
                scratch.details[at] = Lanes::of(self.detail(slopes));
            }
        }
    }

    /// Locates the samples in one of their mip levels, and says whether any has a share in the second.
    fn locate_in_level(
        &self,
        level: Level,
        span: Span,
        values: &Interpolated,
        scratch: &mut SamplerScratch,
        mip: Mip,
    ) -> bool {
        let has_second_level = dispatch!(level, simd => self.choose_levels(simd, span, scratch, mip));
        dispatch!(level, simd => self.locate::<_, true>(simd, span, values, scratch));
        has_second_level
    }
}

/// Moves `texels` towards those of the `second` level by their `shares`, and rounds once (assumed).
#[inline(always)]
fn mix_levels<S: Simd>(simd: S, span: Span, second: &Column, shares: &Column, texels: &mut Column) {
    for at in span.vectors() {
        let (near, far) = (color::widen(texels[at].words(simd)), color::widen(second[at].words(simd)));
        let share = color::doubled(shares[at].words(simd));
        let mixed = each!(half in [0, 1] => (near[half] << 8) + (far[half] - near[half]) * share + 128);
        texels[at] = Lanes::of(color::narrow(mixed));
    }
}
