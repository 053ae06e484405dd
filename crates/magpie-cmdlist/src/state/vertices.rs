//! Where a vertex shader's inputs come from.

use alloc::vec::Vec;

use magpie_pica::float::pack_vector;
use magpie_pica::map::{VRAM, is_memory};
use magpie_pica::register::{self as table, attribbuffer_config1, attribbuffer_config2, attribbuffer_offset};

use super::AttributeFormat;
use crate::encoder::{Encoder, encode, require, set};
use crate::settings::settings;
use crate::shader::{Unit, VERTEX_UNIT_MODE};
use crate::{CommandList, Error};

/// The most attributes, arrays, and entries of an array.
const SLOTS: usize = 12;

/// A part of each element of a vertex array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ArrayEntry {
    /// The value of the input register with this number.
    Input(u8, AttributeFormat),
    /// One to four words that are skipped.
    Padding(u8),
}

impl ArrayEntry {
    /// The size of a component, which is also its alignment, and their number.
    fn components(self) -> (u32, u32) {
        match self {
            Self::Input(_, format) => ([1, 1, 2, 4][format as usize % 4], format as u32 / 4 + 1),
            Self::Padding(words) => (4, words.into()),
        }
    }
}

settings! {
    /// An array in memory with an element for each vertex, laid out as a `#[repr(C)]` struct of its entries.
    VertexArray(
        /// Where it begins.
        address: u32,
        /// The parts of an element, in order.
        entries: Vec<ArrayEntry>,
    ) {}
}

impl VertexArray {
    fn stride(&self) -> Result<u32, Error> {
        let components = self.entries.iter().map(|entry| entry.components());
        let alignment = components.clone().map(|(size, _)| size).max().ok_or(Error::InvalidValue)?;
        require(self.entries.len() <= SLOTS && self.address.is_multiple_of(alignment))?;
        let end = components.fold(0u32, |end, (size, count)| end.next_multiple_of(size) + size * count);
        Ok(end.next_multiple_of(alignment))
    }
}

/// The low and the high word of up to 16 four-bit numbers.
fn nibbles(values: impl IntoIterator<Item = u8>) -> [u32; 2] {
    let packed: u64 = values.into_iter().zip(0..16).map(|(value, index)| u64::from(value) << (4 * index)).sum();
    [packed as u32, (packed >> 32) as u32]
}

/// The registers that [`Encoder::attributes`] writes.
pub(crate) const ATTRIBUTE_REGISTERS: [u16; 6] = [
    table::attribbuffers_format_low::ID,
    table::attribbuffers_format_high::ID,
    table::sh_inputbuffer_config::ID,
    table::vsh_num_attr::ID,
    table::sh_attributes_permutation_low::ID,
    table::sh_attributes_permutation_high::ID,
];

impl Encoder {
    /// Declares each attribute by its input register and its format. Those from `first_fixed` on have no array.
    pub(crate) fn attributes(&mut self, inputs: &[(u8, AttributeFormat)], first_fixed: usize) -> Result<(), Error> {
        require((1..=SLOTS).contains(&inputs.len()) && inputs.iter().all(|&(register, _)| register < 16))?;
        let last = inputs.len() - 1;
        let [low, high] = nibbles(inputs.iter().map(|&(_, format)| format as u8));
        let fixed = table::attribbuffers_format_high::FIXED.encode(u32::MAX << first_fixed);
        self.write(table::attribbuffers_format_low::ID, low);
        let count = encode(table::attribbuffers_format_high::COUNT_MINUS_1, last)?;
        self.write(table::attribbuffers_format_high::ID, high | fixed | count);
        set!(self, sh_inputbuffer_config { COUNT_MINUS_1: last, TO_UNIFORMS: 0, MODE: VERTEX_UNIT_MODE });
        set!(self, vsh_num_attr { COUNT_MINUS_1: last });
        self.input_registers(Unit::Vertex, inputs.iter().map(|&(register, _)| register));
        Ok(())
    }

