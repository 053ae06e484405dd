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

fn draws_of(script: &str) -> Vec<Value> {
    Folder::new().with("a.mgs", script).json("why a.mgs --json")["draws"].as_array().unwrap().clone()
}

/// Checks the cause of the last draw, and some words of its message.
#[track_caller]
fn assert_lost(script: &str, cause: &str, words: &str) {
    let draw = draws_of(script).pop().unwrap();
    assert!(draw["cause"] == cause && draw["message"].as_str().unwrap().contains(words), "{cause}, {words}: {draw:#}");
    assert_eq!(draw["visible"], 0);
}

#[track_caller]
fn assert_all_show(script: &str) {
    let draws = draws_of(script);
    assert!(!draws.is_empty() && draws.iter().all(|draw| draw["cause"].is_null()), "{draws:#?}");
}

fn uniform(index: u32, vector: &str) -> String {
    format!("VSH_FLOATUNIFORM_CONFIG index={index} float32\nVSH_FLOATUNIFORM_DATA0 {{\nvec32 {vector}\n}}\n")
}

#[test]
fn each_mistake_in_the_geometry_is_named() {
    let no_uniforms: String = (0..11).map(|index| uniform(index, "0 0 0 0")).collect();
    let cases = [
        ("ATTRIBBUFFER0_OFFSET offset=0x8000", "not-loaded", "vertices lie at 0x20008000..0x20008300"),
        ("INDEXBUFFER_CONFIG offset=0x9000 format=u8", "not-loaded", "indices lie at 0x20009000..0x20009024"),
        ("ATTRIBBUFFERS_LOC address=0x14000000", "not-loaded", "outside the GPU's memory"),
        ("NUMVERTICES count=2", "degenerate", "three vertices, and it has 2"),
        ("ATTRIBBUFFER0_CONFIG2 stride=0 count=3", "degenerate", "all have the same attributes"),
        ("SH_OUTMAP_O0 x=unused y=unused z=unused w=unused", "degenerate", "no output is mapped"),
        (&no_uniforms, "degenerate", "every float uniform is zero"),
        (&uniform(0, "0 0 0 0"), "degenerate", "lie on one line"),
        (&uniform(2, "0 0 -0.5 0"), "clipped", "OpenGL's range"),
        (&uniform(3, "0 0 0 0"), "clipped", "w is 0"),
        (&uniform(4, "1 0 0 30"), "clipped", "to the right of the picture"),
        (&uniform(5, "0 1 0 30"), "clipped", "above the picture"),
        (&uniform(6, "0 0 1 6.8"), "clipped", "behind the camera"),
        ("FRAGOP_CLIP enable\nFRAGOP_CLIP_DATA3 value=-1", "clipped", "user clip plane"),
        ("NUMVERTICES count=6\nFACECULLING_CONFIG mode=front", "culled", "front faces are culled"),
        ("VIEWPORT_WIDTH value=0", "viewport", "holds no pixel"),
        ("VIEWPORT_XY x=300 y=0", "viewport", "off the 240×400 target"),
        ("VIEWPORT_XY x=230 y=0", "viewport", "off the 240×400 target"),
        (&(uniform(0, "0 0.003 0 0") + &uniform(1, "-0.002 0 0 0")), "too-small", "covers the centre of none"),
    ];
    cases.iter().for_each(|(writes, cause, words)| assert_lost(&cube_with(writes), cause, words));
}

