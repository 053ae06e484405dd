//! The decoded form of texels, in which one load fetches the four of a sample and one instruction weighs two.
//!
//! A pair is a texel and its neighbour at greater t, with the two bytes of each channel side by side. The first word
//! has the channels that [`color::widen`] puts first. A byte is 127 less the channel's value, because the
//! instruction that weighs two bytes takes them as signed.

use fearless_simd::{u16x16, u16x32};

use crate::base::simd::*;
use crate::render::color;

pub type Pair = [u32; 2];
/// The first and the second word of 16 pairs.
pub type Pairs<S> = [Words<S>; 2];

const LOW_BYTES: u32 = 0x00FF_00FF;
const BIAS: u32 = 0x7F7F_7F7F;

/// Two texels trade half of their bytes. That makes a pair of them, and makes them again from the pair.
#[inline(always)]
pub fn exchange<T>([lesser, greater]: [T; 2]) -> [T; 2]
where
    T: Copy + std::ops::BitAnd<u32, Output = T> + std::ops::BitXor<Output = T> + std::ops::BitXor<u32, Output = T>,
    T: std::ops::Shl<u32, Output = T> + std::ops::Shr<u32, Output = T>,
{
    let traded = (lesser >> 8 ^ greater) & LOW_BYTES;
    [lesser ^ traded << 8 ^ BIAS, greater ^ traded ^ BIAS]
}

/// Weighs the pairs of two columns, in 256ths that always add up to one, and rounds once (assumed). The two low bytes
/// of `fractions` say how far a sample is past its first texel, along s and along t.
#[inline(always)]
pub fn filter<S: Simd>([left, right]: [Pairs<S>; 2], fractions: Words<S>) -> Words<S> {
    let simd = fractions.token();
    // Weights need only 16 bits, so those of the last eight samples are worked out beside those of the first eight.
    let (first, last) = fractions.split();
    let fractions: u16x16<S> = (first & 0xFFFF | last << 16).bitcast();
    let (across, down) = (fractions & 0xFF, fractions >> 8);
    let far = (across * down + 128) >> 8;
    let (beside, above) = (across - far, down - far);
    // A whole weight does not fit a byte. With the bias of the texels, 255 rounds to the same for every value.
    let near = (u16x16::splat(simd, 256) - across - above).cast_signed().min(255).cast_unsigned();

    // This takes the samples apart again, and gives each one's weights to both halves of its lane.
    let left_weights = double_halves((near | above << 8).bitcast());
    let right_weights = double_halves((beside | far << 8).bitcast());
    // Subtracting from this undoes the bias, and rounds.
    let unbiased = u16x32::splat(simd, 127 * 256 + 128);
    color::narrow(each!(word in [0, 1] => {
        unbiased - weigh_byte_pairs(left_weights, left[word]) - weigh_byte_pairs(right_weights, right[word])
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filter_is_the_rounded_sum_of_four_weighted_texels() {
        let texels = [[0x00FF_8001, 0xFF00_7F02], [0xFFFF_0003, 0x0100_FFFE]];
        at_every_level!(simd => for (across, down) in (0..256).flat_map(|s| (0..256).map(move |t| (s, t))) {
            let far = (across * down + 128) >> 8;
            let weights = [256 + far - across - down, down - far, across - far, far];
            let expected = [24, 16, 8, 0].map(|shift| {
                let channels = texels.as_flattened().iter().map(|texel| texel >> shift & 0xFF);
                let terms = channels.zip(weights).map(|(channel, weight)| channel * weight);
                ((terms.sum::<u32>() + 128) >> 8) as u8
            });
            let columns = texels.map(|column| exchange(column).map(|word| Words::splat(simd, word)));
            // One sample is in each half of the vector, among others that must not disturb it.
            let fractions = Words::from_fn(simd, |lane| if lane % 9 == 0 { across | down << 8 } else { u32::MAX });
            let found = filter(columns, fractions);
            assert_eq!([found[0], found[9]].map(u32::to_be_bytes), [expected; 2], "{across}, {down}");
        });
    }

    #[test]
    fn a_sample_on_a_texel_is_that_texel() {
        at_every_level!(simd => for texel in (0..256).map(|value| value * 0x0101_0101) {
            let column = exchange([texel, !texel]).map(|word| Words::splat(simd, word));
            let zero = Words::splat(simd, 0);
            assert_eq!(filter([column; 2], zero)[0], texel);
        });
    }
}
