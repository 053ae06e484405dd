//! Shaders, and their uniforms.

mod bind;
mod load;
mod mistakes;
mod named;
mod uniforms;

use alloc::{collections::BTreeMap, vec::Vec};

pub(crate) use bind::VERTEX_UNIT_MODE;
pub use magpie_pica::assembly::{Program, assemble};
use magpie_pica::interface::Interface;
pub use magpie_pica::interface::{Bank, GeometryMode, Uniform};
pub use magpie_pica::port::Unit;
pub(crate) use mistakes::Mistake;
pub use named::UniformValue;

use crate::Error;
use crate::check::within;
use crate::state::Semantic;

const OUTPUT_REGISTERS: usize = Bank::Output.size() as usize;

/// A vertex or geometry shader: its code, the meaning of its outputs, its constants and the names of its uniforms.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shader {
    origin: u16,
    code: Vec<u32>,
    /// The code may go on with that of other shaders.
    shares_code: bool,
    descriptors: Vec<u32>,
    interface: Interface,
    /// The meaning of each component, by register.
    outputs: BTreeMap<usize, [Semantic; 4]>,
}

impl Shader {
    /// A vertex shader that begins at `main`, or else at its first instruction. `outputs` describes `o0` onwards.
    pub fn new(program: &Program, outputs: &[[Semantic; 4]]) -> Result<Self, Error> {
        within("the number of a shader's outputs", outputs.len(), 0..=OUTPUT_REGISTERS)?;
        let mut interface = Interface::default();
        interface.entry = program.address("main").unwrap_or(program.origin).into();
        Ok(Self {
            origin: program.origin,
            code: program.code.clone(),
            descriptors: program.descriptors.clone(),
            interface,
            outputs: outputs.iter().copied().enumerate().collect(),
            shares_code: false,
        })
    }

    /// The same code as a geometry shader.
    #[must_use]
    pub fn geometry(mut self, mode: GeometryMode) -> Self {
        self.interface.geometry = Some(mode);
        self
    }

    /// The unit that it runs on.
    pub fn unit(&self) -> Unit {
        if self.interface.geometry.is_some() { Unit::Geometry } else { Unit::Vertex }
    }

    /// The number of the first register of a named uniform or input: 4 for `c4`, `i4`, `b4` or `v4`.
    pub fn uniform(&self, name: &str) -> Option<u8> {
        self.uniforms().iter().find(|uniform| uniform.name == name).map(|uniform| uniform.first)
    }

    /// Its named inputs and uniforms.
    pub fn uniforms(&self) -> &[Uniform] {
        &self.interface.uniforms
    }
}
