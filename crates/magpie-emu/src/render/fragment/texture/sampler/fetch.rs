//! Reads the texels of samples, and filters them.

use super::{Sampler, Samples};
use crate::base::simd::*;
use crate::render::color;
use crate::render::column::{Column, Span};
use crate::render::fragment::texture::pairs::{self, exchange};

impl Sampler {
    pub(super) fn fetch(&self, level: Level, span: Span, samples: &Samples, depths: &Column, texels: &mut Column) {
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

/// The light that a pair of a shadow map leaves to a fragment at `depth`, in every channel.
#[inline(always)]
fn light_past<S: Simd>(pair: [Words<S>; 2], depth: Words<S>) -> [Words<S>; 2] {
    let texels = exchange(pair);
    exchange(each!(at in [0, 1] => {
        let is_lit = (texels[at].swap_bytes() >> 8).simd_gt(depth);
        is_lit.select(color::grey(texels[at] >> 24), Words::splat(depth.token(), 0))
    }))
}
