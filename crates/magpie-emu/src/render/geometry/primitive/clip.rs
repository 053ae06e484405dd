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

fn cut(polygon: &Polygon, plane: &Plane) -> Polygon {
    let measured = |vertex| (vertex, plane.distance(vector(vertex, POSITION)));
    let mut kept = Polygon::new();
    let Some(mut previous) = polygon.last().map(measured) else { return kept };
    for current in polygon.iter().map(measured) {
        let crossing = match (previous.1 >= 0.0, current.1 >= 0.0) {
            (true, false) => Some(crossing(previous, current)),
            (false, true) => Some(crossing(current, previous)),
            _ => None,
        };
        // Rounding can make a sliver cross a plane more than twice, so the room is checked.
        let room = kept.remaining_capacity();
        kept.extend(crossing.into_iter().chain((current.1 >= 0.0).then_some(*current.0)).take(room));
        previous = current;
    }
    kept
}

/// It always runs from the inside out, so that two triangles cut their shared edge at the same point.
fn crossing((inside, depth_in): (&Vertex, f32), (outside, depth_out): (&Vertex, f32)) -> Vertex {
    let share = f64::from(depth_in) / (f64::from(depth_in) - f64::from(depth_out));
    std::array::from_fn(|at| (f64::from(inside[at]) + (f64::from(outside[at]) - f64::from(inside[at])) * share) as f32)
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
