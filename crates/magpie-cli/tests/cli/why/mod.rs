mod causes;

use serde_json::{Value, json};

use super::*;

const TRANSFER: &str = "transfer 0x18000000 rgba8 0x20100000 rgb8 240 400";
const CLEAR: &str = "fill 0x18000000 384000 0x1c2636ff";
const DRAW: &str = "  DRAWELEMENTS 1";

/// The cube's script, with some of its text replaced.
fn cube(edits: &[(&str, &str)]) -> String {
    edits.iter().fold(String::from_utf8(fixture("cube.mgs")).unwrap(), |script, (old, new)| {
        assert!(script.contains(old), "{old}");
        script.replace(old, new)
    })
}

/// The cube, with some register writes just before its draw.
fn cube_with(writes: &str) -> String {
    cube(&[(DRAW, &format!("{writes}\n{DRAW}"))])
}

fn uniform(index: u32, vector: &str) -> String {
    format!("VSH_FLOATUNIFORM_CONFIG index={index} float32\nVSH_FLOATUNIFORM_DATA0 {{\nvec32 {vector}\n}}\n")
}

/// The cube is drawn into a texture, and then again with that texture after `writes`.
fn cube_in_a_texture(writes: &str) -> String {
    let target = |address, width, height: u32| {
        let size = format!("width={width} height_minus_1={} flip", height - 1);
        let viewport = format!("VIEWPORT_WIDTH value={}\nVIEWPORT_HEIGHT value={}", width / 2, height / 2);
        format!("FRAMEBUFFER_FLUSH start\nCOLORBUFFER_LOC address={address}\nFRAMEBUFFER_DIM {size}\n{viewport}\n")
    };
    let texture = "TEXUNIT0_ADDR1 address=0x18400000\nTEXUNIT0_DIM width=32 height=64\nTEXUNIT0_TYPE format=rgba8\n";
    let (first, second) = (target("0x18400000", 32, 64), target("0x18000000", 240, 400));
    cube_with(&format!("{first}DEPTH_COLOR_MASK red green blue alpha\n{DRAW}\n{second}{texture}{writes}"))
}

#[test]
fn an_off_screen_target_is_extracted_as_its_texture_lies() {
    let folder = Folder::new().with("a.mgs", cube_in_a_texture(""));
    folder.succeeds("extract a.mgs --out parts");
    folder.succeeds("extract a.mgs --out parts --draw 0");
    let texture = folder.picture("parts/texture_18400000_0.png");
    assert_eq!((texture.0, texture.1), (32, 64));
    assert!(folder.picture("parts/frame_0000_color_18400000.png") == texture);
    assert!(folder.picture("parts/draw_0000_color.png") == texture);
    assert_eq!(folder.picture("parts/frame_0000_color_18000000.png").0, 400);
}

#[test]
fn a_long_frame_is_summed_up_by_cause() {
    let folder = Folder::new().with("a.mgs", cube_with(&format!("{DRAW}\n").repeat(19)));
    let text = folder.succeeds("why a.mgs").out;
    assert_eq!(text.matches("does not show").count(), 1, "{text}");
    assert!(text.contains("draw 1 does not show [depth-test]") && text.contains("18 more draws (2, 3,"), "{text}");
    assert!(text.contains("1 of 20 draws shows in frame 0") && text.contains("--> a.mgs:"), "{text}");
    assert!(folder.succeeds("why a.mgs --draw 7").out.starts_with("draw 7 does not show [depth-test]"));
    folder.refuses("why a.mgs --draw 20", "there is no draw 20");
    folder.refuses("why a.mgs --frame 1", "there is no frame 1");
}

