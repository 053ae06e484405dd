//! From values with no gaps back to the lanes that they came from.

use fearless_simd::u32x8;

use super::native::return_if_native;
use super::*;

const HALF: usize = LANES / 2;

/// For each set of eight lanes, which value each takes. The sign bit marks those that take one.
static SOURCES: [[u32; HALF]; 256] = {
    let mut table = [[0; HALF]; 256];
    let mut set = 1;
    while set < table.len() {
        // A set is the one without its last lane, and then that lane.
        let last = set.ilog2() as usize;
        table[set] = table[set ^ 1 << last];
        table[set][last] = 1 << 31 | (set.count_ones() - 1);
        set += 1;
    }
    table
};

/// Whether one instruction closes the gaps between some lanes, and another opens them.
#[inline(always)]
pub fn can_close_gaps<S: Simd>(simd: S) -> bool {
    match simd.level() {
        #[cfg(target_arch = "x86_64")]
        Level::Avx512(_) => true,
        _ => false,
    }
}

/// Puts `values`, in order, in the lanes that have a bit in `wanted`, and returns those lanes. The rest hold anything.
#[inline(always)]
pub fn spread<S: Simd>(simd: S, values: &[u32; LANES], wanted: u16) -> (Words<S>, Mask<S>) {
    if can_close_gaps(simd) {
        let lanes = Mask::from_bitmask(simd, wanted.into());
        return (Words::load_array_ref(simd, values).expand(lanes), lanes);
    }
    // Narrower vectors have no such instruction, and can shuffle only eight lanes, so each half is spread by itself.
    let [first_set, second_set] = wanted.to_le_bytes();
    let halves = half(simd, values).combine(half(simd, &values[first_set.count_ones() as usize..]));
    let sources = half(simd, &SOURCES[usize::from(first_set)]).combine(half(simd, &SOURCES[usize::from(second_set)]));
    (pick_within_halves(halves, sources), sources.cast_signed().simd_lt(0))
}

#[inline(always)]
fn half<S: Simd>(simd: S, words: &[u32]) -> u32x8<S> {
    u32x8::from_slice(simd, &words[..HALF])
}

/// Each lane takes the value of its own half that the low bits of its source name.
#[inline(always)]
fn pick_within_halves<S: Simd>(values: Words<S>, sources: Words<S>) -> Words<S> {
    return_if_native!(_mm256_permutevar8x32_epi32; values, sources);
    let (values, mut picked) = (values.to_array(), sources.to_array());
    for (lane, picked) in picked.iter_mut().enumerate() {
        *picked = values[lane / HALF * HALF + *picked as usize % HALF];
    }
    Words::load_array(sources.token(), picked)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_set_of_lanes_takes_the_values_in_order() {
        let values = std::array::from_fn(|nth| 100 + nth as u32);
        at_every_level!(simd => for wanted in 0..=u16::MAX {
            let (found, lanes) = spread(simd, &values, wanted);
            assert_eq!(bits(lanes), wanted);
            assert!(set_bits(wanted.into()).zip(values).all(|(lane, value)| found[lane] == value), "{wanted:#x}");
        });
    }
}
