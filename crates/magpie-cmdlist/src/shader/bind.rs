//! Sends shaders to the GPU, and connects their outputs to the rasterizer.

use alloc::vec::Vec;

use magpie_pica::port::Port;
use magpie_pica::register::{self as table, sh_entrypoint, sh_outmap_o};
use magpie_pica::shader::{CODE_WORDS, DESCRIPTORS, VERTEX_UNIT_WORDS};

use super::mistakes::Destination;
use super::uniforms::UPPER_FILLER;
use super::{GeometryMode, OUTPUT_REGISTERS, Shader, Unit};
use crate::check::{require, within};
use crate::encoder::{Encoder, set};
use crate::readiness::ShaderState;
use crate::state::{GeometryInput, GeometryStage, Semantic};
use crate::{CommandList, Error};

/// The boolean that the chip sets after a geometry shader's first run. It stays set until a list clears it, which
/// citro3d does whenever it binds a program (documented: picasso's manual).
const HAS_RUN_BEFORE: u8 = 15;

/// The modes of a shader unit (documented: 3dbrew, GPU/Internal Registers).
pub(crate) const VERTEX_UNIT_MODE: u8 = 0xA0;
const GEOMETRY_UNIT_MODE: u8 = 0x08;

type Outputs = Vec<[Semantic; 4]>;

impl Encoder {
    pub(crate) fn vertex_shader(&mut self, shader: &Shader) -> Result<(), Error> {
        self.vertex_stage(shader, false)?;
        self.write(table::gsh_misc0::ID, 0);
        set!(self, sh_inputbuffer_config[Unit::Geometry as usize] {
            COUNT_MINUS_1: 0,
            TO_UNIFORMS: 0,
            MODE: VERTEX_UNIT_MODE,
        });
        self.output_map(&shader.outputs.values().copied().collect::<Outputs>())
    }

    /// The switch comes before the code, so that the fourth unit loses any geometry shader that it had.
    fn vertex_stage(&mut self, shader: &Shader, feeds_geometry: bool) -> Result<(), Error> {
        require!(shader.interface.geometry.is_none(), "a geometry shader is given where a vertex shader is due");
        let stage = if feeds_geometry { GeometryStage::On } else { GeometryStage::Off };
        set!(self, geostage_config { GEOMETRY_SHADER: stage, TRIANGLE_ELEMENTS: false, VARIABLE_SIZE: false });
        set!(self, geostage_config2 { ARRAYS: false, TRIANGLE_ELEMENTS: false });
        set!(self, vsh_com_mode { SEPARATE: feeds_geometry });
        self.upload(Unit::Vertex, shader)?;
        set!(self, vsh_outmap_total[0] { COUNT_MINUS_1: shader.outputs.len() - 1 });
        set!(self, vsh_outmap_total[1] { COUNT_MINUS_1: shader.outputs.len() - 1 });
        Ok(())
    }

    fn geometry_stage(&mut self, shader: &Shader, inputs: usize) -> Result<(), Error> {
        let is_vertex = || Error::InvalidValue.because("a vertex shader is given where a geometry shader is due");
        let mode = shader.interface.geometry.ok_or_else(is_vertex)?;
        within("the number of registers that the geometry shader's vertices fill", inputs, 1..=16)?;
        self.upload(Unit::Geometry, shader)?;
        self.boolean_uniform(Unit::Geometry, HAS_RUN_BEFORE, false)?;
        match mode {
            GeometryMode::Point => self.write(table::gsh_misc0::ID, 0),
            GeometryMode::Variable { full_vertices } => {
                set!(self, geostage_config { VARIABLE_SIZE: true });
                self.write(table::gsh_misc0::ID, table::gsh_misc0::MODE.encode(GeometryInput::Variable as u32));
                within("the geometry shader's `full_vertices`", full_vertices, 1..=u8::MAX)?;
                set!(self, gsh_misc1 {
                    FULL_VERTICES_MINUS_1: full_vertices - 1 => "the geometry shader's `full_vertices`, less 1,",
                });
            }
            GeometryMode::Fixed { vertices, first_uniform } => set!(
                self,
                gsh_misc0 {
                    MODE: GeometryInput::Fixed,
                    VERTICES_MINUS_1: i32::from(vertices) - 1 => "the geometry shader's `vertices`, less 1,",
                    STRIDE_MINUS_1: inputs - 1,
                    FIRST_UNIFORM: first_uniform => "the geometry shader's `first_uniform`",
                    TO_UNIFORMS: true,
                }
            ),
        }
        set!(self, sh_inputbuffer_config[Unit::Geometry as usize] {
            COUNT_MINUS_1: inputs - 1,
            TO_UNIFORMS: mode != GeometryMode::Point,
            MODE: GEOMETRY_UNIT_MODE,
        });
        self.input_registers(Unit::Geometry, 0..16);
        Ok(())
    }

