//! Shaders, and their uniforms.

mod bind;
mod shbin;
mod uniforms;

use alloc::{collections::BTreeMap, string::String, vec::Vec};

pub(crate) use bind::VERTEX_UNIT_MODE;
use magpie_pica::assembly::Program;
pub use uniforms::Unit;

use crate::Error;
use crate::encoder::require;
use crate::state::Semantic;

const OUTPUT_REGISTERS: usize = 16;

/// How vertices reach a geometry shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GeometryMode {
    /// In its input registers.
    Point,
    /// In its uniforms, from an index array in which each primitive begins with its size.
    Variable {
        /// How many vertices keep all their outputs. The rest keep their position.
        full_vertices: u8,
    },
    /// In its uniforms, the same number each time.
    Fixed {
        /// That number.
        vertices: u8,
        /// The uniform that takes the first output of the first vertex.
        first_uniform: u8,
    },
}

/// A uniform that a shader sets itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Constant {
    Boolean(bool),
    Integer([u8; 4]),
    Float24([u32; 4]),
}

/// A vertex or geometry shader: its code, the meaning of its outputs, and its constants.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shader {
    origin: u16,
    code: Vec<u32>,
    /// The code may go on with that of other shaders.
    shares_code: bool,
    descriptors: Vec<u32>,
    entry: u32,
    /// By register.
    outputs: BTreeMap<usize, [Semantic; 4]>,
    constants: Vec<(u8, Constant)>,
    uniforms: BTreeMap<String, u8>,
    geometry: Option<GeometryMode>,
    /// A geometry shader passes on the vertex shader's outputs as well as its own.
    merges_outputs: bool,
}

impl Shader {
    /// A vertex shader that begins at `main`, or else at its first instruction. `outputs` describes `o0` onwards.
    pub fn new(program: &Program, outputs: &[[Semantic; 4]]) -> Result<Self, Error> {
        require(outputs.len() <= OUTPUT_REGISTERS)?;
        Ok(Self {
            origin: program.origin,
            code: program.code.clone(),
            descriptors: program.descriptors.clone(),
            entry: program.address("main").unwrap_or(program.origin).into(),
            outputs: outputs.iter().copied().enumerate().collect(),
            ..Self::default()
        })
    }

    /// The same code as a geometry shader.
    #[must_use]
    pub fn geometry(self, mode: GeometryMode) -> Self {
        Self { geometry: Some(mode), ..self }
    }

    /// The number of the first register of a uniform that a `.shbin` names: 4 for `c4`, `i4` or `b4`.
    pub fn uniform(&self, name: &str) -> Option<u8> {
        self.uniforms.get(name).copied()
    }
}

impl Semantic {
    /// An output that is the position in clip space.
    pub const POSITION: [Self; 4] = [Self::PositionX, Self::PositionY, Self::PositionZ, Self::PositionW];
    /// One that is the rotation to the surface, for lighting.
    pub const QUATERNION: [Self; 4] = [Self::QuaternionX, Self::QuaternionY, Self::QuaternionZ, Self::QuaternionW];
    /// One that is the vertex colour.
    pub const COLOR: [Self; 4] = [Self::ColorR, Self::ColorG, Self::ColorB, Self::ColorA];
    /// One that is the direction to the eye, for lighting.
    pub const VIEW: [Self; 4] = [Self::ViewX, Self::ViewY, Self::ViewZ, Self::Unused];
    /// One that has the two coordinates of texture unit 0.
    pub const TEXCOORD0: [Self; 4] = [Self::Texcoord0U, Self::Texcoord0V, Self::Unused, Self::Unused];
    /// The same for unit 1.
    pub const TEXCOORD1: [Self; 4] = [Self::Texcoord1U, Self::Texcoord1V, Self::Unused, Self::Unused];
    /// The same for unit 2.
    pub const TEXCOORD2: [Self; 4] = [Self::Texcoord2U, Self::Texcoord2V, Self::Unused, Self::Unused];
}
