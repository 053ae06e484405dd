//! The comparison that the alpha, stencil and depth tests share.

use magpie_pica::register::choices::Comparison;

use crate::base::simd::*;

/// Beyond any difference between two values.
const FAR: i32 = 1 << 30;

/// A comparison as the range of differences that pass, so that loops need not branch on which comparison it is.
///
/// The range is moved to start at `i32::MIN`, where one signed test checks both of its ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Comparator {
    shift: i32,
    end: i32,
}

impl Comparator {
    pub const fn new(comparison: Comparison) -> Self {
        let (least, end) = match comparison {
            Comparison::Never => (0, 0),
            Comparison::Always => (-FAR, FAR),
            Comparison::Equal => (0, 1),
            // This range wraps through the greatest and the least integer, and leaves out only zero.
            Comparison::NotEqual => (1, 0),
            Comparison::Less => (-FAR, 0),
            Comparison::LessEqual => (-FAR, 1),
            Comparison::Greater => (1, FAR),
            Comparison::GreaterEqual => (0, FAR),
        };
        let shift = i32::MIN.wrapping_sub(least);
        Self { shift, end: end.wrapping_add(shift) }
    }

    /// Both sides must be below 2³⁰.
    #[inline(always)]
    pub fn holds<S: Simd>(self, left: Words<S>, right: Words<S>) -> Mask<S> {
        ((left - right).cast_signed() + self.shift).simd_lt(self.end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_range_is_its_comparison() {
        use Comparison::*;
        let values = [0, 1, 2, 0xFF_FFFF];
        at_every_level!(simd => for (a, b) in values.into_iter().flat_map(|a| values.map(|b| (a, b))) {
            let (left, right) = (Words::splat(simd, a), Words::splat(simd, b));
            let holds = |comparison| Comparator::new(comparison).holds(left, right).all_true();
            assert_eq!([Never, Always, Equal, NotEqual].map(holds), [false, true, a == b, a != b]);
            assert_eq!([Less, LessEqual, Greater, GreaterEqual].map(holds), [a < b, a <= b, a > b, a >= b]);
        });
    }
}
