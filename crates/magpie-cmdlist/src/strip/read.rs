//! A strip's numbers to its vertices.

use alloc::vec::Vec;
use core::array::from_fn;

use super::vertex::Vertex;
use super::{InteriorStyle, StripState, VertexFormat};
use crate::Error;

/// Reads and deforms the vertices. The format is valid.
pub(super) fn read_vertices(
    format: VertexFormat,
    coordinates: &[f32],
    state: &StripState,
) -> Result<Vec<Vertex>, Error> {
    let lengths = format.lengths(state.illumination_words);
    let vertex = |(number, numbers): (usize, &[f32])| {
        let mut rest = &numbers[3..];
        let [color, intensity, normal, texture, blend, deformation, illumination] =
            lengths.map(|length| rest.split_off(..length).unwrap_or_default());
        let or = |given: &[f32], index: usize, default: f32| given.get(index).copied().unwrap_or(default);
        let shift = |axis| state.deformation.shift(or(deformation, axis, 0.0), or(deformation, axis + 3, 0.0));
        let factor =
            |light: usize| illumination.get(light / 8).map_or(15, |word| word.to_bits() >> (light % 8 * 4) & 15);
        let mut vertex = Vertex {
            position: from_fn(|axis| numbers[axis] + shift(axis)),
            color: from_fn(|channel| or(color, channel, state.fill_color[channel]) * or(intensity, 0, 1.0)),
            opacity: or(blend, 0, 1.0),
            texture: from_fn(|axis| or(texture, axis, 0.0)),
            normal: from_fn(|axis| or(normal, axis, 0.0)),
            illumination: from_fn(|light| factor(light) as f32 / 15.0),
        };
        vertex.validate(number)?;
        if let InteriorStyle::Pattern { size } = state.interior_style {
            let [across, along] = [0, 1].map(|axis| vertex.position[axis] / size[axis]);
            // A texture's top row has v = 1, and without a transform y runs down the screen.
            vertex.texture = [across, if state.transform.is_some() { along } else { 1.0 - along }];
        }
        Ok(vertex)
    };
    format.split(coordinates)?.enumerate().map(vertex).collect()
}
