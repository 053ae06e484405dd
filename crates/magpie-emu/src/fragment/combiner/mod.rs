//! The six combiner stages, as a short program on columns of colours.

mod compile;

use std::sync::Arc;

use super::{Column, Span};
use crate::color;
use crate::lanes::*;

/// The first columns, which earlier steps fill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Primary,
    Diffuse,
    Specular,
    Texture0,
    Texture1,
    Texture2,
    Texture3,
}

impl Input {
    pub const COUNT: usize = 7;
    pub const TEXTURES: [Self; 4] = [Self::Texture0, Self::Texture1, Self::Texture2, Self::Texture3];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Function {
    Replace,
    Modulate,
    Add,
    AddSigned,
    Interpolate,
    Subtract,
    Dot3,
    MultiplyAdd,
    AddMultiply,
}

/// Where the colour or the alpha of an argument comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Part {
    column: u8,
    /// The channel to spread over the part, if not its own.
    channel: Option<u8>,
    is_inverted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Step {
    /// One of [`Combiner::constants`].
    Constant(u8),
    /// Takes the colour and the alpha of the result from two places.
    Gather([Part; 2]),
    Apply {
        function: Function,
        arguments: [u8; 3],
        doublings: u8,
    },
}

/// Each step fills a column of its own, after those that it reads.
#[derive(Clone, Debug)]
pub struct Combiner {
    steps: Arc<[(u8, Step)]>,
    /// Each stage's, the buffer's, and zero. They change far more often than the steps do.
    constants: [u32; 8],
    result: u8,
    /// A bit for each column that the result depends on.
    live: u128,
}

impl Combiner {
    pub fn reads(&self, input: Input) -> bool {
        self.live >> input as u32 & 1 != 0
    }

    pub fn reads_lighting(&self) -> bool {
        self.reads(Input::Diffuse) || self.reads(Input::Specular)
    }

    pub fn columns(&self) -> usize {
        Input::COUNT.max(usize::from(self.result) + 1)
    }

    /// Returns the column that has the result.
    pub fn apply(&self, level: Level, span: Span, columns: &mut [Column]) -> usize {
        dispatch!(level, simd => for (target, step) in self.steps.iter() {
            let (earlier, later) = columns.split_at_mut(usize::from(*target));
            step.run(simd, span, &self.constants, earlier, &mut later[0]);
        });
        self.result.into()
    }
}

impl Step {
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, span: Span, constants: &[u32; 8], columns: &[Column], result: &mut Column) {
        match *self {
            Self::Constant(which) => result.fill(span, constants[usize::from(which)]),
            Self::Gather(parts) => {
                let sources = each!(half in [0, 1] => &columns[usize::from(parts[half].column)]);
                let inversion =
                    color::RGB * u32::from(parts[0].is_inverted) + color::ALPHA * u32::from(parts[1].is_inverted);
                for at in span.vectors() {
                    let rgb = match parts[0].channel {
                        Some(channel) => color::grey(color::channel(sources[0][at].words(simd), channel.into())),
                        None => sources[0][at].words(simd),
                    };
                    let alpha = color::channel(sources[1][at].words(simd), parts[1].channel.unwrap_or(3).into());
                    result[at] = Lanes::of((rgb & color::RGB | alpha) ^ inversion);
                }
            }
            Self::Apply { function, arguments, doublings } => {
                let arguments = each!(nth in [0, 1, 2] => &columns[usize::from(arguments[nth])]);
                function.run(simd, span, arguments, result);
                for _ in 0..doublings {
                    for at in span.vectors() {
                        result[at] = Lanes::of(color::add(result[at].words(simd), result[at].words(simd)));
                    }
                }
            }
        }
    }
}

impl Function {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S, span: Span, arguments: [&Column; 3], result: &mut Column) {
        macro_rules! fill {
            ($names:pat => $value:expr) => {
                for at in span.vectors() {
                    let $names = each!(nth in [0, 1, 2] => arguments[nth][at].words(simd));
                    result[at] = Lanes::of($value);
                }
            };
        }
        match self {
            Self::Replace => fill!([a, ..] => a),
            Self::Modulate => fill!([a, b, _] => color::multiply(a, b)),
            Self::Add => fill!([a, b, _] => color::add(a, b)),
            Self::AddSigned => fill!([a, b, _] => color::add_signed(a, b)),
            Self::Interpolate => fill!([a, b, c] => color::mix(a, b, c)),
            Self::Subtract => fill!([a, b, _] => color::subtract(a, b)),
            Self::Dot3 => fill!([a, b, _] => color::dot3(a, b)),
            Self::MultiplyAdd => fill!([a, b, c] => color::add(color::multiply(a, b), c)),
            Self::AddMultiply => fill!([a, b, c] => color::multiply(color::add(a, b), c)),
        }
    }
}
