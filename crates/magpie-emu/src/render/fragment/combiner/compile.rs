//! Turns the combiners' registers into steps. A stage that only passes a value on costs none.

use magpie_pica::register::choices::{AlphaOperand, ColorOperand, Combine, CombinerScale, Source};
use magpie_pica::register::{texenv_combiner, texenv_operand, texenv_scale, texenv_source, texenv_update_buffer};

use super::Combiner;
use super::allocate::allocate;
use super::step::{BUFFER_COLOR, Channel, Input, Operand, STAGES, Step, ZERO};
use crate::base::registers::{Instance, Registers};

/// The registers that decide the steps: all but the constant colours.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct CombinerSettings {
    stages: [[u32; 4]; STAGES],
    buffer_updates: u32,
}

impl CombinerSettings {
    pub fn new(registers: &Registers) -> Self {
        Self {
            stages: std::array::from_fn(|index| Combiner::stage_settings(registers.instance(index))),
            buffer_updates: registers.word(texenv_update_buffer::ID),
        }
    }
}

impl Combiner {
    /// Reads no more than the [`CombinerSettings`]. The constants are [yet to come](Self::with_constants).
    pub fn new(registers: &Registers) -> Self {
        let mut compiler = Compiler::default();
        let zero = compiler.constant(ZERO);
        // The buffer lags a stage behind, and is zero in the first (measured: citra-emu/citra pull 6921).
        let (mut previous, mut buffer) = (zero, zero);
        let mut next_buffer = compiler.constant(BUFFER_COLOR);
        for index in 0..STAGES {
            previous = compiler.stage(&CombinerStage { registers: registers.instance(index), index, previous, buffer });
            buffer = next_buffer;
            if registers.get(texenv_update_buffer::RGB_STAGES) >> index & 1 != 0 {
                next_buffer.color = previous.color;
            }
            if registers.get(texenv_update_buffer::ALPHA_STAGES) >> index & 1 != 0 {
                next_buffer.alpha = previous.alpha;
            }
        }
        let result = compiler.gather(Operand::plain(previous.color), Operand::plain(previous.alpha));
        allocate(&compiler.steps, result)
    }

    /// All of a stage's registers but its constant.
    #[inline]
    pub fn stage_settings(stage: Instance<'_>) -> [u32; 4] {
        let word = |ids| stage.word(ids);
        [word(texenv_source::IDS), word(texenv_operand::IDS), word(texenv_combiner::IDS), word(texenv_scale::IDS)]
    }

    /// How many arguments the colour and the alpha of a stage take.
    pub fn argument_counts(stage: Instance<'_>) -> [usize; 2] {
        let (color, alpha) = (Formula::new(stage, Half::Color).function, Formula::new(stage, Half::Alpha).function);
        [color.argument_count(), if color == Combine::Dot3Rgba { 0 } else { alpha.argument_count() }]
    }
}

/// A stage has one combiner for the colour, and one for the alpha.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Half {
    Color,
    Alpha,
}

/// The columns that hold a value's colour and its alpha.
#[derive(Clone, Copy)]
struct Value {
    color: u8,
    alpha: u8,
}

impl Value {
    fn whole(column: u8) -> Self {
        Self { color: column, alpha: column }
    }
}

/// What one half of a stage does with its arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Formula {
    function: Combine,
    doublings: u8,
}

impl Formula {
    /// This one needs no step.
    const PASS_ON: Self = Self { function: Combine::Replace, doublings: 0 };

    /// Reserved functions replace, and the reserved scale is one (assumed).
    fn new(stage: Instance<'_>, half: Half) -> Self {
        let (function, scale) = match half {
            Half::Color => (texenv_combiner::RGB, texenv_scale::RGB),
            Half::Alpha => (texenv_combiner::ALPHA, texenv_scale::ALPHA),
        };
        let doublings = match stage.choice(scale) {
            Some(CombinerScale::X1) | None => 0,
            Some(CombinerScale::X2) => 1,
            Some(CombinerScale::X4) => 2,
        };
        let function = match stage.choice(function) {
            // Only the colour's function can take over the other half.
            Some(Combine::Dot3Rgba) if half == Half::Alpha => Combine::Dot3Rgb,
            function => function.unwrap_or(Combine::Replace),
        };
        Self { function, doublings }
    }
}

/// One of the six stages, with what comes into it.
struct CombinerStage<'a> {
    registers: Instance<'a>,
    index: usize,
    previous: Value,
    buffer: Value,
}

