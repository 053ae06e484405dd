//! A lighting table, with the angle that indexes it.

use magpie_pica::register::lighting_lut_data::{DIFFERENCE, FALLING, VALUE};

use crate::fragment::tables::{Table, locate};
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
    pub table: Table<256>,
    pub angle: Angle,
    /// Whether it spans −1 to 1, with the negative half in its upper entries.
    pub is_signed: bool,
    pub scale: f32,
}

impl Curve {
    pub fn evaluate(&self, level: Level, span: Span, angles: &[Column], is_two_sided: bool, results: &mut Column) {
        let inputs = &angles[self.angle as usize];
        let mirrors = is_two_sided && self.angle != Angle::Distance;
        dispatch!(level, simd => for at in span.vectors() {
            let input = inputs[at].floats(simd);
            let (index, fraction) = if self.is_signed {
                let (index, fraction) = locate(input * 0.5 + 0.5, 256.0);
                (index ^ 128, fraction)
            } else {
                locate(if mirrors { input.abs() } else { input }, 256.0)
            };
            let entries = look_up(&self.table, index);
            let value = to_floats(entries & VALUE.mask()) * (self.scale / 4095.0);
            let change = to_floats((entries & DIFFERENCE.mask()) >> DIFFERENCE.shift) * (self.scale / 2047.0) * fraction;
            let sign = (entries & FALLING.mask()) << (31 - FALLING.shift);
            results[at] = Lanes::of(value + Floats::from_bits(change.to_bits() ^ sign));
        });
    }
}
