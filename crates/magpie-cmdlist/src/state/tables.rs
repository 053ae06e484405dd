//! Lookup tables, whose entries each hold a value and the change to the next one.

use core::ops::RangeInclusive;

/// The value of `function` at the start of each of `count` equal steps from 0 to 1, and its change over the step.
/// Results are kept within 0 to 1, and NaN is 0.
pub(super) fn slopes(count: u16, function: impl Fn(f32) -> f32) -> impl Iterator<Item = (f32, f32)> {
    let at = move |index: u16| {
        Some(function(f32::from(index) / f32::from(count)))
            .filter(|&value| value > 0.0)
            .map_or(0.0, |value| value.min(1.0))
    };
    (0..count).map(move |index| (at(index), at(index + 1) - at(index)))
}

/// The bits of `value` as the nearest number in `range` of `steps` to 1.
pub(super) fn fixed(value: f32, steps: u16, range: RangeInclusive<i32>) -> u32 {
    (libm::roundf(value * f32::from(steps)) as i32).clamp(*range.start(), *range.end()) as u32
}
