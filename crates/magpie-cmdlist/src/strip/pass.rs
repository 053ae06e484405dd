//! Feeds the built-in vertex shader, `shader.pica`. Vertices go in the list itself, so a strip takes no memory.

use alloc::vec::Vec;
use core::ops::RangeInclusive;

use magpie_pica::assembly::assemble;
use magpie_pica::register::{self as table, restart_primitive};

use super::depth::{Corner, DepthOrder, Ground, Layer, Plane};
use super::vertex::Vertex;
use super::view::{Clip, View, rounded};
use super::{Drawing, StripState};
use crate::Error;
use crate::encoder::Encoder;
use crate::shader::{Shader, Unit};
use crate::state::{Blend, Combine, Combiner, LogicOperation, Primitive, Semantic, Source};

/// The registers of `shader.pica`.
const CONSTANT_UNIFORM: u8 = 0;
const FIRST_LIGHT_UNIFORM: u8 = 1;
const INPUTS: [u8; 8] = [0, 1, 2, 3, 4, 5, 6, 7];

/// The registers that a strip changes and then puts back.
pub(super) const BORROWED_REGISTERS: [u16; 11] = [
    table::faceculling_config::ID,
    table::color_operation::ID,
    table::blend_func::ID,
    table::blend_color::ID,
    table::logic_op::ID,
    table::depth_color_mask::ID,
    table::texenv_source::ID,
    table::texenv_operand::ID,
    table::texenv_combiner::ID,
    table::texenv_color::ID,
    table::texenv_scale::ID,
];

pub(super) fn shader() -> Shader {
    let program = assemble(include_str!("shader.pica")).expect("the built-in shader assembles");
    Shader::new(&program, &[Semantic::POSITION, Semantic::COLOR, Semantic::TEXCOORD0]).expect("it has three outputs")
}

/// Sends the uniforms that every pass shares.
pub(super) fn write_uniforms(out: &mut Encoder, state: &StripState) -> Result<(), Error> {
    out.float_uniforms(Unit::Vertex, CONSTANT_UNIFORM, &[[0.0, 1.0, 0.0, 0.0]])?;
    if let Some(repeats) = state.lights.len().checked_sub(1) {
        let lights: Vec<_> = state.lights.iter().flat_map(|light| light.uniforms()).collect();
        out.float_uniforms(Unit::Vertex, FIRST_LIGHT_UNIFORM, &lights)?;
        out.integer_uniform(Unit::Vertex, 0, [repeats as u8, 0, 2, 0])?;
    }
    Ok(())
}

/// What happens to the vertices and fragments of one draw.
#[derive(Clone, Copy)]
pub(super) struct Pass {
    pub layer: Layer,
    pub lit: bool,
    pub illuminated: bool,
    pub textured: bool,
    pub blended: bool,
}

impl Pass {
    pub const PERIMETER: Self =
        Self { layer: Layer::Perimeter, lit: false, illuminated: false, textured: false, blended: false };

    /// Draws what `send` gives to the pen, and says whether that was anything.
    pub fn draw(
        self,
        out: &mut Encoder,
        drawing: &Drawing,
        primitive: Primitive,
        send: impl FnOnce(&mut Pen) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        let Drawing { state, view, order, planes, .. } = drawing;
        for (index, value) in (0..).zip([self.lit, self.illuminated]) {
            out.boolean_uniform(Unit::Vertex, index, value)?;
        }
        let textured = Combiner::of(Combine::Modulate, [Source::Primary, Source::Texture0]);
        out.combiner(0, &if self.textured { textured } else { Combiner::of(Combine::Replace, [Source::Primary]) })?;
        // The chip blends or applies a logic operation, and never both.
        match state.drawing_mode {
            LogicOperation::Copy if self.blended => out.blend(&Blend::default())?,
            mode => out.logic_operation(mode)?,
        }
        let inputs = 3 + usize::from(self.lit) + 4 * usize::from(self.illuminated);
        let (half_width, layer, mut has_drawn) = (f64::from(state.line_width) / 2.0, self.layer, false);
        out.immediate(primitive, &INPUTS[..inputs], |out| {
            let length = out.words().len();
            send(&mut Pen { out, inputs, half_width, view, order, layer, planes, ground: Ground::default() })?;
            has_drawn = out.words().len() > length;
            Ok(())
        })?;
        Ok(has_drawn)
    }
}

/// Sends the vertices of a draw. It fails once the buffer is full, which bounds the dashes and hatches of any strip.
pub(super) struct Pen<'a> {
    out: &'a mut Encoder,
    /// How many of the shader's inputs the pass uses.
    inputs: usize,
    half_width: f64,
    view: &'a View,
    order: &'a DepthOrder,
    layer: Layer,
    /// The plane of each of the strip's triangles, and those around the current line.
    planes: &'a [Option<Plane>],
    ground: Ground<'a>,
}

impl Pen<'_> {
    pub fn vertex(&mut self, vertex: &Vertex) -> Result<(), Error> {
        self.send(vertex, self.view.clip(vertex.position))
    }

    /// Lays the next lines on the triangles that have all of these `vertices`, given by their numbers.
    pub fn lie_on(&mut self, vertices: RangeInclusive<usize>) -> &mut Self {
        self.ground = Ground::new(self.planes, vertices);
        self
    }

    /// A line that stops at its ends.
    pub fn mark(&mut self, from: &Vertex, to: &Vertex) -> Result<(), Error> {
        self.quad([from, to], 0.0)
    }

    /// A line with square caps, which close the corners of an outline. From a vertex to itself, it is a point.
    pub fn line(&mut self, from: &Vertex, to: &Vertex) -> Result<(), Error> {
        self.quad([from, to], self.half_width)
    }

    fn quad(&mut self, [from, to]: [&Vertex; 2], cap: f64) -> Result<(), Error> {
        let [start, end] = [from, to].map(|vertex| self.view.clip(vertex.position));
        let (step, side) = (self.view.step_along(start, end), self.half_width);
        let at_start = |across| Corner { clip: self.view.corner(start, step, [-cap, across]), share: 0.0 };
        let at_end = |across| Corner { clip: self.view.corner(end, step, [cap, across]), share: 1.0 };
        let quad = [at_start(-side), at_start(side), at_end(side), at_end(-side)];
        for polygon in self.order.lay(quad, self.ground, self.layer) {
            // As a strip, a polygon's corners come from its two sides in turn.
            for turn in 0..polygon.len() {
                let index = if turn % 2 == 1 { turn.div_ceil(2) } else { (polygon.len() - turn / 2) % polygon.len() };
                let Corner { clip, share } = polygon[index];
                self.send(&from.towards(to, share as f32), clip)?;
            }
            self.out.write(restart_primitive::ID, 1);
        }
        Ok(())
    }

    fn send(&mut self, vertex: &Vertex, clip: Clip) -> Result<(), Error> {
        let Vertex { position: [x, y, z], color: [red, green, blue], texture: [u, v], normal, .. } = *vertex;
        let inputs =
            [rounded(clip), [red, green, blue, vertex.opacity], [u, v, x, y], [normal[0], normal[1], normal[2], z]];
        for &value in inputs.iter().chain(vertex.illumination.as_chunks().0).take(self.inputs) {
            self.out.attribute_value(value)?;
        }
        self.out.require_room(0)
    }
}
