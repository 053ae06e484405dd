//! A lighting table, with the angle that indexes it.

use std::sync::Arc;

use magpie_pica::register::lighting_lut_data::{DIFFERENCE, FALLING, VALUE};

use crate::base::simd::*;
use crate::render::column::{Column, Span};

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
    steps: [[u32; 2]; 256],
    angle: Angle,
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
            [value.to_bits(), change.to_bits() ^ FALLING.decode(entry) << 31]
        });
        Self { steps, angle, is_signed }
    }

    fn input(&self) -> (Angle, bool) {
        (self.angle, self.is_signed)
    }
}

/// One or two of a light's tables that are read together.
#[derive(Clone, Debug)]
pub struct Lookup {
    input: (Angle, bool),
    steps: Steps,
}

/// The steps of the tables, and the columns that take their results.
#[derive(Clone, Debug)]
enum Steps {
    One(Arc<[[u32; 2]; 256]>, usize),
    /// Side by side, so that one load fetches a step of both.
    Two(Arc<[Quad; 256]>, [usize; 2]),
}

impl Lookup {
    /// Pairs neighbours that have the same input. The first of `curves` goes to column `first`, and so on.
    pub fn group(first: usize, curves: impl IntoIterator<Item = Option<Curve>>) -> Vec<Self> {
        let mut curves = (first..).zip(curves).filter_map(|(column, curve)| Some((column, curve?))).peekable();
        let next = || {
            let (column, curve) = curves.next()?;
            let steps = match curves.next_if(|(_, other)| other.input() == curve.input()) {
                Some((other_column, other)) => {
                    let steps = std::array::from_fn(|step| bytemuck::cast([curve.steps[step], other.steps[step]]));
                    Steps::Two(Arc::new(steps), [column, other_column])
                }
                None => Steps::One(Arc::new(curve.steps), column),
            };
            Some(Self { input: curve.input(), steps })
        };
        std::iter::from_fn(next).collect()
    }

    pub fn angle(&self) -> Angle {
        self.input.0
    }

    pub fn columns(&self) -> &[usize] {
        match &self.steps {
            Steps::One(_, column) => std::slice::from_ref(column),
            Steps::Two(_, columns) => columns,
        }
    }

    #[inline(always)]
    pub fn evaluate<S: Simd>(&self, simd: S, span: Span, cursor: &Cursor, results: &mut [Column]) {
        macro_rules! store {
            ($column:expr, $at:ident, $value:ident, $change:ident) => {
                $column[$at] = Lanes::of(
                    Floats::from_bits($value) + Floats::from_bits($change) * cursor.fractions[$at].floats(simd),
                )
            };
        }
        match &self.steps {
            Steps::One(steps, column) => {
                let (steps, results) = (&**steps, &mut results[*column]);
                for at in span.vectors() {
                    let [value, change] =
                        gathered!(gather_pairs, simd, lane => steps[cursor.steps[at].0[lane] as usize % 256]);
                    store!(results, at, value, change);
                }
            }
            Steps::Two(steps, columns) => {
                let (steps, [first, second]) =
                    (&**steps, results.get_disjoint_mut(*columns).expect("each table has a column"));
                for at in span.vectors() {
                    let [a, b, c, d] =
                        gathered!(gather_quads, simd, lane => steps[cursor.steps[at].0[lane] as usize % 256]);
                    store!(first, at, a, b);
                    store!(second, at, c, d);
                }
            }
        }
    }
}

/// Where the fragments fall in a table. Steps with the same input share this.
#[derive(Default)]
pub struct Cursor {
    input: Option<(Angle, bool)>,
    steps: Column,
    fractions: Column,
}

impl Cursor {
    /// The angles have changed.
    pub fn forget(&mut self) {
        self.input = None;
    }

    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, span: Span, lookup: &Lookup, angles: &[Column], is_two_sided: bool) {
        let (angle, is_signed) = lookup.input;
        if self.input.replace(lookup.input) == self.input {
            return;
        }
        let mirrors = is_two_sided && !is_signed && angle != Angle::Distance;
        let (scale, offset) = if is_signed { (128.0, 128.0) } else { (256.0, 0.0) };
        let inputs = &angles[angle as usize];
        for at in span.vectors() {
            let input = Floats::from_bits(inputs[at].words(simd) & u32::MAX >> u32::from(mirrors));
            let scaled = clamp(input * scale + offset, 0.0, 256f32.next_down());
            self.steps[at] = Lanes::of(truncate(scaled));
            self.fractions[at] = Lanes::of(scaled - to_floats(truncate(scaled)));
        }
    }
}
