//! A strip's numbers to its vertices.

use alloc::vec::Vec;
use core::array::from_fn;

use super::vertex::Vertex;
use super::{StripState, VertexFormat};
use crate::Error;
use crate::encoder::require;

/// Reads and deforms the vertices. The format is valid.
pub(super) fn read_vertices(
    format: VertexFormat,
    coordinates: &[f32],
    state: &StripState,
) -> Result<Vec<Vertex>, Error> {
    let lengths = format.lengths(state.illumination_words);
    let vertex = |numbers: &[f32]| {
        let mut rest = &numbers[3..];
        let [color, intensity, normal, texture, blend, deformation, illumination] =
            lengths.map(|length| rest.split_off(..length).unwrap_or_default());
        let or = |given: &[f32], index: usize, default: f32| given.get(index).copied().unwrap_or(default);
        let shift = |axis| state.deformation.shift(or(deformation, axis, 0.0), or(deformation, axis + 3, 0.0));
        let factor =
            |light: usize| illumination.get(light / 8).map_or(15, |word| word.to_bits() >> (light % 8 * 4) & 15);
        let vertex = Vertex {
            position: from_fn(|axis| numbers[axis] + shift(axis)),
            color: from_fn(|channel| or(color, channel, state.fill_color[channel]) * or(intensity, 0, 1.0)),
            opacity: or(blend, 0, 1.0),
            texture: from_fn(|axis| or(texture, axis, 0.0)),
            normal: from_fn(|axis| or(normal, axis, 0.0)),
            illumination: from_fn(|light| factor(light) as f32 / 15.0),
        };
        require(vertex.is_usable()).map(|()| vertex)
    };
    format.split(coordinates)?.map(vertex).collect()
}
