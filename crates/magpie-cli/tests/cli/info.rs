use serde_json::json;

use super::*;

#[test]
fn the_counts_are_the_same_in_a_script_and_in_a_recording() {
    let folder = Folder::new().with_fixture("cube.mgs");
    folder.succeeds("convert cube.mgs cube.ctf");
    for (name, conversions) in [("cube.mgs", 1), ("cube.ctf", 0)] {
        let summary = folder.json(&format!("info {name} --json"));
        let counts =
            ["frames", "lists", "draws", "vertices", "fills", "transfers", "conversions"].map(|name| &summary[name]);
        assert_eq!(counts, [1, 1, 1, 36, 2, 1, conversions]);
        assert_eq!(summary["screens"], json!(["top"]));
        assert_eq!(summary["features"], json!(["color:rgba8", "depth-test", "depth:d24s8", "texture:rgb8"]));
    }
    assert!(folder.succeeds("info cube.mgs").out.contains("Draws        1 (numbers 0 to 0)\n"));
}

#[test]
fn only_the_chosen_frames_count() {
    let summary = Folder::new().with("colors.mgs", THREE_COLORS).json("info colors.mgs --frames 1.. --json");
    assert_eq!([&summary["frames"], &summary["fills"]], [2, 2]);
}
