use magpie_pica::map::VRAM;

use super::*;

/// Memory with RGB8 pixels whose colour is their number.
fn numbered_pixels() -> Memory {
    let mut memory = Memory::default();
    let pixels: Vec<u32> = (0..240 * 800).map(|number| number << 8).collect();
    ColorFormat::Rgb8.encode_row(&pixels, memory.get_mut(VRAM.start, pixels.len() * 3).unwrap());
    memory
}

fn number_at(picture: &Picture, x: u32, y: u32) -> u32 {
    let pixel = picture.pixel(x, y).unwrap();
    assert_eq!(pixel[3], 255);
    u32::from_be_bytes(pixel) >> 8
}

#[test]
fn a_row_in_memory_rises_from_the_foot_of_the_picture() {
    let memory = numbered_pixels();
    let framebuffer =
        Framebuffer { address: VRAM.start, register: 0, format: ColorFormat::Rgb8, stride: 720, rows: 400 };
    for level in [Level::baseline(), Level::new()] {
        let picture = framebuffer.picture(&memory, level).unwrap();
        assert!((0..240 * 400).all(|number| number_at(&picture, number / 240, 239 - number % 240) == number));
    }
}

#[test]
fn a_negative_stride_mirrors_until_it_leaves_memory() {
    let framebuffer =
        Framebuffer { address: VRAM.start + 720, register: 0, format: ColorFormat::Rgb8, stride: -720, rows: 320 };
    let picture = framebuffer.picture(&numbered_pixels(), Level::new()).unwrap();
    assert_eq!([0, 1, 2].map(|x| number_at(&picture, x, 0)), [479, 239, 0]);
}

#[test]
fn the_format_register_selects_stereo_and_wide() {
    let mut registers = ExternalRegisters::default();
    let mut shown = |id: u16, value: u32| {
        registers.0[usize::from(id)] = value;
        let selected =
            [Screen::Top, Screen::TopRight, Screen::Bottom].map(|screen| Framebuffer::selected(&registers, screen));
        selected.map(|framebuffer| framebuffer.map(|framebuffer| (framebuffer.address, framebuffer.rows)))
    };
    assert_eq!(shown(screen_right_b::ID, 32), [None; 3]);
    assert_eq!(shown(screen_left_a::IDS[1], 48), [None, None, Some((48, 320))]);
    assert_eq!(shown(screen_left_b::ID, 16)[0], None);
    assert_eq!(shown(screen_select::ID, 1)[..2], [Some((16, 800)), None]);
    assert_eq!(shown(screen_format::ID, 0x41)[..2], [Some((16, 400)), None]);
    assert_eq!(shown(screen_format::ID, 0x21)[..2], [Some((16, 400)), Some((32, 400))]);
}