    pub(crate) fn input_registers(&mut self, unit: Unit, registers: impl IntoIterator<Item = u8>) {
        let [low, high] = nibbles(registers);
        self.write(table::sh_attributes_permutation_low::IDS[unit as usize], low);
        self.write(table::sh_attributes_permutation_high::IDS[unit as usize], high);
    }

    /// Sends the value of a fixed attribute, or the next one of an immediate vertex.
    pub(crate) fn attribute_value(&mut self, value: [f32; 4]) -> Result<(), Error> {
        require(!value.iter().any(|component| component.is_nan()))?;
        self.burst(table::fixedattrib_data::ID, &pack_vector(value), true);
        Ok(())
    }

    /// Sets up one array, and adds its attributes to `inputs`.
    fn array(
        &mut self,
        slot: usize,
        array: &VertexArray,
        inputs: &mut Vec<(u8, AttributeFormat)>,
    ) -> Result<(), Error> {
        let stride = array.stride()?;
        require(is_memory(array.address, stride.into()))?;
        let entries = array.entries.iter().map(|&entry| match entry {
            ArrayEntry::Input(register, format) => {
                inputs.push((register, format));
                require(inputs.len() <= SLOTS).map(|()| inputs.len() as u8 - 1)
            }
            ArrayEntry::Padding(words) => require((1..=4).contains(&words)).map(|()| SLOTS as u8 + words - 1),
        });
        let [low, high] = nibbles(entries.collect::<Result<Vec<_>, _>>()?);
        let sizes =
            encode(attribbuffer_config2::STRIDE, stride)? | encode(attribbuffer_config2::COUNT, array.entries.len())?;
        set!(self, attribbuffer_offset[slot] { OFFSET: array.address - VRAM.start });
        self.write(attribbuffer_config1::IDS[slot], low);
        self.write(attribbuffer_config2::IDS[slot], high | sizes);
        Ok(())
    }

    /// The address that arrays of vertices and of indices are relative to.
    pub(crate) fn array_base(&self) -> u32 {
        8 * self.field(table::attribbuffers_loc::ADDRESS)
    }

    /// Fails unless each array that this list has set up has `vertices` elements within memory.
    pub(crate) fn require_vertices(&self, vertices: u64) -> Result<(), Error> {
        require(attribbuffer_offset::IDS.iter().zip(attribbuffer_config2::IDS).all(|(&offset, &config)| {
            let address = self.array_base().wrapping_add(attribbuffer_offset::OFFSET.decode(self.register(offset)));
            let stride = attribbuffer_config2::STRIDE.decode(self.register(config));
            stride == 0 || is_memory(address, u64::from(stride) * vertices)
        }))
    }
}

impl CommandList {
    /// Feeds the vertex shader from `arrays`, and gives the input registers in `fixed` one value for every vertex.
    /// Together they have 1 to 12 inputs. Arrays lie in VRAM or in the first 128 MiB of FCRAM.
    pub fn set_attributes(&mut self, arrays: &[VertexArray], fixed: &[(u8, [f32; 4])]) -> Result<(), Error> {
        self.record(|list| {
            require(arrays.len() <= SLOTS && fixed.len() <= SLOTS)?;
            let (out, mut inputs) = (&mut list.out, Vec::new());
            set!(out, attribbuffers_loc { ADDRESS: VRAM.start });
            for slot in 0..SLOTS {
                match arrays.get(slot) {
                    Some(array) => out.array(slot, array, &mut inputs)?,
                    None => out.write(attribbuffer_config2::IDS[slot], 0),
                }
            }
            let first_fixed = inputs.len();
            inputs.extend(fixed.iter().map(|&(register, _)| (register, AttributeFormat::F32x4)));
            out.attributes(&inputs, first_fixed)?;
            for (index, &(_, value)) in fixed.iter().enumerate() {
                set!(out, fixedattrib_index { INDEX: first_fixed + index });
                out.attribute_value(value)?;
            }
            Ok(())
        })
    }
}
