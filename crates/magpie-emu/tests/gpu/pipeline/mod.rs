//! The 3D pipeline, unit by unit. Expected values are worked out from `docs/hardware.md` and from 3dbrew.
//!
//! Positions here are window coordinates: x runs along a row of memory, and y from the last row to the first.

mod arithmetic;
mod commands;
mod flow;
mod fragments;
mod geometry;
mod layers;
mod lighting;
mod output;
mod random;
mod raster;
mod reported;
mod small_draws;
mod textures;
mod vertices;

use magpie_cmdlist::CommandList;
use magpie_cmdlist::shader::{Shader, Unit};
use magpie_cmdlist::state::*;
use magpie_emu::{Code, DrawView, Emulator};
use magpie_pica::assembly::assemble;
use magpie_pica::map::VRAM;
use magpie_pica::register::{self, Field};
use magpie_pica::tiling::tiled_index;

use crate::scene::*;

type Color = [u8; 4];
type Vector = [f32; 4];

const CLEAR: Color = [0, 0, 0, 255];
const FULL: Color = [255; 4];
const COLORED: [[Semantic; 4]; 2] = [Semantic::POSITION, Semantic::COLOR];
const TEXCOORD0_WITH_W: [Semantic; 4] =
    [Semantic::Texcoord0U, Semantic::Texcoord0V, Semantic::Texcoord0W, Semantic::Unused];
const SPARE_VRAM: u32 = VRAM.start + 0x20_0000;

/// A position in clip space, from shares of the window and a depth where 1 is nearest.
fn at(x: f32, y: f32, depth: f32) -> Vector {
    [2.0 * x - 1.0, 2.0 * y - 1.0, -depth, 1.0]
}

fn full_where(is_full: bool) -> Color {
    if is_full { FULL } else { CLEAR }
}

fn shader(text: &str, outputs: &[[Semantic; 4]]) -> Shader {
    Shader::new(&assemble(text).unwrap(), outputs).unwrap()
}

fn adding() -> Option<Blend> {
    Some(Blend::default().color_factors([BlendFactor::One; 2]).alpha_factors([BlendFactor::One; 2]))
}

/// Makes `source` the fragment's colour.
fn show(list: &mut CommandList, source: Source) -> Outcome {
    list.set_combiner(0, &Combiner::of(Combine::Replace, [source]))
}

/// Writes the bytes that a field lies in, with zeros around it.
fn write_field(list: &mut CommandList, field: Field, value: u32) -> Outcome {
    let bytes = field.mask().to_le_bytes().into_iter().enumerate().map(|(nth, bits)| u8::from(bits != 0) << nth);
    list.write_register_masked(field.ids[0], bytes.sum(), field.encode(value))
}

/// Draws vertices with no restart, and past the builder's checks.
fn draw_on(list: &mut CommandList, first: u32, count: u32) -> Outcome {
    write_field(list, register::vertex_offset::FIRST, first)?;
    write_field(list, register::numvertices::COUNT, count)?;
    write_field(list, register::start_draw_func0::CONFIGURING, 0)?;
    list.write_register(register::drawarrays::ID, 1)
}

/// Feeds `v0` onwards from an array of floats, which may be NaN.
fn load_vertices<const N: usize>(list: &mut CommandList, vertices: &[[Vector; N]]) -> Outcome {
    list.load(FREE_MEMORY, bytemuck::cast_slice(vertices.as_flattened().as_flattened()))?;
    let entries = (0..N as u8).map(|input| ArrayEntry::Input(input, AttributeFormat::F32x4));
    list.set_attributes(&[VertexArray::new(FREE_MEMORY, entries.collect())], &[])
}

/// Sets the vertex shader's `c0` onwards to floats that may be NaN.
fn load_uniforms(list: &mut CommandList, uniforms: &[Vector]) -> Outcome {
    list.write_register(register::sh_floatuniform_config::ID, register::sh_floatuniform_config::FLOAT32.mask())?;
    let mut components = uniforms.iter().flat_map(|uniform| uniform.iter().rev());
    components.try_for_each(|component| list.write_register(register::vsh_floatuniform_data::ID, component.to_bits()))
}

fn inspect_last_draw<T>(list: &CommandList, look: impl Fn(&DrawView<'_>) -> T) -> T {
    let (mut emulator, mut seen) = (Emulator::new(), None);
    for command in list {
        emulator.execute_with(&command, |draw| seen = Some(look(draw))).unwrap();
    }
    seen.expect("something was drawn")
}

/// The last output of each vertex of the last draw.
fn results(list: &CommandList) -> Vec<Vector> {
    inspect_last_draw(list, |draw| draw.mesh().vertices.iter().map(|it| *it.outputs.last().unwrap()).collect())
}

/// Runs a list that makes one kind of mistake.
#[track_caller]
fn run_faulty(list: &CommandList, code: Code) -> Emulator {
    let mut emulator = Emulator::new();
    emulator.run(list).unwrap();
    assert_eq!(emulator.findings().iter().map(|finding| finding.code).collect::<Vec<_>>(), [code]);
    emulator
}

fn word(emulator: &Emulator, address: u32, index: usize) -> u32 {
    u32::from_le_bytes(emulator.read_memory(address + 4 * index as u32, 4).unwrap().try_into().unwrap())
}

/// Each pixel's x, y and word, in a buffer of 32 bits with the size of the list's target.
fn window(emulator: &Emulator, list: &CommandList, address: u32) -> Vec<(u32, u32, u32)> {
    let Target { width, height, .. } = list.target().unwrap();
    let pixel = |x, y| (x, y, word(emulator, address, tiled_index(x, height - 1 - y, width)));
    (0..width * height).map(|nth| pixel(nth % width, nth / width)).collect()
}

#[track_caller]
fn assert_window(list: &CommandList, expected: impl Fn(u32, u32) -> Color) {
    for (x, y, word) in window(&run(list), list, list.target().unwrap().address) {
        assert_eq!(word.to_be_bytes(), expected(x, y), "at {x}, {y}");
    }
}

/// The colour that every pixel of the target has.
#[track_caller]
fn only_color(list: &CommandList) -> Color {
    let pixels = window(&run(list), list, list.target().unwrap().address);
    assert!(pixels.iter().all(|pixel| pixel.2 == pixels[0].2), "{pixels:x?}");
    pixels[0].2.to_be_bytes()
}

/// Checks the target's one colour against channels from 0 to 1, with room for the rounding of tables.
#[track_caller]
fn assert_near(list: &CommandList, expected: Vector) {
    let (seen, wanted) = (only_color(list), expected.map(|share| share * 255.0));
    let is_near = seen.iter().zip(wanted).all(|(&seen, wanted)| (f32::from(seen) - wanted).abs() <= 1.5);
    assert!(is_near, "{seen:?} is not {wanted:?}");
}

/// Covers the window, with the coordinates of texture 0 that `coordinates` gives for shares of x and y.
fn cover_textured(list: &mut CommandList, coordinates: impl Fn(f32, f32) -> [f32; 3]) -> Outcome {
    list.set_shader(&pass_through(&[Semantic::POSITION, TEXCOORD0_WITH_W]))?;
    cover(list, |x, y| {
        let [s, t, w] = coordinates(x, y);
        [at(x, y, 0.5), [s, t, w, 0.0]]
    })
}
