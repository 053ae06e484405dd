//! An ETC1 encoder. It bases each half of a block on its mean colour, and tries both splits, both modes and every
//! table.

use core::array::from_fn;

use super::{DIFFERENTIAL, FLIP, SIDE, SIGNS, STEPS, TABLES, half_colors, widen_five_bits};
use crate::format::Channel;

/// Eight pixels, each with its number in the block.
type Half = [(usize, u32); 8];

/// Some of a block's bits, and the squared error that they leave. The least error sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    error: u32,
    bits: u64,
}

impl Fit {
    const WORST: Self = Self { error: u32::MAX, bits: 0 };

    fn exact(bits: u64) -> Self {
        Self { error: 0, bits }
    }

    fn and(self, other: Self) -> Self {
        Self { error: self.error + other.error, bits: self.bits | other.bits }
    }
}

/// Encodes rows that begin `stride` apart into a tile of 32 bytes, or of 64 with alpha.
pub fn encode_tile(rows: &[u32], stride: usize, tile: &mut [u8]) {
    let words = tile.as_chunks_mut().0;
    for (place, words) in words.chunks_exact_mut(words.len() / 4).enumerate() {
        let corner = (place / 2 * stride + place % 2) * SIDE;
        let pixels: [u32; 16] = from_fn(|number| rows[corner + number % SIDE * stride + number / SIDE]);
        if let [alphas, _] = words {
            let nibbles = pixels.iter().map(|&pixel| Channel { shift: 0, bits: 4 }.nearest(pixel as u8));
            *alphas = nibbles.rev().fold(0, |word, nibble| word << 4 | u64::from(nibble)).to_le_bytes();
        }
        words[words.len() - 1] = fit_block(&pixels, false).min(fit_block(&pixels, true)).bits.to_le_bytes();
    }
}

fn fit_block(pixels: &[u32; 16], flip: bool) -> Fit {
    let halves: [Half; 2] = from_fn(|half| {
        from_fn(|index| {
            let number = if flip { index / 2 * SIDE + half * 2 + index % 2 } else { half * 8 + index };
            (number, pixels[number])
        })
    });
    let fit = |upper: u32, bases: [u32; 2]| {
        let header = Fit::exact(u64::from(upper) << 32 | u64::from(flip) << FLIP);
        header.and(fit_half(&halves[0], bases[0], TABLES[0])).and(fit_half(&halves[1], bases[1], TABLES[1]))
    };

    let coarse = halves.map(|half| to_pixel(mean(&half, 4)));
    let individual = fit(coarse[0] << 4 | coarse[1], coarse.map(|color| color * 0x11));

    let [first, wanted] = halves.map(|half| mean(&half, 5));
    let difference: [i32; 3] = from_fn(|channel| (wanted[channel] - first[channel]).clamp(-4, 3));
    let second = from_fn(|channel| first[channel] + difference[channel]);
    let upper = to_pixel(first) << 3 | to_pixel(difference.map(|step| step & 7));
    let differential = fit(upper, [first, second].map(|color| widen_five_bits(to_pixel(color))));
    individual.min(differential.and(Fit::exact(1 << DIFFERENTIAL)))
}

/// The best table for `half` around `base`, with each pixel's choice from it.
fn fit_half(half: &Half, base: u32, table_shift: u32) -> Fit {
    let fit_table = |table: usize| {
        let colors = half_colors(base, table);
        half.iter().fold(Fit::exact((table as u64) << table_shift), |fit, &(number, pixel)| {
            let choices = (0..4).map(|choice: u64| Fit {
                error: distance(pixel, colors[choice as usize]),
                bits: (choice & 1 | (choice >> 1) << SIGNS) << number,
            });
            fit.and(choices.fold(Fit::WORST, Fit::min))
        })
    };
    (0..STEPS.len()).map(fit_table).fold(Fit::WORST, Fit::min)
}

/// The mean red, green and blue, in `bits` bits each.
fn mean(half: &Half, bits: u8) -> [i32; 3] {
    from_fn(|channel| {
        let sum: u32 = half.iter().map(|(_, pixel)| u32::from(pixel.to_be_bytes()[channel])).sum();
        Channel { shift: 0, bits }.nearest(((sum + 4) / 8) as u8) as i32
    })
}

fn to_pixel([red, green, blue]: [i32; 3]) -> u32 {
    u32::from_be_bytes([red as u8, green as u8, blue as u8, 0])
}

fn distance(first: u32, second: u32) -> u32 {
    let (first, second) = (first.to_be_bytes(), second.to_be_bytes());
    (0..3).map(|channel| u32::from(first[channel].abs_diff(second[channel])).pow(2)).sum()
}