#[test]
fn a_bare_list_is_told_what_to_load_until_it_shows() {
    let folder = Folder::new().with_fixture("cube.mgs");
    folder.succeeds("convert cube.mgs list.bin --lists-only");
    let (mut loads, mut rounds) = (String::new(), Vec::new());
    loop {
        let answer = folder.json(&format!("why list.bin --json{loads}"));
        let Some(missing) = answer["missing"].as_array().filter(|missing| !missing.is_empty()) else {
            assert!(answer["draws"][0]["cause"].is_null(), "{answer:#}");
            break;
        };
        for gap in missing {
            let (address, size) = (&gap["address"], &gap["size"]);
            let (_, file) = gap["load"].as_str().unwrap().split_once('=').unwrap();
            folder.succeeds(&format!("run cube.mgs --save {address}:{size}={file}"));
            loads += &format!(" {}", gap["load"].as_str().unwrap());
        }
        rounds.push(missing.iter().map(|gap| gap["gdb"].clone()).collect::<Value>());
        assert!(rounds.len() <= 2);
    }
    let first = [
        "dump binary memory 18200000.bin 0x1f200000 0x1f200300",
        "dump binary memory 20001000.bin 0x30001000 0x30001020",
        "dump binary memory 20002000.bin 0x30002000 0x30002024",
    ];
    assert_eq!(rounds, [json!(first), json!(["dump binary memory 20001020.bin 0x30001020 0x30001300"])]);
}

#[test]
fn run_and_check_point_to_why_only_if_no_draw_shows() {
    let solid = "triangular_strip {\n-9 -9 0\n900 -9 0\n-9 900 0\n}\npresent top\n";
    let later = cube(&[]) + &cube_with("BLEND_FUNC 0").replace("magpie script 1", "");
    let folder =
        Folder::new().with("solid.mgs", solid).with("later.mgs", later).with("unsent.mgs", cube(&[(TRANSFER, "")]));
    for command in ["run", "check"] {
        assert!(folder.succeeds(&format!("{command} later.mgs")).errors.contains("`magpie why later.mgs --frame 1`"));
        assert!(folder.succeeds(&format!("{command} unsent.mgs")).errors.contains("no draw shows in frame 0"));
        assert!(!folder.succeeds(&format!("{command} solid.mgs")).errors.contains("why"));
    }
}

#[test]
fn a_pixel_gives_the_cause_at_that_pixel() {
    let folder = Folder::new()
        .with("culled.mgs", cube_with("FACECULLING_CONFIG mode=back"))
        .with("clipped.mgs", cube_with(&uniform(2, "0 0 -0.5 0")))
        .with("unsent.mgs", cube(&[(TRANSFER, "")]));
    let text = |file: &str| folder.succeeds(&format!("pixel {file} 170 100")).out;
    assert!(text("culled.mgs").contains("triangle 6: culled") && !text("culled.mgs").contains("does not show"));
    assert!(text("clipped.mgs").contains("triangle 1: clipped") && text("clipped.mgs").contains("OpenGL's range"));
    assert!(text("unsent.mgs").contains("[not-shown]"));
    assert!(text("unsent.mgs --target").contains("triangle 1: passed"));
}

#[test]
fn a_dropped_draw_is_explained_by_why_and_refused_by_the_others() {
    let folder = Folder::new().with("a.mgs", cube(&[(DRAW, "NUMVERTICES count=3000000\nDRAWARRAYS 1")]));
    assert!(folder.succeeds("why a.mgs").out.contains("past one of Magpie's limits"));
    for command in ["extract a.mgs", "report a.mgs", "pixel a.mgs 1 1"] {
        folder.refuses(command, "magpie explain");
    }
}

#[test]
fn the_manual_shows_what_why_prints() {
    let folder = Folder::new().with("a.mgs", fixture("blank/opengl_depth.mgs"));
    let text = folder.succeeds("why a.mgs").out.replace("a.mgs", "fixtures/blank/opengl_depth.mgs");
    let page = String::from_utf8(fixture("../docs/debugging.md")).unwrap();
    assert!(text.contains("OpenGL's range") && page.contains(&text), "{text}");
}
