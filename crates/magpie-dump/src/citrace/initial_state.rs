//! The state in which a recording begins, as the commands that restore it.
//!
//! What is zero needs no command, so a recording that begins at power-on has none.

use std::ops::Range;

use magpie_cmdlist::Command;
use magpie_pica::float::{F24, pack_vector_bits};
use magpie_pica::map::{EXTERNAL_REGISTERS, INTERNAL_REGISTERS, LCD_REGISTERS, internal_address};
use magpie_pica::port::{Port, Unit};
use magpie_pica::shader::{CODE_WORDS, DESCRIPTORS, FLOAT_UNIFORMS};

use super::layout::Block;
use crate::error::Fault;

const FIXED_ATTRIBUTES: usize = 12;
/// The registers that control the interrupt. Old recordings leave them zero, and expect the defaults.
const INTERRUPT_CONTROL: Range<usize> = 0x20..0x40;

#[derive(Default)]
pub struct InitialState {
    pub commands: Vec<Command>,
    pub notes: Vec<String>,
}

impl InitialState {
    /// `read_block` gives at most so many words of a block.
    pub fn read(mut read_block: impl FnMut(Block, usize) -> Result<Vec<u32>, Fault>) -> Result<Self, Fault> {
        let mut state = Self::default();
        let program = read_block(Block::Program, CODE_WORDS)?;
        if state.upload(Port::Code(Unit::Vertex), &program) {
            state.write(Unit::Vertex.code_end(), 1);
        }
        state.upload(Port::Descriptors(Unit::Vertex), &read_block(Block::Descriptors, DESCRIPTORS)?);
        let attributes = read_block(Block::FixedAttributes, FIXED_ATTRIBUTES * 4)?;
        let uniforms = read_block(Block::Uniforms, FLOAT_UNIFORMS * 4)?;
        let vectors = state.send_vectors(Port::Attributes, &attributes, 1.0)
            + state.send_vectors(Port::Uniforms(Unit::Vertex), &uniforms, 0.0);
        if vectors > 0 {
            let note = "the recording begins mid-session, where Citra loses lookup tables and the w of each uniform \
                        and fixed attribute; pictures may be wrong until the program sends them again";
            state.notes.push(note.into());
        }
        // Registers come last, because the uploads change some.
        for (block, addresses) in [(Block::ExternalRegisters, EXTERNAL_REGISTERS), (Block::LcdRegisters, LCD_REGISTERS)]
        {
            state.preset(addresses.start, &read_block(block, addresses.len() / 4)?);
        }
        let internal = read_block(Block::InternalRegisters, INTERNAL_REGISTERS.len() / 4)?;
        for ids in [0..INTERRUPT_CONTROL.start, INTERRUPT_CONTROL, INTERRUPT_CONTROL.end..internal.len()] {
            state.preset(internal_address(ids.start as u16), internal.get(ids).unwrap_or_default());
        }
        Ok(state)
    }

    fn write(&mut self, id: u16, value: u32) {
        self.commands.push(Command::WriteRegister { address: internal_address(id), value });
    }

    fn preset(&mut self, address: u32, values: &[u32]) {
        if values.iter().any(|&value| value != 0) {
            self.commands.push(Command::PresetRegisters { address, values: values.into() });
        }
    }

    /// Sends `words` up to the last that is not zero, and tells whether there was one.
    fn upload(&mut self, port: Port, words: &[u32]) -> bool {
        let Some(last) = words.iter().rposition(|&word| word != 0) else { return false };
        self.write(port.index_register(), 0);
        words[..=last].iter().for_each(|&word| self.write(port.data_register(), word));
        true
    }

    /// Sends the vectors that are not zero, and counts them. Citra's w is rubbish, so `w` stands in (assumed).
    fn send_vectors(&mut self, port: Port, components: &[u32], w: f32) -> usize {
        let mut count = 0;
        for (index, &[x, y, z, _]) in (0..).zip(components.as_chunks().0).filter(|(_, vector)| vector[..3] != [0; 3]) {
            self.write(port.index_register(), index);
            pack_vector_bits([x, y, z, F24.encode(w)])
                .into_iter()
                .for_each(|word| self.write(port.data_register(), word));
            count += 1;
        }
        count
    }
}
