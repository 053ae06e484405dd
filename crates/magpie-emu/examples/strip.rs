//! Uploads part of an image, draws a textured and edged strip with it, copies part of the result into a texture, and
//! draws that. Run it with `cargo run -p magpie-emu --example strip -- strip.png`.

use std::f32::consts::TAU;

use magpie_cmdlist::state::{Comparison, Filter, Target, Texture, Wrap};
use magpie_cmdlist::strip::{FacetFlags, InteriorStyle, Strip, StripLight, StripState, VertexFlags, VertexFormat};
use magpie_cmdlist::{BlockCopy, CommandList, ConvertPixels, Error, Framebuffer, Panel, Region};
use magpie_cmdlist::{TextureFormat, TiledImage, Unpack};
use magpie_emu::Emulator;

const SHEET: u32 = 0x2000_0000;
const SCREEN: u32 = 0x2010_0000;
const TILE: u32 = 0x1820_0000;
const COPY: u32 = 0x1821_0000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut list = CommandList::default();
    let tile = upload_tile(&mut list)?;
    draw_sky(&mut list)?;
    draw_ribbon(&mut list, &tile)?;
    let copy = copy_detail(&mut list)?;
    draw_inset(&mut list, &copy)?;
    list.present(&Framebuffer::new(Panel::Top, SCREEN))?;

    let picture = Emulator::new().run(&list)?.top_screen().ok_or("the top screen is off")?;
    let bytes = magpie_snapshot::encode_png(&picture)?;
    Ok(std::fs::write(std::env::args_os().nth(1).unwrap_or("strip.png".into()), bytes)?)
}

/// Makes a sheet of three tiles in RGB rows, and uploads only the middle one.
fn upload_tile(list: &mut CommandList) -> Result<Texture, Error> {
    let pixel = |x: usize, y: usize| {
        let ring = (((x % 64) as f32 - 31.5).abs() + (y as f32 - 31.5).abs()) as usize / 8;
        let colors = [[255, 244, 214], [255, 176, 59], [233, 79, 100], [255, 244, 214], [32, 178, 170], [24, 96, 140]];
        if x / 64 == 1 { colors[ring.min(5)] } else { [128; 3] }
    };
    list.load(SHEET, &(0..192 * 64).flat_map(|index| pixel(index % 192, index / 192)).collect::<Vec<u8>>())?;
    list.pixel_store(Unpack::RowLength(192))?;
    list.pixel_store(Unpack::SkipPixels(64))?;
    list.convert_pixels(ConvertPixels {
        source: SHEET,
        source_format: "GL_RGB:GL_UNSIGNED_BYTE".parse()?,
        target: TILE,
        target_format: TextureFormat::Rgba8.into(),
        width: 64,
        height: 64,
    })?;
    let tile = Texture::new(TILE, 64, 64, TextureFormat::Rgba8);
    Ok(tile.magnify(Filter::Linear).minify(Filter::Linear).wrap([Wrap::Repeat; 2]))
}

fn format(extra_coordinates: usize, flags: VertexFlags) -> VertexFormat {
    VertexFormat::new(extra_coordinates, flags, FacetFlags::empty())
}

fn draw_sky(list: &mut CommandList) -> Result<(), Error> {
    let corners = [
        [0.0, 0.0, 0.0, 0.04, 0.06, 0.16],
        [400.0, 0.0, 0.0, 0.07, 0.09, 0.25],
        [0.0, 240.0, 0.0, 0.10, 0.20, 0.36],
        [400.0, 240.0, 0.0, 0.30, 0.14, 0.38],
    ];
    list.triangular_strip_with_data(&Strip::new(corners.as_flattened()), format(3, VertexFlags::VERTEX_COLOR))
}

/// A ribbon that waves up and down and in and out, lit from the top left.
fn draw_ribbon(list: &mut CommandList, tile: &Texture) -> Result<(), Error> {
    let vertex = |index: u8| {
        let (along, side) = (f32::from(index / 2) / 20.0, f32::from(index % 2));
        let (sine, cosine) = (along * TAU * 1.1 + 0.4).sin_cos();
        let [x, y] = [24.0 + 352.0 * along, 104.0 - 40.0 * along + 30.0 * sine];
        let across = (side - 0.5) * (66.0 + 14.0 * sine);
        [x - 0.3 * cosine * across, y + across, -40.0 * sine, -0.8 * cosine, 0.0, -1.0, 5.0 * along, side]
    };
    let lights = vec![
        StripLight::Ambient { color: [0.36, 0.36, 0.46] },
        StripLight::Directional { color: [0.78, 0.74, 0.62], towards: [-0.6, -0.3, -1.0] },
    ];
    list.clear_depth(0.0, 0)?;
    list.set_depth_test(Some(Comparison::Greater), true)?;
    list.set_texture(0, Some(tile))?;
    list.set_strip_state(StripState::default().lights(lights).edged(true).perimeter_color([0.05, 0.07, 0.2]))?;
    let vertices: Vec<f32> = (0..42).flat_map(vertex).collect();
    list.triangular_strip_with_data(
        &Strip::new(&vertices),
        format(5, VertexFlags::VERTEX_NORMAL | VertexFlags::TEXTURE_MAP),
    )?;
    list.set_depth_test(None, false)
}

/// Copies the 32×32 pixels from (88, 104) on the screen. A row in memory is a column of the screen, from its foot.
fn copy_detail(list: &mut CommandList) -> Result<Texture, Error> {
    let drawing =
        TiledImage { address: Target::default().address, width: 240, height: 400, format: TextureFormat::Rgba8 };
    list.block_copy(BlockCopy::cut(drawing, Region { x: 240 - 136, y: 88, width: 32, height: 32 }).to(COPY)?)?;
    Ok(Texture::new(COPY, 32, 32, TextureFormat::Rgba8))
}

/// Shows the copy three times as large, with a frame around it and around where it came from.
fn draw_inset(list: &mut CommandList, copy: &Texture) -> Result<(), Error> {
    let square = |left: f32, top: f32, side: f32| {
        [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]]
            .map(|[x, y]| [left + x * side, top + y * side, 0.0, 1.0 - y, 1.0 - x])
    };
    let inset = square(248.0, 128.0, 96.0);
    list.set_texture(0, Some(copy))?;
    list.set_strip_state(StripState::default())?;
    list.triangular_strip_with_data(&Strip::new(inset.as_flattened()), format(2, VertexFlags::TEXTURE_MAP))?;

    list.set_strip_state(StripState::default().interior_style(InteriorStyle::Outline).line_width(2.0))?;
    for [a, b, c, d] in [square(88.0, 104.0, 32.0), inset] {
        // With each corner twice, the triangles are lines and there is no diagonal.
        list.triangular_strip_with_data(
            &Strip::new([a, a, b, b, d, d, c, c, a].as_flattened()),
            format(2, VertexFlags::empty()),
        )?;
    }
    Ok(())
}
