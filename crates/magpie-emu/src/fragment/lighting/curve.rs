//! A lighting table, with the angle that indexes it.

use magpie_pica::register::lighting_lut_data::{DIFFERENCE, FALLING, VALUE};

use crate::fragment::{Column, Span};
use crate::lanes::*;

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

    pub fn from_code(code: u32, has_cos_phi: bool) -> Self {
        use Angle::*;
        let cos_phi = if has_cos_phi { CosPhi } else { Zero };
        [NormalHalf, ViewHalf, NormalView, LightNormal, Spot, cos_phi, Zero, Zero][code as usize % 8]
    }
}

#[derive(Debug)]
pub struct Curve {
    /// For each step of the input from its least, the bits of the result at its start and of the change over it.
    steps: Box<[u64; 256]>,
    pub angle: Angle,
    /// Whether the input spans −1 to 1, and not 0 to 1.
    is_signed: bool,
}

impl Curve {
    /// A signed table has its negative half in its upper entries.
    pub fn new(table: &[u32; 256], angle: Angle, is_signed: bool, scale: f32) -> Self {
        let steps = std::array::from_fn(|step| {
            let entry = table[step ^ if is_signed { 128 } else { 0 }];
            let change = DIFFERENCE.decode(entry) as f32 * (scale / 2047.0);
            let value = VALUE.decode(entry) as f32 * (scale / 4095.0);
            u64::from(value.to_bits()) | u64::from(change.to_bits() ^ FALLING.decode(entry) << 31) << 32
        });
        Self { steps: Box::new(steps), angle, is_signed }
    }
}

/// Where the fragments fall in a table. Tables with the same input share this.
#[derive(Default)]
pub struct Lookup {
    input: Option<(Angle, bool)>,
    steps: Column,
    fractions: Column,
}

impl Lookup {
    /// The angles have changed.
    pub fn forget(&mut self) {
        self.input = None;
    }

    #[inline(always)]
    pub fn evaluate<S: Simd>(
        &mut self,
        simd: S,
        span: Span,
        curve: &Curve,
        (angles, is_two_sided): (&[Column], bool),
        results: &mut Column,
    ) {
        if self.input.replace((curve.angle, curve.is_signed)) != self.input {
            let mirrors = is_two_sided && !curve.is_signed && curve.angle != Angle::Distance;
            let (scale, offset) = if curve.is_signed { (128.0, 128.0) } else { (256.0, 0.0) };
            let inputs = &angles[curve.angle as usize];
            for at in span.vectors() {
                let input = Floats::from_bits(inputs[at].words(simd) & u32::MAX >> u32::from(mirrors));
                let scaled = clamp(input * scale + offset, 0.0, 256f32.next_down());
                self.steps[at] = Lanes::of(truncate(scaled));
                self.fractions[at] = Lanes::of(scaled - to_floats(truncate(scaled)));
            }
        }
        for at in span.vectors() {
            let [value, change] = gather_pairs(
                simd,
                &self.steps[at],
                #[inline(always)]
                |step| curve.steps[step % 256],
            );
            results[at] =
                Lanes::of(Floats::from_bits(value) + Floats::from_bits(change) * self.fractions[at].floats(simd));
        }
    }
}
