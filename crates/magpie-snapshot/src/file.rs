//! Pictures to PNG and back.

use std::io::{BufRead, Seek};

use magpie_emu::Picture;
use png::{ColorType, Transformations};

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1A\n";
/// The text chunk that marks a PNG as Magpie's: a keyword, a zero and the text.
const MARK: &[u8] = b"Software\0Magpie";
/// The mark comes after the signature, the header chunk, and its own chunk's length and type.
const MARK_OFFSET: usize = SIGNATURE.len() + 25 + 8;
const MOST_PIXELS: u64 = 4096 * 4096;

/// Why a PNG cannot be read or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PngError(String);

/// Whether a file that begins with `head` is a PNG. Eight bytes are enough to tell.
pub fn is_png(head: &[u8]) -> bool {
    head.starts_with(SIGNATURE)
}

/// Whether a file that begins with `head` is a PNG that this crate wrote, and that no other program has saved since.
/// 64 bytes are enough to tell.
pub fn is_own_png(head: &[u8]) -> bool {
    is_png(head) && head.get(MARK_OFFSET..).is_some_and(|rest| rest.starts_with(MARK))
}

/// `picture` as an RGBA PNG.
///
/// # Errors
/// The picture has no pixels.
pub fn encode_png(picture: &Picture) -> Result<Vec<u8>, PngError> {
    encode(picture, ColorType::Rgba, picture.pixels().as_flattened())
}

/// `picture` as a PNG without alpha, as a screen shows it.
///
/// # Errors
/// The same.
pub fn encode_rgb_png(picture: &Picture) -> Result<Vec<u8>, PngError> {
    encode(picture, ColorType::Rgb, &without_alpha(picture.pixels()))
}

/// Four bytes move faster than three, so whole pixels are copied, each over the alpha of the one before.
fn without_alpha(pixels: &[[u8; 4]]) -> Vec<u8> {
    const GROUP: usize = 16;
    let mut samples = vec![[0; 3 * GROUP]; pixels.len().div_ceil(GROUP)];
    let (groups, rest) = pixels.as_chunks::<GROUP>();
    for (packed, group) in samples.iter_mut().zip(groups) {
        for (index, pixel) in group.iter().enumerate() {
            let length = if index + 1 < GROUP { 4 } else { 3 };
            packed[3 * index..][..length].copy_from_slice(&pixel[..length]);
        }
    }
    samples.truncate(groups.len());
    let mut samples = samples.into_flattened();
    samples.extend(rest.iter().flat_map(|pixel| &pixel[..3]));
    samples
}

fn encode(picture: &Picture, color: ColorType, samples: &[u8]) -> Result<Vec<u8>, PngError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.width(), picture.height());
    encoder.set_color(color);
    encoder.set_compression(png::Compression::Fast);
    // Choosing a filter for each row makes files a little smaller, and much slower to write and to read.
    encoder.set_filter(png::Filter::Up);
    let encoded = encoder.write_header().and_then(|mut writer| {
        writer.write_chunk(png::chunk::tEXt, MARK)?;
        writer.write_image_data(samples)
    });
    encoded.map_err(|cause| PngError(format!("cannot encode a PNG: {cause}")))?;
    Ok(bytes)
}

/// Reads a PNG of any colour type and bit depth. One without alpha is opaque, and colour profiles are ignored.
///
/// # Errors
/// It is no PNG, is damaged, or has more pixels than 4096×4096.
pub fn decode_png(file: impl BufRead + Seek) -> Result<Picture, PngError> {
    let damaged = |cause: png::DecodingError| PngError(format!("this is not a whole PNG: {cause}"));
    let mut decoder = png::Decoder::new(file);
    decoder.set_transformations(Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(damaged)?;
    let (width, height) = reader.info().size();
    let size = reader.output_buffer_size().filter(|_| u64::from(width) * u64::from(height) <= MOST_PIXELS);
    let too_large = || PngError(format!("{width}×{height} is past the limit of {MOST_PIXELS} pixels"));
    let mut samples = vec![0; size.ok_or_else(too_large)?];
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;
    let samples = &samples[..frame.buffer_size()];
    let pixels = match frame.color_type.samples() {
        1 => widen(samples, |[grey]| [grey, grey, grey, u8::MAX]),
        2 => widen(samples, |[grey, alpha]| [grey, grey, grey, alpha]),
        3 => widen(samples, |[red, green, blue]| [red, green, blue, u8::MAX]),
        _ => widen(samples, |pixel| pixel),
    };
    Picture::new(width, height, pixels).ok_or_else(|| PngError("the PNG's first frame does not fill it".into()))
}

fn widen<const CHANNELS: usize>(samples: &[u8], rgba: impl Fn([u8; CHANNELS]) -> [u8; 4]) -> Vec<[u8; 4]> {
    samples.as_chunks().0.iter().copied().map(rgba).collect()
}
