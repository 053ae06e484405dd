use magpie_snapshot::{Picture, decode_png, encode_png};

use super::*;

const RED: &str = "snapshots/colors.mgs/bottom_0000.png";

/// A suite of `colors.mgs` and `sub/cube.mgs`, with its snapshots.
fn accepted() -> Folder {
    let folder = Folder::new().with("colors.mgs", THREE_COLORS);
    fs::create_dir(folder.path("sub")).unwrap();
    let folder = folder.with("sub/cube.mgs", fixture("cube.mgs"));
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
    assert_eq!(page.matches("data:image/png;base64,").count(), 3);
    assert!(page.contains("colors.mgs 300 7 --screen bottom --frame 0"));
    let results: serde_json::Value = serde_json::from_str(&folder.exits(1, "test . --json").out).unwrap();
    let problem = &results["cases"][0]["problems"][0];
    assert_eq!((&problem["snapshot"], &problem["difference"]["bounds"]["x"]), (&RED.into(), &300.into()));
    assert!(folder.succeeds("test . --update").out.starts_with("updated colors.mgs (1 picture)\n2 passed"));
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
fn stale_snapshots_are_listed_and_can_be_pruned() {
    let folder = accepted().with("magpie.toml", "frames = '..2'").with("snapshots/colors.mgs/notes.png", "mine");
    fs::remove_file(folder.path("sub/cube.mgs")).unwrap();
    let stale = ["snapshots/colors.mgs/bottom_0002.png", "sub/snapshots/cube.mgs/top_0000.png"];
    assert!(
        folder.succeeds("test . --update").out.starts_with(&format!("stale   {}\nstale   {}\n", stale[0], stale[1]))
    );
    assert_eq!(folder.json("test . colors --json")["stale"], serde_json::json!(stale[..1]));
    folder.succeeds("test . --prune");
    assert_eq!(folder.names_in("snapshots/colors.mgs"), ["bottom_0000.png", "bottom_0001.png", "notes.png"]);
    assert!(folder.names_in("sub/snapshots").is_empty());
}

#[test]
fn dumps_are_found_by_their_content_too() {
    let folder = accepted().with("README.txt", "Show these to nobody.\n").with(".hidden.mgs", "?");
    folder.succeeds("convert colors.mgs recording --to mgd");
    assert_eq!(folder.cases("--update"), ["colors.mgs", "recording", "sub/cube.mgs"]);
    folder.with("recording", "?").fails("test .", "FAILED  recording");
}

#[test]
fn filters_and_shards_choose_cases() {
    let folder = accepted();
    assert_eq!(folder.cases("cube"), ["sub/cube.mgs"]);
    assert_eq!(folder.cases("sub/*.mgs c?lors"), ["colors.mgs", "sub/cube.mgs"]);
    let shards = [1, 2, 3].map(|part| folder.cases(&format!("--shard {part}/3")));
    assert_eq!(shards, [vec!["colors.mgs"], vec!["sub/cube.mgs"], vec![]]);
    folder.refuses("test . sphere", "no dump's name holds `sphere`");
    ["0/2", "3/2", "2"].iter().for_each(|shard| folder.refuses(&format!("test . --shard {shard}"), "expected K/N"));
}

#[test]
fn an_empty_suite_is_an_error() {
    let folder = Folder::new().with("notes.txt", "No dumps yet.");
    folder.refuses("test .", "there are no dumps or scripts");
    folder.refuses("test elsewhere", "there is no such folder");
    accepted().with("magpie.toml", "skip = true").refuses("test .", "skips every dump");
}

#[test]
fn tolerances_come_from_the_last_table_that_applies() {
    let mut folder = accepted();
    folder.retouch(RED, 2, &[(10, 10), (11, 10)]);
    for (status, settings) in [
        (0, "tolerance.channel = 2"),
        (1, "tolerance = { channel = 1, pixels = 1 }"),
        (0, "[case.'col*']\ntolerance.pixels = 2"),
        (1, "[case.'sub/*']\ntolerance.pixels = 2"),
        (1, "[case.'colors.mgs']\ntolerance.pixels = 2\n[case.'*']\ntolerance = {}"),
        (0, "[case.'colors.mgs']\nskip = true"),
        (0, "\u{FEFF}[[ignore]]\r\nx = 10\r\ny = 10\r\nwidth = 2\r\nheight = 1\r\n"),
        (0, "ignore = [{ x = 10, y = 10, width = 2, height = 1, screen = 'Bottom' }]"),
        (1, "ignore = [{ x = 10, y = 10, width = 2, height = 1, screen = 'top' }]"),
    ] {
        folder = folder.with("magpie.toml", settings);
        assert!(!folder.exits(status, "test . colors cube").out.contains("stale"), "{settings}");
    }
}

#[test]
fn buffers_have_snapshots_on_request() {
    let folder = accepted().with("magpie.toml", "buffers = ['depth', 'stencil']");
    folder.succeeds("test . --update");
    assert_eq!(folder.names_in("sub/snapshots/cube.mgs"), ["depth_0000.png", "stencil_0000.png", "top_0000.png"]);
}

#[test]
fn denied_findings_fail_even_an_update() {
    let mistake = magpie_emu::Code::FillOutsideVram.example();
    let folder = accepted().with("colors.mgs", format!("{mistake}\n{THREE_COLORS}"));
    folder.succeeds("test .");
    let folder = folder.with("magpie.toml", "deny = ['fill-outside-vram']");
    folder.fails("test . --update", "[fill-outside-vram]");
    let folder = folder.with("magpie.toml", "deny = ['error', 'warning']");
    folder.fails("test . colors", "[fill-outside-vram]");
    folder.with("magpie.toml", "deny = ['error', 'warning']\nallow = ['fill-outside-vram']").succeeds("test . colors");
}

#[test]
fn a_frame_over_the_budget_fails() {
    let folder = accepted().with("magpie.toml", "budget_ms = 16");
    folder.succeeds("test .");
    folder.with("magpie.toml", "budget_ms = 0.01").fails("test .", " ms, over the budget of 0.01 ms");
}

#[test]
fn mistakes_in_the_settings_are_errors() {
    for (settings, cause) in [
        ("\nbudget = 3", "unknown field `budget`"),
        ("[tolerance]\nchanel = 1", "unknown field `chanel`"),
        ("[case.'colors.mgs']\nframe = '1'", "unknown field `frame`"),
        ("tolerance = 1", "{ channel = 1, pixels = 20 }"),
        ("tolerance.channel = 256", "line 1"),
        ("frames = 2", "frames in quotes"),
        ("frames = '2..2'", "this holds no frame"),
        ("deny = ['hangs']", "no finding is called `hangs`"),
        ("budget_ms = nan", "expected milliseconds above 0"),
        ("\n[case.colors]\nskip = true", "line 2: `colors` matches no dump"),
        ("[case.'*'.case.'*']", "a case cannot hold other cases"),
    ] {
        Folder::new().with("colors.mgs", THREE_COLORS).with("magpie.toml", settings).refuses("test .", cause);
    }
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
