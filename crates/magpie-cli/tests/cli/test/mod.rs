mod losses;
mod programs;
mod settings;

use magpie_snapshot::{Picture, decode_png, encode_png};

use super::*;

const RED: &str = "snapshots/colors.mgs/bottom_0000.png";

/// A suite of `colors.mgs` and `sub/cube.mgs`, with its snapshots.
fn accepted() -> Folder {
    let folder = Folder::new().with("colors.mgs", THREE_COLORS).with("sub/cube.mgs", fixture("cube.mgs"));
    assert!(folder.succeeds("test . --update").out.ends_with("2 passed, 0 failed; 4 pictures, 4 updated\n"));
    folder
}

impl Folder {
    /// Saves a PNG again, as RGBA, with `bits` flipped in the blue of each of `places`.
    pub fn retouch(&self, name: &str, bits: u8, places: &[(u32, u32)]) {
        let old = decode_png(std::io::Cursor::new(self.read(name))).unwrap();
        let mut pixels = old.pixels().to_vec();
        places.iter().for_each(|(x, y)| pixels[(y * old.width() + x) as usize][2] ^= bits);
        let new = Picture::new(old.width(), old.height(), pixels).unwrap();
        fs::write(self.path(name), encode_png(&new).unwrap()).unwrap();
    }

