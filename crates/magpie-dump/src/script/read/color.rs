//! Colours, which run from 0 to 1. People often type them from 0 to 255, so that must not pass.

use magpie_cmdlist::Error;

use crate::script::error::Parsed;
use crate::script::lines::{Word, Words};

const CHANNELS: [&str; 3] = ["RED", "GREEN", "BLUE"];
/// A computed colour may miss its range by a rounding error. This is half of an 8-bit step.
const SLACK: f32 = 0.5 / 255.0;
/// A light may be brighter than white, but more than this is a colour on another scale.
const BRIGHTEST: f32 = 8.0;

/// A channel or an opacity.
pub fn share(word: Word<'_>) -> Parsed<f32> {
    let share = word.float()?;
    if (-SLACK..=1.0 + SLACK).contains(&share) {
        Ok(share)
    } else {
        Err(word.error(out_of_range(share, "from 0 to 1")))
    }
}

/// A channel of a light, or an intensity.
pub fn brightness(word: Word<'_>) -> Parsed<f32> {
    let brightness = word.float()?;
    if brightness > BRIGHTEST {
        return Err(word.error(out_of_range(brightness, &format!("up to {BRIGHTEST}, where 1 is full brightness"))));
    }
    Ok(brightness)
}

fn out_of_range(number: f32, range: &str) -> String {
    let message = format!("{}: expected a number {range}", Error::InvalidValue.name());
    if (2.0..=255.0).contains(&number) && number.fract() == 0.0 {
        return format!("{message}; {number} of 255 is {}", (number / 255.0 * 1000.0).round() / 1000.0);
    }
    message
}

/// Red, green and blue, each read by `channel`.
pub fn rgb(words: &mut Words<'_>, channel: fn(Word<'_>) -> Parsed<f32>) -> Parsed<[f32; 3]> {
    let [red, green, blue] = words.arguments(CHANNELS)?;
    Ok([channel(red)?, channel(green)?, channel(blue)?])
}

/// Red, green, blue and perhaps alpha, as bytes.
pub fn rgba_bytes(words: &mut Words<'_>) -> Parsed<[u8; 4]> {
    words.refuse_decimal_comma()?;
    let [red, green, blue] = rgb(words, share)?;
    let alpha = words.next().map_or(Ok(1.0), share)?;
    Ok([red, green, blue, alpha].map(|share| (share * 255.0).round() as u8))
}
