//! Sets of the values in one register, which has four components in each of 16 lanes.

use std::ops::{BitAnd, BitOr};

/// A bit for each component of each lane: 16 for x, then 16 for y, and so on. One word holds them all, so that a write
/// to an output is checked in a few integer instructions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cells(u64);

impl Cells {
    /// The first lane of each component.
    const FIRST_LANE: u64 = 0x0001_0001_0001_0001;

    /// These components of every lane.
    pub fn of_components(components: u8) -> Self {
        // The product has copies of the four bits that lie 15 apart, so the mask keeps bit n at place 16 × n.
        let first_lane = (u64::from(components) * 0x2000_4000_8001) & Self::FIRST_LANE;
        Self(first_lane * u64::from(u16::MAX))
    }

    /// Every component of these lanes.
    #[inline(always)]
    pub fn of_lanes(lanes: u16) -> Self {
        Self(u64::from(lanes) * Self::FIRST_LANE)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// A bit for each component that any lane has.
    pub fn components(self) -> u8 {
        (0..4).map(|component| u8::from((self.0 >> (16 * component)) as u16 != 0) << component).sum()
    }
}

impl BitAnd for Cells {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Cells {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
