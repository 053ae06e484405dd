//! Lost pictures fail, and `--update` and `--prune` lose nothing.

use super::*;

#[test]
fn a_lost_frame_fails_until_it_is_pruned() {
    let two_colors = THREE_COLORS.rsplit_once("end_frame").unwrap().0;
    let folder = accepted().with("colors.mgs", two_colors);
    folder.fails("test .", "FAILED  colors.mgs\n        bottom_0002.png: this picture is no longer shown\n");
    folder.fails("test . --update", "1 passed, 1 failed; 3 pictures, 1 stale");
    folder.succeeds("test . cube");
    assert_eq!(
        folder.json("test . --prune --json")["stale"],
        serde_json::json!(["snapshots/colors.mgs/bottom_0002.png"])
    );
    folder.succeeds("test .");
}

#[test]
fn a_lost_dump_fails_until_it_is_pruned() {
    let folder = accepted();
    fs::remove_file(folder.path("sub/cube.mgs")).unwrap();
    folder.fails("test . --junit junit.xml", "FAILED  sub/cube.mgs\n        top_0000.png: its case is gone\n");
    assert!(folder.text("junit.xml").contains(r#"tests="2" failures="1""#));
    folder.fails("test sub", "its case is gone");
    assert!(folder.succeeds("test . --prune").out.starts_with("deleted sub/snapshots/cube.mgs/top_0000.png\n"));
    assert!(folder.names_in("sub/snapshots").is_empty());
}

#[test]
fn a_run_that_fails_prunes_nothing() {
    let folder = accepted();
    fs::rename(folder.path("colors.mgs"), folder.path("renamed.mgs")).unwrap();
    folder.fails("test . --prune", "once nothing else fails");
    assert_eq!(folder.names_in("snapshots/colors.mgs").len(), 3);
    folder.succeeds("test . --update --prune");
    assert_eq!(folder.names_in("snapshots"), ["renamed.mgs"]);
}

#[test]
fn pruning_leaves_what_magpie_did_not_write() {
    let mut photo = Vec::new();
    png::Encoder::new(&mut photo, 1, 1).write_header().unwrap().write_image_data(&[7]).unwrap();
    let mine = ["snapshots/colors.mgs/notes.png", "snapshots/colors.mgs/top_7.png", "snapshots/trip/color_2024.png"];
    let folder = mine.iter().fold(accepted(), |folder, name| folder.with(name, &photo));
    let folder =
        folder.with("snapshots/colors.mgs/top_0009.png", "text").with("snapshots/old.ctf/top_0000.png", &photo);
    let out = folder.succeeds("test . --prune").out;
    assert!(out.contains("skipped snapshots/trip/color_2024.png") && out.ends_with(", 1 deleted\n"), "{out}");
    assert!(mine.iter().all(|name| folder.path(name).exists()) && !folder.path("snapshots/old.ctf").exists());
}

#[test]
fn an_update_changes_all_of_a_case_or_nothing() {
    let white = THREE_COLORS.replace("0xff0000ff", "0xffffffff").replace("0x00ff00ff", "0xffffffff");
    let mut folder = accepted();
    let red = folder.read(RED);
    for fault in ["bogus", "list {\n  FINALIZE 0\n}"] {
        folder = folder.with("colors.mgs", format!("{white}{fault}\n"));
        folder.exits(1, "test . --update");
        assert!(folder.read(RED) == red);
    }
    let folder = folder.with("colors.mgs", white);
    folder.make_read_only("snapshots/colors.mgs/bottom_0001.png");
    folder.fails("test . --update", "bottom_0001.png: it is read-only");
    assert!(folder.read(RED) == red);
}

#[test]
fn a_passing_run_deletes_no_page_but_its_own() {
    let folder = accepted().with("index.html", "<title>Mine</title>");
    folder.succeeds("test . --page index.html");
    assert!(folder.path("index.html").exists());
}

#[test]
fn a_shard_prunes_nothing() {
    assert!(accepted().exits(2, "test . --prune --shard 1/2").errors.contains("cannot be used with"));
}

#[test]
fn a_result_file_replaces_no_snapshot() {
    let folder = accepted();
    for option in ["--junit", "--page"] {
        folder.exits(2, &format!("test . {option} snapshots/colors.mgs/bottom_0000.png"));
    }
    folder.succeeds("test .");
}
