//! The data ports, through which lists fill what has no registers of its own (documented: 3dbrew, GPU/Internal
//! Registers).
//!
//! A write to a port's index register says where an upload begins. Each write to any of its data registers then
//! delivers the next word, and the index moves on when an entry is whole.

use alloc::vec::Vec;

use crate::list::push_writes;
use crate::register::*;

/// The fixed attribute that stands for immediate vertices: what is sent to it is drawn.
pub const IMMEDIATE_VERTICES: u32 = 15;
/// The instructions that libctru sends in one command.
const INSTRUCTIONS_PER_COMMAND: usize = 128;

/// One of the two shaders. Its number is the instance of its registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// The vertex shader.
    Vertex,
    /// The geometry shader.
    Geometry,
}

impl Unit {
    /// Both units.
    pub const ALL: [Self; 2] = [Self::Vertex, Self::Geometry];

    /// `vertex` or `geometry`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Vertex => "vertex",
            Self::Geometry => "geometry",
        }
    }

    /// The register that ends an upload of code.
    pub const fn code_end(self) -> u16 {
        sh_codetransfer_end::IDS[self as usize]
    }

    /// The registers of its four integer uniforms, which need no port.
    pub const fn integer_uniforms(self) -> &'static [u16] {
        match self {
            Self::Vertex => vsh_intuniform_i::IDS,
            Self::Geometry => gsh_intuniform_i::IDS,
        }
    }

    /// Appends the commands that libctru uploads a program with. Its first instruction goes to `origin`.
    pub fn push_program(self, list: &mut Vec<u32>, origin: u16, code: &[u32], descriptors: &[u32]) {
        let port = Port::Code(self);
        push_writes(list, port.index_register(), &[origin.into()]);
        for instructions in code.chunks(INSTRUCTIONS_PER_COMMAND) {
            push_writes(list, port.data_register(), instructions);
        }
        push_writes(list, self.code_end(), &[1]);
        Port::Descriptors(self).push_upload(list, 0, descriptors);
    }
}

/// A data port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Port {
    /// A shader's instructions.
    Code(Unit),
    /// Its operand descriptors.
    Descriptors(Unit),
    /// Its float uniforms.
    Uniforms(Unit),
    /// Fixed attributes and immediate vertices.
    Attributes,
    /// The lighting tables.
    LightingTables,
    /// The tables of the procedural texture.
    ProceduralTables,
    /// The fog table.
    FogTable,
    /// The gas table.
    GasTable,
}

impl Port {
    /// Every port.
    pub const ALL: [Self; 11] = [
        Self::Code(Unit::Vertex),
        Self::Code(Unit::Geometry),
        Self::Descriptors(Unit::Vertex),
        Self::Descriptors(Unit::Geometry),
        Self::Uniforms(Unit::Vertex),
        Self::Uniforms(Unit::Geometry),
        Self::Attributes,
        Self::LightingTables,
        Self::ProceduralTables,
        Self::FogTable,
        Self::GasTable,
    ];

    /// The port that `register` delivers words to, if any.
    pub fn fed_by(register: u16) -> Option<Self> {
        Self::ALL.into_iter().find(|port| port.data_registers().contains(&register))
    }

    /// The port whose index `register` sets, if any.
    pub fn indexed_by(register: u16) -> Option<Self> {
        Self::ALL.into_iter().find(|port| port.index_register() == register)
    }

    /// The field of the index register that counts entries.
    #[inline]
    pub const fn index(self) -> Field {
        match self {
            Self::Code(_) => sh_codetransfer_config::INDEX,
            Self::Descriptors(_) => sh_opdescs_config::INDEX,
            Self::Uniforms(_) => sh_floatuniform_config::INDEX,
            Self::Attributes => fixedattrib_index::INDEX,
            Self::LightingTables => lighting_lut_index::INDEX,
            Self::ProceduralTables => proctex_lut::INDEX,
            Self::FogTable => fog_lut_index::INDEX,
            Self::GasTable => gas_lut_index::INDEX,
        }
    }

    /// The register that says where the next word goes.
    #[inline]
    pub const fn index_register(self) -> u16 {
        let instance = match self {
            Self::Code(unit) | Self::Descriptors(unit) | Self::Uniforms(unit) => unit as usize,
            _ => 0,
        };
        self.index().ids[instance]
    }

    /// The registers that deliver words. They are alike, so that a burst can run through them.
    pub const fn data_registers(self) -> &'static [u16] {
        match self {
            Self::Code(Unit::Vertex) => vsh_codetransfer_data::IDS,
            Self::Code(Unit::Geometry) => gsh_codetransfer_data::IDS,
            Self::Descriptors(Unit::Vertex) => vsh_opdescs_data::IDS,
            Self::Descriptors(Unit::Geometry) => gsh_opdescs_data::IDS,
            Self::Uniforms(Unit::Vertex) => vsh_floatuniform_data::IDS,
            Self::Uniforms(Unit::Geometry) => gsh_floatuniform_data::IDS,
            Self::Attributes => fixedattrib_data::IDS,
            Self::LightingTables => lighting_lut_data::IDS,
            Self::ProceduralTables => proctex_lut_data::IDS,
            Self::FogTable => fog_lut_data::IDS,
            Self::GasTable => gas_lut_data::IDS,
        }
    }

    /// The first of them.
    pub const fn data_register(self) -> u16 {
        self.data_registers()[0]
    }

    /// Appends the commands that write `index` to the index register, and then deliver `words`.
    pub fn push_upload(self, list: &mut Vec<u32>, index: u32, words: &[u32]) {
        push_writes(list, self.index_register(), &[index]);
        push_writes(list, self.data_register(), words);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ports_are_fed_by_the_registers_that_the_table_calls_ports() {
        for instance in all().flat_map(Register::instances) {
            assert_eq!(Port::fed_by(instance.id).is_some(), instance.register.role == Role::Port, "{instance}");
        }
        assert_eq!(Port::indexed_by(0x290), Some(Port::Uniforms(Unit::Geometry)));
        assert_eq!(Port::fed_by(0x2CD), Some(Port::Code(Unit::Vertex)));
    }
}
