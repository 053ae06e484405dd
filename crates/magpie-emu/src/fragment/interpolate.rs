//! Spreads the values of a triangle's vertices over its fragments, with perspective.

use arrayvec::ArrayVec;

use super::queue::{Run, VECTORS};
use super::{Column, Plan, Queue};
use crate::lanes::*;
use crate::primitive::Mesh;
use crate::vertex::semantic;

/// The texture coordinates are the semantics from this one on, among others.
const FIRST_SLOPED: u8 = semantic::TEXCOORD[0];

/// The parts of a vertex that a draw's fragments read.
#[derive(Clone, Debug, Default)]
pub struct Varyings {
    /// In rising order, so a quaternion comes first and a colour next.
    semantics: ArrayVec<u8, { semantic::COUNT }>,
    /// A bit for each semantic that is read, and for each whose slopes are too.
    read: u32,
    sloped: u32,
}

impl Varyings {
    pub fn new(read: u32, sloped: u32) -> Self {
        Self { semantics: (0..semantic::COUNT as u8).filter(|at| read >> at & 1 != 0).collect(), read, sloped }
    }

    #[inline(always)]
    pub fn semantics(&self) -> &[u8] {
        &self.semantics
    }

    #[inline(always)]
    fn has(&self, semantic: u8) -> bool {
        self.read >> semantic & 1 != 0
    }
}

/// The values of a queue's fragments.
#[derive(Default)]
pub struct Interpolated {
    values: [Column; semantic::COUNT],
    slopes: [[Column; 2]; semantic::COUNT - FIRST_SLOPED as usize],
    /// From 0 to 1.
    pub depth: Column,
    /// For each vector of one run: the weights of the second and third vertex, and their steps in x and in y.
    weights: [[Lanes; 2]; VECTORS],
    weight_steps: [[[Lanes; 2]; VECTORS]; 2],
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

    /// The vertex colour goes to `colors`, as bytes.
    pub fn interpolate(&mut self, level: Level, plan: &Plan, mesh: &Mesh, queue: &Queue, colors: &mut Column) {
        dispatch!(level, simd => for run in &queue.runs {
            // Most runs are one vector, and these are spared every loop.
            match run.fragments.len().div_ceil(LANES) {
                1 => self.interpolate_run(simd, plan, mesh, queue, (run, 1), colors),
                vectors => self.interpolate_run(simd, plan, mesh, queue, (run, vectors.min(VECTORS)), colors),
            }
        });
    }

    /// A run's last vector spills into the next run, which then overwrites it.
    #[inline(always)]
    fn interpolate_run<S: Simd>(
        &mut self,
        simd: S,
        plan: &Plan,
        mesh: &Mesh,
        queue: &Queue,
        (run, vectors): (&Run, usize),
        colors: &mut Column,
    ) {
        let (varyings, start) = (&plan.varyings, run.fragments.start);
        let semantics = varyings.semantics();
        self.weigh(simd, plan, queue, run, vectors);
        let vertices = Vertices {
            rows: each!(at in [0, 1, 2] => mesh.varyings(run.vertices[at], semantics.len())),
            lanes: each!(at in [0, 1, 2] => run.vertices[at].lane()),
        };
        let weights = &self.weights[..vectors];
        let mut next = 0;
        if varyings.has(semantic::QUATERNION) {
            let signs = vertices.quaternion_signs();
            for (index, column) in self.values[usize::from(semantic::QUATERNION)..][..4].iter_mut().enumerate() {
                let [a, b, c] = vertices.get(index);
                Line::new(simd, [a, b * signs[0], c * signs[1]]).fill(weights, start, column);
            }
            next += 4;
        }
        if varyings.has(semantic::COLOR) {
            fill_colors(simd, each!(channel => vertices.get(next + channel)), weights, start, colors);
            next += 4;
        }
        for (index, &meaning) in semantics.iter().enumerate().skip(next) {
            let line = Line::new(simd, vertices.get(index));
            line.fill(weights, start, &mut self.values[usize::from(meaning)]);
            if varyings.sloped >> meaning & 1 != 0 {
                for (slopes, steps) in
                    self.slopes[usize::from(meaning - FIRST_SLOPED)].iter_mut().zip(&self.weight_steps)
                {
                    for (at, step) in steps[..vectors].iter().enumerate() {
                        slopes.set_at(start + at * LANES, line.change(step).to_bits());
                    }
                }
            }
        }
    }

    /// Finds what depends only on where a run's fragments are.
    #[inline(always)]
    fn weigh<S: Simd>(&mut self, simd: S, plan: &Plan, queue: &Queue, run: &Run, vectors: usize) {
        let gradients = run.gradients;
        let fragments = (0..vectors).map(|at| (at, run.fragments.start + at * LANES));
        if let Some(slopes) = gradients.flat_weight_slopes() {
            for (at, fragment) in fragments.clone() {
                let offsets = gradients.offsets(queue.positions.at(simd, fragment));
                self.weights[at] = each!(vertex in [0, 1] => Lanes::of(offsets.along(slopes[vertex])));
            }
        } else {
            for (at, fragment) in fragments.clone() {
                let weights = gradients.weights(gradients.offsets(queue.positions.at(simd, fragment)));
                self.weights[at] = each!(vertex in [0, 1] => Lanes::of(weights[vertex]));
            }
        }
        if plan.varyings.sloped != 0 {
            for (at, fragment) in fragments.clone() {
                let steps = gradients.weight_steps(queue.positions.at(simd, fragment));
                each!(axis in [0, 1] => self.weight_steps[axis][at] = each!(vertex in [0, 1] => Lanes::of(steps[axis][vertex])));
            }
        }
        if plan.needs_depth {
            for (_, fragment) in fragments {
                let offsets = gradients.offsets(queue.positions.at(simd, fragment));
                self.depth.set_at(fragment, gradients.depth(offsets, plan.is_w_buffer).to_bits());
            }
        }
    }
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

    #[inline(always)]
    fn change(self, weights: &[Lanes; 2]) -> Floats<S> {
        self.towards[0] * weights[0].floats(self.first.token())
            + self.towards[1] * weights[1].floats(self.first.token())
    }

    #[inline(always)]
    fn fill(self, weights: &[[Lanes; 2]], start: usize, column: &mut Column) {
        for (at, weights) in weights.iter().enumerate() {
            column.set_at(start + at * LANES, (self.change(weights) + self.first).to_bits());
        }
    }
}

/// A channel f becomes min(255, ⌊256·f⌋) (assumed). `channels` are already multiplied.
#[inline(always)]
fn fill_colors<S: Simd>(simd: S, channels: [[f32; 3]; 4], weights: &[[Lanes; 2]], start: usize, colors: &mut Column) {
    let varies = each!(at => {
        let [a, b, c] = each!(vertex in [0, 1, 2] => channels[at][vertex].to_bits());
        a ^ b | a ^ c != 0
    });
    let flat = u32::from_be_bytes(each!(at => if varies[at] { 0 } else { channels[at][0] as u8 }));
    for (at, weights) in weights.iter().enumerate() {
        let mut color = Words::splat(simd, flat);
        each!(channel => if varies[channel] {
            let line = Line::new(simd, channels[channel]);
            color |= truncate(clamp(line.change(weights) + line.first, 0.0, 255.0)) << (24 - 8 * channel as u32);
        });
        colors.set_at(start + at * LANES, color);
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
