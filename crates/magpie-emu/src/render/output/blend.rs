//! Blending: a weighted source and a weighted destination, joined by an equation.

use magpie_pica::register::choices::{BlendEquation, BlendFactor};
use magpie_pica::register::{blend_color, blend_func};

use crate::base::registers::Registers;
use crate::base::simd::*;
use crate::render::color::{self, ALPHA, RGB};

/// The factors for colour and for alpha, as a mask of the channels that they take from each possible input. That lets
/// one loop serve every pair of factors without a branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Weight {
    source: u32,
    destination: u32,
    source_alpha: u32,
    destination_alpha: u32,
    saturation: u32,
    /// Applied last, by exclusive or. Ones take a channel from 255, and a channel with no input becomes a constant.
    constant: u32,
}

impl Weight {
    const ZERO: Self =
        Self { source: 0, destination: 0, source_alpha: 0, destination_alpha: 0, saturation: 0, constant: 0 };
    const ONE: Self = Self { constant: u32::MAX, ..Self::ZERO };
    const SOURCE_ALPHA: Self = Self { source_alpha: u32::MAX, ..Self::ZERO };
    const ONE_MINUS_SOURCE_ALPHA: Self = Self { constant: u32::MAX, ..Self::SOURCE_ALPHA };

    fn new(for_color: BlendFactor, for_alpha: BlendFactor, constant: u32) -> Self {
        use BlendFactor::*;
        let for_alpha = if for_alpha == SrcAlphaSaturate { One } else { for_alpha };
        let constant_alpha = (constant & ALPHA) * 0x0101_0101;
        let mut weight = Self::ZERO;
        for (factor, channels) in [(for_color, RGB), (for_alpha, ALPHA)] {
            match factor {
                Zero | One => {}
                SrcColor | OneMinusSrcColor => weight.source |= channels,
                DstColor | OneMinusDstColor => weight.destination |= channels,
                SrcAlpha | OneMinusSrcAlpha => weight.source_alpha |= channels,
                DstAlpha | OneMinusDstAlpha => weight.destination_alpha |= channels,
                ConstantColor | OneMinusConstantColor => weight.constant |= constant & channels,
                ConstantAlpha | OneMinusConstantAlpha => weight.constant |= constant_alpha & channels,
                SrcAlphaSaturate => weight.saturation |= channels,
            }
            if is_taken_from_one(factor) {
                weight.constant ^= channels;
            }
        }
        weight
    }

    #[inline(always)]
    fn apply<S: Simd>(&self, weighed: Words<S>, source: Words<S>, destination: Words<S>) -> Words<S> {
        if *self == Self::ONE {
            return weighed;
        }
        let source_alpha = color::grey(source & ALPHA);
        let mut factor = source_alpha & self.source_alpha;
        // The other inputs are rare, and this branch goes the same way for a whole draw.
        if self.source | self.destination | self.destination_alpha | self.saturation != 0 {
            let destination_alpha = color::grey(destination & ALPHA);
            factor |= source & self.source | destination & self.destination;
            factor |= destination_alpha & self.destination_alpha;
            factor |= color::least(source_alpha, !destination_alpha) & self.saturation;
        }
        color::multiply(weighed, factor ^ self.constant)
    }
}

fn is_taken_from_one(factor: BlendFactor) -> bool {
    use BlendFactor::*;
    matches!(
        factor,
        One | OneMinusSrcColor
            | OneMinusDstColor
            | OneMinusSrcAlpha
            | OneMinusDstAlpha
            | OneMinusConstantColor
            | OneMinusConstantAlpha
    )
}

/// The blends that most draws use. Each has a loop of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CommonBlend {
    /// Just the source.
    Replace,
    /// Translucency: the source by its alpha, and the destination by the rest.
    Over,
    /// Light: the source by its alpha, added to the destination.
    Additive,
}

impl CommonBlend {
    /// Gives the same bytes as [`Blend::apply`].
    #[inline(always)]
    pub fn apply<S: Simd>(self, source: Words<S>, destination: Words<S>) -> Words<S> {
        let alpha = color::doubled(source & ALPHA);
        match self {
            Self::Replace => source,
            Self::Over => color::sum_of_shares(source, destination, alpha),
            Self::Additive => color::add(color::scale(source, alpha), destination),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Blend {
    source: Weight,
    destination: Weight,
    color_equation: BlendEquation,
    alpha_equation: BlendEquation,
}

impl Blend {
    /// The reserved factor is one (assumed), and the reserved equations add (measured: citra-emu/citra pull 2658).
    pub fn new(registers: &Registers) -> Self {
        let constant = color::from_register(registers.word(blend_color::ID));
        let factor = |field| registers.choice(field).unwrap_or(BlendFactor::One);
        let equation = |field| registers.choice(field).unwrap_or(BlendEquation::Add);
        Self {
            source: Weight::new(factor(blend_func::RGB_SOURCE), factor(blend_func::ALPHA_SOURCE), constant),
            destination: Weight::new(
                factor(blend_func::RGB_DESTINATION),
                factor(blend_func::ALPHA_DESTINATION),
                constant,
            ),
            color_equation: equation(blend_func::RGB_EQUATION),
            alpha_equation: equation(blend_func::ALPHA_EQUATION),
        }
    }

    /// The common blend that this is, if it is one.
    pub fn as_common(&self) -> Option<CommonBlend> {
        if self.color_equation != BlendEquation::Add || self.alpha_equation != BlendEquation::Add {
            return None;
        }
        match (self.source, self.destination) {
            (Weight::ONE, Weight::ZERO) => Some(CommonBlend::Replace),
            (Weight::SOURCE_ALPHA, Weight::ONE_MINUS_SOURCE_ALPHA) => Some(CommonBlend::Over),
            (Weight::SOURCE_ALPHA, Weight::ONE) => Some(CommonBlend::Additive),
            _ => None,
        }
    }

    /// Each product is rounded before the two meet (assumed, from the multiplier measured in DOT3).
    #[inline(always)]
    pub fn apply<S: Simd>(&self, source: Words<S>, destination: Words<S>) -> Words<S> {
        let from_source = self.source.apply(source, source, destination);
        let from_destination = self.destination.apply(destination, source, destination);
        let result = join(self.color_equation, from_source, from_destination);
        if self.color_equation == self.alpha_equation {
            return result;
        }
        merge_bits(RGB, result, join(self.alpha_equation, from_source, from_destination))
    }
}

/// Unlike OpenGL's, `Min` and `Max` take the weighted colours (measured: citra-emu/citra pull 6925).
#[inline(always)]
fn join<S: Simd>(equation: BlendEquation, source: Words<S>, destination: Words<S>) -> Words<S> {
    match equation {
        BlendEquation::Add => color::add(source, destination),
        BlendEquation::Subtract => color::subtract(source, destination),
        BlendEquation::ReverseSubtract => color::subtract(destination, source),
        BlendEquation::Min => color::least(source, destination),
        BlendEquation::Max => color::greatest(source, destination),
    }
}
