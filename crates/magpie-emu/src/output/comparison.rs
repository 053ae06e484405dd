//! The comparison that the alpha, stencil and depth tests share.

use crate::lanes::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Never,
    Always,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

impl Comparison {
    pub fn from_code(code: u32) -> Self {
        use Comparison::*;
        [Never, Always, Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual][code as usize % 8]
    }

    /// Both sides must be below 2³¹.
    #[inline(always)]
    pub fn holds<S: Simd>(self, left: Words<S>, right: Words<S>) -> Mask<S> {
        let (left, right) = (left.cast_signed(), right.cast_signed());
        match self {
            Self::Never => Mask::splat(left.token(), false),
            Self::Always => Mask::splat(left.token(), true),
            Self::Equal => left.simd_eq(right),
            Self::NotEqual => !left.simd_eq(right),
            Self::Less => left.simd_lt(right),
            Self::LessEqual => left.simd_le(right),
            Self::Greater => left.simd_gt(right),
            Self::GreaterEqual => left.simd_ge(right),
        }
    }
}
