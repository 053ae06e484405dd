//! Gives a line the depth at which it shows just where its triangles do.
//!
//! A line is a quad, so it covers pixels to either side of its edge, where a sloping triangle is nearer or farther than
//! the edge itself. Moving every line forwards by a constant cannot work: the constant is too small for steep
//! triangles, and lets lines show through whatever is close in front. Instead each corner of the quad is put into the
//! plane of the triangle, and then raised by no more than rounding calls for. Beyond the triangle's nearest and farthest
//! corners the quad is folded level, so that it does not reach into a wall that the triangle only touches.
//!
//! A *height* here is a z in clip space, with the sign that makes the greater one pass the depth test.

use alloc::vec::Vec;
use core::ops::RangeInclusive;

use magpie_pica::float::F24;
use magpie_pica::register::choices::Choice;
use magpie_pica::register::{depth_color_mask, depthbuffer_format, depthmap_scale};

use super::view::{Clip, LINE_SHIFT, View};
use crate::encoder::Encoder;
use crate::state::{Comparison, DepthFormat};
use crate::vector::{cross, dot};

/// The rasterizer moves a vertex by less than this many pixels when it snaps it to its grid.
const SNAPPING: f64 = 1.0 / 32.0;
/// Twice the share by which float24 can make a line and its triangle differ.
const FLOAT24_ERROR: f64 = 1.0 / (1 << 15) as f64;

/// What a line is drawn over.
#[derive(Clone, Copy)]
pub(super) enum Layer {
    /// Filled triangles.
    Interior = 1,
    /// Those, and the lines of an interior.
    Perimeter = 2,
}

/// The heights of a triangle: at a point of clip space, the dot product of `slopes` with its x, y and w.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    slopes: [f64; 3],
    /// The most that the height changes from one pixel to a neighbour.
    change_per_pixel: f64,
    /// The heights of its lowest and its highest corner, after the division by w.
    range: [f64; 2],
}

/// The planes of the triangles around a line.
#[derive(Clone, Copy, Default)]
pub(super) struct Ground<'a> {
    /// Those that it lies on.
    under: &'a [Option<Plane>],
    /// Those, and the ones that meet it at an end.
    touching: &'a [Option<Plane>],
}

impl<'a> Ground<'a> {
    /// Around the line between the first and the last of these `vertices`, given the plane of each triangle.
    pub fn new(planes: &'a [Option<Plane>], vertices: RangeInclusive<usize>) -> Self {
        // Triangle n has the vertices n, n + 1 and n + 2.
        let between = |from: usize, to: usize| &planes[from.saturating_sub(2)..planes.len().min(to + 1)];
        let (first, last) = vertices.into_inner();
        Self { under: between(last, first), touching: between(first, last) }
    }
}

/// A corner of a line's quad, or of a piece of it.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub clip: Clip,
    /// How far it lies from the line's start towards its end, from 0 to 1.
    pub share: f64,
}

impl Corner {
    fn towards(self, other: Self, part: f64) -> Self {
        let mix = |from: f64, to: f64| from + (to - from) * part;
        Self {
            clip: [0, 1, 2, 3].map(|axis| mix(self.clip[axis], other.clip[axis])),
            share: mix(self.share, other.share),
        }
    }
}

/// The part of a convex polygon in which `distance` is not negative.
fn part_where(polygon: &[Corner], distance: impl Fn(Corner) -> f64) -> Vec<Corner> {
    let mut part = Vec::new();
    for (&corner, &next) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let [here, there] = [corner, next].map(&distance);
        part.extend((here >= 0.0).then_some(corner));
        if here * there < 0.0 {
            part.push(corner.towards(next, here / (here - there)));
        }
    }
    part
}

/// How the depth test tells heights apart.
pub(super) struct DepthOrder {
    /// The sign that turns z into a height.
    sign: f64,
    /// A little more than one step of the depth buffer.
    resolution: f64,
}

/// Whether a point lies between the near plane and the far one.
fn is_within_depth([_, _, z, w]: Clip) -> bool {
    w > 0.0 && (-w..=0.0).contains(&z)
}

fn x_y_w([x, y, _, w]: Clip) -> [f64; 3] {
    [x, y, w]
}

impl DepthOrder {
    pub fn new(out: &Encoder) -> Self {
        let scale = f64::from(F24.decode(out.field(depthmap_scale::VALUE)));
        let function = Comparison::from_code(out.field(depth_color_mask::FUNCTION));
        let less_passes = matches!(function, Some(Comparison::Less | Comparison::LessEqual));
        let format = DepthFormat::from_code(out.field(depthbuffer_format::FORMAT)).unwrap_or(DepthFormat::D16);
        Self {
            sign: if (scale > 0.0) == less_passes { -1.0 } else { 1.0 },
            resolution: if scale == 0.0 { 0.0 } else { 1.25 / f64::from(format.greatest_depth()) / scale.abs() },
        }
    }

