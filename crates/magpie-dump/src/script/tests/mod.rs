mod drawing;
mod misreads;
mod properties;

use std::io::Cursor;

use magpie_cmdlist::Command;
use magpie_pica::list::{Header, push_commands};
use magpie_pica::map::FCRAM;
use magpie_pica::register::{self, cmdbuf_addr, cmdbuf_jump, cmdbuf_size, finalize};

use crate::{Disassembler, Dump, Error, Form, Writer};

const VERSION1: &str = include_str!("samples/version1.mgs");
const CUBE: &str = include_str!("samples/cube.mgs");
const STRIP: &str = include_str!("samples/strip.mgs");
const MANUAL: &str = include_str!("samples/scripts.md");

fn read(text: &str) -> Result<Vec<Command>, Error> {
    Dump::from_reader("test.mgs", Cursor::new(text.to_owned()), Some(Form::Script))?.collect()
}

fn write(commands: &[Command]) -> String {
    let mut text = Vec::new();
    let mut writer = Writer::new(Form::Script, Cursor::new(&mut text)).unwrap();
    commands.iter().for_each(|command| writer.write(command).unwrap());
    writer.finish().unwrap();
    String::from_utf8(text).unwrap()
}

fn words(body: &str) -> Vec<u32> {
    match read(&format!("list {{\n{body}\n}}")).unwrap().as_slice() {
        [Command::RunWords(words)] => words.to_vec(),
        other => panic!("{other:?}"),
    }
}

fn load(address: u32, words: &[u32]) -> Command {
    Command::Load { address, bytes: words.iter().flat_map(|word| word.to_le_bytes()).collect() }
}

#[test]
fn fields_land_on_their_documented_bits() {
    assert_eq!(words("DEPTH_COLOR_MASK depth_test function=greater red alpha=on"), [0x961, 0xF_0107]);
    assert_eq!(words("gpureg_viewport_width value = 120"), [0x45_E000, 0xF_0041]);
    assert_eq!(words("VIEWPORT_XY mask=0b0011 x=-1 other=0x8000"), [0x83FF, 0x3_0068]);
    assert_eq!(words("0x3ff reserved=5 padding=9 1, 2"), [1, 0x501F_03FF, 2, 9]);
    assert_eq!(words("VSH_FLOATUNIFORM_DATA0 vec32 1 0 0 -2"), [0xC000_0000, 0x3F_02C1, 0, 0, 0x3F80_0000, 0]);
    let burst = "burst {\nFIXEDATTRIB_INDEX index=2\nFIXEDATTRIB_DATA0 vec24 0 0 0 1\n}";
    assert_eq!(words(burst), [2, 0x803F_0232, 0x3F00_0000, 0, 0, 0]);
}

#[test]
fn a_long_block_becomes_several_commands() {
    let list = words(&format!("FOG_LUT_DATA0 {{\n{}}}", "7\n".repeat(257)));
    assert_eq!((list.len(), list[1], &list[258..]), (260, 0x0FFF_00E8, &[7, 0xF_00E8][..]));
}

#[test]
fn a_load_mixes_types() {
    let bytes = [0xAB, 1, 0xFE, 0xFF, 0, 0, 0x80, 0x3F].into();
    let expected = [Command::Load { address: FCRAM.start, bytes }];
    assert_eq!(read("load 0x20000000 hex Ab u8 1 i16 -2 f32 1").unwrap(), expected);
}

#[test]
fn no_field_is_named_like_a_keyword() {
    let fields = register::all().chain(register::external::all()).flat_map(|register| register.fields);
    let keywords = ["MASK", "PADDING", "RESERVED", "OTHER", "VEC24", "VEC32"];
    assert_eq!(fields.map(|field| field.name).find(|name| keywords.contains(name)), None);
}

