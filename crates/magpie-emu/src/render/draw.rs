//! A queued draw, and what comes of it.

use std::ops::Range;
use std::sync::Arc;

use magpie_pica::register::choices::Primitive;

use crate::base::finding::Place;
use crate::base::memory::{Memory, span};
use crate::base::simd::Level;
use crate::render::count::PixelWork;
use crate::render::geometry::fault::Faults;
use crate::render::geometry::primitive::{GeometryShader, VertexId};
use crate::render::geometry::shader::{Machine, Shader, Stop};
use crate::render::geometry::vertex::{Attribute, Layout, OutputMap, Selection, Vertices, load_immediate};
use crate::render::plan::Plan;

/// A draw with all the state that it needs, so that it can run later and on any thread.
#[derive(Clone)]
pub struct Draw {
    pub place: Place,
    pub vertices: Vertices,
    pub layout: Arc<Layout>,
    pub shader: Shader,
    pub geometry: Option<Box<GeometryShader>>,
    /// The outputs of whichever shader runs last.
    pub output_map: OutputMap,
    pub primitive: Primitive,
    /// Whether it forgets the unfinished primitive of the draw before.
    pub restarts: bool,
    pub plan: Arc<Plan>,
    /// The texels that have to be decoded because of it.
    pub decoded_texels: u64,
}

impl Draw {
    /// How many draws came before it, in all frames.
    pub fn number(&self) -> u64 {
        self.place.draw.unwrap_or_default()
    }

    /// Runs the vertex shader on up to 16 vertices, and says whether it ended.
    pub fn shade(
        &self,
        level: Level,
        memory: &Memory,
        numbers: &[u32],
        machine: &mut Machine,
        faults: &mut Faults,
    ) -> bool {
        if let Vertices::Immediate { values, attributes } = &self.vertices {
            load_immediate(values, *attributes, numbers, &self.shader, machine);
        } else {
            self.layout.load(level, memory, numbers, &self.shader, machine, faults);
        }
        matches!(machine.start(level, &self.shader, numbers.len(), faults), Stop::Ended)
    }

    /// The memory of its textures, indices and vertices.
    pub fn inputs(&self, memory: &Memory) -> Vec<Range<u32>> {
        let samplers = self.plan.fragment.samplers.iter().flatten();
        let textures = samplers.flat_map(|sampler| sampler.image.description.ranges());
        textures.chain(self.arrays(memory)).collect()
    }

    fn arrays(&self, memory: &Memory) -> Vec<Range<u32>> {
        let indices = match &self.vertices {
            Vertices::Immediate { .. } => return Vec::new(),
            Vertices::Indexed(indices) => indices.bytes(memory).map(|bytes| span(indices.address, bytes.len() as u64)),
            Vertices::Consecutive { .. } => None,
        };
        let mut selection = Selection::default();
        selection.select_all(&self.vertices, memory);
        let (first, last) = (selection.numbers.iter().min(), selection.numbers.iter().max());
        let arrays = self.layout.attributes().iter().filter_map(|attribute| {
            let &Attribute::Array { address, stride, element, components } = attribute else { return None };
            let offset = |number: &u32| u64::from(*number) * u64::from(stride);
            Some(
                span(address, offset(first?)).end
                    ..span(address, offset(last?) + u64::from(element.bytes() * components)).end,
            )
        });
        indices.into_iter().chain(arrays).collect()
    }
}

/// What came of a draw's vertices.
#[derive(Default)]
pub struct DrawReport {
    pub faults: Faults,
    /// What it adds to the frame's work. It has none if it is left out, as the frame is past its limit.
    pub steps: Option<u64>,
    /// The vertices shaded, each once however many indices name it.
    pub vertices: u64,
    pub vertex_instructions: u64,
    pub geometry_instructions: u64,
    /// The triangles assembled, before clipping and culling.
    pub triangles: u64,
    /// What they cover, if anybody counts.
    pub pixels: PixelWork,
    /// If asked for: which of those each triangle of the mesh came from. Only the debugging tools ask.
    pub triangle_numbers: Option<Vec<u64>>,
    /// If those are asked for: the corners of each triangle that was assembled.
    pub assembled: Vec<[VertexId; 3]>,
}
