//! Feeds shaded vertices to the geometry shader, and collects what it emits.
//!
//! The modes are those that libctru configures and picasso's manual describes. Invocations share registers, so they
//! run one at a time, in the first lane.

use magpie_pica::register::*;

use super::Vertex;
use crate::base::registers::Registers;
use crate::base::simd::{Lanes, Level};
use crate::render::geometry::fault::{Fault, Faults};
use crate::render::geometry::shader::{Machine, Shader, Stop};
use crate::render::geometry::vertex::OutputMap;

/// `b15`, which tells an invocation that it is not the draw's first.
const NOT_FIRST: u16 = 1 << 15;
/// The most triangles that the invocations for 16 vertices may emit.
const MAX_EMITTED_TRIANGLES: usize = 1 << 16;

/// How vertices reach the shader.
#[derive(Clone, Copy, Debug)]
enum Feed {
    /// In input registers, until all of those are full.
    Point,
    /// In uniforms from `first`, this many at a time.
    Fixed { first: usize, vertices: usize },
    /// In uniforms from `c1`, as many as an index before them says. Those after the `full` first keep one output.
    Variable { full: usize },
}

#[derive(Clone)]
pub struct GeometryShader {
    pub shader: Shader,
    feed: Feed,
}

impl GeometryShader {
    pub fn new(registers: &Registers, shader: Shader) -> Self {
        let feed = match registers.get(gsh_misc0::MODE) {
            1 => Feed::Variable { full: registers.get(gsh_misc1::FULL_VERTICES_MINUS_1) as usize + 1 },
            2 => Feed::Fixed {
                first: registers.get(gsh_misc0::FIRST_UNIFORM) as usize,
                vertices: registers.get(gsh_misc0::VERTICES_MINUS_1) as usize + 1,
            },
            _ => Feed::Point,
        };
        Self { shader, feed }
    }

    /// Takes the sizes out of a draw's indices, which leaves its vertices, and returns them.
    pub fn take_sizes(&self, numbers: &mut Vec<u32>) -> Vec<u32> {
        let mut sizes = Vec::new();
        if let Feed::Variable { .. } = self.feed {
            let mut remaining = 0;
            numbers.retain(|&number| {
                let is_size = remaining == 0;
                remaining = if is_size { number } else { remaining - 1 };
                sizes.extend((is_size && number > 0).then_some(number));
                !is_size
            });
        }
        sizes
    }
}

/// A geometry shader in the course of one draw.
pub struct Invoker<'a> {
    level: Level,
    shader: Shader,
    feed: Feed,
    map: &'a OutputMap,
    machine: &'a mut Machine,
    sizes: std::iter::Peekable<std::vec::IntoIter<u32>>,
    vertices_fed: usize,
    values_fed: usize,
    /// The bank of outputs that is not in use (measured: azahar-emu/azahar pull 2338).
    other_bank: [[Lanes; 4]; 16],
    slots: [Vertex; 3],
    /// Triangles that the caller has yet to take.
    pub triangles: Vec<[Vertex; 3]>,
}

impl<'a> Invoker<'a> {
    pub fn new(
        level: Level,
        geometry: &GeometryShader,
        map: &'a OutputMap,
        machine: &'a mut Machine,
        sizes: Vec<u32>,
    ) -> Self {
        machine.begin_draw(&geometry.shader, map.mapped);
        Self {
            level,
            shader: geometry.shader.clone(),
            feed: geometry.feed,
            map,
            machine,
            sizes: sizes.into_iter().peekable(),
            vertices_fed: 0,
            values_fed: 0,
            other_bank: Default::default(),
            slots: Default::default(),
            triangles: Vec::new(),
        }
    }

    /// Takes a vertex's outputs, and runs the shader if they complete a primitive. False means that it was abandoned.
    pub fn feed(&mut self, outputs: impl Iterator<Item = [f32; 4]>, faults: &mut Faults) -> bool {
        self.vertices_fed += 1;
        let is_complete = match self.feed {
            Feed::Point => {
                for value in outputs.take(self.shader.input_count - self.values_fed) {
                    *self.machine.input(self.shader.input_register(self.values_fed)) = value.map(Lanes::filled);
                    self.values_fed += 1;
                }
                self.values_fed == self.shader.input_count
            }
            Feed::Fixed { first, vertices } => {
                self.feed_uniforms(first, outputs);
                self.vertices_fed == vertices
            }
            Feed::Variable { full } => {
                let size = self.sizes.peek().copied().unwrap_or(0);
                self.machine.uniforms_mut()[0] = [size as f32; 4];
                self.feed_uniforms(1, outputs.take(if self.vertices_fed <= full { usize::MAX } else { 1 }));
                self.sizes.next_if_eq(&(self.vertices_fed as u32)).is_some()
            }
        };
        !is_complete || self.invoke(faults)
    }

    fn feed_uniforms(&mut self, first: usize, outputs: impl Iterator<Item = [f32; 4]>) {
        for (uniform, value) in self.machine.uniforms_mut().iter_mut().skip(first + self.values_fed).zip(outputs) {
            *uniform = value;
            self.values_fed += 1;
        }
    }

    fn invoke(&mut self, faults: &mut Faults) -> bool {
        (self.vertices_fed, self.values_fed) = (0, 0);
        let mut stop = self.machine.start(self.level, &self.shader, 1, faults);
        while let Stop::Emitted(emit) = stop {
            let outputs = self.machine.outputs_mut();
            if let Some(slot) = self.slots.get_mut(emit.slot) {
                *slot = std::array::from_fn(|semantic| self.map.get(outputs, semantic as u8).float(0));
            }
            for register in self.shader.output_registers() {
                std::mem::swap(&mut outputs[register], &mut self.other_bank[register]);
            }
            // Past the limit the shader still runs, to tell an endless one from a wasteful one.
            if emit.completes_triangle && self.triangles.len() <= MAX_EMITTED_TRIANGLES {
                let [a, b, c] = self.slots;
                self.triangles.push(if emit.inverts_winding { [b, a, c] } else { [a, b, c] });
            }
            stop = self.machine.resume(self.level, &self.shader, faults);
        }
        self.shader.booleans |= NOT_FIRST;
        if matches!(stop, Stop::Ended) && self.triangles.len() > MAX_EMITTED_TRIANGLES {
            faults.note(Fault::TooMuchWork, None);
            return false;
        }
        matches!(stop, Stop::Ended)
    }
}
