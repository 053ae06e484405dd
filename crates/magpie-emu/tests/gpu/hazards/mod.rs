//! Every code has a list that raises it and nothing else, and a near twin that raises nothing.

mod images;
mod lists;
mod reported;
mod shaders;

use std::num::NonZeroUsize;

use magpie_cmdlist::state::{ArrayEntry, AttributeFormat, Primitive, Semantic, VertexArray};
use magpie_cmdlist::{Command, CommandList};
use magpie_emu::{Code, Emulator, Finding, Options, Subject};
use magpie_pica::list::Header;
use magpie_pica::map::{VRAM, internal_address};
use magpie_pica::register::*;

use crate::scene::{FREE_MEMORY, Outcome, canvas, pass_through};

/// Goes on from [`start`], and makes the mistake if its flag says so.
type Case = (Code, fn(&mut CommandList, bool) -> Outcome);

const VERTICES: u32 = FREE_MEMORY;
const SPARE: u32 = FREE_MEMORY + 0x1_0000;
const SPARE_VRAM: u32 = VRAM.start + 0x20_0000;
const VIRTUAL: u32 = 0x1400_0000;
const OUTPUTS: [[Semantic; 4]; 2] = [Semantic::POSITION, Semantic::COLOR];
const DRAW: [(u16, u32); 2] = [(start_draw_func0::ID, 0), (drawarrays::ID, 1)];
const FLUSH: (u16, u32) = (framebuffer_flush::ID, 1);
const INVALIDATE: (u16, u32) = (framebuffer_invalidate::ID, 1);
const FINALIZE: (u16, u32) = (finalize::ID, 0x1234_5678);
/// A write that changes nothing.
const IDLE: (u16, u32) = (fog_color::ID, 0);

/// A list that has drawn a triangle. Its vertices have a position and a colour, and only the last is red.
fn start() -> CommandList {
    let mut list = canvas(64, 64).allow_hazards();
    let vertex = |x: f32, y: f32, red: f32| [x, y, -0.5, 1.0, red, 0.0, 0.0, 1.0].map(f32::to_le_bytes);
    let vertices = [vertex(-1.0, -1.0, 0.0), vertex(1.0, -1.0, 0.0), vertex(0.0, 1.0, 1.0)];
    list.load(VERTICES, vertices.as_flattened().as_flattened()).unwrap();
    list.set_shader(&pass_through(&OUTPUTS)).unwrap();
    let entries = [0, 1].map(|register| ArrayEntry::Input(register, AttributeFormat::F32x4));
    list.set_attributes(&[VertexArray::new(VERTICES, entries.into())], &[]).unwrap();
    draw(&mut list).unwrap();
    list
}

fn draw(list: &mut CommandList) -> Outcome {
    list.draw_arrays(Primitive::Triangles, 0, 3)
}

fn pick<T>(is_wrong: bool, wrong: T, right: T) -> T {
    if is_wrong { wrong } else { right }
}

/// Writes registers past the builder's checks, and its care for the caches.
fn write(list: &mut CommandList, writes: &[(u16, u32)]) -> Outcome {
    writes.iter().try_for_each(|&(id, value)| list.write_register(id, value))
}

fn draw_with(list: &mut CommandList, writes: &[(u16, u32)]) -> Outcome {
    write(list, writes).and_then(|()| write(list, &DRAW))
}

/// A write that leaves the rest of the register zero.
fn field(field: Field, value: u32) -> (u16, u32) {
    (field.ids[0], field.encode(value))
}

fn words(writes: &[(u16, u32)]) -> Vec<u32> {
    writes.iter().flat_map(|&(id, value)| [value, Header::new(id, 0xF, 0, false).0]).collect()
}

/// Runs just these writes as a list, without the ending that the builder adds.
fn submit(list: &mut CommandList, writes: &[(u16, u32)]) -> Outcome {
    list.push(Command::RunWords(words(writes).into()))
}

fn findings_on(threads: usize, make: impl FnOnce(&mut CommandList) -> Outcome) -> Vec<Finding> {
    let mut list = start();
    make(&mut list).unwrap();
    let options = Options::default().threads(NonZeroUsize::new(threads).unwrap());
    Emulator::with_options(&options).run(&list).unwrap().take_findings()
}

