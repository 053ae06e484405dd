//! Each mistake, made in the cube's script, is given its cause.

use super::*;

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

#[test]
fn each_mistake_in_the_geometry_is_named() {
    let zeros = |indices: std::ops::Range<u32>| indices.map(|index| uniform(index, "0 0 0 0")).collect::<String>();
    let cases = [
        ("ATTRIBBUFFER0_OFFSET offset=0x8000", "not-loaded", "vertices lie at 0x20008000..0x20008300"),
        ("INDEXBUFFER_CONFIG offset=0x9000 format=u8", "not-loaded", "indices lie at 0x20009000..0x20009024"),
        ("ATTRIBBUFFERS_LOC address=0x14000000", "not-loaded", "outside the GPU's memory"),
        ("NUMVERTICES count=2", "degenerate", "three vertices, and it has 2"),
        ("ATTRIBBUFFER0_CONFIG2 stride=0 count=3", "degenerate", "all have the same attributes"),
        ("SH_OUTMAP_O0 x=unused y=unused z=unused w=unused", "degenerate", "no output is mapped"),
        (&zeros(0..11), "degenerate", "depends on c0–c7, where"),
        (&(zeros(0..4) + &zeros(8..11)), "degenerate", "depends on c0–c3, where"),
        (&zeros(0..1), "degenerate", "have no area: the position depends on c0, where"),
        (&uniform(0, "0 0 -0.5 0"), "degenerate", "lie on one line"),
        (&uniform(0, "nan 0 0 0"), "degenerate", "not numbers"),
        ("VSH_ENTRYPOINT word=100", "degenerate", "no vertex shader has been uploaded to word 100"),
        ("VSH_ATTRIBUTES_PERMUTATION_LOW attribute0=5 attribute1=1 attribute2=2", "degenerate", "reads v0, which no"),
        (&uniform(6, "0.485 0.454 0.747 -60"), "clipped", "beyond the far plane"),
        (&uniform(2, "0 0 -1 -30"), "clipped", "before the near plane"),
        (&(uniform(5, "0 1 0 -9") + &uniform(6, "0 0 1 0")), "clipped", "below the camera, and not in front"),
        (&uniform(2, "0 0 -0.5 0"), "clipped", "OpenGL's range"),
        (&uniform(3, "0 0 0 0"), "clipped", "w is 0 at every vertex: the position depends on c3,"),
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
    let no_coordinates = "TEXUNIT0_ADDR1 address=0x18300000\nSH_OUTMAP_O2 x=unused y=unused z=unused w=unused";
    let background = "TEXENV5_SOURCE rgb0=constant alpha0=previous\nTEXENV5_COLOR red=0x1c green=0x26 blue=0x36";
    let early_depth =
        "EARLYDEPTH_DATA depth=0xffffff\nEARLYDEPTH_CLEAR start\nEARLYDEPTH_TEST1 enable\nEARLYDEPTH_TEST2 enable";
    let cases = [
        ("SCISSORTEST_MODE mode=inside\nSCISSORTEST_DIM x=7 y=7", "scissor", "outside the scissor box"),
        ("SCISSORTEST_MODE mode=outside\nSCISSORTEST_DIM x=239 y=399", "scissor", "inside the scissor box"),
        ("FRAGOP_ALPHA_TEST enable function=less reference=9", "alpha-test", "`less 9`, with an alpha of 255"),
        ("STENCIL_TEST enable function=equal reference=1 compare_mask=0xff", "stencil-test", "the buffer holds 0"),
        ("DEPTH_COLOR_MASK depth_test function=less red green blue", "depth-test", "nothing can beat"),
        ("DEPTHMAP_SCALE value=0", "depth-test", "DEPTHMAP_SCALE is 0"),
        ("FRAGOP_ALPHA_TEST enable", "alpha-test", "its function is `never`"),
        ("STENCIL_TEST enable", "stencil-test", "its function is `never`"),
        ("DEPTH_COLOR_MASK depth_test red", "depth-test", "its function is `never`"),
        ("TEXENV_UPDATE_BUFFER fog_mode=fog", "combiner", "with fog on"),
        (no_coordinates, "combiner", "the same texture coordinates"),
        (background, "blend", "paints #1c2636 on a background of the same colour"),
        (early_depth, "depth-test", "early depth"),
        ("TEXUNIT_CONFIG enable0=off", "combiner", "texture unit 0, which is off"),
        ("TEXUNIT0_ADDR1 address=0x20400000", "combiner", "a texture at 0x20400000, which nothing loaded"),
        ("TEXENV5_SOURCE rgb0=fragment_primary alpha0=previous", "combiner", "lighting is off"),
        (
            "TEXENV5_SOURCE rgb0=previous alpha0=constant\nBLEND_FUNC rgb_source=src_alpha rgb_destination=one",
            "combiner",
            "transparent",
        ),
        ("BLEND_FUNC rgb_equation=reverse_subtract rgb_source=one", "blend", "the equation `reverse_subtract`"),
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
fn of_several_mistakes_the_one_that_takes_the_last_of_the_draw_is_named() {
    let reversed = "DEPTH_COLOR_MASK depth_test function=less red green blue";
    let cases = [
        (format!("FACECULLING_CONFIG mode=back\n{reversed}"), "depth-test"),
        (format!("SCISSORTEST_MODE mode=inside\nSCISSORTEST_DIM x=119 y=399\n{reversed}"), "depth-test"),
        (format!("SCISSORTEST_MODE mode=inside\nSCISSORTEST_DIM x=7 y=7\n{reversed}"), "scissor"),
        (format!("FRAGOP_ALPHA_TEST enable\n{reversed}"), "alpha-test"),
        (format!("{}VIEWPORT_WIDTH value=0", uniform(2, "0 0 -0.5 0")), "clipped"),
        ("TEXUNIT_CONFIG enable0=off\nBLEND_FUNC 0".into(), "combiner"),
    ];
    cases.iter().for_each(|(writes, cause)| assert_lost(&cube_with(writes).replace(TRANSFER, ""), cause, ""));
}

#[test]
fn black_that_is_a_mistake_is_named_on_a_light_background_too() {
    let on_blue = |writes| cube_with(writes).replace("0x1c2636ff", "0x68b0d8ff");
    assert_lost(&on_blue("TEXUNIT_CONFIG enable0=off"), "combiner", "which is off");
    assert_lost(&on_blue("BLEND_FUNC rgb_source=one_minus_src_alpha"), "blend", "makes every pixel black");
}

#[test]
fn mistakes_that_take_two_frames_are_named() {
    let answer = |frame: String, options: &str| {
        let script = frame.clone() + &frame.replace("magpie script 1", "");
        Folder::new().with("a.mgs", script).succeeds(&format!("why a.mgs{options}")).out
    };
    let uncleared = answer(cube(&[("fill 0x18300000 384000 0 unit=1", "")]), " --frame 1");
    assert!(uncleared.contains("[depth-test]") && uncleared.contains("cleared it since frame 0"), "{uncleared}");
    let hidden = answer(cube_with(DRAW), " --frame 1");
    assert!(hidden.contains("[depth-test]") && !hidden.contains("cleared it since"), "{hidden}");
    let early = answer(cube(&[(TRANSFER, ""), (CLEAR, &format!("{CLEAR}\n{TRANSFER}"))]), "");
    assert!(early.contains("[not-shown]") && early.contains("comes before the draw"), "{early}");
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
    let background = "triangular_strip {\n-9 -9 0\n900 -9 0\n-9 900 0\n}\npresent top\n";
    assert_all_show(&format!("clear 1 1 1\nfill_color 1 1 1\n{background}"));
    // With double buffering, the screen takes the picture in the next frame.
    assert_all_show(&(cube(&[("top 0x20100000", "top 0x20200000")]) + "show top 0x20100000 rgb8\nend_frame\n"));
}

#[test]
fn pixels_are_followed_through_a_texture() {
    assert_all_show(&cube_in_a_texture(""));
    let draws = draws_of(&cube_in_a_texture("VIEWPORT_WIDTH value=0"));
    assert_eq!([&draws[0]["cause"], &draws[1]["cause"]], ["not-shown", "viewport"]);
    assert!(draws[0]["message"].as_str().unwrap().contains("a texture of draw 1"));
}
