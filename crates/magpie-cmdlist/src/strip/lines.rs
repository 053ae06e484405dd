//! The edges, dashes, hatches and points of a strip's triangles.

use core::ops::RangeInclusive;

use super::LineType;
use super::pass::Pen;
use super::vertex::Vertex;
use crate::Error;
use crate::vector::{dot, length, unit};

/// A triangle that is drawn, with its vertices in the strip's order.
pub(super) struct Facet {
    /// The number of its first vertex.
    pub index: usize,
    pub corners: [Vertex; 3],
}

/// A line between two of the strip's vertices, or a point at one.
pub(super) struct Edge<'a> {
    /// The numbers of those vertices.
    pub numbers: RangeInclusive<usize>,
    pub ends: [&'a Vertex; 2],
}

impl Facet {
    fn edge(&self, [from, to]: [usize; 2]) -> Edge<'_> {
        Edge { numbers: self.index + from..=self.index + to, ends: [&self.corners[from], &self.corners[to]] }
    }
}

/// Each facet with the number of its first corners that an earlier one has too.
fn with_shared_corners(facets: &[Facet]) -> impl Iterator<Item = (&Facet, usize)> {
    let ends = core::iter::once(0).chain(facets.iter().map(|facet| facet.index + 3));
    facets.iter().zip(ends).map(|(facet, earlier_end)| (facet, earlier_end.saturating_sub(facet.index)))
}

/// Every edge once, so that a drawing mode such as exclusive or does not undo it.
pub(super) fn edges(facets: &[Facet]) -> impl Iterator<Item = Edge<'_>> {
    with_shared_corners(facets)
        .flat_map(|(facet, shared)| [[0, 1], [0, 2], [1, 2]].into_iter().skip(shared / 2).map(|ends| facet.edge(ends)))
}

/// Every vertex once.
pub(super) fn points(facets: &[Facet]) -> impl Iterator<Item = Edge<'_>> {
    with_shared_corners(facets).flat_map(|(facet, shared)| (shared..3).map(|corner| facet.edge([corner; 2])))
}

pub(super) fn dash(pen: &mut Pen, [from, to]: [&Vertex; 2], line_type: LineType, repeat: f32) -> Result<(), Error> {
    let sixteenths = 16.0 * length(from.offset_to(to)) / repeat;
    if line_type == LineType::Solid || sixteenths == 0.0 {
        return pen.line(from, to);
    }
    let marks = (0..).flat_map(|round| line_type.marks().iter().map(move |mark| mark.map(|end| 16 * round + end)));
    let shares = marks.map(|mark| mark.map(|end| (end as f32 / sixteenths).min(1.0)));
    shares
        .take_while(|&[start, _]| start < 1.0)
        .try_for_each(|[start, end]| pen.mark(&from.towards(to, start), &from.towards(to, end)))
}

pub(super) fn hatch(pen: &mut Pen, facet: &Facet, direction: [f32; 2], spacing: f32) -> Result<(), Error> {
    pen.lie_on(facet.index..=facet.index + 2);
    // A vertex's level counts the hatch lines between it and the origin.
    let [x, y] = unit(direction);
    let mut corners = facet.corners.each_ref().map(|corner| (dot([-y, x, 0.0], corner.position) / spacing, corner));
    corners.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [low, middle, high] = corners;
    (libm::ceilf(low.0) as i64..libm::ceilf(high.0) as i64).try_for_each(|line| {
        let level = line as f32;
        let crossing = |from: (f32, &Vertex), to: (f32, &Vertex)| {
            from.1.towards(to.1, if from.0 < to.0 { (level - from.0) / (to.0 - from.0) } else { 0.0 })
        };
        let other = if level < middle.0 { crossing(low, middle) } else { crossing(middle, high) };
        pen.mark(&crossing(low, high), &other)
    })
}