#[test]
fn an_error_has_its_file_line_name_and_caret() {
    let error = read("# copy\n\nblock_copy 0x20000000 0 0 0x18000008 0 0 16").unwrap_err().to_string();
    let lines: Vec<_> = error.lines().collect();
    assert!(lines[0].starts_with("test.mgs:3: GL_ERROR_8075_DMP"), "{error}");
    let (source, caret) = (lines[lines.len() - 2], lines[lines.len() - 1]);
    assert_eq!((caret.find('^'), caret.matches('^').count()), (source.find("0x18000008"), 10), "{error}");
}

#[test]
fn each_mistake_is_named_at_its_line() {
    for (text, start) in [
        ("end_frame\nblock_copy 0x20000000 0 0 0x18000000 0 0 -16", "2: GL_ERROR_8076_DMP"),
        ("block_copy 0x20000000 0 16 0x18000000 0 0 16", "1: GL_ERROR_8077_DMP"),
        ("block_copy 0x20000000 0 0", "1: expected TARGET UNIT INTERVAL TOTAL"),
        ("pixel_store GL_PACK_ALIGNMENT 3", "1: GL_INVALID_VALUE"),
        ("pixel_store GL_PACK_ROW_LENGTH 99999999999", "1: GL_INVALID_VALUE"),
        ("pixel_store GL_TEXTURE_2D 1", "1: GL_INVALID_ENUM"),
        ("convert_pixels 0x20000000 PF_L8 0x18000000 PF_L8 -1 1", "1: GL_INVALID_VALUE"),
        ("convert_pixels 0x20000000 PF_L8 0x18000000 PF_L8 2000000000 2000000000", "1: GL_INVALID_VALUE"),
        ("load 0x14000000 hex 00", "1: GL_INVALID_VALUE"),
        ("load 0x20000000 hex 00f", "1: expected two hexadecimal digits"),
        ("list {\nFINALIZE 1", "1: the file ends before"),
        ("list {\nVIEWPORT_XY x=512\n}", "2: GL_INVALID_VALUE"),
        ("list {\nVIEWPORT_XY x=1 x=2\n}", "2: this field is given twice"),
        ("list {\nburst {\nVIEWPORT_WIDTH 0\nVIEWPORT_HEIGHT 0\n}\n}", "4: a burst goes on"),
        ("list {\nshader vertex {\n\n# note\nmov r16, v0\n}\n}", "5: "),
        ("vertex_format 4 vertex_color|vertex_intensity", "1: GL_INVALID_OPERATION"),
        ("line_width 0", "1: GL_INVALID_VALUE"),
        ("drawing_mode 16", "1: GL_INVALID_VALUE"),
        ("perimeter_type wavy", "1: GL_INVALID_ENUM"),
        ("triangular_strip {\n0 0 0\n1 1\n}", "3: expected 3 numbers"),
        ("\ntriangular_strip {\n0 0 0\n1 1 0\nnan 0 0\n}", "2: GL_INVALID_VALUE"),
        ("magpie script 2", "1: this Magpie reads version 1"),
        ("end_frame now", "1: expected the end of the line"),
    ] {
        let error = read(text).unwrap_err().to_string();
        assert!(error.starts_with(&format!("test.mgs:{start}")), "{text}: {error}");
    }
}

#[test]
fn how_a_file_was_saved_does_not_matter() {
    for clean in [VERSION1, CUBE, STRIP] {
        for saved in [
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.replace('\n', " \n\n"),
            clean.replace(' ', "\t"),
            format!("\u{FEFF}{clean}"),
            clean.to_uppercase(),
            clean.to_lowercase(),
            clean.trim_end().into(),
        ] {
            assert_eq!(read(&saved).unwrap(), read(clean).unwrap());
        }
    }
    assert!(read("\r\n\r\nnonsense\r\n").unwrap_err().to_string().starts_with("test.mgs:3:"));
}

