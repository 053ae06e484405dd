//! A draw's vertices, before and after its vertex shader.

use super::DrawView;
use crate::base::simd::LANES;
use crate::render::geometry::fault::Faults;
use crate::render::geometry::primitive::Assembler;
use crate::render::geometry::shader::Machine;
use crate::render::geometry::vertex::{Selection, Vertices};
use crate::render::semantic;

/// One vertex of a draw.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShadedVertex {
    /// Its index in the arrays.
    pub index: u32,
    /// Its attributes, in order.
    pub inputs: Vec<[f32; 4]>,
    /// The vertex shader's enabled outputs, in order.
    pub outputs: Vec<[f32; 4]>,
    /// Its position in clip space, unless a geometry shader decides that.
    pub position: Option<[f32; 4]>,
}

/// The vertices of a draw, each once, and the triangles between them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct DrawMesh {
    /// In the order of their first use.
    pub vertices: Vec<ShadedVertex>,
    /// Places in `vertices`, before clipping and culling. There are none with a geometry shader.
    pub triangles: Vec<[u32; 3]>,
}

impl DrawView<'_> {
    /// Shades the draw's vertices again. The mesh is empty if the shader does not end.
    pub fn mesh(&self) -> DrawMesh {
        let (draw, shader) = (self.draw, &self.draw.shader);
        let (mut selection, mut machine) = (Selection::default(), Box::<Machine>::default());
        let (mut mesh, mut faults) = (DrawMesh::default(), Faults::default());
        let attributes = match draw.vertices {
            Vertices::Immediate { attributes, .. } => attributes,
            _ => draw.layout.attributes().len().min(shader.input_count),
        };
        selection.select_distinct(&draw.vertices, self.memory);
        machine.begin_draw(shader, [0; 16]);
        for numbers in selection.numbers.chunks(LANES) {
            if !draw.shade(self.level, self.memory, numbers, &mut machine, &mut faults) {
                return DrawMesh::default();
            }
            for (lane, &index) in numbers.iter().enumerate() {
                let input = |at| machine.input(shader.input_register(at)).map(|row| row.float(lane));
                let inputs = (0..attributes).map(input).collect();
                let outputs = machine.outputs();
                let position = |axis: usize| draw.output_map.get(outputs, semantic::POSITION + axis as u8).float(lane);
                mesh.vertices.push(ShadedVertex {
                    index,
                    inputs,
                    outputs: shader.output_registers().map(|at| outputs[at].map(|row| row.float(lane))).collect(),
                    position: draw.geometry.is_none().then(|| std::array::from_fn(position)),
                });
            }
        }
        if draw.geometry.is_none() {
            let mut assembler = Assembler::default();
            mesh.triangles.extend(selection.order.iter().filter_map(|&place| assembler.push(draw.topology, place)));
        }
        mesh
    }
}
