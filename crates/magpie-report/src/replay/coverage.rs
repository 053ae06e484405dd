//! Which pixels each draw touches, and where the pixels of a screen come from.

use magpie_emu::{FragmentTest, PixelFate, PixelRun, ScreenSource};
use serde_json::{Value, json};

use crate::blobs::Blobs;
use crate::numbers::Numbers;

/// For each run: the pixels to skip, its length, and its fate's place in the table of `assets/report/coverage.js`.
pub fn encode(runs: &[PixelRun]) -> Vec<u8> {
    let (mut numbers, mut end) = (Numbers::default(), 0);
    for run in runs {
        numbers.unsigned(run.pixels.start - end);
        numbers.unsigned(run.pixels.len() as u32);
        numbers.unsigned(match run.fate {
            PixelFate::Replaced => 0,
            PixelFate::Blended => 1,
            PixelFate::Unchanged => 2,
            PixelFate::Rejected(test) => 3 + FragmentTest::ALL.iter().take_while(|&&it| it != test).count() as u32,
        });
        end = run.pixels.end;
    }
    numbers.0
}

/// Each pixel is stored as its difference from the one before, with −1 for none. Nearly all differences are the same.
pub fn store_source(source: &ScreenSource, blobs: &mut Blobs) -> Value {
    let (mut numbers, mut last) = (Numbers::default(), -1);
    for pixel in source.pixels.iter().map(|pixel| pixel.map_or(-1, u32::cast_signed)) {
        numbers.signed(pixel - std::mem::replace(&mut last, pixel));
    }
    let (first, count) = (source.draws.start, source.draws.end - source.draws.start);
    json!({ "firstDraw": first, "draws": count, "blob": blobs.add_bytes(&numbers.0) })
}
