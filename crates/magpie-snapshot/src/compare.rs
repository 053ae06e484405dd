//! How two pictures differ.

use std::fmt;

use magpie_emu::Picture;

const CHANGED: [u8; 4] = [255, 0, 64, 255];
const TOLERATED: [u8; 4] = [255, 200, 0, 255];

/// A rectangle of a picture, measured from its top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// The first column.
    pub x: u32,
    /// The first row.
    pub y: u32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

/// How far a picture may be from its snapshot. The default allows no change at all.
///
/// ```
/// use magpie_snapshot::{Region, Tolerance};
///
/// let frame_counter = Region { x: 340, y: 0, width: 60, height: 16 };
/// let tolerance = Tolerance::default().channel(1).pixels(20).ignore(frame_counter);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tolerance {
    channel: u8,
    pixels: u64,
    ignored: Vec<Region>,
}

/// What keeps two pictures from matching. It displays as a short sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Difference {
    /// They are not of one size.
    #[non_exhaustive]
    Size {
        /// The width and height of the expected picture.
        expected: [u32; 2],
        /// Those of the actual one.
        actual: [u32; 2],
    },
    /// Too many pixels have changed.
    #[non_exhaustive]
    Pixels {
        /// How many.
        count: u64,
        /// The smallest rectangle around them.
        bounds: Region,
        /// The largest change of any channel.
        largest: u8,
        /// The column and row of the first pixel with that change.
        worst: [u32; 2],
    },
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Size { expected: [old_width, old_height], actual: [width, height] } => {
                write!(out, "the size changed from {old_width}×{old_height} to {width}×{height}")
            }
            Self::Pixels { count: 1, largest, worst: [x, y], .. } => {
                write!(out, "1 pixel changed by {largest}, at ({x}, {y})")
            }
            Self::Pixels { count, bounds: Region { x, y, width, height }, largest, .. } => {
                write!(out, "{count} pixels changed by up to {largest}, within {width}×{height} at ({x}, {y})")
            }
        }
    }
}

impl Tolerance {
    /// A pixel counts as changed only if red, green, blue or alpha is off by more than this, out of 255.
    #[must_use]
    pub fn channel(self, channel: u8) -> Self {
        Self { channel, ..self }
    }

    /// This many pixels may change, by any amount.
    #[must_use]
    pub fn pixels(self, pixels: u64) -> Self {
        Self { pixels, ..self }
    }

    /// Also leaves out `region`.
    #[must_use]
    pub fn ignore(mut self, region: Region) -> Self {
        self.ignored.push(region);
        self
    }

    /// How `actual` differs from `expected`, unless they match.
    pub fn compare(&self, expected: &Picture, actual: &Picture) -> Option<Difference> {
        if size(expected) != size(actual) {
            return Some(Difference::Size { expected: size(expected), actual: size(actual) });
        }
        if expected.pixels().as_flattened() == actual.pixels().as_flattened() {
            return None;
        }
        let (mut count, mut largest, mut worst) = (0, 0, [0; 2]);
        let (mut left, mut top, mut right, mut bottom) = (u32::MAX, u32::MAX, 0, 0);
        for ([x, y], (old, new)) in places(actual).zip(expected.pixels().iter().zip(actual.pixels())) {
            let change = distance(old, new);
            if change > self.channel && !self.ignores(x, y) {
                count += 1;
                (left, top, right, bottom) = (left.min(x), top.min(y), right.max(x), y);
                if change > largest {
                    (largest, worst) = (change, [x, y]);
                }
            }
        }
        (count > self.pixels).then(|| {
            let bounds = Region { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
            Difference::Pixels { count, bounds, largest, worst }
        })
    }

    /// `actual` in dim grey, with changed pixels in red, those within the channel tolerance in yellow, and ignored
    /// regions in blue. Pixels that `expected` lacks count as changed.
    pub fn difference_picture(&self, expected: &Picture, actual: &Picture) -> Picture {
        let pixels = places(actual).zip(actual.pixels()).map(|([x, y], new @ &[red, green, blue, _])| {
            let grey = ((u16::from(red) + 2 * u16::from(green) + u16::from(blue)) / 12) as u8;
            match expected.pixel(x, y).map(|old| distance(&old, new)) {
                _ if self.ignores(x, y) => [grey, grey + 24, grey + 96, u8::MAX],
                Some(0) => [grey, grey, grey, u8::MAX],
                Some(change) if change <= self.channel => TOLERATED,
                _ => CHANGED,
            }
        });
        Picture::new(actual.width(), actual.height(), pixels.collect()).expect("the size is the same")
    }

    fn ignores(&self, x: u32, y: u32) -> bool {
        let is_within = |at: u32, start, length| at.checked_sub(start).is_some_and(|offset| offset < length);
        self.ignored.iter().any(|region| is_within(x, region.x, region.width) && is_within(y, region.y, region.height))
    }
}

fn size(picture: &Picture) -> [u32; 2] {
    [picture.width(), picture.height()]
}

fn places(picture: &Picture) -> impl Iterator<Item = [u32; 2]> {
    (0..picture.height()).flat_map(|y| (0..picture.width()).map(move |x| [x, y]))
}

fn distance(old: &[u8; 4], new: &[u8; 4]) -> u8 {
    old.iter().zip(new).fold(0, |largest, (old, new)| largest.max(old.abs_diff(*new)))
}
