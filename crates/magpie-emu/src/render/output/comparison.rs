//! The comparison that the alpha, stencil and depth tests share.

use crate::base::simd::*;

/// Beyond any difference between two values.
const FAR: i32 = 1 << 30;

/// The range of differences that pass, so that loops need not branch on which comparison it is. The range is moved
/// to start at `i32::MIN`, where one signed test checks both of its ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Comparison {
    shift: i32,
    end: i32,
}

impl Comparison {
    pub const NEVER: Self = Self::between(0, 0);
    pub const ALWAYS: Self = Self::between(-FAR, FAR);
    pub const EQUAL: Self = Self::between(0, 1);
    pub const NOT_EQUAL: Self = Self::between(1, 0);
    pub const LESS: Self = Self::between(-FAR, 0);
    pub const LESS_EQUAL: Self = Self::between(-FAR, 1);
    pub const GREATER: Self = Self::between(1, FAR);
    pub const GREATER_EQUAL: Self = Self::between(0, FAR);

    /// The range wraps.
    const fn between(least: i32, end: i32) -> Self {
        let shift = i32::MIN.wrapping_sub(least);
        Self { shift, end: end.wrapping_add(shift) }
    }

    pub fn from_code(code: u32) -> Self {
        let equalities = [Self::NEVER, Self::ALWAYS, Self::EQUAL, Self::NOT_EQUAL];
        let orders = [Self::LESS, Self::LESS_EQUAL, Self::GREATER, Self::GREATER_EQUAL];
        [equalities, orders].as_flattened()[code as usize % 8]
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
        let values = [0, 1, 2, 0xFF_FFFF];
        at_every_level!(simd => for (a, b) in values.into_iter().flat_map(|a| values.map(|b| (a, b))) {
            let holds = |code| Comparison::from_code(code).holds(Words::splat(simd, a), Words::splat(simd, b)).all_true();
            assert_eq!([0, 1, 2, 3, 4, 5, 6, 7].map(holds), [false, true, a == b, a != b, a < b, a <= b, a > b, a >= b]);
        });
    }
}
