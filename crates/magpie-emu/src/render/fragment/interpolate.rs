//! Spreads the values of a triangle's vertices over its fragments, with perspective.
//!
//! One loop finds each fragment's weights, and then one for each pair of varyings applies them. Each loop goes through
//! the runs in order. A run's last vector spills into the next run, which then overwrites it, so nothing is masked.

use bytemuck::Zeroable;
use fearless_simd::{f32x4, i32x4, u32x4};

use super::queue::{Queue, Run};
use crate::base::simd::*;
use crate::render::column::Column;
use crate::render::geometry::primitive::{Mesh, VaryingGroup};
use crate::render::raster::{DepthMode, Surface, Weights};
use crate::render::semantic;
use crate::render::varyings::{Places, Varyings};

/// Two values of each fragment: the weights of the second and third vertex, or two varyings.
type ColumnPair = [Column; 2];

/// The values of a queue's fragments.
#[derive(Zeroable)]
pub struct Interpolated {
    places: Places,
    values: [ColumnPair; semantic::COUNT / 2],
    /// The steps in x and in y of the same pairs.
    slopes: [[ColumnPair; 2]; semantic::COUNT / 2],
    /// From 0 to 1.
    pub depth: Column,
    weights: ColumnPair,
    /// The steps of the weights in x and in y.
    weight_steps: [ColumnPair; 2],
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
        let [per_x, per_y] = &self.slopes[place / 2];
        [&per_x[place % 2], &per_y[place % 2]]
    }

    /// Finds what depends only on where the fragments are: their weights and, if they are wanted, the rest.
    #[inline(always)]
    pub fn weigh<S: Simd>(
        &mut self,
        simd: S,
        queue: &Queue,
        surfaces: &[Surface],
        has_slopes: bool,
        depth: Option<DepthMode>,
    ) {
        let runs = queue.runs().iter().map(|run| (run, surfaces[run.surface as usize].gradients));
        for (run, gradients) in runs.clone() {
            if gradients.is_flat() {
                for fragment in run.vectors() {
                    let offsets = gradients.offsets(queue.positions(simd, fragment));
                    store(&mut self.weights, fragment, gradients.flat_weights(offsets));
                }
            } else {
                for fragment in run.vectors() {
                    let offsets = gradients.offsets(queue.positions(simd, fragment));
                    store(&mut self.weights, fragment, gradients.weights(offsets));
                }
            }
        }
        if has_slopes {
            for (run, gradients) in runs.clone() {
                for fragment in run.vectors() {
                    let [per_x, per_y] = gradients.weight_steps(queue.positions(simd, fragment));
                    store(&mut self.weight_steps[0], fragment, per_x);
                    store(&mut self.weight_steps[1], fragment, per_y);
                }
            }
        }
        if let Some(mode) = depth {
            for (run, gradients) in runs {
                for fragment in run.vectors() {
                    let offsets = gradients.offsets(queue.positions(simd, fragment));
                    self.depth.set_at(fragment, gradients.depth(offsets, mode).to_bits());
                }
            }
        }
    }

    /// Applies the weights to each of the `varyings`. The vertex colour goes to `colors`, as bytes.
    pub fn interpolate(&mut self, level: Level, varyings: &Varyings, mesh: &Mesh, runs: &[Run], colors: &mut Column) {
        self.places = varyings.places;
        for (pair, meanings) in varyings.semantics().chunks(2).enumerate() {
            // A mesh keeps varyings in groups of four, and a colour or a quaternion always fills one.
            let (group, half) = (mesh.varyings(pair / 2), pair % 2);
            let (weights, values) = (&self.weights, &mut self.values[pair]);
            match meanings[0] & !3 {
                semantic::COLOR if half == 0 => dispatch!(level, simd => for run in runs {
                    fill_colors(simd, run, group, weights, colors);
                }),
                semantic::COLOR => {}
                semantic::QUATERNION => dispatch!(level, simd => for run in runs {
                    fill(Ramp::pair_of_quaternion(simd, group.of(run.vertices), half), run, weights, values);
                }),
                _ if !varyings.pair_has_slopes(pair) => dispatch!(level, simd => for run in runs {
                    fill(Ramp::pair(simd, group.of(run.vertices), half), run, weights, values);
                }),
                _ => {
                    let ([steps_x, steps_y], [slopes_x, slopes_y]) = (&self.weight_steps, &mut self.slopes[pair]);
                    dispatch!(level, simd => for run in runs {
                        let ramps = Ramp::pair(simd, group.of(run.vertices), half);
                        for fragment in run.vectors() {
                            store(values, fragment, values_at(ramps, load(simd, weights, fragment)));
                            store(slopes_x, fragment, changes_at(ramps, load(simd, steps_x, fragment)));
                            store(slopes_y, fragment, changes_at(ramps, load(simd, steps_y, fragment)));
                        }
                    });
                }
            }
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, [first, second]: &ColumnPair, fragment: usize) -> [Floats<S>; 2] {
    [first.at(simd, fragment).bitcast(), second.at(simd, fragment).bitcast()]
}

#[inline(always)]
fn store<S: Simd>(columns: &mut ColumnPair, fragment: usize, [first, second]: [Floats<S>; 2]) {
    columns[0].set_at(fragment, first.to_bits());
    columns[1].set_at(fragment, second.to_bits());
}

/// One varying over one triangle.
#[derive(Clone, Copy)]
struct Ramp<S: Simd> {
    first: Floats<S>,
    to_second: Floats<S>,
    to_third: Floats<S>,
}

impl<S: Simd> Ramp<S> {
    #[inline(always)]
    fn new(simd: S, [a, b, c]: [f32; 3]) -> Self {
        let first = Floats::splat(simd, a);
        Self { first, to_second: Floats::splat(simd, b) - first, to_third: Floats::splat(simd, c) - first }
    }

    /// The `nth` varying of a group.
    #[inline(always)]
    fn of(simd: S, [a, b, c]: [&[f32; 4]; 3], nth: usize) -> Self {
        Self::new(simd, [a[nth], b[nth], c[nth]])
    }

    /// The first or the second two of a group.
    #[inline(always)]
    fn pair(simd: S, vertices: [&[f32; 4]; 3], half: usize) -> [Self; 2] {
        let first = half % 2 * 2;
        [Self::of(simd, vertices, first), Self::of(simd, vertices, first + 1)]
    }

    /// The same for a quaternion. Its negative is the same rotation, so each vertex takes the one nearer to the first's.
    #[inline(always)]
    fn pair_of_quaternion(simd: S, [a, b, c]: [&[f32; 4]; 3], half: usize) -> [Self; 2] {
        let (first, sign_b, sign_c) = (half % 2 * 2, side_of(a, b), side_of(a, c));
        each!(nth in [0, 1] => Self::new(simd, [a[first + nth], b[first + nth] * sign_b, c[first + nth] * sign_c]))
    }

    #[inline(always)]
    fn change(self, [second, third]: Weights<S>) -> Floats<S> {
        self.to_second * second + self.to_third * third
    }

    #[inline(always)]
    fn value(self, weights: Weights<S>) -> Floats<S> {
        self.change(weights) + self.first
    }

    /// A colour's channel f becomes min(255, ⌊256·f⌋) (assumed). The vertices' channels are already multiplied.
    #[inline(always)]
    fn byte(self, weights: Weights<S>) -> Words<S> {
        truncate(clamp(self.value(weights), 0.0, 255.0))
    }
}

#[inline(always)]
fn values_at<S: Simd>([first, second]: [Ramp<S>; 2], weights: Weights<S>) -> [Floats<S>; 2] {
    [first.value(weights), second.value(weights)]
}

#[inline(always)]
fn changes_at<S: Simd>([first, second]: [Ramp<S>; 2], steps: Weights<S>) -> [Floats<S>; 2] {
    [first.change(steps), second.change(steps)]
}

/// The sign of the dot product of two quaternions.
#[inline(always)]
fn side_of(a: &[f32; 4], b: &[f32; 4]) -> f32 {
    if a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] < 0.0 { -1.0 } else { 1.0 }
}

