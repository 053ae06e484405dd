//! Blending, and the logic operations that take its place.

use magpie_pica::register::{blend_color, blend_func, logic_op};

use crate::base::registers::Registers;
use crate::base::simd::*;
use crate::render::color::{self, ALPHA, RGB};

/// A blend factor, as the bits that it takes from each thing that can be one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Factor {
    source: u32,
    destination: u32,
    source_alpha: u32,
    destination_alpha: u32,
    saturation: u32,
    /// Applied last, by exclusive or: a constant, or ones to take the rest from one.
    constant: u32,
}

impl Factor {
    const ZERO: Self =
        Self { source: 0, destination: 0, source_alpha: 0, destination_alpha: 0, saturation: 0, constant: 0 };
    const ONE: Self = Self { constant: u32::MAX, ..Self::ZERO };
    const SOURCE_ALPHA: Self = Self { source_alpha: u32::MAX, ..Self::ZERO };

    /// The reserved factor 15 is one (assumed).
    fn new(codes: [u32; 2], constant: u32) -> Self {
        let mut factor = Self::ZERO;
        for (code, channels) in codes.into_iter().zip([RGB, ALPHA]) {
            match code / 2 {
                0 => {}
                1 => factor.source |= channels,
                2 => factor.destination |= channels,
                3 => factor.source_alpha |= channels,
                4 => factor.destination_alpha |= channels,
                5 => factor.constant |= constant & channels,
                6 => factor.constant |= ((constant & ALPHA) * 0x0101_0101) & channels,
                _ if code == 15 => {}
                _ if channels == RGB => factor.saturation = RGB,
                _ => factor.constant |= ALPHA,
            }
            factor.constant ^= channels * (code % 2);
        }
        factor
    }

    #[inline(always)]
    fn weigh<S: Simd>(&self, weighed: Words<S>, source: Words<S>, destination: Words<S>) -> Words<S> {
        if *self == Self::ONE {
            return weighed;
        }
        let source_alpha = color::grey(source & ALPHA);
        let mut factor = source_alpha & self.source_alpha;
        if self.source | self.destination | self.destination_alpha | self.saturation != 0 {
            let destination_alpha = color::grey(destination & ALPHA);
            factor |= source & self.source | destination & self.destination;
            factor |= destination_alpha & self.destination_alpha;
            factor |= color::least(source_alpha, !destination_alpha) & self.saturation;
        }
        color::multiply(weighed, factor ^ self.constant)
    }
}

#[derive(Clone, Debug)]
pub struct Blend {
    source: Factor,
    destination: Factor,
    /// For colour and for alpha.
    equations: [u32; 2],
}

impl Blend {
    /// Nothing, if the result is just the source.
    pub fn new(registers: &Registers) -> Option<Self> {
        use blend_func::*;
        let constant = color::from_register(registers.word(blend_color::ID));
        let factor = |fields: [_; 2]| Factor::new(fields.map(|field| registers.get(field)), constant);
        let blend = Self {
            source: factor([RGB_SOURCE, ALPHA_SOURCE]),
            destination: factor([RGB_DESTINATION, ALPHA_DESTINATION]),
            equations: [RGB_EQUATION, ALPHA_EQUATION].map(|field| registers.get(field)),
        };
        (blend.source != Factor::ONE || blend.destination != Factor::ZERO || blend.equations != [0, 0]).then_some(blend)
    }

    /// Whether this is [`over`].
    pub fn is_over(&self) -> bool {
        let rest = Factor { constant: u32::MAX, ..Factor::SOURCE_ALPHA };
        self.source == Factor::SOURCE_ALPHA && self.destination == rest && self.equations == [0, 0]
    }

    /// Whether this is [`glow`].
    pub fn is_glow(&self) -> bool {
        self.source == Factor::SOURCE_ALPHA && self.destination == Factor::ONE && self.equations == [0, 0]
    }

    /// Each product is rounded before the two meet (assumed, from the multiplier measured in DOT3).
    #[inline(always)]
    pub fn apply<S: Simd>(&self, source: Words<S>, destination: Words<S>) -> Words<S> {
        let from_source = self.source.weigh(source, source, destination);
        let from_destination = self.destination.weigh(destination, source, destination);
        let result = equate(self.equations[0], from_source, from_destination);
        if self.equations[0] == self.equations[1] {
            return result;
        }
        merge_bits(RGB, result, equate(self.equations[1], from_source, from_destination))
    }
}

/// The usual translucency: the source by its alpha, and the destination by the rest.
#[inline(always)]
pub fn over<S: Simd>(source: Words<S>, destination: Words<S>) -> Words<S> {
    let alpha = color::doubled(source & ALPHA);
    color::scale(source, alpha) + color::scale(destination, alpha ^ 0xFF)
}

/// The usual way to add light: the source by its alpha, on top of the destination.
#[inline(always)]
pub fn glow<S: Simd>(source: Words<S>, destination: Words<S>) -> Words<S> {
    color::add(color::scale(source, color::doubled(source & ALPHA)), destination)
}

/// MIN and MAX take the weighted colours, and 5 to 7 add (measured: citra-emu/citra pulls 6925 and 2658).
#[inline(always)]
fn equate<S: Simd>(equation: u32, source: Words<S>, destination: Words<S>) -> Words<S> {
    match equation {
        1 => color::subtract(source, destination),
        2 => color::subtract(destination, source),
        3 => color::least(source, destination),
        4 => color::greatest(source, destination),
        _ => color::add(source, destination),
    }
}

/// A truth table: the result where both bits are set, only the source's, only the destination's, and neither.
#[derive(Clone, Debug)]
pub struct LogicOperation([u32; 4]);

impl LogicOperation {
    /// Nothing, if the result is just the source.
    pub fn new(registers: &Registers) -> Option<Self> {
        const S: u8 = 0b0011;
        const D: u8 = 0b0101;
        #[rustfmt::skip]
        const TABLES: [u8; 16] = [
            0, S & D, S & !D, S, !0, !S, D, !D, !(S & D), S | D, !(S | D), S ^ D, !(S ^ D), !S & D, S | !D, !S | D,
        ];
        let table = TABLES[registers.get(logic_op::OPERATION) as usize];
        (table != S).then(|| Self(std::array::from_fn(|row| u32::MAX * u32::from(table >> row & 1))))
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, source: Words<S>, destination: Words<S>) -> Words<S> {
        let [both, only_source, only_destination, neither] = self.0;
        source & (destination & both | !destination & only_source)
            | !source & (destination & only_destination | !destination & neither)
    }
}
