//! Cuts a triangle down to the clip volume.

use arrayvec::ArrayVec;

use super::Vertex;
use super::viewport::Plane;
use crate::base::simd::LANES;
use crate::render::semantic::{POSITION, QUATERNION};

/// A convex polygon. Each of the eight planes adds one vertex at most.
pub type Polygon = ArrayVec<Vertex, LANES>;

pub fn clip(mut triangle: [Vertex; 3], planes: impl Iterator<Item = Plane>) -> Polygon {
    align_quaternions(&mut triangle);
    planes.fold(triangle.into_iter().collect(), |polygon, plane| cut(&polygon, &plane))
}

/// A vertex, with its distance from a plane.
#[derive(Clone, Copy)]
struct Measured<'a> {
    vertex: &'a Vertex,
    distance: f32,
}

impl Measured<'_> {
    fn is_inside(self) -> bool {
        self.distance >= 0.0
    }
}

fn cut(polygon: &Polygon, plane: &Plane) -> Polygon {
    let measure = |vertex| Measured { vertex, distance: plane.distance(vector(vertex, POSITION)) };
    let mut kept = Polygon::new();
    let Some(mut previous) = polygon.last().map(measure) else { return kept };
    for current in polygon.iter().map(measure) {
        let crossing = match (previous.is_inside(), current.is_inside()) {
            (true, false) => Some(crossing(previous, current)),
            (false, true) => Some(crossing(current, previous)),
            _ => None,
        };
        // Rounding can make a sliver cross a plane more than twice, so the room is checked.
        let room = kept.remaining_capacity();
        kept.extend(crossing.into_iter().chain(current.is_inside().then_some(*current.vertex)).take(room));
        previous = current;
    }
    kept
}

/// It always runs from the inside out, so that two triangles cut their shared edge at the same point.
fn crossing(inside: Measured<'_>, outside: Measured<'_>) -> Vertex {
    let share = f64::from(inside.distance) / (f64::from(inside.distance) - f64::from(outside.distance));
    std::array::from_fn(|semantic| {
        let (from, to) = (f64::from(inside.vertex[semantic]), f64::from(outside.vertex[semantic]));
        (from + (to - from) * share) as f32
    })
}

/// A quaternion and its negation are one rotation, and interpolation takes the shorter way.
fn align_quaternions([first, others @ ..]: &mut [Vertex; 3]) {
    for other in others {
        let products = vector(first, QUATERNION).into_iter().zip(vector(other, QUATERNION)).map(|(a, b)| a * b);
        if products.sum::<f32>() < 0.0 {
            other[usize::from(QUATERNION)..][..4].iter_mut().for_each(|component| *component = -*component);
        }
    }
}

fn vector(vertex: &Vertex, semantic: u8) -> [f32; 4] {
    std::array::from_fn(|at| vertex[usize::from(semantic) + at])
}
