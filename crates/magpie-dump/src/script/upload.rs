//! The list words that carry shaders.

use magpie_pica::list::Header;
use magpie_pica::register::{
    gsh_codetransfer_data, gsh_floatuniform_data, gsh_opdescs_data, sh_codetransfer_config, sh_codetransfer_end,
    sh_floatuniform_config, sh_opdescs_config, vsh_codetransfer_data, vsh_floatuniform_data, vsh_opdescs_data,
};

use crate::list::push_commands;

/// The instructions that libctru sends in one command.
const CODE_CHUNK: usize = 128;

/// A shader unit and its registers.
#[derive(Clone, Copy)]
pub struct Unit {
    pub name: &'static str,
    pub code_index: u16,
    pub code: &'static [u16],
    pub code_end: u16,
    pub descriptor_index: u16,
    pub descriptors: &'static [u16],
    pub uniform_index: u16,
    pub uniforms: &'static [u16],
}

pub const UNITS: [Unit; 2] = [
    Unit::new("vertex", 0, [vsh_codetransfer_data::IDS, vsh_opdescs_data::IDS, vsh_floatuniform_data::IDS]),
    Unit::new("geometry", 1, [gsh_codetransfer_data::IDS, gsh_opdescs_data::IDS, gsh_floatuniform_data::IDS]),
];

impl Unit {
    const fn new(name: &'static str, instance: usize, [code, descriptors, uniforms]: [&'static [u16]; 3]) -> Self {
        Self {
            name,
            code_index: sh_codetransfer_config::IDS[instance],
            code,
            code_end: sh_codetransfer_end::IDS[instance],
            descriptor_index: sh_opdescs_config::IDS[instance],
            descriptors,
            uniform_index: sh_floatuniform_config::IDS[instance],
            uniforms,
        }
    }

    /// The registers that take part in uploading a program.
    pub fn program_registers(&self) -> impl Iterator<Item = u16> {
        [self.code_index, self.code_end, self.descriptor_index]
            .into_iter()
            .chain(self.code.iter().chain(self.descriptors).copied())
    }

    /// The words of a `shader` block: the commands that libctru uploads a program with.
    pub fn upload(&self, origin: u16, code: &[u32], descriptors: &[u32]) -> Vec<u32> {
        let mut list = Vec::new();
        let mut send = |id, values: &[u32]| push_commands(&mut list, Header::new(id, 0xF, 0, false), values, 0);
        send(self.code_index, &[origin.into()]);
        code.chunks(CODE_CHUNK).for_each(|chunk| send(self.code[0], chunk));
        send(self.code_end, &[1]);
        send(self.descriptor_index, &[0]);
        send(self.descriptors[0], descriptors);
        list
    }
}
