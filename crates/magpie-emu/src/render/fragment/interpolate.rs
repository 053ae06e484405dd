//! Spreads the values of a triangle's vertices over its fragments, with perspective.
//!
//! Each loop goes through the runs in order. A run's last vector spills into the next run, which then overwrites it.

use bytemuck::Zeroable;
use fearless_simd::{f32x4, i32x4, u32x4};

use super::queue::{Queue, Run};
use crate::base::simd::*;
use crate::render::column::Column;
use crate::render::geometry::primitive::{Mesh, VaryingGroup};
use crate::render::raster::{DepthMode, Surface};
use crate::render::semantic;
use crate::render::varyings::{Places, Varyings};

/// The values of a queue's fragments.
#[derive(Zeroable)]
pub struct Interpolated {
    places: Places,
    values: [[Column; 2]; semantic::COUNT / 2],
    /// The steps in x and in y of the same pairs.
    slopes: [[[Column; 2]; 2]; semantic::COUNT / 2],
    /// From 0 to 1.
    pub depth: Column,
    /// The weights of the second and third vertex, and their steps in x and in y.
    weights: [Column; 2],
    weight_steps: [[Column; 2]; 2],
}

/// Runs `$work` for the first fragment of each vector of a run.
macro_rules! for_vectors {
    ($fragment:ident in $run:expr => $work:expr) => {{
        let (mut $fragment, last) = $run.ends();
        loop {
            $work;
            $fragment += LANES;
            if $fragment > last {
                break;
            }
        }
    }};
}

impl Interpolated {
    #[inline(always)]
    pub fn get(&self, semantic: u8) -> &Column {
        &self.values.as_flattened()[self.places.of(semantic)]
    }

    /// How a texture coordinate changes with x and with y.
    #[inline(always)]
    pub fn slopes(&self, semantic: u8) -> [&Column; 2] {
        let place = self.places.of(semantic);
        each!(axis in [0, 1] => &self.slopes[place / 2][axis][place % 2])
    }

    /// The vertex colour goes to `colors`, as bytes.
    #[allow(clippy::too_many_arguments)]
    pub fn interpolate(
        &mut self,
        level: Level,
        varyings: &Varyings,
        depth: Option<DepthMode>,
        mesh: &Mesh,
        surfaces: &[Surface],
        queue: &Queue,
        colors: &mut Column,
    ) {
        let runs = queue.runs();
        self.places = varyings.places;
        dispatch!(level, simd => self.weigh(simd, varyings, depth, surfaces, queue));
        for (pair, meanings) in varyings.semantics().chunks(2).enumerate() {
            let (group, half) = (mesh.varyings(pair / 2), pair % 2);
            let (weights, values) = (&self.weights, &mut self.values[pair]);
            match meanings[0] & !3 {
                semantic::COLOR if half == 0 => {
                    dispatch!(level, simd => fill_colors(simd, runs, group, weights, colors))
                }
                semantic::COLOR => {}
                semantic::QUATERNION => dispatch!(level, simd => for run in runs {
                    let [a, b, c] = group.of(run.vertices);
                    let signs = [1.0, side_of(a, b), side_of(a, c)];
                    let lines = each!(nth in [0, 1] => {
                        Line::new(simd, each!(at in [0, 1, 2] => [a, b, c][at][half * 2 + nth] * signs[at]))
                    });
                    fill(lines, run, weights, values);
                }),
                _ if varyings.sloped >> (2 * pair) & 3 == 0 => dispatch!(level, simd => for run in runs {
                    fill(Line::pair(simd, group.of(run.vertices), half), run, weights, values);
                }),
                _ => {
                    let (steps, slopes) = (&self.weight_steps, &mut self.slopes[pair]);
                    dispatch!(level, simd => for run in runs {
                        let lines = Line::pair(simd, group.of(run.vertices), half);
                        for_vectors!(fragment in run => {
                            fill_at::<_, true>(lines, fragment, weights, values);
                            each!(axis in [0, 1] => fill_at::<_, false>(lines, fragment, &steps[axis], &mut slopes[axis]));
                        });
                    });
                }
            }
        }
    }