#[test]
fn each_mistake_in_the_fragments_is_named() {
    let early_depth =
        "EARLYDEPTH_DATA depth=0xffffff\nEARLYDEPTH_CLEAR start\nEARLYDEPTH_TEST1 enable\nEARLYDEPTH_TEST2 enable";
    let cases = [
        ("SCISSORTEST_MODE mode=inside\nSCISSORTEST_DIM x=7 y=7", "scissor", "outside the scissor box"),
        ("SCISSORTEST_MODE mode=outside\nSCISSORTEST_DIM x=239 y=399", "scissor", "inside the scissor box"),
        ("FRAGOP_ALPHA_TEST enable function=less reference=9", "alpha-test", "`less 9`, with an alpha of 255"),
        ("STENCIL_TEST enable function=equal reference=1 compare_mask=0xff", "stencil-test", "the buffer holds 0"),
        ("DEPTH_COLOR_MASK depth_test function=less red green blue", "depth-test", "nothing can beat"),
        ("DEPTHMAP_SCALE value=0", "depth-test", "DEPTHMAP_SCALE is 0"),
        (early_depth, "depth-test", "early depth"),
        ("TEXUNIT_CONFIG enable0=off", "combiner", "texture unit 0, which is off"),
        ("TEXUNIT0_ADDR1 address=0x20400000", "combiner", "a texture at 0x20400000, which nothing loaded"),
        ("TEXENV5_SOURCE rgb0=fragment_primary alpha0=previous", "combiner", "lighting is off"),
        (
            "TEXENV5_SOURCE rgb0=previous alpha0=constant\nBLEND_FUNC rgb_source=src_alpha rgb_destination=one",
            "combiner",
            "transparent",
        ),
        ("BLEND_FUNC 0", "blend", "`zero` and `zero` makes every pixel black"),
        ("BLEND_FUNC rgb_source=zero rgb_destination=one", "blend", "as it was"),
        ("COLOR_OPERATION mode=color other=0xe40000", "blend", "the logic operation `clear`"),
        ("DEPTH_COLOR_MASK alpha", "write-mask", "colour writes are off"),
        ("COLORBUFFER_WRITE allow=0", "write-mask", "colour writes are off"),
        ("COLORBUFFER_LOC address=0x14000000", "not-shown", "no colour buffer"),
    ];
    cases.iter().for_each(|(writes, cause, words)| assert_lost(&cube_with(writes), cause, words));
}

#[test]
fn each_mistake_on_the_way_to_the_screen_is_named() {
    let cases = [
        (cube(&[(TRANSFER, &format!("{CLEAR}\n{TRANSFER}"))]), "overwritten", "a fill to 0x18000000"),
        (
            cube(&[(TRANSFER, &format!("{TRANSFER}\n{}", TRANSFER.replace("0x180", "0x184")))]),
            "overwritten",
            "a transfer",
        ),
        (cube(&[(TRANSFER, "")]), "not-shown", "nothing transfers"),
        (cube(&[(TRANSFER, ""), (CLEAR, &format!("{CLEAR}\n{TRANSFER}"))]), "not-shown", "comes before the draw"),
        (cube(&[("240 400\n", "240 64\n")]), "not-shown", "leaves them out"),
        (cube(&[("top 0x20100000", "top 0x20200000")]), "not-shown", "the top screen shows 0x20200000"),
    ];
    cases.iter().for_each(|(script, cause, words)| assert_lost(script, cause, words));
}

#[test]
fn draws_that_show_raise_no_alarm() {
    let black = "TEXENV5_SOURCE rgb0=constant alpha0=previous\n";
    let through_gaps = "block_copy 0x18000000 7680 0 0x18400000 7680 7680 384000\n\
                        block_copy 0x18400000 7680 7680 0x20200000 7680 0 384000\n\
                        transfer 0x20200000 rgba8 0x20100000 rgb8 240 400 flip";
    assert_all_show(&cube_with(black).replace("0x1c2636ff", "0xffffffff"));
    assert_all_show(&cube_with("DEPTH_COLOR_MASK green"));
    assert_all_show(&cube(&[(TRANSFER, through_gaps)]));
    assert_all_show(&cube(&[("240 400\n", "240 400 downscale=xy\n")]));
    assert_all_show(&cube(&[(TRANSFER, ""), ("show top 0x20100000 rgb8", "")]));
    // With double buffering, the screen takes the picture in the next frame.
    assert_all_show(&(cube(&[("top 0x20100000", "top 0x20200000")]) + "show top 0x20100000 rgb8\nend_frame\n"));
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
fn pixels_are_followed_through_a_texture() {
    assert_all_show(&cube_in_a_texture(""));
    let draws = draws_of(&cube_in_a_texture("VIEWPORT_WIDTH value=0"));
    assert_eq!([&draws[0]["cause"], &draws[1]["cause"]], ["not-shown", "viewport"]);
    assert!(draws[0]["message"].as_str().unwrap().contains("a texture of draw 1"));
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
