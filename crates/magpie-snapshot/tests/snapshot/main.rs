//! Reading, comparing and asserting pictures.

mod assertion;
mod compare;
mod files;

use magpie_snapshot::Picture;

const GREY: [u8; 4] = [120, 120, 120, 255];

fn picture(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Picture {
    Picture::new(width, height, (0..width * height).map(|index| pixel(index % width, index / width)).collect()).unwrap()
}

/// A grey picture of 8×6, with each of `changes` added to the green of its pixel.
fn grey_with(changes: &[([u32; 2], u8)]) -> Picture {
    picture(8, 6, |x, y| match changes.iter().find(|(place, _)| *place == [x, y]) {
        Some((_, change)) => [120, 120 + change, 120, 255],
        None => GREY,
    })
}
