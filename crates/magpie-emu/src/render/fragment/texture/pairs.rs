//! The decoded form of texels, in which one load fetches the four of a sample and one instruction weighs two.
//!
//! A pair is a texel and its neighbour at greater t, with the two bytes of each channel side by side. The first word
//! has the channels that [`color::widen`] puts first. A byte is 127 less the channel's value, as a signed number.

use fearless_simd::u16x32;

use crate::base::simd::*;
use crate::render::color;

pub type Pair = [u32; 2];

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

/// Weighs the pairs of two columns, in 256ths that always add up to one, and rounds once (assumed). The low byte of
/// `across` and `down` says how far a sample is past its first texel.
#[inline(always)]
pub fn filter<S: Simd>(columns: [[Words<S>; 2]; 2], across: Words<S>, down: Words<S>) -> Words<S> {
    let [across, down] = [color::doubled(across & 0xFF), color::doubled(down & 0xFF)];
    let far = (across * down + 128) >> 8;
    let (beside, above) = (across - far, down - far);
    // A whole weight does not fit a byte. With this bias, 255 rounds to the same for every value.
    let near = (u16x32::splat(far.token(), 256) - across - above).cast_signed().min(255).cast_unsigned();
    let weights = [near | above << 8, beside | far << 8];
    color::narrow(each!(word in [0, 1] => {
        let [first, second] = each!(column in [0, 1] => weigh_byte_pairs(weights[column], columns[column][word]));
        u16x32::splat(far.token(), 127 * 256 + 128) - first - second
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
                let terms = texels.as_flattened().iter().zip(weights).map(|(texel, weight)| (texel >> shift & 0xFF) * weight);
                ((terms.sum::<u32>() + 128) >> 8) as u8
            });
            let columns = texels.map(|column| exchange(column).map(|word| Words::splat(simd, word)));
            let found = filter(columns, Words::splat(simd, across), Words::splat(simd, down))[0];
            assert_eq!(found.to_be_bytes(), expected, "{across}, {down}");
        });
    }

    #[test]
    fn a_sample_on_a_texel_is_that_texel() {
        at_every_level!(simd => for texel in (0..256).map(|value| value * 0x0101_0101) {
            let (column, zero) = (exchange([texel, !texel]).map(|word| Words::splat(simd, word)), Words::splat(simd, 0));
            assert_eq!(filter([column; 2], zero, zero)[0], texel);
        });
    }
}
