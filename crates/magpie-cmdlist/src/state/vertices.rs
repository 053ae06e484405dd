//! Where a vertex shader's inputs come from.

use alloc::vec::Vec;
use core::fmt::Display;

use magpie_pica::float::pack_vector;
use magpie_pica::map::VRAM;
use magpie_pica::register::{self as table, attribbuffer_config1, attribbuffer_config2, attribbuffer_offset};

use super::AttributeFormat;
use crate::check::{aligned, in_memory, no_nan, require, within};
use crate::encoder::{Encoder, set};
use crate::readiness::AttributeState;
use crate::settings::settings;
use crate::shader::{Unit, VERTEX_UNIT_MODE};
use crate::{CommandList, Error};

/// The most attributes, arrays, and entries of an array.
pub(crate) const MAX_INPUTS: usize = 12;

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
    /// The entries of an element that holds `v0`, `v1` and so on, in these formats.
    pub fn inputs(formats: impl IntoIterator<Item = AttributeFormat>) -> Vec<Self> {
        (0..=u8::MAX).zip(formats).map(|(register, format)| Self::Input(register, format)).collect()
    }

    /// The size of a component, which is also its alignment, and their number.
    fn components(self) -> (u32, u32) {
        match self {
            Self::Input(_, format) => (format.component_bytes(), format.components()),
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
    ) {
        /// How many elements it has. If this is known, a draw that reaches past them is refused.
        count: Option<u32> = None,
    }
}

impl VertexArray {
    /// The alignment of an element, which is that of its widest component.
    fn alignment(&self) -> u32 {
        self.entries.iter().map(|entry| entry.components().0).max().unwrap_or(1)
    }

    /// The size of an element.
    pub(crate) fn stride(&self) -> Result<u32, Error> {
        within("the number of a vertex array's entries", self.entries.len(), 1..=MAX_INPUTS)?;
        let mut end = 0u32;
        for entry in &self.entries {
            if let ArrayEntry::Padding(words) = *entry {
                within("the number of words in a vertex array's padding", words, 1..=4)?;
            }
            let (size, count) = entry.components();
            end = end.next_multiple_of(size) + size * count;
        }
        Ok(end.next_multiple_of(self.alignment()))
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
    /// Declares each of 1 to 12 attributes by its input register and its format. Those from `first_fixed` on have
    /// no array.
    pub(crate) fn attributes(&mut self, inputs: &[(u8, AttributeFormat)], first_fixed: usize) -> Result<(), Error> {
        for &(register, _) in inputs {
            within("the number of an input register", register, 0..=15)?;
        }
        let last = inputs.len() - 1;
        let [low, high] = nibbles(inputs.iter().map(|&(_, format)| format as u8));
        let fixed = table::attribbuffers_format_high::FIXED.encode(u32::MAX << first_fixed);
        self.write(table::attribbuffers_format_low::ID, low);
        let count = table::attribbuffers_format_high::COUNT_MINUS_1.encode(last as u32);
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
        no_nan("an attribute's value", value)?;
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
        let what = format_args!("vertex array {slot}");
        aligned(what, array.address, array.alignment())?;
        in_memory(what, array.address, stride.into())?;
        // An entry is the number of an attribute or, past those, a length of padding.
        let [low, high] = nibbles(array.entries.iter().map(|&entry| match entry {
            ArrayEntry::Input(register, format) => {
                inputs.push((register, format));
                inputs.len() as u8 - 1
            }
            ArrayEntry::Padding(words) => MAX_INPUTS as u8 + words - 1,
        }));
        let sizes = attribbuffer_config2::STRIDE.encode(stride)
            | attribbuffer_config2::COUNT.encode(array.entries.len() as u32);
        set!(self, attribbuffer_offset[slot] { OFFSET: self.array_offset(what, array.address)? });
        self.write(attribbuffer_config1::IDS[slot], low);
        self.write(attribbuffer_config2::IDS[slot], high | sizes);
        Ok(())
    }

    /// The address that arrays of vertices and of indices are relative to.
    fn array_base(&self) -> u32 {
        8 * self.field(table::attribbuffers_loc::ADDRESS)
    }

    /// How far past that address an array begins.
    pub(crate) fn array_offset(&self, what: impl Display, address: u32) -> Result<u32, Error> {
        let reach = self.array_base()..=self.array_base().saturating_add(attribbuffer_offset::OFFSET.mask());
        require!(reach.contains(&address), "{what} is at {address:#010x}, and must begin within {reach:#010x?}");
        Ok(address - reach.start())
    }

    /// Fails unless each array that this list has set up has `vertices` elements within memory.
    pub(crate) fn require_arrays_in_memory(&self, vertices: u64) -> Result<(), Error> {
        for (slot, (&offset, &config)) in attribbuffer_offset::IDS.iter().zip(attribbuffer_config2::IDS).enumerate() {
            let address = self.array_base().wrapping_add(attribbuffer_offset::OFFSET.decode(self.register(offset)));
            let stride = attribbuffer_config2::STRIDE.decode(self.register(config));
            if stride != 0 {
                let what = format_args!("vertex array {slot}, with the {vertices} vertices that the draw reaches,");
                in_memory(what, address, u64::from(stride) * vertices)?;
            }
        }
        Ok(())
    }
}

impl CommandList {
    /// Feeds the vertex shader from `arrays`, and gives the input registers in `fixed` one value for every vertex.
    /// Together they have 1 to 12 inputs. Arrays lie in VRAM or in the first 128 MiB of FCRAM.
    pub fn set_attributes(&mut self, arrays: &[VertexArray], fixed: &[(u8, [f32; 4])]) -> Result<(), Error> {
        self.record(|list| {
            within("the number of vertex arrays", arrays.len(), 0..=MAX_INPUTS)?;
            let entries = arrays.iter().flat_map(|array| &array.entries);
            let from_arrays = entries.filter(|entry| matches!(entry, ArrayEntry::Input(..))).count();
            within("the number of a vertex's inputs", from_arrays + fixed.len(), 1..=MAX_INPUTS)?;
            list.progress.attributes = AttributeState::Set(arrays.iter().filter_map(|array| array.count).min());
            let (out, mut inputs) = (&mut list.out, Vec::new());
            set!(out, attribbuffers_loc { ADDRESS: VRAM.start });
            for slot in 0..MAX_INPUTS {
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
