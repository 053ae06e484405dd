//! The values that a shader reads from its `c`, `i` and `b` registers.

use alloc::vec::Vec;

use magpie_pica::float::{F24, pack_vector, pack_vector_bits};
use magpie_pica::interface::Constant;
use magpie_pica::port::{Port, Unit};
use magpie_pica::register::sh_booluniform;
use magpie_pica::shader::FLOAT_UNIFORMS;

use crate::check::{no_nan, require, within};
use crate::encoder::Encoder;
use crate::{CommandList, Error};

/// The top half of the entry point and of the booleans (documented: 3dbrew, GPU/Internal Registers).
pub(super) const UPPER_FILLER: u32 = 0x7FFF_0000;

fn require_float_uniforms(first: u8, count: usize) -> Result<(), Error> {
    let last = FLOAT_UNIFORMS - 1;
    require!(
        usize::from(first) + count <= FLOAT_UNIFORMS,
        "{count} uniforms from c{first} on reach past the last, c{last}"
    );
    Ok(())
}

impl Encoder {
    pub(crate) fn float_uniforms(&mut self, unit: Unit, first: u8, values: &[[f32; 4]]) -> Result<(), Error> {
        require_float_uniforms(first, values.len())?;
        for (register, &value) in (first..).zip(values) {
            no_nan(format_args!("uniform c{register}"), value)?;
        }
        self.packed_uniforms(unit, first, &values.iter().map(|&vector| pack_vector(vector)).collect::<Vec<_>>());
        Ok(())
    }

    fn packed_uniforms(&mut self, unit: Unit, first: u8, values: &[[u32; 3]]) {
        let port = Port::Uniforms(unit);
        self.write(port.index_register(), port.index().encode(first.into()));
        self.stream(port.data_register(), values.as_flattened());
    }

    pub(crate) fn integer_uniform(&mut self, unit: Unit, index: u8, value: [u8; 4]) -> Result<(), Error> {
        let ids = unit.integer_uniforms();
        within("the number of an integer uniform", index.into(), 0..=ids.len() - 1)?;
        self.write(ids[usize::from(index)], u32::from_le_bytes(value));
        Ok(())
    }

    pub(crate) fn boolean_uniform(&mut self, unit: Unit, index: u8, value: bool) -> Result<(), Error> {
        within("the number of a boolean uniform", index.into(), 0..=sh_booluniform::BITS.width - 1)?;
        let id = sh_booluniform::IDS[unit as usize];
        self.write(id, UPPER_FILLER | self.register(id) & !(1 << index) | u32::from(value) << index);
        Ok(())
    }

    pub(super) fn constant(&mut self, unit: Unit, index: u8, constant: Constant) -> Result<(), Error> {
        match constant {
            Constant::Boolean(value) => self.boolean_uniform(unit, index, value),
            Constant::Integer(value) => self.integer_uniform(unit, index, value),
            Constant::Float(bits) => {
                let low_bits = bits.map(|bits| F24.encode(F24.decode(bits)));
                require_float_uniforms(index, 1)?;
                self.packed_uniforms(unit, index, &[pack_vector_bits(low_bits)]);
                Ok(())
            }
        }
    }
}

impl CommandList {
    /// Sets `c` registers from `first` on, each as x, y, z and w. A matrix is its rows.
    pub fn set_float_uniforms(&mut self, unit: Unit, first: u8, values: &[[f32; 4]]) -> Result<(), Error> {
        self.record(|list| list.out.float_uniforms(unit, first, values))
    }

    /// Sets one of `i0` to `i3`: a loop's repeats after the first, its counter's start, and its step.
    pub fn set_integer_uniform(&mut self, unit: Unit, index: u8, value: [u8; 4]) -> Result<(), Error> {
        self.record(|list| list.out.integer_uniform(unit, index, value))
    }

    /// Sets one of `b0` to `b15`.
    pub fn set_boolean_uniform(&mut self, unit: Unit, index: u8, value: bool) -> Result<(), Error> {
        self.record(|list| list.out.boolean_uniform(unit, index, value))
    }
}
