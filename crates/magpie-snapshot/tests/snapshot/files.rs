use std::io::Cursor;

use magpie_snapshot::{Picture, PngError, decode_png, encode_png, encode_rgb_png, is_own_png};
use png::{BitDepth, ColorType, Encoder, Info};

use crate::picture;

fn decode(bytes: &[u8]) -> Result<Picture, PngError> {
    decode_png(Cursor::new(bytes))
}

fn header(width: u32, height: u32, color_type: ColorType, bit_depth: BitDepth) -> Info<'static> {
    let mut info = Info::with_size(width, height);
    (info.color_type, info.bit_depth) = (color_type, bit_depth);
    info
}

/// A PNG with `rows` as they are, in one uncompressed block.
fn saved(info: Info<'_>, rows: &[&[u8]]) -> Vec<u8> {
    let data: Vec<u8> = rows.iter().flat_map(|row| [&[0], *row].concat()).collect();
    let (low, high) =
        data.iter().fold((1, 0), |(low, high), &byte| (low + u16::from(byte), high + low + u16::from(byte)));
    let length = data.len() as u8;
    let stream = [&[0x78, 1, 1, length, 0, !length, 0xFF], &data[..], &high.to_be_bytes(), &low.to_be_bytes()].concat();
    let mut bytes = Vec::new();
    Encoder::with_info(&mut bytes, info)
        .unwrap()
        .write_header()
        .unwrap()
        .write_chunk(png::chunk::IDAT, &stream)
        .unwrap();
    bytes
}

#[test]
fn a_picture_comes_back_as_it_was() {
    let translucent = picture(9, 7, |x, y| [x as u8, y as u8, 200, (x * y) as u8]);
    assert_eq!(decode(&encode_rgb_png(&translucent).unwrap()), Ok(picture(9, 7, |x, y| [x as u8, y as u8, 200, 255])));
    assert_eq!(decode(&encode_png(&translucent).unwrap()), Ok(translucent));
}

#[test]
fn only_magpie_marks_its_pngs() {
    assert!(is_own_png(&encode_rgb_png(&picture(1, 1, |_, _| [0; 4])).unwrap()[..64]));
    assert!(!is_own_png(&saved(header(1, 1, ColorType::Rgb, BitDepth::Eight), &[&[0, 0, 0]])));
}

#[test]
fn every_way_to_save_a_picture_gives_the_same_pixels() {
    let expected = picture(2, 2, |x, y| [[0, 0, 0, 255], [85, 85, 85, 255]][usize::from(x != y)]);
    let mut palette = header(2, 2, ColorType::Indexed, BitDepth::One);
    palette.palette = Some(vec![85, 85, 85, 0, 0, 0].into());
    let mut interlaced = header(2, 2, ColorType::Grayscale, BitDepth::Eight);
    interlaced.interlaced = true;
    let mut with_gamma = header(2, 2, ColorType::Rgb, BitDepth::Eight);
    with_gamma.source_gamma = Some(png::ScaledFloat::new(1.0));
    let files = [
        saved(palette, &[&[0b1000_0000], &[0b0100_0000]]),
        saved(interlaced, &[&[0], &[85], &[85, 0]]),
        saved(with_gamma, &[&[0, 0, 0, 85, 85, 85], &[85, 85, 85, 0, 0, 0]]),
        saved(header(2, 2, ColorType::Grayscale, BitDepth::Two), &[&[0b0001_0000], &[0b0100_0000]]),
        saved(header(2, 2, ColorType::Grayscale, BitDepth::Sixteen), &[&[0, 0, 85, 85], &[85, 0, 0, 0]]),
        saved(header(2, 2, ColorType::GrayscaleAlpha, BitDepth::Eight), &[&[0, 255, 85, 255], &[85, 255, 0, 255]]),
    ];
    for (index, file) in files.iter().enumerate() {
        assert_eq!(decode(file).unwrap().pixels(), expected.pixels(), "file {index}");
    }
}

#[test]
fn a_palette_keeps_its_alpha() {
    let mut info = header(2, 1, ColorType::Indexed, BitDepth::Eight);
    (info.palette, info.trns) = (Some(vec![1, 2, 3, 4, 5, 6].into()), Some(vec![7].into()));
    assert_eq!(decode(&saved(info, &[&[0, 1]])).unwrap().pixels(), [[1, 2, 3, 7], [4, 5, 6, 255]]);
}

#[test]
fn damaged_and_huge_files_are_refused() {
    let whole = encode_png(&picture(16, 16, |x, y| [x as u8, y as u8, 0, 255])).unwrap();
    for file in [&b""[..], b"version https://git-lfs.github.com/spec/v1", &whole[..whole.len() / 2]] {
        assert!(decode(file).unwrap_err().to_string().starts_with("this is not a whole PNG"));
    }
    let huge = saved(header(100_000, 100_000, ColorType::Rgb, BitDepth::Eight), &[&[0]]);
    assert_eq!(decode(&huge).unwrap_err().to_string(), "100000×100000 is past the limit of 16777216 pixels");
}
