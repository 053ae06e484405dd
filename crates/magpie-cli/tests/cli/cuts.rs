//! Any dump, cut at any frame or converted to any form, draws the same pictures.
//!
//! The dumps are the cube, and then random frames that lean on what earlier ones left: state, uploads and memory.

use magpie_dump::{Command, Dump};
use magpie_emu::{Emulator, Screen};
use magpie_pica::port::Port;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

const REDRAW: &str = "START_DRAW_FUNC0 configuring=off\nDRAWELEMENTS 1\nFRAMEBUFFER_FLUSH start\n";
const END: &str = "FINALIZE 0x12345678\nFINALIZE 0x12345678\n";

const TABLES: [Port; 4] = [Port::LightingTables, Port::ProceduralTables, Port::FogTable, Port::GasTable];

/// Writes that change how the cube looks.
fn change() -> impl Strategy<Value = String> {
    prop_oneof![
        (0..4, -1.0..1.0f32).prop_map(|(row, x)| format!(
            "VSH_FLOATUNIFORM_CONFIG index={row} float32\nVSH_FLOATUNIFORM_DATA vec32 {x} 0.5 -0.25 0.5\n"
        )),
        (0..3).prop_map(|mode| format!("FACECULLING_CONFIG {mode}\n")),
        (1..16, any::<u32>()).prop_map(|(mask, color)| format!(
            "TEXENV5_COLOR mask={mask} {color}\nTEXENV5_SOURCE rgb0=previous rgb1=constant alpha0=previous\nTEXENV5_COMBINER rgb=add\n"
        )),
        (0..0x80_0000u32).prop_map(|entry| format!(
            "TEXENV_UPDATE_BUFFER mask=1 5\nFOG_COLOR 0x4080c0\nFOG_LUT_INDEX 0\nFOG_LUT_DATA0{}\n",
            format!(" {entry}").repeat(128)
        )),
        // Sources 1, 2 and 6 are the two colours of lighting, and the procedural texture.
        prop::sample::select(vec![1, 2, 6]).prop_map(|source| format!(
            "LIGHTING_ENABLE0 1\nLIGHTING_ENABLE1 0\nLIGHT0_DIFFUSE 0x8020080\nLIGHT0_SPECULAR0 0x40300\n\
             TEXUNIT_CONFIG 0x11401\nTEXENV4_SOURCE {}\nTEXENV4_COMBINER rgb=add\n", 0xF_000F | source << 4
        )),
        // An upload goes on from wherever the last one stopped, unless it sets the index.
        (prop::sample::select(TABLES.to_vec()), any::<bool>(), any::<[u32; 2]>()).prop_map(|(port, rewinds, [a, b])| {
            let index = if rewinds { format!("{} 0\n", port.index_register()) } else { String::new() };
            format!("{index}{}{}\n", port.data_register(), format!(" {a} {b}").repeat(64))
        }),
        // The shader's third instruction, `dp4 r0.z, c6, v0`, takes another row of a matrix.
        (0..8u32).prop_map(|row| format!("shader vertex {{\n.org 2\n.word {}\n}}\n", 0x0A02_0003 | row << 12)),
        prop::collection::vec((prop_oneof![0x080..0x108u16, 0x140..0x1DAu16], 1..16, any::<u32>()), 1..6).prop_map(
            |writes| writes.iter().map(|(register, mask, value)| format!("{register} mask={mask} {value}\n")).collect()
        ),
    ]
}

