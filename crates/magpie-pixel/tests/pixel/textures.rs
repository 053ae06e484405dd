//! The chip's tiled formats.

use magpie_pica::tiling::tiled_index;
use magpie_pixel::{PixelFormat, TextureFormat, decode_texture};
use proptest::prelude::*;
use proptest::sample::select;

use crate::{convert, noise, seeded};

const RGBA: PixelFormat = PixelFormat::BYTE_RGBA;

fn decode_tile(format: TextureFormat, start: &[u8]) -> [u32; 64] {
    let (mut tile, mut pixels) = ([0; 256], [0; 64]);
    tile[..start.len()].copy_from_slice(start);
    decode_texture(format, &tile, 8, 8, &mut pixels, 8);
    pixels
}

#[test]
fn a_texel_has_this_colour() {
    let expected = [
        0x7856_3412,
        0x5634_12FF,
        0x3184_4A00,
        0x3182_94FF,
        0x3344_1122,
        0x3434_3412,
        0x3412_00FF,
        0x1212_12FF,
        0x0000_0012,
        0x1111_1122,
        0x2222_22FF,
        0x0000_0022,
    ];
    for (format, expected) in TextureFormat::ALL.into_iter().zip(expected) {
        assert_eq!(decode_tile(format, &[0x12, 0x34, 0x56, 0x78])[0], expected, "{format:?}");
    }
    assert_eq!(decode_tile(TextureFormat::A4, &[0x12, 0x34])[..9], [0x22, 0x11, 0, 0, 0, 0, 0, 0, 0x44]);
}

/// One pixel of an ETC1 block, step by step as Khronos describes it.
fn etc1_pixel(block: u64, x: u32, y: u32) -> [u8; 3] {
    let bits = |low: u32, count: u32| (block >> low) as i32 & ((1 << count) - 1);
    let is_second = if bits(32, 1) == 1 { y >= 2 } else { x >= 2 };
    let table = bits(if is_second { 34 } else { 37 }, 3) as usize;
    let step = [[2, 5, 9, 13, 18, 24, 33, 47], [8, 17, 29, 42, 60, 80, 106, 183]][bits(x * 4 + y, 1) as usize][table];
    [56, 48, 40].map(|low| {
        let base = if bits(33, 1) == 0 {
            bits(if is_second { low } else { low + 4 }, 4) * 17
        } else {
            let five = (bits(low + 3, 5) + if is_second { bits(low, 2) - 4 * bits(low + 2, 1) } else { 0 }) & 31;
            five << 3 | five >> 2
        };
        (base + if bits(16 + x * 4 + y, 1) == 1 { -step } else { step }).clamp(0, 255) as u8
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn etc1_follows_its_specification(words: [u64; 8]) {
        let bytes = words.map(u64::to_le_bytes);
        let [opaque, with_alpha] =
            [TextureFormat::Etc1, TextureFormat::Etc1A4].map(|format| decode_tile(format, bytes.as_flattened()));
        for (index, x, y) in (0..64).map(|index| (index as usize, index % 8, index / 8)) {
            let block = (y / 4 * 2 + x / 4) as usize;
            let [red, green, blue] = etc1_pixel(words[block], x % 4, y % 4);
            prop_assert_eq!(opaque[index].to_be_bytes(), [red, green, blue, 255]);
            let [red, green, blue] = etc1_pixel(words[2 * block + 1], x % 4, y % 4);
            let alpha = (words[2 * block] >> (4 * (x % 4 * 4 + y % 4))) as u8 & 15;
            prop_assert_eq!(with_alpha[index].to_be_bytes(), [red, green, blue, alpha * 17]);
        }
    }

    #[test]
    fn an_upload_undoes_a_read(
        format in select(&TextureFormat::ALL[..12]),
        (across, down) in (1..5u32, 1..4u32),
        seed: u32,
    ) {
        let (width, height) = (across * 8, down * 8);
        let tiled = noise(seed, format.size_in_bytes(width as usize, height as usize));
        let linear = convert(&tiled, format.into(), RGBA, width, height);
        prop_assert_eq!(convert(&linear, RGBA, format.into(), width, height), tiled);
    }
}

#[test]
fn an_upload_puts_each_pixel_in_its_tile() {
    let image = noise(5, 24 * 16);
    let tiled = convert(&image, PixelFormat::L8, TextureFormat::L8.into(), 24, 16);
    assert!((0..24 * 16).all(|index| tiled[tiled_index(index % 24, index / 24, 24)] == image[index as usize]));
}

#[test]
fn etc1_keeps_gradients_and_edges() {
    let pixel = |x: u8, y: u8| match (x < 14, y < 10) {
        (true, true) => [x * 3 + 40, y * 3 + 90, 200 - x - y, x * 17],
        (true, false) => [240, 30, 20, 255],
        (false, _) => [10, 60 + y * 2, 220, 0],
    };
    // No block can hold the corner where all three areas meet.
    let is_corner = |index: usize| (12..16).contains(&(index / 4 % 32)) && (8..12).contains(&(index / 128));
    let image: Vec<u8> = (0..32).flat_map(|y| (0..32).flat_map(move |x| pixel(x, y))).collect();
    let format = TextureFormat::Etc1A4.into();
    let decoded = convert(&convert(&image, RGBA, format, 32, 32), format, RGBA, 32, 32);
    for (index, (got, due)) in decoded.iter().zip(&image).enumerate() {
        let allowed = if index % 4 == 3 { 0 } else { 14 };
        assert!(is_corner(index) || got.abs_diff(*due) <= allowed, "byte {index} is {got}, not {due}");
    }
}

#[test]
fn only_whole_tiles_that_exist_are_decoded() {
    let mut pixels = [1; 20 * 16];
    decode_texture(TextureFormat::A8, &[2; 64 * 3 + 63], 16, 16, &mut pixels, 20);
    assert_eq!([0, 15, 16, 8 * 20 + 7, 8 * 20 + 8].map(|index| pixels[index]), [2, 2, 1, 2, 1]);
    decode_texture(TextureFormat::A8, &[3; 4096], usize::MAX, usize::MAX, &mut pixels[..100], 20);
    assert!(!pixels.contains(&3));
}

#[test]
fn the_registers_name_each_format_by_its_code() {
    use magpie_pica::register::{Field, Kind, colorbuffer_format, external::transfer_flags, texunit_type};
    use magpie_pixel::{ColorFormat, TextureFormat};

    fn assert_names<Format: std::fmt::Debug>(field: Field, from_code: fn(u32) -> Option<Format>) {
        let Kind::Choice(names) = field.kind else { panic!("{} holds no choice", field.name) };
        let formats: Vec<_> = (0..).map_while(from_code).map(|format| format!("{format:?}").to_lowercase()).collect();
        assert_eq!(formats, names);
    }
    assert_names(texunit_type::FORMAT, TextureFormat::from_code);
    assert_names(colorbuffer_format::FORMAT, ColorFormat::from_code);
    assert_names(transfer_flags::INPUT_FORMAT, ColorFormat::from_transfer_code);
}