    fn upload(&mut self, unit: Unit, shader: &Shader) -> Result<(), Error> {
        // A file's code is shared by its shaders, and a vertex unit holds only the start of it.
        let capacity = if unit == Unit::Vertex { VERTEX_UNIT_WORDS } else { CODE_WORDS };
        let room = capacity.saturating_sub(shader.origin.into());
        let code = &shader.code[..shader.code.len().min(room)];
        let (words, entry) = (shader.code.len(), shader.interface.entry);
        require!(
            words <= room || shader.shares_code,
            "the shader has {words} instructions, and its unit has room for {room}"
        );
        require!(
            entry.wrapping_sub(shader.origin.into()) < code.len() as u32,
            "the shader begins at instruction {entry}, and must begin among the {} that its unit holds",
            code.len()
        );
        within("the number of a shader's operand descriptors", shader.descriptors.len(), 0..=DESCRIPTORS)?;
        within("the number of a shader's outputs", shader.outputs.len(), 1..=OUTPUT_REGISTERS)?;
        let instance = unit as usize;
        set!(self, sh_codetransfer_config[instance] { INDEX: shader.origin });
        self.stream(Port::Code(unit).data_register(), code);
        self.write(unit.code_end(), 1);
        set!(self, sh_opdescs_config[instance] { INDEX: 0 });
        self.stream(Port::Descriptors(unit).data_register(), &shader.descriptors);
        self.write(sh_entrypoint::IDS[instance], UPPER_FILLER | sh_entrypoint::WORD.encode(entry));
        set!(self, sh_outmap_mask[instance] { OUTPUTS: shader.outputs.keys().map(|register| 1 << register).sum::<u32>() });
        shader.interface.constants.iter().try_for_each(|&(index, constant)| self.constant(unit, index, constant))
    }

    fn output_map(&mut self, outputs: &[[Semantic; 4]]) -> Result<(), Error> {
        within("the number of outputs that reach the rasterizer", outputs.len(), 1..=sh_outmap_o::IDS.len())?;
        set!(self, sh_outmap_total { COUNT: outputs.len() });
        set!(self, primitive_config { OUTPUTS_MINUS_1: outputs.len() - 1 });
        for slot in 0..sh_outmap_o::IDS.len() {
            let [x, y, z, w] = outputs.get(slot).copied().unwrap_or([Semantic::Unused; 4]);
            set!(self, sh_outmap_o[slot] { X: x, Y: y, Z: z, W: w });
        }
        let has = |meaning| outputs.as_flattened().contains(&meaning);
        let coordinates =
            [Semantic::Texcoord0U, Semantic::Texcoord1U, Semantic::Texcoord2U, Semantic::Texcoord0W].map(has);
        set!(self, sh_outattr_mode { TEXCOORDS: coordinates.contains(&true) });
        set!(
            self,
            sh_outattr_clock {
                POSITION_Z: has(Semantic::PositionZ),
                COLOR: Semantic::COLOR.into_iter().any(has),
                TEXCOORD0: coordinates[0],
                TEXCOORD1: coordinates[1],
                TEXCOORD2: coordinates[2],
                TEXCOORD0_W: coordinates[3],
                LIGHTING: has(Semantic::QuaternionX) || has(Semantic::ViewX),
            }
        );
        Ok(())
    }
}

/// The outputs of both shaders come first, then the geometry shader's own, then the vertex shader's if they merge.
fn rasterized_outputs(vertex: &Shader, geometry: &Shader) -> Outputs {
    let mut outputs: Outputs = geometry.outputs.values().copied().collect();
    if geometry.interface.merges_outputs {
        let meaningful = |output: &[Semantic; 4]| *output != [Semantic::Unused; 4];
        let earlier: Outputs = vertex.outputs.values().copied().filter(meaningful).collect();
        outputs.retain(meaningful);
        outputs.sort_by_key(|output| !earlier.contains(output));
        outputs.extend(earlier.into_iter().filter(|output| !geometry.outputs.values().any(|own| own == output)));
    }
    outputs
}

impl CommandList {
    /// Sends a vertex shader with its constants, and switches any geometry shader off.
    pub fn set_shader(&mut self, vertex: &Shader) -> Result<(), Error> {
        self.record(|list| {
            list.progress.shader = ShaderState::Set(vertex.mistake(Destination::Rasterizer));
            list.out.vertex_shader(vertex)
        })
    }

    /// Sends a vertex and a geometry shader. In point mode, each run of the second takes the outputs of
    /// `point_vertices` vertices, which must fit in 16 registers; the other modes ignore that number.
    pub fn set_shaders(&mut self, vertex: &Shader, geometry: &Shader, point_vertices: u8) -> Result<(), Error> {
        self.record(|list| {
            let vertices =
                if geometry.interface.geometry == Some(GeometryMode::Point) { point_vertices.into() } else { 1 };
            within("`point_vertices`", vertices, 1..=16)?;
            let mistake =
                vertex.mistake(Destination::GeometryShader).or_else(|| geometry.mistake(Destination::Rasterizer));
            list.progress.shader = ShaderState::Set(mistake);
            list.out.vertex_stage(vertex, true)?;
            list.out.geometry_stage(geometry, vertices * vertex.outputs.len())?;
            list.out.output_map(&rasterized_outputs(vertex, geometry))
        })
    }
}
