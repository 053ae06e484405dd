//! Turns the combiners' registers into steps. A stage that only passes a value on costs none.

use arrayvec::ArrayVec;
use magpie_pica::register::*;

use super::{Combiner, Function, Input, Part, Step};
use crate::base::registers::{Instance, Registers};
use crate::render::color;

const STAGES: usize = 6;
/// The constants after those of the stages.
const BUFFER_COLOR: usize = STAGES;
const ZERO: usize = STAGES + 1;
const PREVIOUS_BUFFER: u32 = 13;
const CONSTANT: u32 = 14;
const PREVIOUS: u32 = 15;
const DOT3_RGBA: u32 = 7;
/// A stage has a constant and a zero at most, and for each half three arguments and a function.
const MAX_STEPS: usize = 3 + STAGES * 10;

pub type Settings = ([[u32; 4]; STAGES], u32);

/// The columns that hold a value's colour and its alpha.
type Value = [u8; 2];

impl Combiner {
    /// Reads no more than the [settings](Self::settings). The constants are [yet to come](Self::with_constants).
    pub fn new(registers: &Registers) -> Self {
        let mut compiler = Compiler::default();
        let zero = compiler.constant(ZERO);
        // The buffer lags a stage behind, and is zero in the first (measured: citra-emu/citra pull 6921).
        let (mut previous, mut buffer) = (zero, zero);
        let mut next_buffer = compiler.constant(BUFFER_COLOR);
        let updates =
            [texenv_update_buffer::RGB_STAGES, texenv_update_buffer::ALPHA_STAGES].map(|it| registers.get(it));
        for index in 0..STAGES {
            previous = compiler.stage(&Stage { registers: registers.instance(index), index, previous, buffer });
            buffer = next_buffer;
            next_buffer = [0, 1].map(|half| if updates[half] >> index & 1 != 0 { previous } else { buffer }[half]);
        }
        let result = compiler.gather(previous.map(Part::plain));
        compiler.finish(result)
    }

    /// The registers that decide the steps.
    pub fn settings(registers: &Registers) -> Settings {
        let stages = std::array::from_fn(|index| Self::stage_settings(registers.instance(index)));
        (stages, registers.word(texenv_update_buffer::ID))
    }

    /// All of a stage's registers but its constant.
    #[inline]
    pub fn stage_settings(stage: Instance<'_>) -> [u32; 4] {
        [texenv_source::IDS, texenv_operand::IDS, texenv_combiner::IDS, texenv_scale::IDS].map(|ids| stage.word(ids))
    }

    /// The same steps with the constant colours that the registers hold now.
    pub fn with_constants(mut self, registers: &Registers) -> Self {
        for (constant, &id) in self.constants.iter_mut().zip(texenv_color::IDS.iter().chain(texenv_buffer_color::IDS)) {
            *constant = color::from_register(registers.word(id));
        }
        self
    }

    /// How many arguments the colour and the alpha of a stage take.
    pub fn argument_counts(stage: Instance<'_>) -> [usize; 2] {
        let codes = [texenv_combiner::RGB, texenv_combiner::ALPHA].map(|field| stage.get(field));
        let [rgb, alpha] = codes.map(|code| Function::from_code(code).argument_count());
        [rgb, if codes[0] == DOT3_RGBA { 0 } else { alpha }]
    }
}

impl Part {
    fn plain(column: u8) -> Self {
        Self { column, channel: None, is_inverted: false }
    }
}

impl Function {
    /// Reserved functions replace (assumed).
    fn from_code(code: u32) -> Self {
        use Function::*;
        let functions =
            [Replace, Modulate, Add, AddSigned, Interpolate, Subtract, Dot3, Dot3, MultiplyAdd, AddMultiply];
        functions.get(code as usize).copied().unwrap_or(Replace)
    }

    fn argument_count(self) -> usize {
        match self {
            Self::Replace => 1,
            Self::Interpolate | Self::MultiplyAdd | Self::AddMultiply => 3,
            _ => 2,
        }
    }
}

struct Stage<'a> {
    registers: Instance<'a>,
    index: usize,
    previous: Value,
    buffer: Value,
}

