//! Setting uniforms by the names that a shader gives them.

use alloc::vec::Vec;

use mint::RowMatrix4;

use super::{Bank, Shader, Uniform};
use crate::check::{require, within};
use crate::{CommandList, Error};

/// What a named uniform, or its first elements, can be set to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum UniformValue<'a> {
    /// For a `.fvec`: the x, y, z and w of each element.
    Floats(&'a [[f32; 4]]),
    /// For an `.ivec`.
    Integers(&'a [[u8; 4]]),
    /// For a `.bool`.
    Booleans(&'a [bool]),
}

/// Lets one value, an array or a slice stand for a variant.
macro_rules! conversions {
    ($($variant:ident($element:ty)),+) => {$(
        impl<'a> From<&'a $element> for UniformValue<'a> {
            fn from(value: &'a $element) -> Self {
                Self::$variant(core::slice::from_ref(value))
            }
        }

        impl<'a> From<&'a [$element]> for UniformValue<'a> {
            fn from(values: &'a [$element]) -> Self {
                Self::$variant(values)
            }
        }

        impl<'a, const COUNT: usize> From<&'a [$element; COUNT]> for UniformValue<'a> {
            fn from(values: &'a [$element; COUNT]) -> Self {
                Self::$variant(values)
            }
        }
    )+};
}
conversions!(Floats([f32; 4]), Integers([u8; 4]), Booleans(bool));

fn kind(bank: Bank) -> &'static str {
    match bank {
        Bank::Float => "floats",
        Bank::Integer => "integers",
        Bank::Boolean => "booleans",
        Bank::Input | Bank::Temporary | Bank::Output => "an attribute",
    }
}

impl Shader {
    /// The uniform that takes `count` values for `bank`.
    fn uniform_for(&self, name: &str, bank: Bank, count: usize) -> Result<&Uniform, Error> {
        let uniform = self.uniforms().iter().find(|uniform| uniform.name == name).ok_or_else(|| {
            let names: Vec<_> = self.uniforms().iter().filter(|it| it.bank != Bank::Input).map(|it| &it.name).collect();
            Error::InvalidValue.because(format_args!("the shader has no uniform `{name}`: it has {names:?}"))
        })?;
        require!(uniform.bank == bank, "`{name}` takes {}, and is given {}", kind(uniform.bank), kind(bank));
        within(format_args!("the number of values for `{name}`"), count, 1..=uniform.count.into())?;
        Ok(uniform)
    }
}

impl CommandList {
    /// Sets the uniform that `shader` calls `name`: `list.set_uniform(&shader, "tint", &[1.0, 0.5, 0.0, 1.0])`.
    pub fn set_uniform<'a>(
        &mut self,
        shader: &Shader,
        name: &str,
        value: impl Into<UniformValue<'a>>,
    ) -> Result<(), Error> {
        let unit = shader.unit();
        let first = |bank, count| shader.uniform_for(name, bank, count).map(|uniform| uniform.first);
        self.record(|list| match value.into() {
            UniformValue::Floats(values) => list.out.float_uniforms(unit, first(Bank::Float, values.len())?, values),
            UniformValue::Integers(values) => (first(Bank::Integer, values.len())?..)
                .zip(values)
                .try_for_each(|(index, &value)| list.out.integer_uniform(unit, index, value)),
            UniformValue::Booleans(values) => (first(Bank::Boolean, values.len())?..)
                .zip(values)
                .try_for_each(|(index, &value)| list.out.boolean_uniform(unit, index, value)),
        })
    }

    /// Sets the uniform that `shader` calls `name` to the rows of a matrix, for `dp4`. The matrix is an array of rows,
    /// or that of any crate that converts to `mint`'s, as `glam` and `nalgebra` do. A uniform of fewer than four
    /// registers takes the first rows.
    pub fn set_matrix(&mut self, shader: &Shader, name: &str, matrix: impl Into<RowMatrix4<f32>>) -> Result<(), Error> {
        let rows: [[f32; 4]; 4] = matrix.into().into();
        let count = shader.uniform_for(name, Bank::Float, 1)?.count.min(4);
        self.set_uniform(shader, name, &rows[..count.into()])
    }
}