#[inline(always)]
fn fill<S: Simd>(ramps: [Ramp<S>; 2], run: &Run, weights: &ColumnPair, values: &mut ColumnPair) {
    for fragment in run.vectors() {
        store(values, fragment, values_at(ramps, load(ramps[0].first.token(), weights, fragment)));
    }
}

/// Most colours are the same all over a triangle, and most others have one alpha. Only channels that vary cost work.
#[inline(always)]
fn fill_colors<S: Simd>(simd: S, run: &Run, group: VaryingGroup<'_>, weights: &ColumnPair, colors: &mut Column) {
    const ALL_CHANNELS: u64 = 0b1111;
    const ONLY_ALPHA: u64 = 0b1000;
    const SHIFTS: [u32; 4] = [24, 16, 8, 0];

    let vertices = group.of(run.vertices);
    let [a, b, c] = each!(vertex in [0, 1, 2] => f32x4::load_array_ref(simd, vertices[vertex]));
    let is_flat = a.simd_eq(b) & a.simd_eq(c);
    let flat_bytes = (a.min(255.0).to_int::<i32x4<S>>() & is_flat.to_vector()).cast_unsigned();
    let flat_part = Words::splat(simd, (flat_bytes << u32x4::load_array(simd, SHIFTS)).reduce_sum());
    match is_flat.to_bitmask() {
        ALL_CHANNELS => {
            for fragment in run.vectors() {
                colors.set_at(fragment, flat_part);
            }
        }
        ONLY_ALPHA => {
            let [red, green, blue] = each!(channel in [0, 1, 2] => Ramp::of(simd, vertices, channel));
            for fragment in run.vectors() {
                let weights = load(simd, weights, fragment);
                let varying_part = red.byte(weights) << 24 | green.byte(weights) << 16 | blue.byte(weights) << 8;
                colors.set_at(fragment, flat_part | varying_part);
            }
        }
        flat_channels => {
            let ramps = each!(channel => Ramp::of(simd, vertices, channel));
            for fragment in run.vectors() {
                let weights = load(simd, weights, fragment);
                let mut color = flat_part;
                each!(channel => if flat_channels >> channel & 1 == 0 {
                    color |= ramps[channel].byte(weights) << SHIFTS[channel];
                });
                colors.set_at(fragment, color);
            }
        }
    }
}
