//! The six combiner stages, as a short program on columns of colours.
//!
//! Most draws use one or two stages, and the others pass a value on. So the registers are compiled once, to the few
//! steps that reach the result, and each step is one loop over a queue.

mod allocate;
mod compile;
mod step;

use std::sync::Arc;

use magpie_pica::register::{texenv_buffer_color, texenv_color};

pub use self::compile::CombinerSettings;
pub use self::step::Input;
use self::step::{Constants, PlacedStep};
use crate::base::registers::Registers;
use crate::base::simd::{Level, dispatch};
use crate::render::color;
use crate::render::column::{Column, Span};

#[derive(Clone, Debug)]
pub struct Combiner {
    steps: Arc<[PlacedStep]>,
    /// They change far more often than the steps do.
    constants: Constants,
    result: u8,
    columns: u8,
    /// A bit for each input that the result depends on.
    inputs: u8,
}

impl Combiner {
    /// The same steps with the constant colours that the registers hold now.
    pub fn with_constants(mut self, registers: &Registers) -> Self {
        for (constant, &id) in self.constants.iter_mut().zip(texenv_color::IDS.iter().chain(texenv_buffer_color::IDS)) {
            *constant = color::from_register(registers.word(id));
        }
        self
    }

    pub fn reads(&self, input: Input) -> bool {
        self.inputs >> input as u32 & 1 != 0
    }

    pub fn reads_lighting(&self) -> bool {
        self.reads(Input::Diffuse) || self.reads(Input::Specular)
    }

    /// How many columns it works in, with those of the inputs.
    pub fn columns(&self) -> usize {
        self.columns.into()
    }

    /// Returns the column that has the result.
    pub fn apply(&self, level: Level, span: Span, columns: &mut [Column]) -> usize {
        dispatch!(level, simd => for step in self.steps.iter() {
            step.run(simd, span, &self.constants, columns);
        });
        self.result.into()
    }
}
