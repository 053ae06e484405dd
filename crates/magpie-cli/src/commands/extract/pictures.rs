//! Render buffers, in forms that a person can read.

use magpie_emu::Picture;

/// The grey of the least depth in use, which sets it apart from a background of 0.
const DARKEST_GREY: u64 = 48;

/// A buffer's picture turned back from how a screen shows it, so that it lies as a texture of the same bytes does.
pub fn as_texture(picture: &Picture) -> Option<Picture> {
    let (width, height) = (picture.height(), picture.width());
    let places = (0..height).flat_map(|y| (0..width).map(move |x| [y, width - 1 - x]));
    Picture::new(width, height, places.filter_map(|[x, y]| picture.pixel(x, y)).collect())
}

/// A depth picture of so many `bits` as greys, which spread over the depths in use. The two values that a buffer is
/// cleared to are left out of that range, and are black and white.
pub fn scaled_depth(picture: &Picture, bits: u32) -> Option<Picture> {
    let depths = picture.pixels().iter().map(|&pixel| u64::from(u32::from_be_bytes(pixel) >> (u32::BITS - bits)));
    let in_use = depths.clone().filter(|&depth| depth != 0 && depth != (1 << bits) - 1);
    let (least, most) = (in_use.clone().min().unwrap_or(0), in_use.max().unwrap_or(0));
    let grey = |depth: u64| match depth {
        0 => 0,
        _ if depth >= most => u8::MAX,
        _ => (DARKEST_GREY + (depth - least) * (255 - DARKEST_GREY) / (most - least)) as u8,
    };
    Picture::new(picture.width(), picture.height(), depths.map(grey).map(|it| [it, it, it, u8::MAX]).collect())
}
