//! Spreads the values of a triangle's vertices over its fragments, with perspective.
//!
//! A run of fragments is often only one or two vectors long, and where it ends cannot be predicted. So, unlike the
//! later steps of shading, this does all of its work in one loop over each run, which pays for that end only once. A
//! run's last vector spills into the next run, which then overwrites it, so nothing is masked.

use bytemuck::Zeroable;

use super::plan::FragmentPlan;
use super::queue::{Queue, Run};
use super::ramp::{ColorRamp, Ramps};
use crate::base::simd::*;
use crate::render::column::Column;
use crate::render::geometry::primitive::Mesh;
use crate::render::raster::Surface;
use crate::render::semantic;
use crate::render::varyings::{Places, Varyings};

/// The values of a queue's fragments.
#[derive(Zeroable)]
pub struct Interpolated {
    places: Places,
    /// Of the latest run.
    ramps: Ramps,
    values: [Column; semantic::COUNT],
    /// How each of those changes with x and with y.
    slopes: [[Column; 2]; semantic::COUNT],
    /// From 0 to 1.
    pub depth: Column,
}

/// Fragments, with the triangles that they came from.
#[derive(Clone, Copy)]
pub struct Fragments<'a> {
    pub queue: &'a Queue,
    pub surfaces: &'a [Surface],
    pub mesh: &'a Mesh,
}

impl Interpolated {
    #[inline(always)]
    pub fn get(&self, semantic: u8) -> &Column {
        &self.values[self.places.of(semantic)]
    }

    /// The components of a vector, from the semantic of the `first`.
    #[inline(always)]
    pub fn vector<const LENGTH: usize>(&self, first: u8) -> &[Column; LENGTH] {
        self.values[self.places.of(first)..].first_chunk().expect("a vector's semantics are consecutive")
    }

    /// How a texture coordinate changes with x and with y.
    #[inline(always)]
    pub fn slopes(&self, semantic: u8) -> &[Column; 2] {
        &self.slopes[self.places.of(semantic)]
    }

    /// Finds all that `plan` reads. The vertex colour goes to `colors`, as bytes.
    pub fn interpolate(&mut self, level: Level, plan: &FragmentPlan, fragments: Fragments<'_>, colors: &mut Column) {
        self.places = plan.varyings.places;
        if plan.varyings.sloped_pairs() == 0 {
            dispatch!(level, simd => self.fill::<_, false>(simd, plan, fragments, colors));
        } else {
            dispatch!(level, simd => self.fill::<_, true>(simd, plan, fragments, colors));
        }
    }

    #[inline(always)]
    fn fill<S: Simd, const HAS_SLOPES: bool>(
        &mut self,
        simd: S,
        plan: &FragmentPlan,
        Fragments { queue, surfaces, mesh }: Fragments<'_>,
        colors: &mut Column,
    ) {
        let (varyings, depth_mode) = (&plan.varyings, plan.depth);
        let (pairs, sloped_pairs) = (varyings.plain_pairs(), varyings.sloped_pairs());
        for run in queue.runs() {
            let color = self.take_vertices(simd, varyings, mesh, run);
            let gradients = &surfaces[run.surface as usize].gradients;
            let is_flat = gradients.is_flat();
            for fragment in run.vectors() {
                let positions = queue.positions(simd, fragment);
                let offsets = gradients.offsets(positions);
                if let Some(mode) = depth_mode {
                    self.depth.set_at(fragment, gradients.depth(offsets, mode).to_bits());
                }
                let weights = if is_flat { gradients.flat_weights(offsets) } else { gradients.weights(offsets) };
                if let Some(color) = color {
                    colors.set_at(fragment, color.colors(&self.ramps, weights));
                }
                for pair in set_bits(pairs) {
                    for place in places_of(pair) {
                        self.values[place].set_at(fragment, self.ramps.value(place, weights).to_bits());
                    }
                }
                if HAS_SLOPES {
                    let [per_x, per_y] = gradients.weight_steps(positions);
                    for pair in set_bits(sloped_pairs) {
                        for place in places_of(pair) {
                            let changes = [self.ramps.change(place, per_x), self.ramps.change(place, per_y)];
                            self.slopes[place][0].set_at(fragment, changes[0].to_bits());
                            self.slopes[place][1].set_at(fragment, changes[1].to_bits());
                        }
                    }
                }
            }
        }
    }

    /// Sets the ramps to those of a run's triangle, and returns its colour if that is read.
    #[inline(always)]
    fn take_vertices<S: Simd>(&mut self, simd: S, varyings: &Varyings, mesh: &Mesh, run: &Run) -> Option<ColorRamp> {
        let mut color = None;
        // A mesh keeps varyings in groups of four, and a colour or a quaternion always fills one.
        for (group, meanings) in varyings.semantics().chunks(4).take(semantic::COUNT / 4).enumerate() {
            let (place, vertices) = (group * 4, mesh.varyings(group, run.vertices));
            match meanings[0] {
                semantic::QUATERNION => self.ramps.set_quaternion(simd, place, vertices),
                semantic::COLOR => {
                    self.ramps.set(simd, place, vertices);
                    color = Some(ColorRamp::new(simd, place, vertices));
                }
                _ => self.ramps.set(simd, place, vertices),
            }
        }
        color
    }
}

/// The places of the `nth` pair of varyings.
#[inline(always)]
fn places_of(nth: usize) -> [usize; 2] {
    assert!(nth < semantic::COUNT / 2, "one check here serves every array");
    [2 * nth, 2 * nth + 1]
}
