//! A lighting table, with the angle that indexes it.

use std::sync::Arc;

use magpie_pica::register::lighting_lut_data::{DIFFERENCE, FALLING, VALUE};

use crate::base::simd::*;
use crate::render::column::{Column, Span};

/// The entries of a table.
const STEPS: usize = 256;

/// What indexes a table: mostly the cosine between two of the normal, view, light and half vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Angle {
    NormalHalf,
    ViewHalf,
    NormalView,
    LightNormal,
    Spot,
    /// Between the tangent and the half vector's shadow on the surface.
    CosPhi,
    /// The light's distance, scaled and biased.
    Distance,
    Zero,
}

impl Angle {
    pub const COUNT: usize = 8;
}

/// What a table's result is. Each has a column, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Factor {
    D0,
    D1,
    Red,
    Green,
    Blue,
    Spot,
    Distance,
    Fresnel,
}

impl Factor {
    pub const COUNT: usize = 8;
}

/// How a table is indexed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Argument {
    pub angle: Angle,
    /// Whether the table spans −1 to 1, and not 0 to 1.
    pub is_signed: bool,
}

/// The bits of two floats: a table's result at the start of a step, and its change over the step.
type Segment = [u32; 2];

#[derive(Debug)]
pub struct Curve {
    factor: Factor,
    argument: Argument,
    /// From the least argument to the greatest.
    segments: [Segment; STEPS],
}

impl Curve {
    pub fn new(factor: Factor, table: &[u32; STEPS], argument: Argument, scale: f32) -> Self {
        // A signed table has its negative half in its upper entries.
        let first_entry = if argument.is_signed { STEPS / 2 } else { 0 };
        let segments = std::array::from_fn(|step| {
            let entry = table[(first_entry + step) % STEPS];
            let value = VALUE.decode(entry) as f32 * (scale / 4095.0);
            let change = DIFFERENCE.decode(entry) as f32 * (scale / 2047.0);
            [value, if FALLING.decode(entry) == 0 { change } else { -change }].map(f32::to_bits)
        });
        Self { factor, argument, segments }
    }
}

/// One or two of a light's tables that are read together.
#[derive(Clone, Debug)]
pub struct Lookup {
    pub argument: Argument,
    tables: LookupTables,
}

#[derive(Clone, Debug)]
enum LookupTables {
    One {
        segments: Arc<[Segment; STEPS]>,
        factor: Factor,
    },
    /// Side by side, so that one load fetches a segment of both.
    Two {
        segments: Arc<[Quad; STEPS]>,
        factors: [Factor; 2],
    },
}

impl Lookup {
    /// Pairs neighbours that have the same argument.
    pub fn group(curves: impl IntoIterator<Item = Option<Curve>>) -> Vec<Self> {
        let mut curves = curves.into_iter().flatten().peekable();
        let mut lookups = Vec::new();
        while let Some(Curve { factor, argument, segments }) = curves.next() {
            let tables = match curves.next_if(|other| other.argument == argument) {
                Some(other) => {
                    let both = std::array::from_fn(|step| bytemuck::cast([segments[step], other.segments[step]]));
                    LookupTables::Two { segments: Arc::new(both), factors: [factor, other.factor] }
                }
                None => LookupTables::One { segments: Arc::new(segments), factor },
            };
            lookups.push(Self { argument, tables });
        }
        lookups
    }

    pub fn factors(&self) -> &[Factor] {
        match &self.tables {
            LookupTables::One { factor, .. } => std::slice::from_ref(factor),
            LookupTables::Two { factors, .. } => factors,
        }
    }

    /// Fills the columns of its factors.
    #[inline(always)]
    pub fn evaluate<S: Simd>(&self, simd: S, span: Span, cursor: &Cursor, results: &mut [Column; Factor::COUNT]) {
        match &self.tables {
            LookupTables::One { segments, factor } => {
                let (segments, results) = (&**segments, &mut results[*factor as usize]);
                for at in span.vectors() {
                    let [value, change] = gathered!(gather_pairs, simd, lane => segments[cursor.step(at, lane)]);
                    results[at] = cursor.interpolate(at, value, change);
                }
            }
            LookupTables::Two { segments, factors } => {
                let segments = &**segments;
                let columns = factors.map(|factor| factor as usize);
                let [first, second] = results.get_disjoint_mut(columns).expect("each table has a column of its own");
                for at in span.vectors() {
                    let [value, change, other_value, other_change] =
                        gathered!(gather_quads, simd, lane => segments[cursor.step(at, lane)]);
                    first[at] = cursor.interpolate(at, value, change);
                    second[at] = cursor.interpolate(at, other_value, other_change);
                }
            }
        }
    }
}

/// Where the fragments fall in a table. Consecutive lookups with the same argument share this.
#[derive(Default)]
pub struct Cursor {
    argument: Option<Argument>,
    steps: Column,
    fractions: Column,
}

impl Cursor {
    /// The angles have changed.
    pub fn forget(&mut self) {
        self.argument = None;
    }

    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, span: Span, argument: Argument, angles: &[Column], is_two_sided: bool) {
        if self.argument.replace(argument) == Some(argument) {
            return;
        }
        let Argument { angle, is_signed } = argument;
        // A two-sided light takes an unsigned cosine's absolute value, which is its bits without the sign.
        let is_absolute = is_two_sided && !is_signed && angle != Angle::Distance;
        let kept_bits = if is_absolute { u32::MAX >> 1 } else { u32::MAX };
        let (scale, offset) = if is_signed { (128.0, 128.0) } else { (256.0, 0.0) };
        let inputs = &angles[angle as usize];
        for at in span.vectors() {
            let input = Floats::from_bits(inputs[at].words(simd) & kept_bits);
            let scaled = clamp(input * scale + offset, 0.0, (STEPS as f32).next_down());
            let step = truncate(scaled);
            self.steps[at] = Lanes::of(step);
            self.fractions[at] = Lanes::of(scaled - to_floats(step));
        }
    }

    /// The remainder changes nothing, and saves a bounds check.
    #[inline(always)]
    fn step(&self, at: usize, lane: usize) -> usize {
        self.steps[at].0[lane] as usize % STEPS
    }

    #[inline(always)]
    fn interpolate<S: Simd>(&self, at: usize, value: Words<S>, change: Words<S>) -> Lanes {
        Lanes::of(Floats::from_bits(value) + Floats::from_bits(change) * self.fractions[at].floats(value.token()))
    }
}
