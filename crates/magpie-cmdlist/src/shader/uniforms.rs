//! The values that a shader reads from its `c`, `i` and `b` registers.

use alloc::vec::Vec;

use magpie_pica::float::{F24, pack_vector, pack_vector_bits};
use magpie_pica::register::{gsh_floatuniform_data, gsh_intuniform_i, sh_booluniform, sh_floatuniform_config};
use magpie_pica::register::{vsh_floatuniform_data, vsh_intuniform_i};

use super::Constant;
use crate::encoder::{Encoder, require};
use crate::{CommandList, Error};

const FLOAT_UNIFORMS: usize = 96;

/// The top half of the entry point and of the booleans (documented: 3dbrew, GPU/Internal Registers).
pub(super) const UPPER_FILLER: u32 = 0x7FFF_0000;

/// Which shader a uniform is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// The vertex shader.
    Vertex,
    /// The geometry shader.
    Geometry,
}

impl Unit {
    pub(super) fn pick<T>(self, vertex: T, geometry: T) -> T {
        if self == Self::Vertex { vertex } else { geometry }
    }
}

impl Encoder {
    pub(crate) fn float_uniforms(&mut self, unit: Unit, first: u8, values: &[[f32; 4]]) -> Result<(), Error> {
        // A NaN that reaches a position hangs a console.
        require(values.len() <= FLOAT_UNIFORMS && !values.as_flattened().iter().any(|value| value.is_nan()))?;
        self.packed_uniforms(unit, first, &values.iter().map(|&vector| pack_vector(vector)).collect::<Vec<_>>())
    }

    fn packed_uniforms(&mut self, unit: Unit, first: u8, values: &[[u32; 3]]) -> Result<(), Error> {
        require(usize::from(first) + values.len() <= FLOAT_UNIFORMS)?;
        self.write(sh_floatuniform_config::IDS[unit as usize], sh_floatuniform_config::INDEX.encode(first.into()));
        self.stream(unit.pick(vsh_floatuniform_data::ID, gsh_floatuniform_data::ID), values.as_flattened());
        Ok(())
    }

    pub(crate) fn integer_uniform(&mut self, unit: Unit, index: u8, value: [u8; 4]) -> Result<(), Error> {
        let ids = unit.pick(vsh_intuniform_i::IDS, gsh_intuniform_i::IDS);
        self.write(*ids.get(usize::from(index)).ok_or(Error::InvalidValue)?, u32::from_le_bytes(value));
        Ok(())
    }

    pub(crate) fn boolean_uniform(&mut self, unit: Unit, index: u8, value: bool) -> Result<(), Error> {
        require(u32::from(index) < sh_booluniform::BITS.width)?;
        let id = sh_booluniform::IDS[unit as usize];
        self.write(id, UPPER_FILLER | self.register(id) & !(1 << index) | u32::from(value) << index);
        Ok(())
    }

    pub(super) fn constant(&mut self, unit: Unit, index: u8, constant: Constant) -> Result<(), Error> {
        match constant {
            Constant::Boolean(value) => self.boolean_uniform(unit, index, value),
            Constant::Integer(value) => self.integer_uniform(unit, index, value),
            Constant::Float24(bits) => {
                let low_bits = bits.map(|bits| F24.encode(F24.decode(bits)));
                self.packed_uniforms(unit, index, &[pack_vector_bits(low_bits)])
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
