//! Samples a texture for a queue of fragments: finds the texels, fetches them, and filters them.

use std::sync::Arc;

use fearless_simd::u16x32;
use magpie_pica::register::*;

use super::description::Wrap;
use super::projection::Projection;
use super::{Image, Mode};
use crate::color;
use crate::fragment::{Column, Interpolated, Span};
use crate::lanes::*;
use crate::registers::Registers;
use crate::vertex::semantic;

/// Filters weigh in these parts of a texel (assumed).
const PARTS: f32 = 256.0;

#[derive(Debug)]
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
    indices: Column,
    /// How far the sample is past its first texel in s and in t, in 256ths and [`color::doubled`].
    fractions: [Column; 2],
    /// The share of the second mip level.
    shares: Column,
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
        let has_second_level = self.sample_level(level, span, values, room, 0.0, texels);
        if has_second_level {
            let mut second_level = Column::default();
            self.sample_level(level, span, values, room, 1.0, &mut second_level);
            dispatch!(level, simd => for at in span.vectors() {
                let [near, far] = [color::widen(texels[at].words(simd)), color::widen(second_level[at].words(simd))];
                let share = color::doubled(room.shares[at].words(simd));
                texels[at] = Lanes::of(color::narrow(each!(half in [0, 1] => (near[half] << 8) + (far[half] - near[half]) * share + 128)));
            });
        }
    }

    /// Samples the nearer mip level or, with a `step` of one, the next. Says whether that one has any share.
    fn sample_level(
        &self,
        level: Level,
        span: Span,
        values: &Interpolated,
        room: &mut SamplerRoom,
        step: f32,
        texels: &mut Column,
    ) -> bool {
        let has_second_level = if self.needs_slopes() || self.mode.is_cube() {
            dispatch!(level, simd => self.locate::<_, true>(simd, span, values, room, step))
        } else {
            dispatch!(level, simd => self.locate::<_, false>(simd, span, values, room, step))
        };
        if self.shadow_bias.is_some() {
            dispatch!(level, simd => self.filter::<_, true>(simd, span, room, texels));
        } else if self.magnifies_smoothly || self.minifies_smoothly {
            dispatch!(level, simd => self.filter::<_, false>(simd, span, room, texels));
        } else {
            let (image, length) = (self.image.texels(), span.vectors().len() * LANES);
            let nearest = &image[self.image.stride()..];
            for (texel, &index) in texels.words_mut().iter_mut().zip(&room.indices.words()[..length]) {
                *texel = nearest[index as usize];
            }
        }
        has_second_level
    }

    /// log₂ of the longest step in texels (assumed).
    #[inline(always)]
    fn detail<S: Simd>(&self, slopes: [[Floats<S>; 2]; 2]) -> Floats<S> {
        let size = [self.image.description.width as f32, self.image.description.height as f32];
        // Sizes order as their bits do, which leaves NaN no say in which is greatest.
        let [along_s, along_t] = each!(axis in [0, 1] => {
            (Floats::from_bits(slopes[axis][0].abs().to_bits().max(slopes[axis][1].abs().to_bits())) * size[axis]).abs().to_bits()
        });
        approximate_log2(Floats::from_bits(along_s.max(along_t).min(f32::MAX.to_bits()))) + self.level_bias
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

    /// Finds each sample's place in the image: the first texel of its row at greater t. Says whether a second level
    /// has any share. `IS_LAYERED` is false if every sample takes the same filter, level and face.
    #[inline(always)]
    fn locate<S: Simd, const IS_LAYERED: bool>(
        &self,
        simd: S,
        span: Span,
        values: &Interpolated,
        room: &mut SamplerRoom,
        step: f32,
    ) -> bool {
        let (description, stride) = (&self.image.description, self.image.stride() as u32);
        let (size, wraps) = ([description.width as f32, description.height as f32], description.wraps);
        let face_rows = if self.mode.is_cube() { self.image.rows_of(description.levels) as f32 } else { 0.0 };
        let coordinates = each!(axis in [0, 1] => match self.mode {
            Mode::Flat => values.get(self.coordinates + axis as u8),
            _ => &room.projected[axis],
        });
        // The frame adds a texel, and a smooth sample starts half a texel early.
        let filter = |is_smooth: bool| if is_smooth { (PARTS / 2.0, 0xFF) } else { (PARTS, 0) };
        let filters = [filter(self.magnifies_smoothly), filter(self.minifies_smoothly)];
        let least_minified = if self.level_range[0] > 0.0 { f32::MIN } else { 0.0 };
        let rounding = if self.blends_levels { step } else { 0.499 };
        let mut any_share = Words::splat(simd, 0);
        for at in span.vectors() {
            let (mut start, mut fraction_bits) = (Floats::splat(simd, filters[0].0), Words::splat(simd, filters[0].1));
            let (mut scale, mut last_row) = (Floats::splat(simd, 1.0), Floats::splat(simd, size[1] + 1.0));
            if IS_LAYERED && self.needs_slopes() {
                let detail = room.details[at].floats(simd);
                if filters[0].1 != filters[1].1 {
                    let is_minified = detail.simd_gt(least_minified);
                    start = is_minified.select(Floats::splat(simd, filters[1].0), start);
                    fraction_bits = is_minified.select(Words::splat(simd, filters[1].1), fraction_bits);
                }
                let exact = detail.clamp(self.level_range[0], self.level_range[1]);
                let mip = truncate((exact + rounding).min(self.level_range[1]));
                let share = truncate(exact * PARTS) & 0xFF;
                (room.shares[at], any_share) = (Lanes::of(share), any_share | share);
                scale = Floats::from_bits(Words::splat(simd, 1f32.to_bits()) - (mip << 23));
                last_row = scale * -size[1] + to_floats(mip + mip) + (2.0 * size[1] + 1.0);
            }
            if IS_LAYERED && face_rows > 0.0 {
                last_row += room.faces[at].floats(simd) * face_rows;
            }
            let [s, t] = each!(axis in [0, 1] => {
                let length = scale * (size[axis] * PARTS);
                let wrapped = wrap(wraps[axis], coordinates[axis][at].floats(simd), length, start);
                let fixed = truncate(clamp(wrapped * length + start, 0.0, length + PARTS));
                room.fractions[axis][at] = Lanes::of(color::doubled(fixed & fraction_bits));
                fixed >> 8
            });
            room.indices[at] = Lanes::of((truncate(last_row) - t) * stride + s);
        }
        self.blends_levels && !any_share.simd_eq(0).all_true()
    }

    /// Weighs the four texels of each sample, in 256ths that always add up to one, and rounds once (assumed).
    #[inline(always)]
    fn filter<S: Simd, const IS_SHADOW: bool>(&self, simd: S, span: Span, room: &SamplerRoom, texels: &mut Column) {
        // Views of one length, so that one check serves both rows of a sample.
        let lesser_rows = &self.image.texels()[self.image.stride()..];
        let rows = [lesser_rows, &self.image.texels()[..lesser_rows.len()]];
        for at in span.vectors() {
            let [across, down] = each!(axis in [0, 1] => room.fractions[axis][at].words(simd).bitcast::<u16x32<S>>());
            let far = (across * down + 128) >> 8;
            let weights = [[far - across - down + 256, across - far], [down - far, far]];
            let mut sums = [u16x32::splat(simd, 128); 2];
            each!(row in [0, 1] => {
                let pairs = gather_pairs(simd, &room.indices[at], #[inline(always)] |index| {
                    bytemuck::pod_read_unaligned(bytemuck::cast_slice(&rows[row][index..index + 2]))
                });
                each!(column in [0, 1] => {
                    let texel = if IS_SHADOW { light_past(pairs[column], room.depths[at].words(simd)) } else { pairs[column] };
                    let texel = color::widen(texel);
                    sums = each!(half in [0, 1] => sums[half] + texel[half] * weights[row][column]);
                })
            });
            texels[at] = Lanes::of(color::narrow(sums));
        }
    }
}

