//! Between records in memory and a vector for each of their fields.
//!
//! Safe code has no gather instruction. One load for each lane and a few shuffles are about as quick, and quicker
//! where a record has several words.

use fearless_simd::{u32x4, u64x2};

use super::*;

/// Four words that are moved as one.
pub type Quad = [u32; 4];

#[inline(always)]
pub fn quads<S: Simd>(words: Words<S>) -> [u32x4<S>; 4] {
    let (first, last) = words.split();
    let ((a, b), (c, d)) = (first.split(), last.split());
    [a, b, c, d]
}

#[inline(always)]
pub fn from_quads<S: Simd>([a, b, c, d]: [u32x4<S>; 4]) -> Words<S> {
    a.combine(b).combine(c.combine(d))
}

/// Four fields become records, or the reverse. The record of a lane is quad `lane / 4` of vector `lane % 4`.
#[inline(always)]
pub fn transpose<S: Simd>([a, b, c, d]: [Words<S>; 4]) -> [Words<S>; 4] {
    let (even, odd) = (zip_within_quads(a, c), zip_within_quads(b, d));
    let ([x, y], [z, w]) = (zip_within_quads(even[0], odd[0]), zip_within_quads(even[1], odd[1]));
    [x, y, z, w]
}

/// The record that `fetch` finds for each lane, in the order that [`transpose`] takes.
#[inline(always)]
pub fn gather_records<S: Simd>(simd: S, fetch: impl Fn(usize) -> Quad) -> [Words<S>; 4] {
    each!(vector => from_quads(each!(quad => u32x4::load_array(simd, fetch(quad * 4 + vector)))))
}

/// The fields of those records.
#[inline(always)]
pub fn gather_quads<S: Simd>(simd: S, fetch: impl Fn(usize) -> Quad) -> [Words<S>; 4] {
    transpose(gather_records(simd, fetch))
}

/// The same for records of two words.
#[inline(always)]
pub fn gather_pairs<S: Simd>(simd: S, fetch: impl Fn(usize) -> [u32; 2]) -> [Words<S>; 2] {
    // Each quad of `near` takes the records of its first two lanes, and each of `far` those of its last two.
    let [near, far] = each!(first in [0, 2] => from_quads(each!(quad => {
        u64x2::load_array(simd, each!(nth in [0, 1] => bytemuck::cast(fetch(quad * 4 + first + nth)))).bitcast()
    })));
    let [even, odd] = zip_within_quads(near, far);
    zip_within_quads(even, odd)
}

/// The entry of `table` for each lane. Indices wrap.
#[inline(always)]
pub fn look_up<S: Simd, const LENGTH: usize>(table: &[u32; LENGTH], indices: Words<S>) -> Words<S> {
    let mut entries = indices.to_array();
    for entry in &mut entries {
        *entry = table[*entry as usize % LENGTH];
    }
    Words::load_array(indices.token(), entries)
}

/// [`gather_quads`] or [`gather_pairs`] of `$record` for each `$lane`, compiled for the caller's SIMD level.
macro_rules! gathered {
    ($gather:ident, $simd:expr, $lane:ident => $record:expr) => {
        $gather(
            $simd,
            #[inline(always)]
            |$lane| $record,
        )
    };
}
pub(crate) use gathered;

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::*;

    #[test]
    fn each_lane_gets_the_fields_of_its_record() {
        let word = |lane: usize, field: usize| (10 * lane + field) as u32;
        let expected: [[u32; LANES]; 4] = from_fn(|field| from_fn(|lane| word(lane, field)));
        at_every_level!(simd => {
            let of_quads = gather_quads(simd, |lane| from_fn(|field| word(lane, field)));
            let of_pairs = gather_pairs(simd, |lane| from_fn(|field| word(lane, field)));
            assert_eq!(of_quads.map(|field| field.to_array()), expected);
            assert_eq!(of_pairs.map(|field| field.to_array()), expected[..2]);
        });
    }
}
