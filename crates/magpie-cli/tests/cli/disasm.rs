use std::process::{Command, Stdio};

use serde_json::json;

use super::*;

#[test]
fn lists_are_decoded_through_their_jumps() {
    let text = Folder::new().with_fixture("version1.mgs").succeeds("disasm version1.mgs").out;
    for part in [
        "# 30 words at 0x20001000\n",
        "mul o0, c0, v0\n",
        "# 16 words at 0x20002000\n      0  VIEWPORT_WIDTH value=32\n",
    ] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
}

#[test]
fn json_has_the_fields_of_the_chosen_frames() {
    let script = "load 0x20000000 list {\nVIEWPORT_XY mask=0b0011 x=-2\n}\nend_frame\nrun_list 0x20000000 8";
    let printed = Folder::new().with("a.mgs", script).json("disasm a.mgs --json --frames 1");
    let write =
        json!({ "word": 0, "register": 0x68, "name": "VIEWPORT_XY", "mask": 3, "value": 0x3FE, "fields": { "x": -2 } });
    let list = json!({ "address": 0x2000_0000, "words": 2, "writes": [write], "shaders": [] });
    let command = json!({ "frame": 1, "statement": "run_list 0x20000000 8", "lists": [list], "shaders": [] });
    assert_eq!(printed["commands"][0], command);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder = Folder::new().with("long.mgs", "run_list 0x20000000 0x20000");
    let mut command = Command::new(env!("CARGO_BIN_EXE_magpie"));
    command.arg("disasm").arg(folder.path("long.mgs")).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_compiled_shader_is_shown_as_source() {
    let magic = |letters: &[u8; 4]| u32::from_le_bytes(*letters);
    let program: &[u32] = &[magic(b"DVLP"), 0, 24, 2, 32, 1, 0x4C02_4000, 0x8800_0000, 0x36F, 0];
    let header: &[u32] = &[magic(b"DVLE"), 0x1002, 0, 2, 0, 0, 0, 0, 0, 0, 64, 1, 72, 1, 80, 4];
    let tables: &[u32] = &[0, 0xF, 0, 0x17 << 16 | 0x14, magic(b"mvp\0")];
    let words = [&[magic(b"DVLB"), 1, 52], program, header, tables].concat();
    let file: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
    let folder = Folder::new().with("a.shbin", &file).with("cut.shbin", &file[..60]);
    let source = "; shader 0, a vertex shader\n.fvec mvp[4] ; c4 to c7\n.out - position o0.xyzw\n.entry proc_0\n\n\
                  .proc proc_0\n  mov o0, c4\n  end\n.end\n";
    assert_eq!(folder.succeeds("disasm a.shbin").out, source);
    let uniforms = json!([{ "name": "mvp", "register": "c4", "count": 4 }]);
    assert_eq!(folder.json("disasm a.shbin --json")["shaders"][0]["uniforms"], uniforms);
    folder.refuses("disasm cut.shbin", "cut.shbin: shader 0 of the `.shbin` is damaged");
}
