//! Feeds the built-in vertex shader, `shader.pica`. Vertices go in the list itself, so a strip takes no memory.

use alloc::vec::Vec;

use magpie_pica::assembly::assemble;
use magpie_pica::float::F24;
use magpie_pica::register::{self as table, restart_primitive};

use super::StripState;
use super::vertex::Vertex;
use crate::Error;
use crate::encoder::Encoder;
use crate::shader::{Shader, Unit};
use crate::state::{Blend, Combine, Combiner, LogicOperation, Primitive, Semantic, Source};

/// Without a transform, z runs this far to either side of the screen.
const DEPTH_RANGE: f32 = 1024.0;
/// Lines move this far right and down, in pixels, so that one along whole coordinates has a row to itself, and a
/// diagonal one meets its corners.
const LINE_SHIFT: f32 = 3.0 / 8.0;
/// They also move this share of the depth range forwards, so that their own triangle does not hide them.
const LINE_LIFT: f32 = 1.0 / 4096.0;
const FIRST_LIGHT_UNIFORM: u8 = 8;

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

/// Sends the uniforms that every pass shares, and gives the transform.
pub(super) fn write_uniforms(out: &mut Encoder, state: &StripState) -> Result<[[f32; 4]; 4], Error> {
    let half_size =
        [table::viewport_width::VALUE, table::viewport_height::VALUE].map(|half| F24.decode(out.field(half)));
    Error::InvalidOperation.unless(half_size.iter().all(|&half| half > 0.0))?;
    let [x, y] = half_size.map(|half| 1.0 / half);
    let upright = [[0.0, -x, 0.0, 1.0], [-y, 0.0, 0.0, 1.0], [0.0, 0.0, 0.5 / DEPTH_RANGE, -0.5], [0.0, 0.0, 0.0, 1.0]];
    let transform = state.transform.unwrap_or(upright);
    let constants = [
        [0.0, 1.0, 1e-9, 0.0],
        [half_size[0], half_size[1], x, y],
        [-LINE_SHIFT * x, -LINE_SHIFT * y, -LINE_LIFT, 0.0],
    ];
    out.float_uniforms(Unit::Vertex, 0, &[&transform[..], &constants].concat())?;
    if let Some(repeats) = state.lights.len().checked_sub(1) {
        let lights: Vec<_> = state.lights.iter().flat_map(|light| light.uniforms()).collect();
        out.float_uniforms(Unit::Vertex, FIRST_LIGHT_UNIFORM, &lights)?;
        out.integer_uniform(Unit::Vertex, 0, [repeats as u8, 0, 2, 0])?;
    }
    Ok(transform)
}

/// What happens to the vertices and fragments of one draw.
#[derive(Clone, Copy, Default)]
pub(super) struct Pass {
    pub lines: bool,
    pub lit: bool,
    pub illuminated: bool,
    pub textured: bool,
    pub blended: bool,
}

impl Pass {
    pub fn draw(
        self,
        out: &mut Encoder,
        state: &StripState,
        primitive: Primitive,
        send: impl FnOnce(&mut Pen) -> Result<(), Error>,
    ) -> Result<(), Error> {
        for (index, value) in (0..).zip([self.lines, self.lit, self.illuminated]) {
            out.boolean_uniform(Unit::Vertex, index, value)?;
        }
        let textured = Combiner::of(Combine::Modulate, [Source::Primary, Source::Texture0]);
        out.combiner(0, &if self.textured { textured } else { Combiner::of(Combine::Replace, [Source::Primary]) })?;
        // The chip blends or applies a logic operation, and never both.
        match state.drawing_mode {
            LogicOperation::Copy if self.blended => out.blend(&Blend::default())?,
            mode => out.logic_operation(mode)?,
        }
        let used = [true, true, true, self.lit, self.lines].into_iter().chain([self.illuminated; 4]);
        let registers: Vec<u8> = (0..).zip(used).filter_map(|(register, used)| used.then_some(register)).collect();
        let half_width = state.line_width / 2.0;
        out.immediate(primitive, &registers, |out| send(&mut Pen { out, registers: &registers, half_width }))
    }
}

/// Sends the vertices of a draw. It fails once the buffer is full, which bounds the dashes and hatches of any strip.
pub(super) struct Pen<'a> {
    out: &'a mut Encoder,
    registers: &'a [u8],
    half_width: f32,
}

impl Pen<'_> {
    pub fn vertex(&mut self, vertex: &Vertex) -> Result<(), Error> {
        self.corner(vertex, [0.0; 3], [0.0; 2])
    }

    /// A line that stops at its ends.
    pub fn mark(&mut self, from: &Vertex, to: &Vertex) -> Result<(), Error> {
        self.quad(from, to, 0.0)
    }

    /// A line with square caps, which close the corners of an outline. From a vertex to itself, it is a point.
    pub fn line(&mut self, from: &Vertex, to: &Vertex) -> Result<(), Error> {
        self.quad(from, to, self.half_width)
    }

    fn quad(&mut self, from: &Vertex, to: &Vertex, cap: f32) -> Result<(), Error> {
        for (end, along) in [(from, -cap), (to, cap)] {
            self.corner(end, from.offset_to(to), [along, -self.half_width])?;
            self.corner(end, from.offset_to(to), [along, self.half_width])?;
        }
        self.out.write(restart_primitive::ID, 1);
        Ok(())
    }

    fn corner(&mut self, vertex: &Vertex, direction: [f32; 3], [along, across]: [f32; 2]) -> Result<(), Error> {
        let with = |[x, y, z]: [f32; 3], w| [x, y, z, w];
        for &register in self.registers {
            self.out.attribute_value(match usize::from(register) {
                0 => with(vertex.position, 1.0),
                1 => with(vertex.color, vertex.opacity),
                2 => [vertex.texture[0], vertex.texture[1], along, across],
                3 => with(vertex.normal, 0.0),
                4 => with(direction, 0.0),
                factors => vertex.illumination.as_chunks().0[factors - 5],
            })?;
        }
        self.out.require_room(0)
    }
}
