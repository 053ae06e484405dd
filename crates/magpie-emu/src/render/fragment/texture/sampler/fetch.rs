//! Reads the texels of samples, and filters them.

use magpie_pica::register::choices::Filter;

use super::{Sampler, Samples};
use crate::base::simd::*;
use crate::render::color;
use crate::render::column::{Column, Span};
use crate::render::fragment::texture::image::Image;
use crate::render::fragment::texture::pairs::{self, Pair, Pairs, exchange};

impl Sampler {
    /// `depths` are for a shadow texture.
    pub(super) fn fetch(&self, level: Level, span: Span, samples: &Samples, depths: &Column, texels: &mut Column) {
        let image = &*self.image;
        // Where only one of the filters is linear, the other's samples have no fractions.
        let is_linear = self.magnification == Filter::Linear || self.minification == Filter::Linear;
        if self.shadow_bias.is_some() {
            dispatch!(level, simd => fetch_shadow(simd, span, image, samples, is_linear, depths, texels));
        } else if is_linear {
            dispatch!(level, simd => fetch_linear(simd, span, image, samples, texels));
        } else {
            dispatch!(level, simd => fetch_nearest(simd, span, image, samples, texels));
        }
    }
}

/// An image's pairs, as two views of one length that lie a pair apart. Masking an index then stands for both of its
/// bounds checks, and the compiler makes one load of the two.
#[derive(Clone, Copy)]
struct Views<'a> {
    left: &'a [Pair],
    right: &'a [Pair],
}

impl<'a> Views<'a> {
    #[inline(always)]
    fn of(image: &'a Image) -> Self {
        // Both must come from one call, or the compiler cannot tell that they are neighbours.
        let (pairs, mask) = (image.pairs(), image.index_mask());
        Self { left: &pairs[..=mask], right: &pairs[1..][..=mask] }
    }

    #[inline(always)]
    fn masked(self, index: u32) -> usize {
        index as usize & (self.left.len() - 1)
    }

    /// The pair at each index.
    #[inline(always)]
    fn one<S: Simd>(self, simd: S, indices: &Lanes) -> Pairs<S> {
        gathered!(gather_pairs, simd, lane => self.left[self.masked(indices.0[lane])])
    }

    /// That pair, and the one to its right.
    #[inline(always)]
    fn two<S: Simd>(self, simd: S, indices: &Lanes) -> [Pairs<S>; 2] {
        let [a, b, c, d] = gathered!(gather_quads, simd, lane => {
            let index = self.masked(indices.0[lane]);
            bytemuck::cast([self.left[index], self.right[index]])
        });
        [[a, b], [c, d]]
    }
}

#[inline(always)]
fn fetch_nearest<S: Simd>(simd: S, span: Span, image: &Image, samples: &Samples, texels: &mut Column) {
    let views = Views::of(image);
    for at in span.vectors() {
        let [texel, _above] = exchange(views.one(simd, &samples.indices[at]));
        texels[at] = Lanes::of(texel);
    }
}

#[inline(always)]
fn fetch_linear<S: Simd>(simd: S, span: Span, image: &Image, samples: &Samples, texels: &mut Column) {
    let views = Views::of(image);
    for at in span.vectors() {
        let columns = views.two(simd, &samples.indices[at]);
        texels[at] = Lanes::of(pairs::filter(columns, samples.fractions[at].words(simd)));
    }
}

/// Compares each texel with the fragment's depth, and then filters the results.
#[inline(always)]
fn fetch_shadow<S: Simd>(
    simd: S,
    span: Span,
    image: &Image,
    samples: &Samples,
    is_linear: bool,
    depths: &Column,
    texels: &mut Column,
) {
    let views = Views::of(image);
    for at in span.vectors() {
        let [left, right] = views.two(simd, &samples.indices[at]);
        let depth = depths[at].words(simd);
        let fractions = samples.fractions[at].words(simd) & if is_linear { u32::MAX } else { 0 };
        let columns = [light_past(left, depth), light_past(right, depth)];
        texels[at] = Lanes::of(pairs::filter(columns, fractions));
    }
}

/// The light that a pair of a shadow map leaves to a fragment at `depth`, in every channel.
#[inline(always)]
fn light_past<S: Simd>(pairs: Pairs<S>, depth: Words<S>) -> Pairs<S> {
    let texels = exchange(pairs);
    exchange(each!(nth in [0, 1] => {
        let (stored_depth, light) = (texels[nth].swap_bytes() >> 8, texels[nth] >> 24);
        stored_depth.simd_gt(depth).select(color::grey(light), Words::splat(depth.token(), 0))
    }))
}
