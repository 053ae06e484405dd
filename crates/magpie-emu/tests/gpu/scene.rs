//! Small scenes, and ways to look at them. Positions are pixels from the top left of the upright picture.

use magpie_cmdlist::shader::Shader;
use magpie_cmdlist::state::{DepthFormat, Primitive, Semantic, Target, Texture};
use magpie_cmdlist::{CommandList, ConvertPixels, PixelFormat, TextureFormat};
use magpie_emu::{Emulator, Picture};
use magpie_pica::assembly::assemble;
use magpie_pica::map::{FCRAM, VRAM};

pub type Outcome = Result<(), magpie_cmdlist::Error>;

pub const BLACK: [u8; 3] = [0; 3];
pub const WHITE: [u8; 3] = [255; 3];
/// Memory that a test may use as it likes.
pub const FREE_MEMORY: u32 = FCRAM.start + 0x10_0000;
const STAGING: u32 = FCRAM.start;

/// A list whose target is black and as far away as can be, and gives a picture of this size.
pub fn canvas(width: u32, height: u32) -> CommandList {
    let mut list = CommandList::default();
    let depth = Some((VRAM.start + 0x10_0000, DepthFormat::D24S8));
    list.set_target(&Target::new(VRAM.start, height, width).depth(depth)).unwrap();
    list.clear_color([0, 0, 0, 255]).unwrap();
    list.clear_depth(0.0, 0).unwrap();
    list
}

/// Runs a list in which a console would find no fault.
#[track_caller]
pub fn run(list: &CommandList) -> Emulator {
    let mut emulator = Emulator::new();
    emulator.run(list).unwrap();
    let is_note = |finding: &magpie_emu::Finding| finding.code.severity() == magpie_emu::Severity::Note;
    assert!(emulator.findings().iter().all(is_note), "{:#?}", emulator.findings());
    emulator
}

#[track_caller]
pub fn render(list: &CommandList) -> Picture {
    run(list).top_screen().expect("something was drawn")
}

/// Uploads a square RGBA8 texture. `texel` takes a column and a row in memory, where the first row has t = 1.
pub fn upload(list: &mut CommandList, address: u32, side: u32, texel: impl Fn(u32, u32) -> [u8; 4]) -> Texture {
    let bytes: Vec<u8> = (0..side * side).flat_map(|index| texel(index % side, index / side)).collect();
    list.load(STAGING, &bytes).unwrap();
    list.convert_pixels(ConvertPixels {
        source: STAGING,
        source_format: "GL_RGBA:GL_UNSIGNED_BYTE".parse().unwrap(),
        target: address,
        target_format: PixelFormat::from(TextureFormat::Rgba8),
        width: side,
        height: side,
    })
    .unwrap();
    Texture::new(address, side, side, TextureFormat::Rgba8)
}

/// A vertex shader that copies each input to the output with its number.
pub fn pass_through(outputs: &[[Semantic; 4]]) -> Shader {
    let moves: String = (0..outputs.len()).map(|index| format!("mov o{index}, v{index}\n")).collect();
    Shader::new(&assemble(&(moves + "end")).unwrap(), outputs).unwrap()
}

/// A position in clip space, from shares of the way across and down the picture, and a depth where 1 is nearest.
pub fn clip(across: f32, down: f32, depth: f32) -> [f32; 4] {
    [1.0 - 2.0 * down, 1.0 - 2.0 * across, -depth, 1.0]
}

/// Covers the picture with one quad. `inputs` gives a corner's inputs from its shares of the way across and down.
pub fn cover<const N: usize>(list: &mut CommandList, inputs: impl Fn(f32, f32) -> [[f32; 4]; N]) -> Outcome {
    list.draw_immediate(Primitive::Strip, &[inputs(0.0, 0.0), inputs(1.0, 0.0), inputs(0.0, 1.0), inputs(1.0, 1.0)])
}

/// Covers the picture with one colour at one depth.
pub fn paint(list: &mut CommandList, color: [u8; 4], depth: f32) -> Outcome {
    list.set_shader(&pass_through(&[Semantic::POSITION, Semantic::COLOR]))?;
    cover(list, |across, down| [clip(across, down, depth), color.map(|channel| f32::from(channel) / 255.0)])
}

pub fn rgb(picture: &Picture, x: u32, y: u32) -> [u8; 3] {
    let [red, green, blue, _] = picture.pixel(x, y).expect("the pixel is in the picture");
    [red, green, blue]
}

/// Checks every pixel.
#[track_caller]
pub fn assert_pixels(picture: &Picture, expected: impl Fn(u32, u32) -> [u8; 3]) {
    for (x, y) in (0..picture.height()).flat_map(|y| (0..picture.width()).map(move |x| (x, y))) {
        assert_eq!(rgb(picture, x, y), expected(x, y), "at {x}, {y} of\n{}", text(picture));
    }
}

/// Checks every pixel against channels from 0 to 1 at its centre, with room for rounding.
#[track_caller]
pub fn assert_shades(picture: &Picture, expected: impl Fn(f32, f32) -> [f32; 3]) {
    for (x, y) in (0..picture.height()).flat_map(|y| (0..picture.width()).map(move |x| (x, y))) {
        let (seen, wanted) = (rgb(picture, x, y), expected(x as f32 + 0.5, y as f32 + 0.5).map(|share| share * 255.0));
        let is_near = seen.iter().zip(wanted).all(|(&seen, wanted)| (f32::from(seen) - wanted).abs() <= 2.0);
        assert!(is_near, "{seen:?} is not {wanted:?} at {x}, {y} of\n{}", text(picture));
    }
}

/// A picture for a message: the top four bits of each pixel's red, green and blue, or a dot if it is black.
fn text(picture: &Picture) -> String {
    let pixel = |&[red, green, blue, _]: &[u8; 4]| match [red, green, blue] {
        BLACK => " . ".to_owned(),
        _ => format!("{:x}{:x}{:x}", red >> 4, green >> 4, blue >> 4),
    };
    let rows = picture.pixels().chunks(picture.width() as usize);
    rows.map(|row| format!("|{}|\n", row.iter().map(pixel).collect::<Vec<_>>().join(" "))).collect()
}