#[derive(Default)]
struct Compiler {
    steps: ArrayVec<Step, MAX_STEPS>,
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
        [self.add(Step::Constant(which as u8)); 2]
    }

    fn gather(&mut self, parts: [Part; 2]) -> u8 {
        if parts == [Part::plain(parts[0].column); 2] { parts[0].column } else { self.add(Step::Gather(parts)) }
    }

    fn stage(&mut self, stage: &Stage<'_>) -> Value {
        let codes = [texenv_combiner::RGB, texenv_combiner::ALPHA].map(|field| stage.registers.get(field));
        let doublings = [texenv_scale::RGB, texenv_scale::ALPHA].map(|field| stage.registers.get(field) as u8 % 3);
        let functions = codes.map(Function::from_code);
        if codes[0] == DOT3_RGBA {
            return [0, 1].map(|half| self.apply(stage, functions[0], doublings[half], [true, false]));
        }
        let is_free = functions[0] == Function::Replace && doublings[0] == 0;
        if functions[0] == functions[1] && doublings[0] == doublings[1] && !is_free {
            return [self.apply(stage, functions[0], doublings[0], [true, true]); 2];
        }
        [0, 1].map(|half| self.apply(stage, functions[half], doublings[half], [half == 0, half == 1]))
    }

    /// Computes the `wanted` halves of a stage. The other half of the column is left to chance.
    fn apply(&mut self, stage: &Stage<'_>, function: Function, doublings: u8, wanted: [bool; 2]) -> u8 {
        let mut arguments = [0; 3];
        for nth in 0..function.argument_count() {
            let parts = [0, 1].map(|half| wanted[half].then(|| self.part(stage, half, nth)));
            let any_column = Part::plain(parts[0].or(parts[1]).map_or(0, |part| part.column));
            let column = self.gather(parts.map(|part| part.unwrap_or(any_column)));
            arguments[nth..].fill(column);
        }
        if function == Function::Replace && doublings == 0 {
            return arguments[0];
        }
        self.add(Step::Apply { function, arguments, doublings })
    }

    fn part(&mut self, stage: &Stage<'_>, half: usize, nth: usize) -> Part {
        use {texenv_operand as operand, texenv_source as source};
        let sources = [[source::RGB0, source::RGB1, source::RGB2], [source::ALPHA0, source::ALPHA1, source::ALPHA2]];
        let operands =
            [[operand::RGB0, operand::RGB1, operand::RGB2], [operand::ALPHA0, operand::ALPHA1, operand::ALPHA2]];
        let value = match stage.registers.get(sources[half][nth]) {
            // The first stage has no predecessor, and takes its third source (measured: citra-emu/citra pull 7411).
            PREVIOUS if stage.index == 0 => self.source(stage, stage.registers.get(sources[half][2])),
            source => self.source(stage, source),
        };
        let operand = stage.registers.get(operands[half][nth]);
        let channel = match (half, operand / 2) {
            (0, 1) => Some(3),
            (0, 2) | (1, 1) => Some(0),
            (0, 4) | (1, 2) => Some(1),
            (0, 6) | (1, 3) => Some(2),
            _ => None,
        };
        let column = value[channel.map_or(half, |channel| usize::from(channel == 3))];
        Part { column, channel, is_inverted: operand % 2 == 1 }
    }

    /// Reserved sources are zero (assumed).
    fn source(&mut self, stage: &Stage<'_>, source: u32) -> Value {
        match source {
            PREVIOUS => stage.previous,
            PREVIOUS_BUFFER => stage.buffer,
            CONSTANT => self.constant(stage.index),
            input if (input as usize) < Input::COUNT => [input as u8; 2],
            _ => self.constant(ZERO),
        }
    }

    /// Keeps the steps that lead to `result`, and gives each the column of a value that is no longer needed.
    fn finish(self, result: u8) -> Combiner {
        let mut live = 1u128 << result;
        let mut kept = Vec::with_capacity(self.steps.len());
        for (index, mut step) in self.steps.into_iter().enumerate().rev() {
            let (value, needed_later) = (Input::COUNT + index, live);
            if live >> value & 1 != 0 {
                live |= step.sources().fold(0, |set, source| set | 1 << *source);
                kept.push((value, step, needed_later));
            }
        }
        // Gas reads texture 0 after the combiners. Columns that were just read are the likeliest to be in the cache.
        let mut columns: [u8; Input::COUNT + MAX_STEPS] = std::array::from_fn(|value| value as u8);
        let (mut free, mut count) = (Vec::new(), Input::COUNT as u8);
        let place = |(value, mut step, needed_later): (usize, Step, u128)| {
            for source in step.sources() {
                let is_done = needed_later >> *source & 1 == 0 && *source != Input::Texture0 as u8;
                *source = columns[usize::from(*source)];
                free.extend((is_done && !free.contains(source)).then_some(*source));
            }
            columns[value] = free.pop().unwrap_or(count);
            count = count.max(columns[value] + 1);
            (columns[value], step)
        };
        let steps = kept.into_iter().rev().map(place).collect();
        Combiner {
            steps,
            constants: [0; 8],
            result: columns[usize::from(result)],
            columns: count,
            inputs: (live % (1 << Input::COUNT)) as u8,
        }
    }
}

impl Step {
    fn sources(&mut self) -> impl Iterator<Item = &mut u8> {
        let (parts, arguments): (&mut [Part], &mut [u8]) = match self {
            Self::Constant(_) => (&mut [], &mut []),
            Self::Gather(parts) => (parts, &mut []),
            Self::Apply { arguments, .. } => (&mut [], arguments),
        };
        parts.iter_mut().map(|part| &mut part.column).chain(arguments)
    }
}