    /// The plane for the lines of a triangle, unless it covers no pixels.
    pub fn plane(&self, view: &View, corners: [Clip; 3], line_width: f32) -> Option<Plane> {
        let [a, b, c] = corners.map(x_y_w);
        let heights = corners.map(|corner| self.sign * corner[2]);
        // Cramer's rule. Taking differences first makes the determinant exactly zero where two corners are the same.
        let [to_b, to_c] = [b, c].map(|corner| [0, 1, 2].map(|axis| corner[axis] - a[axis]));
        let determinant = dot(a, cross(to_b, to_c));
        let cofactors = [cross(b, c), cross(c, a), cross(a, b)];
        let slopes = [0, 1, 2].map(|axis| dot(heights, cofactors.map(|cofactor| cofactor[axis])) / determinant);
        let change_per_pixel = slopes[0].abs() / view.half_size[0] + slopes[1].abs() / view.half_size[1];
        if !change_per_pixel.is_finite() {
            return None;
        }
        // A corner behind the eye lies past the near plane, however near that is.
        let depths = corners.map(|[_, _, z, w]| self.sign * if w > 0.0 { z / w } else { f64::NEG_INFINITY });
        let range @ [lowest, highest] =
            [depths[0].min(depths[1]).min(depths[2]), depths[0].max(depths[1]).max(depths[2])];
        let change_across_line = change_per_pixel * (f64::from(line_width) / 2.0 + LINE_SHIFT);
        // The heights of the whole clip volume differ by 1.
        if change_across_line <= (highest - lowest).min(1.0) {
            return Some(Plane { slopes, change_per_pixel, range });
        }
        // The triangle is seen almost edge on, and is thinner than its lines. They lie level with its highest corner.
        let level = Plane { slopes: [0.0, 0.0, highest], change_per_pixel: 0.0, range };
        corners.into_iter().all(is_within_depth).then_some(level)
    }

    /// Lays a line's quad, whose corners go round it, just above the ground. The result is one to three convex
    /// polygons.
    pub fn lay(&self, quad: [Corner; 4], ground: Ground, layer: Layer) -> Vec<Vec<Corner>> {
        let [under, touching] = [ground.under, ground.touching].map(|planes| planes.iter().flatten());
        let mut sloping = quad.map(|corner| self.raised(corner, under.clone(), layer)).to_vec();
        let lowest = touching.clone().map(|plane| plane.range[0]).reduce(f64::min);
        let highest = touching.map(|plane| plane.range[1]).reduce(f64::max);
        let mut pieces = Vec::new();
        for (limit, outwards) in [(lowest, -1.0), (highest, 1.0)] {
            let Some(limit) = limit.filter(|limit| limit.is_finite()) else { continue };
            let margin = 2.0 * FLOAT24_ERROR * limit.abs() + self.resolution;
            let level = limit + f64::from(layer as u8) * margin;
            let beyond = |Corner { clip: [_, _, z, w], .. }| outwards * (self.sign * z - level * w);
            // A fold that the depth buffer could not tell from none would only cost vertices.
            if sloping.iter().any(|&corner| beyond(corner) > margin * corner.clip[3].abs()) {
                let mut folded = part_where(&sloping, beyond);
                folded.iter_mut().for_each(|Corner { clip: [_, _, z, w], .. }| *z = self.sign * level * *w);
                pieces.push(folded);
                sloping = part_where(&sloping, |corner| -beyond(corner));
            }
        }
        pieces.push(sloping);
        // A line that lies on the near or the far plane must not be raised through it.
        if quad.iter().all(|corner| is_within_depth(corner.clip)) {
            pieces.iter_mut().flatten().for_each(|Corner { clip: [_, _, z, w], .. }| *z = z.max(-*w).min(0.0));
        }
        pieces
    }

    fn raised<'a>(&self, corner: Corner, planes: impl Iterator<Item = &'a Plane>, layer: Layer) -> Corner {
        let [x, y, z, w] = corner.clip;
        let above = |height: f64, margin: f64| {
            height + f64::from(layer as u8) * (margin + FLOAT24_ERROR * height.abs() + self.resolution * w)
        };
        let heights = planes.map(|&Plane { slopes, change_per_pixel, .. }| {
            let magnitude = dot(slopes.map(f64::abs), [x, y, w].map(f64::abs));
            above(dot(slopes, [x, y, w]), SNAPPING * change_per_pixel * w + FLOAT24_ERROR * magnitude)
        });
        let height = heights.reduce(f64::max).unwrap_or_else(|| above(self.sign * z, 0.0));
        Corner { clip: [x, y, self.sign * height, w], ..corner }
    }
}
