//! Samples a texture for a queue of fragments: finds the texels, fetches them, and filters them.

mod fetch;
mod levels;
mod locate;

use std::sync::Arc;

use magpie_pica::register::*;

pub use self::levels::approximate_log2;
use super::projection::Projection;
use super::{Image, Mode};
use crate::base::registers::Registers;
use crate::base::simd::*;
use crate::render::color;
use crate::render::column::{Column, Span};
use crate::render::fragment::Interpolated;
use crate::render::semantic;

/// Filters weigh in these parts of a texel (assumed).
const PARTS: f32 = 256.0;

#[derive(Clone, Debug)]
pub struct Sampler {
    pub image: Arc<Image>,
    pub mode: Mode,
    pub coordinates: u8,
    pub divides_by_w: bool,
    pub magnifies_smoothly: bool,
    pub minifies_smoothly: bool,
    pub blends_levels: bool,
    pub level_bias: f32,
    pub level_range: [f32; 2],
    /// For a shadow texture, what is taken from a fragment's depth.
    shadow_bias: Option<u32>,
}

/// Columns for what is worked out on the way.
#[derive(Default)]
pub struct SamplerRoom {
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
    /// The share of the second mip level.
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
    pub fn new(registers: &Registers, unit: usize, mode: Mode, image: Arc<Image>) -> Self {
        let own = registers.instance(unit);
        let set = if unit == 2 && registers.flag(texunit_config::UNIT2_USES_TEXCOORD1) { 1 } else { unit };
        let last_level = (image.description.levels - 1) as f32;
        let is_orthographic = mode == Mode::Shadow && registers.flag(texunit0_shadow::ORTHOGRAPHIC);
        Self {
            image,
            mode,
            coordinates: semantic::TEXCOORD[set],
            divides_by_w: mode != Mode::Flat && !is_orthographic,
            magnifies_smoothly: own.flag(texunit_param::MAG_FILTER),
            minifies_smoothly: own.flag(texunit_param::MIN_FILTER),
            blends_levels: own.flag(texunit_param::MIP_FILTER) && last_level > 0.0,
            level_bias: own.float(texunit_lod::BIAS) / 256.0,
            level_range: [own.float(texunit_lod::MIN_LEVEL).min(last_level), last_level],
            shadow_bias: matches!(mode, Mode::Shadow | Mode::ShadowCube)
                .then(|| registers.get(texunit0_shadow::BIAS) << 1),
        }
    }

    /// A bit for each semantic that it reads.
    pub fn semantics(&self) -> u32 {
        0b11 << self.coordinates | u32::from(self.mode != Mode::Flat) << semantic::TEXCOORD0_W
    }

    #[inline(always)]
    pub fn needs_slopes(&self) -> bool {
        self.level_range[1] > 0.0 || self.magnifies_smoothly != self.minifies_smoothly
    }

    pub fn sample(&self, level: Level, span: Span, values: &Interpolated, room: &mut SamplerRoom, texels: &mut Column) {
        if self.mode != Mode::Flat {
            dispatch!(level, simd => self.project(simd, span, values, room));
        } else if self.needs_slopes() {
            dispatch!(level, simd => for at in span.vectors() {
                let slopes = each!(axis in [0, 1] => each!(step in [0, 1] => {
                    values.slopes(self.coordinates + axis as u8)[step][at].floats(simd)
                }));
                room.details[at] = Lanes::of(self.detail(slopes));
            });
        }
        if !self.needs_slopes() && !self.mode.is_cube() {
            dispatch!(level, simd => self.locate::<_, false>(simd, span, values, room));
            return self.fetch(level, span, &room.samples, &room.depths, texels);
        }
        let has_second_level = self.locate_in_level(level, span, values, room, 0.0);
        self.fetch(level, span, &room.samples, &room.depths, texels);
        if has_second_level {
            self.locate_in_level(level, span, values, room, 1.0);
            self.fetch(level, span, &room.samples, &room.depths, &mut room.second_level);
            dispatch!(level, simd => for at in span.vectors() {
                let [near, far] = each!(nth in [0, 1] => color::widen([&texels[at], &room.second_level[at]][nth].words(simd)));
                let share = color::doubled(room.shares[at].words(simd));
                texels[at] = Lanes::of(color::narrow(each!(half in [0, 1] => (near[half] << 8) + (far[half] - near[half]) * share + 128)));
            });
        }
    }

    #[inline(always)]
    fn project<S: Simd>(&self, simd: S, span: Span, values: &Interpolated, room: &mut SamplerRoom) {
        let semantics = [self.coordinates, self.coordinates + 1, semantic::TEXCOORD0_W];
        for at in span.vectors() {
            let coordinates = each!(axis in [0, 1, 2] => values.get(semantics[axis])[at].floats(simd));
            let projection = Projection::new(self.mode, coordinates);
            let [s, t, w] = projection.apply(coordinates);
            let scale = if self.divides_by_w { w.recip() } else { Floats::splat(simd, 1.0) };
            let point = [s * scale, t * scale];
            (room.projected[0][at], room.projected[1][at]) = (Lanes::of(point[0]), Lanes::of(point[1]));
            room.faces[at] = Lanes::of(projection.face(simd));
            let depth = truncate(clamp(w.abs(), 0.0, 1.0) * 0xFF_FFFF as f32);
            room.depths[at] = Lanes::of(depth.saturating_sub(self.shadow_bias.unwrap_or(0)));
            if self.needs_slopes() {
                let steps = each!(step in [0, 1] => {
                    projection.apply(each!(axis in [0, 1, 2] => values.slopes(semantics[axis])[step][at].floats(simd)))
                });
                room.details[at] = Lanes::of(self.detail(each!(axis in [0, 1] => each!(step in [0, 1] => {
                    let slope = steps[step][axis];
                    if self.divides_by_w { (slope - point[axis] * steps[step][2]) * scale } else { slope }
                }))));
            }
        }
    }

    /// Locates samples in the levels that [`Self::choose_levels`] gives, and returns what that does.
    fn locate_in_level(
        &self,
        level: Level,
        span: Span,
        values: &Interpolated,
        room: &mut SamplerRoom,
        step: f32,
    ) -> bool {
        let has_second_level = dispatch!(level, simd => self.choose_levels(simd, span, room, step));
        dispatch!(level, simd => self.locate::<_, true>(simd, span, values, room));
        has_second_level
    }
}
