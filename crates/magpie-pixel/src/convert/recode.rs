//! Changes the format of a row of uncompressed pixels, one channel at a time.

use half::f16;

use crate::format::{Channel, Layout, Number};

/// The pixels that are converted at once: few enough to stay in the first-level cache.
const BATCH: usize = 256;

/// Writes the pixels of `source` to `target`, which has room for as many. The same layout keeps every bit.
pub fn recode(from: Layout, source: &[u8], to: Layout, target: &mut [u8]) {
    if from == to {
        return target.copy_from_slice(source);
    }
    let (source_size, target_size) = (usize::from(from.pixel_bytes), usize::from(to.pixel_bytes));
    let mut buffer = [0; BATCH];
    for (source, target) in source.chunks(BATCH * source_size).zip(target.chunks_mut(BATCH * target_size)) {
        let values = &mut buffer[..source.len() / source_size];
        target.fill(0);
        for (index, written) in to.stored_channels() {
            let read = from.channels[index];
            if read.bits == 0 {
                let is_alpha = index == 3;
                values.fill(to_bits(to.number, written, if is_alpha { 1.0 } else { 0.0 }));
            } else {
                extract(read, source, source_size, values);
                if (from.number, read.bits) != (to.number, written.bits) {
                    for value in values.iter_mut() {
                        *value = to_bits(to.number, written, to_real(from.number, read, *value));
                    }
                }
            }
            insert(written, values, target, target_size);
        }
    }
}

/// Runs `$function` with the number of bytes that the channel touches as a constant.
macro_rules! by_span {
    ($channel:expr, $function:ident) => {
        match ($channel.shift % 8 + $channel.bits).div_ceil(8) {
            1 => $function::<1>,
            2 => $function::<2>,
            _ => $function::<4>,
        }
    };
}

fn extract(channel: Channel, pixels: &[u8], pixel_bytes: usize, values: &mut [u32]) {
    fn spanning<const BYTES: usize>(channel: Channel, pixels: &[u8], pixel_bytes: usize, values: &mut [u32]) {
        for (value, pixel) in values.iter_mut().zip(pixels.chunks_exact(pixel_bytes)) {
            let mut word = [0; 4];
            word[..BYTES].copy_from_slice(&pixel[usize::from(channel.shift / 8)..][..BYTES]);
            *value = u32::from_le_bytes(word) >> (channel.shift % 8) & channel.maximum();
        }
    }
    by_span!(channel, spanning)(channel, pixels, pixel_bytes, values);
}

fn insert(channel: Channel, values: &[u32], pixels: &mut [u8], pixel_bytes: usize) {
    fn spanning<const BYTES: usize>(channel: Channel, values: &[u32], pixels: &mut [u8], pixel_bytes: usize) {
        for (value, pixel) in values.iter().zip(pixels.chunks_exact_mut(pixel_bytes)) {
            let stored = &mut pixel[usize::from(channel.shift / 8)..][..BYTES];
            for (stored, byte) in stored.iter_mut().zip((value << (channel.shift % 8)).to_le_bytes()) {
                *stored |= byte;
            }
        }
    }
    by_span!(channel, spanning)(channel, values, pixels, pixel_bytes);
}

/// What a channel's bits stand for. Signed integers follow OpenGL 4.2, where zero is exact.
#[inline(always)]
fn to_real(number: Number, channel: Channel, bits: u32) -> f64 {
    let spare = 32 - channel.bits;
    match number {
        Number::Unsigned => f64::from(bits) / f64::from(channel.maximum()),
        Number::Signed => (f64::from((bits << spare) as i32 >> spare) / f64::from(channel.maximum() / 2)).max(-1.0),
        Number::Float if channel.bits == 16 => f16::from_bits(bits as u16).to_f64_const(),
        Number::Float => f32::from_bits(bits).into(),
    }
}

/// The bits nearest to `real`. Integers clamp, and take NaN as zero.
#[inline(always)]
fn to_bits(number: Number, channel: Channel, real: f64) -> u32 {
    match number {
        Number::Unsigned => (real.clamp(0.0, 1.0) * f64::from(channel.maximum()) + 0.5) as u32,
        Number::Signed => {
            let scaled = real.clamp(-1.0, 1.0) * f64::from(channel.maximum() / 2);
            (scaled + 0.5f64.copysign(scaled)) as i32 as u32 & channel.maximum()
        }
        // CPUs differ in what a conversion keeps of a NaN.
        Number::Float if real.is_nan() && channel.bits == 16 => 0x7E00,
        Number::Float if real.is_nan() => 0x7FC0_0000,
        Number::Float if channel.bits == 16 => f16::from_f32_const(real as f32).to_bits().into(),
        Number::Float => (real as f32).to_bits(),
    }
}
