//! The triangles that lie over a pixel and make no fragment there.

use super::{Fragment, Miss};
use crate::api::inspect::triangles::{Triangles, encloses};
use crate::api::inspect::{Cause, DrawView};
use crate::render::pass::VertexStage;

/// A draw's first miss for each cause. `fragments` are those that it does make at `position`, in order.
pub fn at(view: &DrawView<'_>, position: [u32; 2], fragments: &[Fragment]) -> Vec<Miss> {
    let triangles = Triangles::unscissored(view, &mut VertexStage::default());
    let (bounds, [x, y]) = (triangles.viewport().bounds, position.map(u32::cast_signed));
    let is_in_viewport = (bounds.left..bounds.right).contains(&x) && (bounds.top..bounds.bottom).contains(&y);
    let mut misses: Vec<Miss> = Vec::new();
    for number in 0..triangles.count() {
        let (triangle, corners) = (number as u64, triangles.silhouette(number));
        let is_hit = fragments.binary_search_by_key(&triangle, |fragment| fragment.triangle).is_ok();
        if is_hit || !encloses(&corners, [x, y].map(|side| f64::from(side) + 0.5)) {
            continue;
        }
        let cause = if !is_in_viewport {
            Cause::Viewport
        } else if triangles.faces_away(&corners) && triangles.cause_of(number) != Cause::Clipped {
            Cause::Culled
        } else {
            Cause::Clipped
        };
        if misses.iter().all(|miss| miss.cause != cause) {
            misses.push(Miss { draw: view.number(), triangle, cause });
        }
    }
    misses
}
