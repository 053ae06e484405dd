//! From texture coordinates to places in an image.

use super::{PARTS, Sampler, SamplerRoom};
use crate::base::simd::*;
use crate::render::column::Span;
use crate::render::fragment::Interpolated;
use crate::render::fragment::texture::{Mode, Wrap};

impl Sampler {
    /// Finds each sample's first pair. `IS_LAYERED` is false if all take the same filter, level and face.
    #[inline(always)]
    pub(super) fn locate<S: Simd, const IS_LAYERED: bool>(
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