/// The fixture stays as it is for good, and so do the commands that it stands for.
#[test]
fn version_1_keeps_its_meaning() {
    let commands = read(VERSION1).unwrap();
    let mut checksum = flate2::Crc::new();
    for command in &commands {
        match command {
            Command::Load { bytes, .. } => checksum.update(bytes),
            Command::RunWords(words) | Command::PresetRegisters { values: words, .. } => {
                words.iter().for_each(|word| checksum.update(&word.to_le_bytes()));
            }
            Command::RunList { .. } | Command::EndFrame | Command::WriteRegister { .. } => {}
            typed => {
                assert!(VERSION1.lines().any(|line| line == Disassembler::new().decode(typed).statement), "{typed:?}")
            }
        }
    }
    assert_eq!((commands.len(), checksum.sum()), (16, 859_008_538));
    assert_eq!(read(&write(&commands)).unwrap(), commands);
}

#[test]
fn a_written_file_that_is_cut_short_is_refused() {
    let text = write(&read(VERSION1).unwrap());
    assert_eq!((0..text.trim_end().len()).find(|&length| read(&text[..length]).is_ok()), None);
}

#[test]
fn written_lists_have_names_floats_and_assembly() {
    let Some(Command::RunWords(list)) = read(CUBE).unwrap().into_iter().find(|it| matches!(it, Command::RunWords(_)))
    else {
        panic!("the cube has no list");
    };
    let text =
        write(&[load(FCRAM.start, &list), Command::RunList { address: FCRAM.start, size: 4 * list.len() as u32 }]);
    for part in ["VIEWPORT_WIDTH value=120\n", "shader vertex {\n", "dp4 o0.x, c0, r0\n", "  # c3\n"] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
    assert!(!text.contains("hex "));
}

#[test]
fn equal_loads_are_written_once() {
    let commands =
        [load(FCRAM.start, &[0xDEAD_BEEF; 300]), Command::EndFrame, load(FCRAM.start + 8, &[0xDEAD_BEEF; 300])];
    let text = write(&commands);
    assert_eq!((text.matches("efbeadde").count(), read(&text).unwrap()), (300, commands.into()));
}

/// Two lists that jump to each other for ever.
#[test]
fn jumps_are_followed_until_they_repeat() {
    let addresses = [FCRAM.start, FCRAM.start + 0x2000];
    let mut commands = Vec::new();
    for (here, there) in [addresses, [addresses[1], addresses[0]]].map(<(u32, u32)>::from) {
        let mut list = Vec::new();
        for (id, value) in [(cmdbuf_addr::ID, there / 8), (cmdbuf_size::ID, 4), (cmdbuf_jump::ID, 1), (finalize::ID, 1)]
        {
            push_commands(&mut list, Header::new(id, 0xF, 0, false), &[value], 0);
        }
        commands.push(load(here, &list));
    }
    commands.push(Command::RunList { address: addresses[0], size: 32 });
    let mut disassembler = Disassembler::new();
    let lists = commands.iter().flat_map(|command| disassembler.decode(command).lists);
    let seen: Vec<_> = lists.map(|list| (list.address.unwrap(), list.words.len())).collect();
    assert_eq!(seen, [(addresses[0], 6), (addresses[1], 6), (addresses[0], 6)]);
    assert_eq!(write(&commands).matches("CMDBUF_JUMP0 1").count(), 2);
}

#[test]
fn the_manual_s_examples_are_scripts_and_name_every_statement() {
    let examples: Vec<_> = MANUAL.split("```mgs").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(!examples.is_empty());
    for example in examples {
        assert!(!read(example).unwrap().is_empty());
    }
    assert_eq!(super::read::statements().find(|name| !MANUAL.contains(&format!("`{name}"))), None);
}

#[test]
fn a_shader_that_the_cpu_uploads_is_disassembled() {
    let script = "write VSH_CODETRANSFER_CONFIG 0\nwrite VSH_CODETRANSFER_DATA0 0x4c201000\n\
                  write VSH_OPDESCS_CONFIG 0\nwrite VSH_OPDESCS_DATA0 0x36c\nend_frame";
    let mut disassembler = Disassembler::new();
    let shaders: Vec<_> =
        read(script).unwrap().iter().flat_map(|command| disassembler.decode(command).shaders).collect();
    assert_eq!(shaders.len(), 1);
    assert_eq!((shaders[0].unit, &*shaders[0].assembly), ("vertex", ".proc main\n  mov o1.xy, v1\n.end\n"));
}
