use serde_json::{Value, json};

use crate::{Folder, THREE_COLORS};

/// A frame whose texture copy of no bytes never ends, and a frame with a fill.
const HANGS: &str = "write 0x10400C10 8\nwrite 0x10400C18 1\nend_frame\nfill 0x18000000 4096 0\n";

#[test]
fn the_dearest_draw_has_a_limit_and_the_parts_add_up() {
    let folder = Folder::new().with_fixture("cube.mgs");
    let profile = folder.json("profile cube.mgs --json --top 1");
    let (slowest, time) = (&profile["slowest"], |value: &Value| value.as_f64().unwrap());
    let parts: f64 = slowest["parts_us"].as_object().unwrap().values().map(time).sum();
    assert!((parts - time(&slowest["drawing_us"])).abs() < 0.01);
    assert!(time(&profile["frames"][0]["p3d_us"]) < time(&profile["frames"][0]["drawing_us"]));
    let [draw] = &slowest["draws"].as_array().unwrap()[..] else { panic!("{slowest}") };
    assert_eq!((&draw["limit"], &draw["counts"]["triangles"]), (&json!("pixels"), &json!(12)));
    assert!(folder.succeeds("profile cube.mgs").out.contains(draw["hint"].as_str().unwrap()));
}

#[test]
fn a_frame_over_the_budget_fails() {
    let folder = Folder::new().with("colors.mgs", THREE_COLORS);
    assert!(folder.succeeds("profile colors.mgs --budget 1ms").out.contains("0 of 3 frames"));
    let printed = folder.exits(1, "profile colors.mgs --budget 0.1 --frames 1..");
    assert_eq!(printed.out.matches("OVER").count(), 2);
    assert!(printed.errors.contains("2 frames over the budget of 0.1 ms"));
    for budget in ["0", "-1", "nan", "inf", "16,7"] {
        folder.refuses(&format!("profile colors.mgs --budget {budget}"), "expected milliseconds");
    }
}

#[test]
fn a_frame_that_hangs_has_no_time_and_fits_no_budget() {
    let folder = Folder::new().with("hangs.mgs", HANGS);
    let profile = folder.json("profile hangs.mgs --json");
    let frame = &profile["frames"][0];
    assert!(frame["hangs"].is_string() && frame["drawing_us"].is_null() && frame["p3d_us"].is_null());
    assert_eq!(profile["slowest"]["frame"], 1);
    assert!(folder.exits(1, "profile hangs.mgs --budget 1000").out.contains("0  hangs: "));
}

#[test]
fn a_trace_has_a_track_for_each_unit_and_a_frame_at_each_refresh() {
    let folder = Folder::new().with("colors.mgs", THREE_COLORS);
    let profile = folder.json("profile colors.mgs --json --trace trace.json");
    let trace: Value = serde_json::from_slice(&folder.read("trace.json")).unwrap();
    let events = trace["traceEvents"].as_array().unwrap();
    let track = |name: &str| {
        let id = &events.iter().find(|event| event["args"]["name"] == name).unwrap()["tid"];
        let slices = events.iter().filter(|event| event["ph"] == "X" && event["tid"] == *id);
        slices.map(|slice| ["ts", "dur"].map(|key| slice[key].as_f64().unwrap())).collect::<Vec<_>>()
    };
    assert_eq!(["frames", "fill0", "fill1", "transfer", "p3d"].map(|name| track(name).len()), [3, 3, 0, 3, 0]);
    assert_eq!(track("frames")[0], [0.0, profile["frames"][0]["drawing_us"].as_f64().unwrap()]);
    assert_eq!(track("frames")[1][0].round(), 16_714.0);
    assert!(track("transfer")[0][0] > track("fill0")[0].iter().sum());
}

#[test]
fn a_broken_dump_leaves_an_earlier_trace() {
    let folder = Folder::new().with("broken.mgs", format!("{THREE_COLORS}fill 3\n")).with("trace.json", "earlier");
    folder.refuses("profile broken.mgs --trace trace.json", "broken.mgs");
    assert_eq!(folder.read("trace.json"), b"earlier");
}

#[test]
fn work_that_is_left_out_passes_nothing() {
    let huge = String::from_utf8(crate::fixture("cube.mgs")).unwrap()
        + "list {\n  NUMVERTICES count=3000000\n  START_DRAW_FUNC0 0\n  DRAWARRAYS 1\n  FINALIZE 1\n}\nend_frame\nend_frame\n";
    let folder = Folder::new().with("huge.mgs", huge);
    assert!(folder.exits(1, "profile huge.mgs --budget 1000").out.contains("is incomplete: draw-too-large"));
    assert!(folder.exits(1, "test . --update").out.contains("error[draw-too-large]"));
    folder.exits(1, "check huge.mgs");
    for command in ["run huge.mgs", "bench huge.mgs", "info huge.mgs", "diff huge.mgs huge.mgs"] {
        folder.refuses(command, "a draw has 3000000 vertices");
    }
    assert!(folder.path("frames/top_0000.png").exists() && !folder.path("frames/top_0002.png").exists());
}