    #[track_caller]
    fn fails(&self, arguments: &str, cause: &str) {
        let out = self.exits(1, arguments).out;
        assert!(out.contains(cause), "{out}");
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn cases(&self, arguments: &str) -> Vec<String> {
        let results = self.json(&format!("test . --json {arguments}"));
        results["cases"].as_array().unwrap().iter().map(|case| case["name"].as_str().unwrap().into()).collect()
    }
}

#[test]
fn missing_snapshots_fail_and_are_not_written() {
    let folder = Folder::new().with("colors.mgs", THREE_COLORS);
    folder.fails("test .", "FAILED  colors.mgs\n        bottom_0000.png: there is no snapshot\n");
    assert_eq!(folder.names_in("."), ["colors.mgs", "magpie-failures.html"]);
}

#[test]
fn one_bit_fails_until_it_is_accepted() {
    let folder = accepted();
    assert_eq!(folder.succeeds("test .").out, "2 passed, 0 failed; 4 pictures\n");
    assert_eq!(folder.names_in("sub/snapshots/cube.mgs"), ["top_0000.png"]);
    folder.retouch(RED, 1, &[(300, 7)]);
    folder.fails("test .", "bottom_0000.png: 1 pixel changed by 1, at (300, 7)");
    let page = folder.text("magpie-failures.html");
    assert_eq!(page.matches("<canvas class=").count(), 3);
    assert!(page.contains("colors.mgs <span class=\"position\">300 7</span> --screen bottom --frame 0"));
    let results: serde_json::Value = serde_json::from_str(&folder.exits(1, "test . --json").out).unwrap();
    let problem = &results["cases"][0]["problems"][0];
    assert_eq!((&problem["snapshot"], &problem["difference"]["bounds"]["x"]), (&RED.into(), &300.into()));
    assert!(folder.succeeds("test . --update").out.starts_with("updated colors.mgs (1 picture)\n2 passed"));
    assert!(!folder.path("magpie-failures.html").exists());
    folder.succeeds("test .");
}

#[test]
fn a_snapshot_that_was_saved_again_matches_and_is_left_alone() {
    let folder = accepted();
    let before = folder.read(RED);
    folder.retouch(RED, 0, &[]);
    folder.succeeds("test .");
    folder.succeeds("test . --update");
    assert!(folder.read(RED) != before);
}

#[test]
fn each_snapshot_of_a_repeated_picture_is_compared() {
    let folder = Folder::new().with("still.mgs", format!("{THREE_COLORS}end_frame\nend_frame\nend_frame\n"));
    folder.succeeds("test . --update");
    folder.retouch("snapshots/still.mgs/bottom_0003.png", 1, &[(0, 0)]);
    let out = folder.exits(1, "test .").out;
    assert!(out.contains("bottom_0003.png: 1 pixel") && out.matches(".png: ").count() == 1, "{out}");
}

#[test]
fn an_update_replaces_a_snapshot_and_never_writes_into_it() {
    let folder = accepted().with(RED, "damaged");
    fs::hard_link(folder.path(RED), folder.path("old")).unwrap();
    folder.fails("test .", "bottom_0000.png: this is not a whole PNG");
    folder.succeeds("test . --update");
    assert_eq!(folder.text("old"), "damaged");
    folder.succeeds("test .");
}

#[test]
fn a_broken_dump_fails_alone_and_keeps_its_snapshots() {
    let folder = accepted().with("colors.mgs", "show bottom nowhere").with("empty.CTF", "");
    let out = folder.exits(1, "test . --update --prune").out;
    assert!(out.contains("colors.mgs:1: ") && out.contains("the file is empty"), "{out}");
    assert!(out.ends_with("1 passed, 2 failed; 1 picture\n"), "{out}");
    assert_eq!(folder.names_in("snapshots/colors.mgs").len(), 3);
}

#[test]
fn a_dump_that_shows_nothing_fails() {
    Folder::new().with("fill.mgs", "fill 0x18000000 64 0").fails("test . --update", "there is nothing to compare");
}

#[test]
fn dumps_are_found_by_their_content_too() {
    let folder = accepted().with("README.txt", "Show these to nobody.\n").with(".hidden.mgs", "?");
    folder.succeeds("convert colors.mgs recording --to mgd");
    assert_eq!(folder.cases("--update"), ["colors.mgs", "recording", "sub/cube.mgs"]);
    folder.with("recording", "?").fails("test .", "FAILED  recording");
}

#[test]
fn a_damaged_list_fails_and_a_doubtful_file_is_named() {
    let folder =
        accepted().with("main.c", "int main(void) { return 0; }\n").with("README.md", "# Tests\n").with("empty", "");
    let out = folder.succeeds("test .").out;
    assert!(out.starts_with("skipped main.c: ") && out.contains("2 passed, 0 failed, 1 skipped"), "{out}");
    let cut = "u32 list[] = { 0x00000001, 0x000f0110, 0x00000001, 0x000f0111, 0x0000";
    folder.with("list.c", cut).fails("test .", "FAILED  list.c");
}

#[cfg(unix)]
#[test]
fn linked_folders_are_searched_and_broken_links_fail() {
    use std::os::unix::fs::symlink;

    let folder = accepted().with(".elsewhere/a.mgs", THREE_COLORS);
    symlink(".elsewhere", folder.path("linked")).unwrap();
    symlink("..", folder.path("sub/circle")).unwrap();
    assert_eq!(folder.cases("--update"), ["colors.mgs", "linked/a.mgs", "sub/cube.mgs"]);
    fs::remove_dir_all(folder.path(".elsewhere")).unwrap();
    folder.fails("test .", "FAILED  linked\n");
}

#[test]
fn a_build_is_a_case_or_stands_in_for_the_file_of_its_name() {
    let folder = Folder::new().with("build/game.mgs", THREE_COLORS);
    folder.succeeds("test suite --program build/game.mgs --update");
    assert_eq!(folder.names_in("suite/snapshots/game.mgs").len(), 3);
    let folder = folder.with("suite/magpie.toml", "[case.title]\nprogram = '../old/game.mgs'\nframes = [1]");
    folder.fails("test suite title", "old/game.mgs");
    folder.succeeds("test suite --program build/game.mgs --update --prune");
    assert_eq!(folder.names_in("suite/snapshots"), ["title"]);
    folder.refuses("test suite --program build/gone.3dsx", "there is no such file");
}

#[test]
fn a_suite_of_version_1_opens_whole() {
    let suite = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/version1.suite");
    let output = Folder::new().command("test").arg(suite).assert().success().get_output().clone();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert_eq!(printed, "skipped later.mgs: magpie.toml skips it\n3 passed, 0 failed, 1 skipped; 6 pictures\n");
}

#[test]
fn filters_and_shards_choose_cases() {
    let folder = accepted();
    assert_eq!(folder.cases("cube"), ["sub/cube.mgs"]);
    assert_eq!(folder.cases("sub/*.mgs c?lors"), ["colors.mgs", "sub/cube.mgs"]);
    let shards = [1, 2, 3].map(|part| folder.cases(&format!("--shard {part}/3")));
    assert_eq!(shards, [vec!["colors.mgs"], vec!["sub/cube.mgs"], vec![]]);
    folder.refuses("test . cube sphere", "no case's name holds `sphere`");
    ["0/2", "3/2", "2"].iter().for_each(|shard| folder.refuses(&format!("test . --shard {shard}"), "expected K/N"));
}

#[test]
fn an_empty_suite_is_an_error() {
    let folder = Folder::new().with("notes.txt", "No dumps yet.");
    folder.refuses("test .", "there are no dumps or scripts");
    folder.refuses("test notes.txt", "this is a file; name a folder");
    folder.refuses("test elsewhere", "there is no such folder");
    accepted().with("magpie.toml", "skip = true").refuses("test .", "skips every dump");
}

#[test]
fn junit_tells_failures_from_errors() {
    let folder = accepted().with("broken.mgs", "?");
    folder.retouch(RED, 1, &[(0, 0)]);
    folder.exits(1, "test . --junit results/junit.xml");
    let xml = folder.text("results/junit.xml");
    assert!(xml.contains(r#"<testsuite name="." tests="3" failures="1" errors="1""#), "{xml}");
    assert!(xml.contains(r#"<failure message="bottom_0000.png: 1 pixel changed by 1, at (0, 0)">"#), "{xml}");
    assert_eq!((xml.matches("<testcase ").count(), xml.matches("<error ").count()), (3, 1));
}

#[cfg(unix)]
#[test]
fn file_names_stay_text() {
    let name = "<b>&\"$x\u{1}.mgs";
    let folder = Folder::new().with(name, THREE_COLORS);
    folder.succeeds("test . --update");
    folder.retouch(&format!("snapshots/{name}/bottom_0000.png"), 1, &[(0, 0)]);
    folder.exits(1, "test . --junit junit.xml --page page.html");
    let (xml, page) = (folder.text("junit.xml"), folder.text("page.html"));
    assert!(xml.contains("name=\"&lt;b&gt;&amp;&quot;$x\u{FFFD}.mgs\""), "{xml}");
    assert!(!page.contains("<b>") && page.contains("magpie pixel &#39;./&#60;b&#62;&#38;&#34;$x"));
}