fn findings(make: impl FnOnce(&mut CommandList) -> Outcome) -> Vec<Finding> {
    findings_on(1, make)
}

fn cases() -> impl Iterator<Item = &'static Case> {
    [lists::CASES, shaders::CASES, images::DRAW_CASES, images::DMA_CASES, reported::CASES].into_iter().flatten()
}

#[test]
fn each_mistake_raises_its_code_and_its_twin_nothing() {
    let faults = cases().enumerate().filter_map(|(index, &(code, make))| {
        let [wrong, right] = [true, false].map(|is_wrong| findings(|list| make(list, is_wrong)));
        let is_met = !wrong.is_empty() && wrong.iter().all(|finding| finding.code == code) && right.is_empty();
        (!is_met).then(|| format!("case {index}, {code}: {wrong:?}, and its twin: {right:?}\n"))
    });
    assert_eq!(faults.collect::<String>(), "");
}

#[test]
fn every_code_has_a_case() {
    let untested: Vec<_> = Code::ALL.iter().filter(|&code| cases().all(|(tested, _)| tested != code)).collect();
    assert!(untested.is_empty(), "{untested:?}");
}

#[test]
fn a_standing_mistake_counts_at_every_draw_and_another_stays_apart() {
    let found = findings(|list| {
        write(list, &[field(color_operation::MODE, 2)])?;
        (0..5).try_for_each(|_| draw(list))?;
        draw_with(list, &[field(color_operation::MODE, 0), field(scissortest_mode::MODE, 2)])
    });
    let seen: Vec<_> =
        found.iter().map(|finding| (finding.subject.unwrap(), finding.place.draw, finding.count)).collect();
    let [mode, scissor] = [color_operation::ID, scissortest_mode::ID].map(Subject::Register);
    assert_eq!(seen, [(mode, Some(1), 5), (scissor, Some(6), 1)]);
}

#[test]
fn a_vertex_input_bit_that_is_left_set_is_one_finding() {
    let found = findings(|list| {
        write(list, &[(geostage_config2::ID, 1), IDLE, (blend_color::ID, 0), (geostage_config2::ID, 0)])
    });
    assert_eq!(Vec::from_iter(found.iter().map(|it| (it.code, it.count))), [(Code::WriteDuringVertexInput, 2)]);
}

#[test]
fn findings_do_not_depend_on_the_threads() {
    let make = |list: &mut CommandList| {
        shaders::draw_vertex_program(list, "mov o0, v0\n add r0, v0, v1\n mov o1.x, r0\n end")?;
        (0..500).try_for_each(|_| draw(list))
    };
    let found = findings_on(1, make);
    assert_eq!(found.iter().map(|finding| finding.count).collect::<Vec<_>>(), [501, 501]);
    assert_eq!(found[0].message, "`add r0, v0, v1` reads two input registers");
    assert_eq!(found[1].message, "o1.yzw is not written before `end`");
    assert_eq!(findings_on(4, make), found);
}

#[test]
fn a_virtual_address_is_named_as_one() {
    let found = findings(|list| list.push(Command::RunList { address: VIRTUAL + 0x100, size: 16 }));
    assert!(found[0].message.contains("the virtual address of 0x20000100"), "{found:?}");
}

#[test]
fn what_came_before_a_recording_is_no_mistake() {
    let preset = Command::PresetRegisters { address: internal_address(fog_color::ID), values: [1].into() };
    let make = |list: &mut CommandList| {
        images::bind(list, 0, SPARE_VRAM)?;
        let switch = field(geostage_config::GEOMETRY_SHADER, 2);
        draw_with(list, &[switch, (sh_entrypoint::IDS[1], 100), (sh_outmap_mask::IDS[1], 3)])
    };
    let codes: Vec<_> = findings(make).iter().map(|finding| finding.code).collect();
    assert_eq!(codes, [Code::TextureNeverWritten, Code::ShaderPastCode]);
    assert_eq!(findings(|list| list.push(preset).and_then(|()| make(list))), []);
}
