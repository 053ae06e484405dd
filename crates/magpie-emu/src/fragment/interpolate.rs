//! Spreads the values of a triangle's vertices over its fragments, with perspective.

use arrayvec::ArrayVec;

use super::queue::Run;
use super::{Column, Plan, Queue, Span};
use crate::color;
use crate::lanes::*;
use crate::primitive::Mesh;
use crate::vertex::semantic;

/// The texture coordinates are the semantics from this one on, among others.
const FIRST_SLOPED: u8 = semantic::TEXCOORD[0];

/// The parts of a vertex that a draw's fragments read.
#[derive(Clone, Debug, Default)]
pub struct Varyings {
    /// In rising order, so a quaternion comes first.
    semantics: ArrayVec<u8, { semantic::COUNT }>,
    /// Where in `semantics` the texture coordinates are whose slopes choose a mip level.
    sloped: ArrayVec<u8, { semantic::COUNT }>,
}

impl Varyings {
    /// Each set has a bit for each semantic.
    pub fn new(read: u32, sloped: u32) -> Self {
        let semantics: ArrayVec<_, _> = (0..semantic::COUNT as u8).filter(|at| read >> at & 1 != 0).collect();
        let sloped = (0..).zip(&semantics).filter(|&(_, meaning)| sloped >> meaning & 1 != 0).map(|(at, _)| at);
        Self { sloped: sloped.collect(), semantics }
    }

    #[inline(always)]
    pub fn semantics(&self) -> &[u8] {
        &self.semantics
    }
}

/// The values of a queue's fragments.
#[derive(Default)]
pub struct Interpolated {
    values: [Column; semantic::COUNT],
    slopes: [[Column; 2]; semantic::COUNT - FIRST_SLOPED as usize],
    /// From 0 to 1.
    pub depth: Column,
}

impl Interpolated {
    #[inline(always)]
    pub fn get(&self, semantic: u8) -> &Column {
        &self.values[usize::from(semantic)]
    }

    /// How a texture coordinate changes with x and with y.
    #[inline(always)]
    pub fn slopes(&self, semantic: u8) -> &[Column; 2] {
        &self.slopes[usize::from(semantic - FIRST_SLOPED)]
    }

    pub fn interpolate(&mut self, level: Level, plan: &Plan, mesh: &Mesh, queue: &Queue) {
        dispatch!(level, simd => {
            for run in &queue.runs {
                self.interpolate_run(simd, plan, mesh, &queue.positions, run);
            }
        });
    }

    /// A run's last vector spills into the next run, which then overwrites it.
    #[inline(always)]
    fn interpolate_run<S: Simd>(&mut self, simd: S, plan: &Plan, mesh: &Mesh, positions: &Column, run: &Run) {
        let (semantics, gradients) = (plan.varyings.semantics(), &run.gradients);
        let vertices = Vertices {
            rows: each!(at in [0, 1, 2] => mesh.varyings(run.vertices[at], semantics.len())),
            lanes: each!(at in [0, 1, 2] => run.vertices[at].lane()),
        };
        let quaternion = if plan.lighting.is_some() { 4 } else { 0 };
        let signs = if plan.lighting.is_some() { vertices.quaternion_signs() } else { [1.0; 2] };
        let mut fragment = run.fragments.start;
        while fragment < run.fragments.end {
            let offsets = gradients.offsets(positions.at(simd, fragment));
            let w = gradients.inverse_w(offsets).recip();
            let weights = each!(at in [0, 1] => offsets.along(gradients.weight_slopes[at]) * w);
            for (index, &meaning) in semantics.iter().enumerate() {
                let [first, b, c] = vertices.get(index);
                let [b, c] = if index < quaternion { [b * signs[0], c * signs[1]] } else { [b, c] };
                let value = weights[0] * (b - first) + weights[1] * (c - first) + first;
                self.values[usize::from(meaning)].set_at(fragment, value.to_bits());
            }
            if !plan.varyings.sloped.is_empty() {
                let steps = each!(axis in [0, 1] => each!(at in [0, 1] => {
                    (weights[at] * -gradients.inverse_w_slope[axis] + gradients.weight_slopes[at][axis]) * w
                }));
                for &index in &plan.varyings.sloped {
                    let [first, b, c] = vertices.get(index.into());
                    let slopes = &mut self.slopes[usize::from(semantics[usize::from(index)] - FIRST_SLOPED)];
                    for (slope, step) in slopes.iter_mut().zip(&steps) {
                        slope.set_at(fragment, (step[0] * (b - first) + step[1] * (c - first)).to_bits());
                    }
                }
            }
            if plan.needs_depth {
                self.depth.set_at(fragment, gradients.depth(offsets, plan.is_w_buffer).to_bits());
            }
            fragment += LANES;
        }
    }

    /// A channel f becomes min(255, ⌊256·f⌋) (assumed).
    pub fn primary_color(&self, level: Level, span: Span, colors: &mut Column) {
        dispatch!(level, simd => for at in span.vectors() {
            colors[at] = Lanes::of(color::pack(each!(channel => {
                truncate(clamp(self.get(semantic::COLOR + channel as u8)[at].floats(simd) * 256.0, 0.0, 255.0))
            })));
        });
    }
}

/// The varyings of a triangle's three vertices.
struct Vertices<'a> {
    rows: [&'a [Lanes]; 3],
    lanes: [usize; 3],
}

impl Vertices<'_> {
    #[inline(always)]
    fn get(&self, index: usize) -> [f32; 3] {
        each!(at in [0, 1, 2] => self.rows[at][index].float(self.lanes[at]))
    }

    /// What turns the second and third quaternion to the first one's side, for the shorter way between them.
    #[inline(always)]
    fn quaternion_signs(&self) -> [f32; 2] {
        let [x, y, z, w] = each!(component => self.get(component));
        each!(at in [1, 2] => if x[0] * x[at] + y[0] * y[at] + z[0] * z[at] + w[0] * w[at] < 0.0 { -1.0 } else { 1.0 })
    }
}