impl CombinerStage<'_> {
    /// Where the `nth` argument comes from, unless that is reserved.
    fn source(&self, half: Half, nth: usize) -> Option<Source> {
        let fields = match half {
            Half::Color => [texenv_source::RGB0, texenv_source::RGB1, texenv_source::RGB2],
            Half::Alpha => [texenv_source::ALPHA0, texenv_source::ALPHA1, texenv_source::ALPHA2],
        };
        match self.registers.choice(fields[nth]) {
            // The first stage has no predecessor, and takes its third source (measured: citra-emu/citra pull 7411).
            Some(Source::Previous) if self.index == 0 => self.registers.choice(fields[2]),
            source => source,
        }
    }

    /// What the colour takes of its `nth` argument. A reserved operand takes the colour itself (assumed).
    fn color_operand(&self, nth: usize, value: Value) -> Operand {
        use ColorOperand::*;
        let field = [texenv_operand::RGB0, texenv_operand::RGB1, texenv_operand::RGB2][nth];
        let (column, channel) = match self.registers.choice(field) {
            Some(Color | OneMinusColor) | None => (value.color, None),
            Some(Red | OneMinusRed) => (value.color, Some(Channel::Red)),
            Some(Green | OneMinusGreen) => (value.color, Some(Channel::Green)),
            Some(Blue | OneMinusBlue) => (value.color, Some(Channel::Blue)),
            Some(Alpha | OneMinusAlpha) => (value.alpha, Some(Channel::Alpha)),
        };
        Operand { column, channel, is_inverted: inverts(self.registers.get(field)) }
    }

    /// What the alpha takes of its `nth` argument.
    fn alpha_operand(&self, nth: usize, value: Value) -> Operand {
        use AlphaOperand::*;
        let field = [texenv_operand::ALPHA0, texenv_operand::ALPHA1, texenv_operand::ALPHA2][nth];
        let (column, channel) = match self.registers.chosen(field) {
            Alpha | OneMinusAlpha => (value.alpha, None),
            Red | OneMinusRed => (value.color, Some(Channel::Red)),
            Green | OneMinusGreen => (value.color, Some(Channel::Green)),
            Blue | OneMinusBlue => (value.color, Some(Channel::Blue)),
        };
        Operand { column, channel, is_inverted: inverts(self.registers.get(field)) }
    }
}

/// The lowest bit of an operand's code means "one minus", and is assumed to in the reserved codes too.
fn inverts(operand: u32) -> bool {
    operand & 1 != 0
}

#[derive(Default)]
struct Compiler {
    steps: Vec<Step>,
}

impl Compiler {
    /// The column of a step, which is shared with any equal one.
    fn add(&mut self, step: Step) -> u8 {
        let index = self.steps.iter().position(|known| *known == step).unwrap_or_else(|| {
            self.steps.push(step);
            self.steps.len() - 1
        });
        (Input::COUNT + index) as u8
    }

    fn constant(&mut self, which: usize) -> Value {
        Value::whole(self.add(Step::Constant(which as u8)))
    }

    fn gather(&mut self, color: Operand, alpha: Operand) -> u8 {
        let is_one_column = color == alpha && color == Operand::plain(color.column);
        if is_one_column { color.column } else { self.add(Step::Gather { color, alpha }) }
    }

    fn stage(&mut self, stage: &CombinerStage<'_>) -> Value {
        let (color, alpha) = (Formula::new(stage.registers, Half::Color), Formula::new(stage.registers, Half::Alpha));
        if color.function == Combine::Dot3Rgba {
            // The alpha is the colours' dot product too, at its own scale.
            let alpha = Formula { function: color.function, ..alpha };
            return Value {
                color: self.apply(stage, color, Some(Half::Color)),
                alpha: self.apply(stage, alpha, Some(Half::Color)),
            };
        }
        if color == alpha && color != Formula::PASS_ON {
            return Value::whole(self.apply(stage, color, None));
        }
        Value { color: self.apply(stage, color, Some(Half::Color)), alpha: self.apply(stage, alpha, Some(Half::Alpha)) }
    }

    /// Applies a formula to both halves' arguments, or to `only` one's. The column's other half is then left to chance.
    fn apply(&mut self, stage: &CombinerStage<'_>, formula: Formula, only: Option<Half>) -> u8 {
        let mut arguments = [0; 3];
        for nth in 0..formula.function.argument_count() {
            let (color, alpha) = match only {
                None => (self.operand(stage, Half::Color, nth), self.operand(stage, Half::Alpha, nth)),
                // The other half comes from the same column, which often needs no step.
                Some(Half::Color) => {
                    let color = self.operand(stage, Half::Color, nth);
                    (color, Operand::plain(color.column))
                }
                Some(Half::Alpha) => {
                    let alpha = self.operand(stage, Half::Alpha, nth);
                    (Operand::plain(alpha.column), alpha)
                }
            };
            // Arguments that the function does not take repeat the last, so that they keep no other column alive.
            arguments[nth..].fill(self.gather(color, alpha));
        }
        if formula == Formula::PASS_ON {
            return arguments[0];
        }
        self.add(Step::Apply { function: formula.function, arguments, doublings: formula.doublings })
    }

    fn operand(&mut self, stage: &CombinerStage<'_>, half: Half, nth: usize) -> Operand {
        let input = |input: Input| Value::whole(input as u8);
        let value = match stage.source(half, nth) {
            Some(Source::Primary) => input(Input::Primary),
            Some(Source::FragmentPrimary) => input(Input::Diffuse),
            Some(Source::FragmentSecondary) => input(Input::Specular),
            Some(Source::Texture0) => input(Input::Texture0),
            Some(Source::Texture1) => input(Input::Texture1),
            Some(Source::Texture2) => input(Input::Texture2),
            Some(Source::Texture3) => input(Input::Texture3),
            Some(Source::PreviousBuffer) => stage.buffer,
            Some(Source::Constant) => self.constant(stage.index),
            Some(Source::Previous) => stage.previous,
            // Reserved sources are zero (assumed).
            None => self.constant(ZERO),
        };
        match half {
            Half::Color => stage.color_operand(nth, value),
            Half::Alpha => stage.alpha_operand(nth, value),
        }
    }
}
