//! A draw's wireframe and its table of vertices. `assets/report/geometry.js` reads them.

use magpie_emu::{DrawView, ShadedVertex};
use serde::Serialize;

use crate::blobs::{Draft, Slice};
use crate::numbers::Numbers;

const STEPS_PER_PIXEL: f32 = 4.0;
/// More lines than this would only fill the picture.
const MAX_OUTLINES: usize = 1 << 16;

/// Shaded vertices hardly compress, and a game has millions. Tables are whole until they have taken this many bytes.
const VERTEX_BYTES: usize = 4 << 20;
/// The rows of a table before that, at most, and after it.
const MOST_ROWS: usize = 1024;
const FEWEST_ROWS: usize = 12;

/// For each outline: twice its corners, plus 1 if it is drawn; and each corner, as its step from the one before.
pub fn wireframe(draw: &DrawView<'_>) -> Vec<u8> {
    let (mut numbers, mut last) = (Numbers::default(), [0; 2]);
    for outline in draw.outlines().take(MAX_OUTLINES) {
        numbers.unsigned(outline.corners.len() as u32 * 2 + u32::from(outline.is_drawn));
        for (value, axis) in outline.corners.as_flattened().iter().zip([0, 1].into_iter().cycle()) {
            let steps = (value * STEPS_PER_PIXEL).round() as i32;
            numbers.signed(steps - std::mem::replace(&mut last[axis], steps));
        }
    }
    numbers.0
}

/// Column after column: the indices, and each component of the position, the inputs and the outputs.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct VertexTable {
    bytes: Slice,
    listed: usize,
    total: usize,
    inputs: usize,
    outputs: usize,
    has_position: bool,
}

/// The bytes that a report's tables have taken.
#[derive(Default)]
pub struct VertexBudget(usize);

impl VertexBudget {
    pub fn store(&mut self, draw: &DrawView<'_>, geometry: &mut Draft) -> VertexTable {
        let all = draw.mesh().vertices;
        let rows = &all[..all.len().min(if self.0 < VERTEX_BYTES { MOST_ROWS } else { FEWEST_ROWS })];
        let words: Vec<_> = rows.iter().map(words_of).collect();
        let columns = 0..words.first().map_or(0, Vec::len);
        let bytes: Vec<u8> = columns.flat_map(|at| words.iter().flat_map(move |row| row[at].to_le_bytes())).collect();
        self.0 += bytes.len();
        VertexTable {
            bytes: geometry.append(&bytes),
            listed: rows.len(),
            total: all.len(),
            inputs: rows.first().map_or(0, |vertex| vertex.inputs.len()),
            outputs: rows.first().map_or(0, |vertex| vertex.outputs.len()),
            has_position: rows.first().is_some_and(|vertex| vertex.position.is_some()),
        }
    }
}

fn words_of(vertex: &ShadedVertex) -> Vec<u32> {
    let components = vertex.position.iter().chain(&vertex.inputs).chain(&vertex.outputs).flatten();
    // CPUs differ in the bits of the NaNs that they make.
    let bits = components.map(|value| if value.is_nan() { f32::NAN.to_bits() } else { value.to_bits() });
    [vertex.index].into_iter().chain(bits).collect()
}