/// Brings a coordinate into 0 to 1, or leaves it for the frame to clamp.
#[inline(always)]
fn wrap<S: Simd>(mode: Wrap, coordinate: Floats<S>, length: Floats<S>, start: Floats<S>) -> Floats<S> {
    match mode {
        Wrap::Edge | Wrap::Border => coordinate,
        Wrap::Repeat => coordinate - coordinate.floor(),
        Wrap::Mirror => (coordinate - (coordinate * 0.5 + 0.5).floor() * 2.0).abs(),
        // A smooth sample across a seam must land on the frame that repeats, which is the one before the texture.
        Wrap::RepeatThenEdge | Wrap::RepeatThenBorder => {
            coordinate - clamp((coordinate + (-start + PARTS) / length).floor(), f32::MIN, 0.0)
        }
    }
}

/// The light that a shadow map's texel leaves to a fragment at `depth`, in every channel.
#[inline(always)]
fn light_past<S: Simd>(texel: Words<S>, depth: Words<S>) -> Words<S> {
    (texel.swap_bytes() >> 8).simd_gt(depth).select(color::grey(texel >> 24), Words::splat(texel.token(), 0))
}

/// log₂ of a value that is not negative: exact at powers of two, and within 0.008 between them.
#[inline(always)]
pub fn approximate_log2<S: Simd>(value: Floats<S>) -> Floats<S> {
    let mantissa = to_floats(value.to_bits() & 0x7F_FFFF) * (1.0 / (1 << 23) as f32);
    to_floats((value.to_bits() >> 23) - 127) + mantissa + mantissa * (-mantissa + 1.0) * 0.3466
}
