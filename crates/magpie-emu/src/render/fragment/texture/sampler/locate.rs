//! From texture coordinates to places in an image.

use magpie_pica::register::choices::{Filter, TextureMode, Wrap};

use super::{PARTS, Sampler, SamplerScratch};
use crate::base::simd::*;
use crate::render::column::{Column, Span};
use crate::render::fragment::interpolate::Interpolated;

/// What a loop may take as known. Passed as a constant, it leaves the loop no choice to make.
#[derive(Clone, Copy)]
struct Case {
    wraps: [Wrap; 2],
    /// Whether the filter depends on each sample's level of detail.
    filters_differ: bool,
}

const CLAMPED: Case = Case { wraps: [Wrap::ClampToEdge; 2], filters_differ: false };
const REPEATED: Case = Case { wraps: [Wrap::Repeat; 2], filters_differ: false };

impl Sampler {
    /// Finds each sample's first pair. `IS_LAYERED` is false if all take the same filter, level and face.
    #[inline(always)]
    pub(super) fn locate<S: Simd, const IS_LAYERED: bool>(
        &self,
        simd: S,
        span: Span,
        values: &Interpolated,
        scratch: &mut SamplerScratch,
    ) {
        let filters_differ = IS_LAYERED && self.magnification != self.minification;
        match (self.image.description.wraps, filters_differ) {
            ([Wrap::ClampToEdge, Wrap::ClampToEdge], false) => {
                self.locate_as::<S, IS_LAYERED>(simd, span, values, scratch, CLAMPED)
            }
            ([Wrap::Repeat, Wrap::Repeat], false) => {
                self.locate_as::<S, IS_LAYERED>(simd, span, values, scratch, REPEATED)
            }
            (wraps, _) => self.locate_as::<S, IS_LAYERED>(simd, span, values, scratch, Case { wraps, filters_differ }),
        }
    }

    #[inline(always)]
    fn locate_as<S: Simd, const IS_LAYERED: bool>(
        &self,
        simd: S,
        span: Span,
        values: &Interpolated,
        scratch: &mut SamplerScratch,
        case: Case,
    ) {
        let SamplerScratch { projected, details, scales, last_rows, samples, .. } = scratch;
        let [s, t]: [&Column; 2] = match self.mode {
            TextureMode::Flat => [values.get(self.coordinates), values.get(self.coordinates + 1)],
            _ => projected.each_ref(),
        };
        let description = &self.image.description;
        let (width, height) = (description.width as f32 * PARTS, description.height as f32 * PARTS);
        let (stride, only_last_row) = (self.image.stride() as u32, description.height as u32 + 1);
        let (magnified_start, minified_start) = (start_of(self.magnification), start_of(self.minification));
        // A texture that begins past its first level is always minified.
        let least_minified = if self.first_level > 0.0 { f32::MIN } else { 0.0 };

        for at in span.vectors() {
            let mut start = Floats::splat(simd, magnified_start);
            if case.filters_differ {
                let is_minified = details[at].floats(simd).simd_gt(least_minified);
                start = is_minified.select(Floats::splat(simd, minified_start), start);
            }
            let (scale, last_row) = if IS_LAYERED {
                (scales[at].floats(simd), last_rows[at].words(simd))
            } else {
                (Floats::splat(simd, 1.0), Words::splat(simd, only_last_row))
            };
            let across = to_parts(case.wraps[0], s[at].floats(simd), scale * width, start);
            let up = to_parts(case.wraps[1], t[at].floats(simd), scale * height, start);
            // Rows lie in memory from the greatest t to the least.
            samples.indices[at] = Lanes::of((last_row - (up >> 8)) * stride + (across >> 8));
            let mut fractions = across & 0xFF | up << 8;
            if case.filters_differ {
                let is_nearest = start.simd_eq(start_of(Filter::Nearest));
                fractions &= !is_nearest.to_vector().cast_unsigned();
            }
            samples.fractions[at] = Lanes::of(fractions);
        }
    }
}

/// Where a coordinate of 0 lands, in [`PARTS`]. The border adds a texel, and a linear sample starts half a texel early.
#[inline(always)]
fn start_of(filter: Filter) -> f32 {
    match filter {
        Filter::Nearest => PARTS,
        Filter::Linear => PARTS / 2.0,
    }
}

/// A coordinate as [`PARTS`] from the outer side of the border, along a side of `length` parts.
#[inline(always)]
fn to_parts<S: Simd>(wrap: Wrap, coordinate: Floats<S>, length: Floats<S>, start: Floats<S>) -> Words<S> {
    let wrapped = match wrap {
        Wrap::ClampToEdge | Wrap::ClampToBorder => coordinate,
        Wrap::Repeat | Wrap::Repeat6 | Wrap::Repeat7 => coordinate - coordinate.floor(),
        Wrap::Mirror => (coordinate - (coordinate * 0.5 + 0.5).floor() * 2.0).abs(),
        // A linear sample across a seam must land on the border that repeats, which is the one before the texture.
        Wrap::RepeatThenEdge | Wrap::RepeatThenBorder => {
            coordinate - clamp((coordinate + (-start + PARTS) / length).floor(), f32::MIN, 0.0)
        }
    };
    // Whatever is still outside the texture lands on its border.
    truncate(clamp(wrapped * length + start, 0.0, length + PARTS))
}
