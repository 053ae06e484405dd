//! The six stages that make a fragment's colour.

use magpie_pica::register::{texenv_buffer_color, texenv_color};

use super::{AlphaOperand, ColorOperand, Combine, CombinerScale, Source};
use crate::check::within;
use crate::encoder::{Encoder, set};
use crate::settings::settings;
use crate::{CommandList, Error};

settings! {
    /// A combiner stage. The default passes the previous stage's result on.
    #[derive(Copy)]
    Combiner {
        /// The function of the colour half.
        color_function: Combine = Combine::Replace,
        /// Its inputs.
        color_sources: [Source; 3] = [Source::Previous; 3],
        /// The part of each that it takes.
        color_operands: [ColorOperand; 3] = [ColorOperand::Color; 3],
        /// What its result is multiplied by.
        color_scale: CombinerScale = CombinerScale::X1,
        /// The function of the alpha half.
        alpha_function: Combine = Combine::Replace,
        /// Its inputs.
        alpha_sources: [Source; 3] = [Source::Previous; 3],
        /// The part of each that it takes.
        alpha_operands: [AlphaOperand; 3] = [AlphaOperand::Alpha; 3],
        /// What its result is multiplied by.
        alpha_scale: CombinerScale = CombinerScale::X1,
        /// The red, green, blue and alpha of [`Source::Constant`].
        constant: [u8; 4] = [0xFF; 4],
    }
}

impl Combiner {
    /// A stage that applies `function` to up to three `sources`, for colour and alpha alike.
    pub fn of<const N: usize>(function: Combine, sources: [Source; N]) -> Self {
        const { assert!(N <= 3, "a combiner has three inputs") };
        let sources = core::array::from_fn(|index| sources.get(index).copied().unwrap_or(Source::Primary));
        Self::default().color_function(function).alpha_function(function).color_sources(sources).alpha_sources(sources)
    }
}

impl Encoder {
    pub(crate) fn combiner(&mut self, stage: usize, combiner: &Combiner) -> Result<(), Error> {
        within("the combiner stage", stage, 0..=texenv_color::IDS.len() - 1)?;
        let ([a, b, c], [d, e, f]) = (combiner.color_sources, combiner.alpha_sources);
        set!(self, texenv_source[stage] { RGB0: a, RGB1: b, RGB2: c, ALPHA0: d, ALPHA1: e, ALPHA2: f });
        let ([a, b, c], [d, e, f]) = (combiner.color_operands, combiner.alpha_operands);
        set!(self, texenv_operand[stage] { RGB0: a, RGB1: b, RGB2: c, ALPHA0: d, ALPHA1: e, ALPHA2: f });
        set!(self, texenv_combiner[stage] { RGB: combiner.color_function, ALPHA: combiner.alpha_function });
        self.write(texenv_color::IDS[stage], u32::from_le_bytes(combiner.constant));
        set!(self, texenv_scale[stage] { RGB: combiner.color_scale, ALPHA: combiner.alpha_scale });
        Ok(())
    }
}

impl CommandList {
    /// Sets one of the stages 0 to 5.
    pub fn set_combiner(&mut self, stage: usize, combiner: &Combiner) -> Result<(), Error> {
        self.record(|list| list.out.combiner(stage, combiner))
    }

    /// Sets the first value of [`Source::PreviousBuffer`], and which of the stages 0 to 3 store their colour and
    /// their alpha in it, one bit each.
    pub fn set_combiner_buffer(&mut self, first: [u8; 4], color_stages: u8, alpha_stages: u8) -> Result<(), Error> {
        self.record(|list| {
            list.out.write(texenv_buffer_color::ID, u32::from_le_bytes(first));
            set!(list.out, texenv_update_buffer {
                RGB_STAGES: color_stages => "the set of stages that store their colour",
                ALPHA_STAGES: alpha_stages => "the set of stages that store their alpha",
            });
            Ok(())
        })
    }
}