/// A list of changes and perhaps a draw, in one of the ways that a list can come to run.
fn list() -> impl Strategy<Value = String> {
    (change(), any::<bool>(), 0..6, 0..2).prop_map(|(change, draws, way, jump_value)| {
        let body = format!("{change}{}", if draws { REDRAW } else { "" });
        let stored = format!("load 0x20400000 {{\nlist {{\n{body}{END}}}\n}}\n");
        match way {
            0 => format!("list {{\n{body}{END}}}\n"),
            1 => format!("list {{\nFINALIZE mask=0 1\nFINALIZE 0\n{body}{END}}}\n"),
            2 => format!("{stored}run_list 0x20400000 1024\n"),
            3 => format!("{stored}block_copy 0x20400000 0 0 0x18500000 0 0 1024\nrun_list 0x18500000 1024\n"),
            4 => {
                format!("{stored}write CMDBUF_SIZE0 128\nwrite CMDBUF_ADDR0 address=0x20400000\nwrite CMDBUF_JUMP0 1\n")
            }
            _ => format!(
                "{stored}list {{\nCMDBUF_SIZE1 128\nCMDBUF_ADDR1 address=0x20400000\nCMDBUF_JUMP1 {jump_value}\n}}\n"
            ),
        }
    })
}

fn statement() -> impl Strategy<Value = String> {
    prop_oneof![
        4 => list(),
        1 => Just(format!("fill 0x18300000 384000 0\nlist {{\n{REDRAW}{END}}}\n")),
        1 => (0..200u32, 1..200u32, any::<u32>())
            .prop_map(|(row, rows, color)| format!("fill {} {} {color}\n", 0x1800_0000 + 960 * row, 960 * rows)),
        1 => any::<u64>().prop_map(|texels| format!(
            "load 0x20000000 hex {}\nconvert_pixels 0x20000000 PF_R3G3B2 0x18200000 PICA_RGB8 16 16\n",
            format!("{texels:016x}").repeat(32)
        )),
        1 => (10..30u32, 1..50u32).prop_map(|(width, height)| format!(
            "transfer 0x18000000 rgba8 0x20120000 rgb8 {} {} source_width=240 flip\n", 8 * width, 8 * height.min(20)
        )),
        1 => Just("block_copy 0x20110000 32 48 0x20104000 64 16 4096\n".to_owned()),
        2 => Just("transfer 0x18000000 rgba8 0x20100000 rgb8 240 400\n".to_owned()),
        1 => (0..3).prop_map(|rows| format!("pixel_store GL_UNPACK_SKIP_ROWS {rows}\n")),
        1 => Just("show bottom 0x18000000 rgba8\n".to_owned()),
    ]
}

fn pictures(path: &Path) -> Vec<Vec<(Screen, Vec<[u8; 4]>)>> {
    let (mut emulator, mut frames) = (Emulator::new(), Vec::new());
    for command in Dump::open(path).unwrap().map(Result::unwrap) {
        emulator.execute(&command).unwrap();
        if command == Command::EndFrame {
            frames.push(emulator.pictures().map(|(screen, picture)| (screen, picture.pixels().to_vec())).collect());
        }
    }
    frames
}

proptest! {
    #![proptest_config(Config { cases: 16, rng_seed: RngSeed::Fixed(17), failure_persistence: None, max_shrink_iters: 64, ..Config::default() })]

    #[test]
    fn every_cut_and_every_form_draws_the_same(
        frames in prop::collection::vec(prop::collection::vec(statement(), 1..6), 2..4),
        form_offset in 0..3usize,
    ) {
        let cube = String::from_utf8(fixture("cube.mgs")).unwrap();
        let script = frames.iter().fold(cube, |script, frame| script + &frame.concat() + "end_frame\n");
        let folder = Folder::new().with("whole.mgs", script);
        let whole = pictures(&folder.path("whole.mgs"));
        for first in 0..whole.len() {
            let cut = format!("cut{first}.{}", ["ctf", "mgd", "mgs"][(first + form_offset) % 3]);
            let notes = folder.succeeds(&format!("convert whole.mgs {cut} --frames {first}.. --threads 1")).errors;
            prop_assert!(!notes.contains("earlier frames"), "the recorder lost something: {notes}");
            prop_assert!(pictures(&folder.path(&cut)) == whole[first..], "{cut}");
        }
    }
}
