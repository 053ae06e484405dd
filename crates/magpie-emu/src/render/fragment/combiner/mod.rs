//! The six combiner stages, as a short program on columns of colours.

mod compile;

use std::sync::Arc;

pub use self::compile::Settings;
use crate::base::simd::*;
use crate::render::color;
use crate::render::column::{Column, Span};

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

/// Each step comes with the column that it fills, which may be one that it reads.
#[derive(Clone, Debug)]
pub struct Combiner {
    steps: Arc<[(u8, Step)]>,
    /// Each stage's, the buffer's, and zero. They change far more often than the steps do.
    constants: [u32; 8],
    result: u8,
    columns: u8,
    /// A bit for each input that the result depends on.
    inputs: u8,
}

impl Combiner {
    pub fn reads(&self, input: Input) -> bool {
        self.inputs >> input as u32 & 1 != 0
    }

    pub fn reads_lighting(&self) -> bool {
        self.reads(Input::Diffuse) || self.reads(Input::Specular)
    }

    pub fn columns(&self) -> usize {
        self.columns.into()
    }

    /// Returns the column that has the result.
    pub fn apply(&self, level: Level, span: Span, columns: &mut [Column]) -> usize {
        dispatch!(level, simd => for &(target, step) in self.steps.iter() {
            step.run(simd, span, &self.constants, columns, target.into());
        });
        self.result.into()
    }
}

impl Step {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S, span: Span, constants: &[u32; 8], columns: &mut [Column], target: usize) {
        macro_rules! fill {
            ($sources:expr, $names:pat => $value:expr) => {{
                let sources: [usize; 3] = $sources.map(usize::from);
                // Checked here, the loop needs no check.
                assert!(sources.iter().all(|&source| source < columns.len()) && target < columns.len());
                for at in span.vectors() {
                    let $names = each!(nth in [0, 1, 2] => columns[sources[nth]][at].words(simd));
                    columns[target][at] = Lanes::of($value);
                }
            }};
        }
        match self {
            Self::Constant(which) => columns[target].fill(span, constants[usize::from(which)]),
            Self::Gather([rgb, alpha]) => {
                let inversion = color::RGB * u32::from(rgb.is_inverted) + color::ALPHA * u32::from(alpha.is_inverted);
                fill!([rgb.column, alpha.column, 0], [a, b, _] => {
                    let a = if let Some(channel) = rgb.channel { color::grey(color::channel(a, channel.into())) } else { a };
                    (a & color::RGB | color::channel(b, alpha.channel.unwrap_or(3).into())) ^ inversion
                });
            }
            Self::Apply { function, arguments, doublings } => {
                match function {
                    Function::Replace => fill!(arguments, [a, ..] => a),
                    Function::Modulate => fill!(arguments, [a, b, _] => color::multiply(a, b)),
                    Function::Add => fill!(arguments, [a, b, _] => color::add(a, b)),
                    Function::AddSigned => fill!(arguments, [a, b, _] => color::add_signed(a, b)),
                    Function::Interpolate => fill!(arguments, [a, b, c] => color::mix(a, b, c)),
                    Function::Subtract => fill!(arguments, [a, b, _] => color::subtract(a, b)),
                    Function::Dot3 => fill!(arguments, [a, b, _] => color::dot3(a, b)),
                    Function::MultiplyAdd => fill!(arguments, [a, b, c] => color::add(color::multiply(a, b), c)),
                    Function::AddMultiply => fill!(arguments, [a, b, c] => color::multiply(color::add(a, b), c)),
                }
                for _ in 0..doublings {
                    fill!([target; 3], [a, ..] => color::add(a, a));
                }
            }
        }
    }
}
