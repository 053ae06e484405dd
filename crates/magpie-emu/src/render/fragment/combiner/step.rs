//! The steps of a compiled combiner, and their loops.

use magpie_pica::register::choices::Combine;

use crate::base::simd::*;
use crate::render::color;
use crate::render::column::{Column, Span};

pub const STAGES: usize = 6;
/// Each stage's constant colour, then the buffer's, and then zero.
pub type Constants = [u32; STAGES + 2];
pub const BUFFER_COLOR: usize = STAGES;
pub const ZERO: usize = STAGES + 1;

/// The first columns, which earlier steps of shading fill.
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
pub enum Channel {
    Red,
    Green,
    Blue,
    Alpha,
}

/// Where the colour or the alpha of an argument comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    pub column: u8,
    /// The channel to spread over the colour or to take as the alpha, if not their own.
    pub channel: Option<Channel>,
    pub is_inverted: bool,
}

impl Operand {
    pub fn plain(column: u8) -> Self {
        Self { column, channel: None, is_inverted: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// One of the [`Constants`].
    Constant(u8),
    /// Takes the colour and the alpha of the result from two places.
    Gather { color: Operand, alpha: Operand },
    /// Applies a function to all four channels, and then the stage's scale.
    Apply { function: Combine, arguments: [u8; 3], doublings: u8 },
}

impl Step {
    /// The columns that it reads.
    pub fn sources(&mut self) -> Vec<&mut u8> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Gather { color, alpha } => vec![&mut color.column, &mut alpha.column],
            Self::Apply { arguments, .. } => arguments.iter_mut().collect(),
        }
    }
}

/// A step with the column that it fills, which may be one that it reads.
#[derive(Clone, Copy, Debug)]
pub struct PlacedStep {
    pub step: Step,
    pub target: u8,
}

impl PlacedStep {
    #[inline(always)]
    pub fn run<S: Simd>(self, simd: S, span: Span, constants: &Constants, columns: &mut [Column]) {
        use Combine::*;
        let target = usize::from(self.target);
        match self.step {
            Step::Constant(which) => columns[target].fill(span, constants[usize::from(which)]),
            Step::Gather { color, alpha } => gather(simd, span, color, alpha, columns, target),
            Step::Apply { function, arguments, doublings } => {
                // Each arm passes a constant, and so compiles to a loop of its own.
                match function {
                    Replace => apply(simd, span, Replace, arguments, columns, target),
                    Modulate => apply(simd, span, Modulate, arguments, columns, target),
                    Add => apply(simd, span, Add, arguments, columns, target),
                    AddSigned => apply(simd, span, AddSigned, arguments, columns, target),
                    Interpolate => apply(simd, span, Interpolate, arguments, columns, target),
                    Subtract => apply(simd, span, Subtract, arguments, columns, target),
                    Dot3Rgb | Dot3Rgba => apply(simd, span, Dot3Rgb, arguments, columns, target),
                    MultiplyAdd => apply(simd, span, MultiplyAdd, arguments, columns, target),
                    AddMultiply => apply(simd, span, AddMultiply, arguments, columns, target),
                }
                for _ in 0..doublings {
                    apply(simd, span, Add, [self.target; 3], columns, target);
                }
            }
        }
    }
}

#[inline(always)]
fn apply<S: Simd>(simd: S, span: Span, function: Combine, arguments: [u8; 3], columns: &mut [Column], target: usize) {
    let [a, b, c] = arguments.map(usize::from);
    // Checked here, the indices need no check in the loop.
    assert!(a.max(b).max(c).max(target) < columns.len());
    for at in span.vectors() {
        let (a, b, c) = (columns[a][at].words(simd), columns[b][at].words(simd), columns[c][at].words(simd));
        columns[target][at] = Lanes::of(match function {
            Combine::Replace => a,
            Combine::Modulate => color::multiply(a, b),
            Combine::Add => color::add(a, b),
            Combine::AddSigned => color::add_signed(a, b),
            Combine::Interpolate => color::mix(a, b, c),
            Combine::Subtract => color::subtract(a, b),
            Combine::Dot3Rgb | Combine::Dot3Rgba => color::dot3(a, b),
            Combine::MultiplyAdd => color::add(color::multiply(a, b), c),
            Combine::AddMultiply => color::multiply(color::add(a, b), c),
        });
    }
}

#[inline(always)]
fn gather<S: Simd>(simd: S, span: Span, rgb: Operand, alpha: Operand, columns: &mut [Column], target: usize) {
    let (rgb_column, alpha_column) = (usize::from(rgb.column), usize::from(alpha.column));
    let alpha_channel = alpha.channel.unwrap_or(Channel::Alpha);
    let inversion = if rgb.is_inverted { color::RGB } else { 0 } | if alpha.is_inverted { color::ALPHA } else { 0 };
    assert!(rgb_column.max(alpha_column).max(target) < columns.len());
    for at in span.vectors() {
        let mut colors = columns[rgb_column][at].words(simd);
        if let Some(channel) = rgb.channel {
            colors = color::grey(color::channel(colors, channel as usize));
        }
        let alphas = color::channel(columns[alpha_column][at].words(simd), alpha_channel as usize);
        columns[target][at] = Lanes::of((colors & color::RGB | alphas) ^ inversion);
    }
}
