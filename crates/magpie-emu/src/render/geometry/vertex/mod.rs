//! From arrays in memory to shaded vertices.

mod distinct;
mod indices;
mod layout;
mod load;
mod output_map;

pub use indices::{IndexArray, Selection};
pub use layout::{Attribute, Element, FixedAttributes, Layout, WrongStride};
pub use output_map::OutputMap;

use crate::base::simd::LANES;
use crate::render::geometry::shader::{Machine, Shader};

/// Where a draw's vertices come from.
#[derive(Clone)]
pub enum Vertices {
    Consecutive {
        first: u32,
        count: u32,
    },
    Indexed(IndexArray),
    /// Attributes that came in the list, `attributes` of them for each vertex.
    Immediate {
        values: Vec<[f32; 4]>,
        attributes: usize,
    },
}

impl Vertices {
    pub fn count(&self) -> usize {
        match self {
            Self::Consecutive { count, .. } | Self::Indexed(IndexArray { count, .. }) => *count as usize,
            Self::Immediate { values, attributes } => values.len() / attributes,
        }
    }
}

/// Puts up to 16 immediate vertices in the shader's inputs.
pub fn load_immediate(values: &[[f32; 4]], attributes: usize, numbers: &[u32], shader: &Shader, machine: &mut Machine) {
    for (lane, &number) in (0..LANES).zip(numbers) {
        for (attribute, value) in values[number as usize * attributes..][..attributes].iter().enumerate() {
            for (input, component) in machine.input(shader.input_register(attribute)).iter_mut().zip(value) {
                input.0[lane] = component.to_bits();
            }
        }
    }
}
