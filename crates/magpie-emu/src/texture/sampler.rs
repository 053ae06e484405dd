//! Samples a texture for a queue of fragments: finds the texels, fetches them, and filters them.

use std::sync::Arc;

use magpie_pica::register::*;

use super::description::Wrap;
use super::pairs::{self, exchange};
use super::projection::Projection;
use super::{Image, Mode};
use crate::color;
use crate::column::{Column, Span};
use crate::fragment::Interpolated;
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

    /// Locates samples in the nearer mip level or, with a `step` of one, the next. Says whether that has any share.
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

    #[inline(always)]
    fn choose_levels<S: Simd>(&self, simd: S, span: Span, room: &mut SamplerRoom, step: f32) -> bool {
        let (description, [least, most]) = (&self.image.description, self.level_range);
        let (height, rounding) = (description.height as f32, if self.blends_levels { step } else { 0.499 });
        if !self.needs_slopes() {
            room.details.fill(span, 0);
        }
        let mut any_share = Words::splat(simd, 0);
        for at in span.vectors() {
            let exact = clamp(room.details[at].floats(simd), least, most);
            let mip = truncate((exact + rounding).min(most));
            let scale = Floats::from_bits(Words::splat(simd, 1f32.to_bits()) - (mip << 23));
            let last_row = truncate(scale * -height + (2.0 * height + 1.0)) + mip + mip;
            (room.scales[at], room.last_rows[at]) = (Lanes::of(scale), Lanes::of(last_row));
            if self.blends_levels {
                let share = truncate(exact * PARTS) & 0xFF;
                (room.shares[at], any_share) = (Lanes::of(share), any_share | share);
            }
        }
        if self.mode.is_cube() {
            let face_rows = self.image.rows_of(description.levels) as f32;
            for at in span.vectors() {
                room.last_rows[at] =
                    Lanes::of(room.last_rows[at].words(simd) + truncate(room.faces[at].floats(simd) * face_rows));
            }
        }
        !any_share.simd_eq(0).all_true()
    }

    /// Finds each sample's first pair. `IS_LAYERED` is false if all take the same filter, level and face.
    #[inline(always)]
    fn locate<S: Simd, const IS_LAYERED: bool>(
        &self,
        simd: S,
        span: Span,
        values: &Interpolated,
        room: &mut SamplerRoom,
    ) {
        let (description, stride) = (&self.image.description, self.image.stride() as u32);
        let (sizes, wraps) = ([description.width as f32 * PARTS, description.height as f32 * PARTS], description.wraps);
        let coordinates = each!(axis in [0, 1] => match self.mode {
            Mode::Flat => values.get(self.coordinates + axis as u8),
            _ => &room.projected[axis],
        });
        let (starts, last_row) =
            ([self.magnifies_smoothly, self.minifies_smoothly].map(start), description.height as u32 + 1);
        let least_minified = if self.level_range[0] > 0.0 { f32::MIN } else { 0.0 };
        macro_rules! locate_each {
            ($wraps:expr, $filters_differ:expr) => {
                for at in span.vectors() {
                    let mut start = Floats::splat(simd, starts[0]);
                    if $filters_differ {
                        let is_minified = room.details[at].floats(simd).simd_gt(least_minified);
                        start = is_minified.select(Floats::splat(simd, starts[1]), start);
                    }
                    let [s, t] = each!(axis in [0, 1] => {
                        let length = if IS_LAYERED { room.scales[at].floats(simd) * sizes[axis] } else { Floats::splat(simd, sizes[axis]) };
                        let wrapped = wrap($wraps[axis], coordinates[axis][at].floats(simd), length, start);
                        truncate(clamp(wrapped * length + start, 0.0, length + PARTS))
                    });
                    let last_row = if IS_LAYERED { room.last_rows[at].words(simd) } else { Words::splat(simd, last_row) };
                    room.samples.indices[at] = Lanes::of((last_row - (t >> 8)) * stride + (s >> 8));
                    let fractions = s & 0xFF | t << 8;
                    let is_nearest = start.simd_eq(PARTS).to_vector().cast_unsigned();
                    room.samples.fractions[at] = Lanes::of(if $filters_differ { fractions & !is_nearest } else { fractions });
                }
            };
        }
        // The usual samplers each get a loop in which nothing is asked twice.
        match (wraps, starts[0] != starts[1]) {
            ([Wrap::Edge, Wrap::Edge], false) => locate_each!([Wrap::Edge; 2], false),
            ([Wrap::Repeat, Wrap::Repeat], false) => locate_each!([Wrap::Repeat; 2], false),
            (_, filters_differ) => locate_each!(wraps, IS_LAYERED && filters_differ),
        }
    }

    fn fetch(&self, level: Level, span: Span, samples: &Samples, depths: &Column, texels: &mut Column) {
        let (image, mask) = (self.image.pairs(), self.image.index_mask());
        let is_smooth = self.magnifies_smoothly || self.minifies_smoothly;
        macro_rules! filter_each {
            (|$simd:ident, $at:ident, $column:ident| $seen:expr, $fraction_bits:expr) => {
                dispatch!(level, $simd => {
                    let (length, samples, texels) = (mask as usize + 1, samples, &mut *texels);
                    // Views of one length, so that the mask stands for every check.
                    let (lefts, rights) = (&image[..length], &image[1..][..length]);
                    for $at in span.vectors() {
                        let [a, b, c, d] = gathered!(gather_quads, $simd, lane => {
                            let index = samples.indices[$at].0[lane] as usize & (length - 1);
                            bytemuck::cast([lefts[index], rights[index]])
                        });
                        let columns = each!(nth in [0, 1] => {
                            let $column = [[a, b], [c, d]][nth];
                            $seen
                        });
                        let fractions = samples.fractions[$at].words($simd) & $fraction_bits;
                        texels[$at] = Lanes::of(pairs::filter(columns, fractions, fractions >> 8));
                    }
                })
            };
        }
        if self.shadow_bias.is_some() {
            filter_each!(
                |simd, at, column| light_past(column, depths[at].words(simd)),
                if is_smooth { u32::MAX } else { 0 }
            );
        } else if is_smooth {
            filter_each!(|simd, at, column| column, u32::MAX);
        } else {
            dispatch!(level, simd => {
                let image = &image[..mask as usize + 1];
                for at in span.vectors() {
                    let pairs = gathered!(gather_pairs, simd, lane => image[samples.indices[at].0[lane] as usize & (image.len() - 1)]);
                    texels[at] = Lanes::of(exchange(pairs)[0]);
                }
            });
        }
    }
}

/// The frame adds a texel, and a smooth sample starts half a texel early.
#[inline(always)]
fn start(is_smooth: bool) -> f32 {
    if is_smooth { PARTS / 2.0 } else { PARTS }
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

/// The light that a pair of a shadow map leaves to a fragment at `depth`, in every channel.
#[inline(always)]
fn light_past<S: Simd>(pair: [Words<S>; 2], depth: Words<S>) -> [Words<S>; 2] {
    let texels = exchange(pair);
    exchange(each!(at in [0, 1] => {
        let is_lit = (texels[at].swap_bytes() >> 8).simd_gt(depth);
        is_lit.select(color::grey(texels[at] >> 24), Words::splat(depth.token(), 0))
    }))
}

/// log₂ of a value that is not negative: exact at powers of two, and within 0.008 between them.
#[inline(always)]
pub fn approximate_log2<S: Simd>(value: Floats<S>) -> Floats<S> {
    let mantissa = to_floats(value.to_bits() & 0x7F_FFFF) * (1.0 / (1 << 23) as f32);
    to_floats((value.to_bits() >> 23) - 127) + mantissa + mantissa * (-mantissa + 1.0) * 0.3466
}
