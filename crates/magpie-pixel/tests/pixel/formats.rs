//! What each format's bits mean.

use magpie_pixel::{Conversion, Error, PixelFormat, PixelStore};

use crate::{convert, format, noise};

const RGBA: PixelFormat = PixelFormat::BYTE_RGBA;

#[test]
fn one_colour_has_these_bytes() {
    let cases: &[(&str, &[u8])] = &[
        ("PF_BYTE_BGR", &[0x00, 0x55, 0xFF]),
        ("PF_BYTE_LA", &[0xFF, 0xAA]),
        ("PF_A8R8G8B8", &0xAAFF_5500u32.to_le_bytes()),
        ("PF_B8G8R8A8", &0x0055_FFAAu32.to_le_bytes()),
        ("PF_R8G8B8", &[0x00, 0x55, 0xFF]),
        ("PF_A4L4", &[0xAF]),
        ("PF_R3G3B2", &[7 << 5 | 2 << 2]),
        ("PF_B5G6R5", &(21u16 << 5 | 31).to_le_bytes()),
        ("PF_A2R10G10B10", &(2u32 << 30 | 1023 << 20 | 341 << 10).to_le_bytes()),
        ("PF_SHORT_RGBA", &[0xFF, 0xFF, 0x55, 0x55, 0, 0, 0xAA, 0xAA]),
        ("PF_FLOAT16_RGB", &[0x00, 0x3C, 0x55, 0x35, 0, 0]),
        ("PF_FLOAT32_R", &1f32.to_le_bytes()),
        ("GL_RGB:GL_BYTE", &[127, 42, 0]),
        ("GL_GREEN:GL_UNSIGNED_INT", &[0x55; 4]),
        ("GL_BGRA:GL_UNSIGNED_SHORT_4_4_4_4", &0x05FAu16.to_le_bytes()),
        ("GL_BGRA:GL_UNSIGNED_SHORT_1_5_5_5_REV", &(1u16 << 15 | 31 << 10 | 10 << 5).to_le_bytes()),
        ("GL_RGBA:GL_UNSIGNED_INT_10_10_10_2", &(1023u32 << 22 | 341 << 12 | 2).to_le_bytes()),
        ("GL_COLOR_INDEX:GL_BITMAP", &[0x80]),
    ];
    for &(name, bytes) in cases {
        assert_eq!(convert(&[0xFF, 0x55, 0x00, 0xAA], RGBA, format(name), 1, 1), bytes, "{name}");
    }
}

#[test]
fn missing_channels_are_black_and_opaque() {
    assert_eq!(convert(&[9], PixelFormat::A8, RGBA, 1, 1), [0, 0, 0, 9]);
    assert_eq!(convert(&[9], PixelFormat::L8, RGBA, 1, 1), [9, 9, 9, 255]);
    assert_eq!(convert(&[1, 2, 3, 4], PixelFormat::X8R8G8B8, RGBA, 1, 1), [3, 2, 1, 255]);
    assert_eq!(convert(&[0x40], PixelFormat::BITMAP, PixelFormat::L8, 2, 1), [0, 255]);
}

#[test]
fn integers_clamp() {
    let floats = [-3.0, 7.0, f32::NAN, -0.5].map(f32::to_le_bytes);
    assert_eq!(convert(floats.as_flattened(), PixelFormat::FLOAT32_RGBA, RGBA, 1, 1), [0, 255, 0, 0]);
    let signed = convert(floats.as_flattened(), PixelFormat::FLOAT32_RGBA, format("GL_RGBA:GL_BYTE"), 1, 1);
    assert_eq!(signed, [-127i8, 127, 0, -64].map(i8::cast_unsigned));
}

#[test]
fn every_colour_format_keeps_what_it_has_rounded() {
    let is_exact = |name: String| !["INDEX", "DXT", "ETC"].iter().any(|part| name.contains(part));
    for stored in PixelFormat::all().filter(|format| is_exact(format.to_string())) {
        let once = convert(&noise(1, 8 * 8 * 4), RGBA, stored, 8, 8);
        let wide = convert(&once, stored, PixelFormat::FLOAT32_RGBA, 8, 8);
        let twice = convert(&wide, PixelFormat::FLOAT32_RGBA, stored, 8, 8);
        assert!(once.iter().any(|&byte| byte != once[0]), "{stored}");
        assert_eq!(convert(&once, stored, RGBA, 8, 8), convert(&twice, stored, RGBA, 8, 8), "{stored}");
    }
}

#[test]
fn the_same_format_keeps_every_bit() {
    let source = noise(2, 8 * 8 * 16);
    for format in PixelFormat::all() {
        let copy = convert(&source, format, format, 8, 8);
        assert!(copy.len() >= 8 && source.starts_with(&copy), "{format}");
    }
}

#[test]
fn dxt1_has_a_transparent_colour() {
    let block = [0x1F, 0x00, 0x00, 0xF8, 0b11_01_00, 0, 0, 0];
    assert_eq!(convert(&block, PixelFormat::DXT1, RGBA, 3, 1), [0, 0, 255, 255, 255, 0, 0, 255, 0, 0, 0, 0]);
}

#[test]
fn dxt_is_written_in_whole_blocks() {
    let pixels = (0..70u8).map(|index| [index % 10 * 9, 200 - index % 10 * 9, 64, 255 - index / 10 * 17]);
    let image: Vec<u8> = pixels.flatten().collect();
    for (stored, size, channels) in [(PixelFormat::DXT1, 48, 3), (PixelFormat::DXT2, 96, 4), (PixelFormat::DXT5, 96, 4)]
    {
        let blocks = convert(&image, RGBA, stored, 10, 7);
        assert_eq!(blocks.len(), size);
        for (index, (got, due)) in convert(&blocks, stored, RGBA, 10, 7).iter().zip(&image).enumerate() {
            assert!(index % 4 >= channels || got.abs_diff(*due) <= 6, "{stored}: byte {index} is {got}, not {due}");
        }
    }
}

#[test]
fn dxt_keeps_colours_of_one_brightness_apart() {
    let image = [[255, 0, 0, 255], [0, 255, 0, 255]].repeat(8).concat();
    for stored in [PixelFormat::DXT1, PixelFormat::DXT3, PixelFormat::DXT5] {
        assert_eq!(convert(&convert(&image, RGBA, stored, 4, 4), stored, RGBA, 4, 4), image);
    }
}

#[test]
fn impossible_conversions_are_refused() {
    let plan = |to, width, height| Conversion::new(&PixelStore::default(), RGBA, to, width, height);
    assert_eq!(plan(format("PICA_L8"), 12, 8).err(), Some(Error::InvalidValue));
    assert_eq!(plan(RGBA, u32::MAX, u32::MAX).err(), Some(Error::InvalidValue));
    assert_eq!(plan(format("GL_COLOR_INDEX:GL_SHORT"), 1, 1).err(), Some(Error::InvalidOperation));
    let mut target = [7; 4];
    assert_eq!(plan(RGBA, 1, 1).unwrap().run(&[0; 3], &mut target), Err(Error::InvalidValue));
    assert_eq!(target, [7; 4]);
}