    /// Finds what depends only on where the fragments are.
    #[inline(always)]
    fn weigh<S: Simd>(
        &mut self,
        simd: S,
        varyings: &Varyings,
        depth: Option<DepthMode>,
        surfaces: &[Surface],
        queue: &Queue,
    ) {
        let runs = queue.runs().iter().map(|run| (run, surfaces[run.surface as usize].gradients));
        macro_rules! set_weights {
            ($columns:expr, $fragment:ident, $weights:expr) => {{
                let weights = $weights;
                each!(vertex in [0, 1] => $columns[vertex].set_at($fragment, weights[vertex].to_bits()));
            }};
        }
        for (run, gradients) in runs.clone() {
            if gradients.is_flat() {
                for_vectors!(at in run => set_weights!(self.weights, at, gradients.flat_weights(gradients.offsets(queue.positions.at(simd, at)))));
            } else {
                for_vectors!(at in run => set_weights!(self.weights, at, gradients.weights(gradients.offsets(queue.positions.at(simd, at)))));
            }
        }
        if varyings.sloped != 0 {
            for (run, gradients) in runs.clone() {
                for_vectors!(at in run => {
                    let steps = gradients.weight_steps(queue.positions.at(simd, at));
                    each!(axis in [0, 1] => set_weights!(self.weight_steps[axis], at, steps[axis]));
                });
            }
        }
        if let Some(mode) = depth {
            for (run, gradients) in runs {
                for_vectors!(at in run => {
                    let offsets = gradients.offsets(queue.positions.at(simd, at));
                    self.depth.set_at(at, gradients.depth(offsets, mode).to_bits());
                });
            }
        }
    }
}

/// What turns a quaternion to the side of the `first`, for the shorter way between them.
#[inline(always)]
fn side_of(first: &[f32; 4], other: &[f32; 4]) -> f32 {
    let [x, y, z, w] = each!(at => first[at] * other[at]);
    if x + y + z + w < 0.0 { -1.0 } else { 1.0 }
}

/// One varying over one triangle.
#[derive(Clone, Copy)]
struct Line<S: Simd> {
    first: Floats<S>,
    towards: [Floats<S>; 2],
}

impl<S: Simd> Line<S> {
    #[inline(always)]
    fn new(simd: S, values: [f32; 3]) -> Self {
        let [first, b, c] = each!(at in [0, 1, 2] => Floats::splat(simd, values[at]));
        Self { first, towards: [b - first, c - first] }
    }

    /// The first or the second two of a group.
    #[inline(always)]
    fn pair(simd: S, vertices: [&[f32; 4]; 3], half: usize) -> [Self; 2] {
        each!(nth in [0, 1] => Self::new(simd, each!(at in [0, 1, 2] => vertices[at][half % 2 * 2 + nth])))
    }

    #[inline(always)]
    fn change(self, weights: &[Column; 2], fragment: usize) -> Floats<S> {
        let [second, third] = each!(at in [0, 1] => Floats::from_bits(weights[at].at(self.first.token(), fragment)));
        self.towards[0] * second + self.towards[1] * third
    }
}

#[inline(always)]
fn fill<S: Simd>(lines: [Line<S>; 2], run: &Run, weights: &[Column; 2], out: &mut [Column; 2]) {
    for_vectors!(fragment in run => fill_at::<S, true>(lines, fragment, weights, out));
}

/// Writes a vector of two varyings or, from the steps of the weights, of their slopes.
#[inline(always)]
fn fill_at<S: Simd, const IS_VALUE: bool>(
    lines: [Line<S>; 2],
    fragment: usize,
    weights: &[Column; 2],
    out: &mut [Column; 2],
) {
    let changes = each!(nth in [0, 1] => lines[nth].change(weights, fragment));
    each!(nth in [0, 1] => out[nth].set_at(fragment, if IS_VALUE { changes[nth] + lines[nth].first } else { changes[nth] }.to_bits()));
}

/// A channel f becomes min(255, ⌊256·f⌋) (assumed). The vertices' channels are already multiplied.
#[inline(always)]
fn fill_colors<S: Simd>(simd: S, runs: &[Run], group: VaryingGroup<'_>, weights: &[Column; 2], colors: &mut Column) {
    for run in runs {
        let vertices = group.of(run.vertices);
        let [a, b, c] = each!(at in [0, 1, 2] => f32x4::load_array_ref(simd, vertices[at]));
        let is_flat = a.simd_eq(b) & a.simd_eq(c);
        let flat = (a.min(255.0).to_int::<i32x4<S>>() & is_flat.to_vector()).cast_unsigned();
        let flat = Words::splat(simd, (flat << u32x4::load_array(simd, [24, 16, 8, 0])).reduce_sum());
        // Most colours are the same all over, and most others have one alpha.
        macro_rules! fill_with {
            ($($channel:literal if $varies:expr),*) => {{
                let lines = [$(Line::new(simd, each!(at in [0, 1, 2] => vertices[at][$channel]))),*];
                for_vectors!(fragment in run => {
                    let mut color = flat;
                    $(if $varies {
                        let value = lines[$channel].change(weights, fragment) + lines[$channel].first;
                        color |= truncate(clamp(value, 0.0, 255.0)) << (24 - 8 * $channel);
                    })*
                    colors.set_at(fragment, color);
                })
            }};
        }
        match is_flat.to_bitmask() {
            0b1111 => for_vectors!(fragment in run => colors.set_at(fragment, flat)),
            0b1000 => fill_with!(0 if true, 1 if true, 2 if true),
            flat => fill_with!(0 if flat & 1 == 0, 1 if flat & 2 == 0, 2 if flat & 4 == 0, 3 if flat & 8 == 0),
        }
    }
}
