use super::*;

/// A strip in each of the top corners. `{}` stands before the second.
const TWO_STRIPS: &str = "\
clear 0 0 0
triangular_strip {
  0 0 0
  16 0 0
  0 16 0
  16 16 0
}
{}
triangular_strip {
  380 0 0
  390 0 0
  380 20 0
  390 20 0
}
present top
end_frame
";

fn pair(a: &str, b: &str) -> Folder {
    Folder::new().with("a.mgs", a).with("b.mgs", b)
}

fn strips(between: &str) -> String {
    TWO_STRIPS.replace("{}", between)
}

#[track_caller]
fn assert_differs(a: &str, b: &str, expected: &[&str]) {
    let out = pair(a, b).exits(1, "diff a.mgs b.mgs").out;
    expected.iter().for_each(|text| assert!(out.contains(text), "`{text}` is not in:\n{out}"));
}

#[test]
fn a_dump_is_the_same_in_another_form() {
    let folder = Folder::new().with_fixture("cube.mgs");
    folder.succeeds("convert cube.mgs cube.ctf");
    assert_eq!(folder.succeeds("diff cube.mgs cube.ctf").out, "No draw differs.\nNo picture differs.\n");
    assert_eq!(folder.json("diff cube.mgs cube.ctf --json")["same"], true);
}

#[test]
fn the_first_draw_that_differs_has_its_registers() {
    let folder = pair(&strips(""), &strips("drawing_mode clear"));
    let out = folder.exits(1, "diff a.mgs b.mgs --out difference.png").out;
    assert!(out.starts_with("First draw that differs: draw 1 (frame 0"), "{out}");
    assert!(out.contains("  LOGIC_OP: 0x00000003 → 0x00000000\n    operation: copy → clear\n"), "{out}");
    assert!(out.contains("Frame 0, top: 200 pixels changed by up to 255, within 10×20 at (380, 0)"), "{out}");
    assert_eq!(folder.picture("difference.png").2[3 * 380..][..3], [255, 0, 64]);
    let verdict: serde_json::Value = serde_json::from_str(&folder.exits(1, "diff a.mgs b.mgs --json").out).unwrap();
    assert_eq!(verdict["first_draw"]["b"]["draw"], 1);
    assert_eq!(verdict["first_draw"]["registers"][0]["name"], "LOGIC_OP");
    assert_eq!(verdict["pictures"][0]["difference"]["pixels"], 200);
}

#[test]
fn vertices_uniforms_and_clears_are_told_apart() {
    assert_differs(&strips(""), &strips("").replace("390 20", "391 20"), &["draw 1", "vertices: first at vertex 3"]);
    assert_differs(&strips(""), &strips("").replace("clear 0", "clear 1"), &["draw 0", "Its state is the same"]);
    let cube = String::from_utf8(fixture("cube.mgs")).unwrap();
    let uniform =
        "list {\nVSH_FLOATUNIFORM_CONFIG index=90 float32\nVSH_FLOATUNIFORM_DATA0 vec32 1 2 3 4\nFINALIZE 1\n}\n";
    let changed = cube.replacen('\n', &format!("\n{uniform}"), 1);
    assert_differs(
        &cube,
        &changed,
        &["uniform c90: [0.0, 0.0, 0.0, 0.0] → [1.0, 2.0, 3.0, 4.0]", "No picture differs"],
    );
}

#[test]
fn a_harmless_difference_does_not_hide_the_draw_that_shows() {
    let changed = format!("drawing_mode or\n{}", strips("drawing_mode clear"));
    assert_differs(&strips(""), &changed, &["First draw that differs: draw 0", "whose pixels differ: draw 1"]);
}

#[test]
fn extra_draws_and_frames_are_differences() {
    let one_strip = format!("{}present top\nend_frame\n", TWO_STRIPS.split("{}").next().unwrap());
    assert_differs(&one_strip, &strips(""), &["of B, where A's frame has ended", "1 picture differs"]);
    assert_differs(&strips("").repeat(3), &strips(""), &["The number of frames differs: 3 → 1", "No draw differs"]);
    pair(&strips("").repeat(3), &strips("")).succeeds("diff a.mgs b.mgs --frames 0");
    assert_differs(THREE_COLORS, &strips(""), &["top: only B shows it", "bottom: only A shows it"]);
}

#[test]
fn a_picture_that_an_earlier_frame_drew_leads_to_that_draw() {
    let folder = pair(&(strips("") + "end_frame\n"), &(strips("drawing_mode clear") + "end_frame\n"));
    let out = folder.exits(1, "diff a.mgs b.mgs --frames 1").out;
    assert!(out.contains("but an earlier one differs: draw 1 (frame 0") && out.contains("copy → clear"), "{out}");
    assert_differs(THREE_COLORS, &THREE_COLORS.replace("0x00ff00ff", "0"), &["look at fills", "1 picture differs"]);
}

#[test]
fn a_hang_on_one_side_is_a_difference() {
    let hangs = format!("list {{\n  FRAMEBUFFER_INVALIDATE start\n  FINALIZE 0\n}}\n{THREE_COLORS}");
    assert_differs(THREE_COLORS, &hangs, &["B would hang a console", "[missing-finalize]", "No picture differs"]);
    pair(&hangs, &hangs).succeeds("diff a.mgs b.mgs");
}

#[test]
fn programs_get_the_keys_and_compare_with_their_recordings() {
    let folder = Folder::new().with("input.3dsx", fixture("programs/input.3dsx"));
    folder.succeeds("convert input.3dsx pressed.mgd --keys A@2..5 --frames ..6");
    folder.succeeds("diff input.3dsx pressed.mgd --keys A@2..5 --frames ..6");
    assert!(folder.exits(1, "diff input.3dsx pressed.mgd --frames ..6").out.contains("Frame 3, top: 96000 pixels"));
}

#[test]
fn an_earlier_difference_picture_does_not_outlive_the_difference() {
    let folder = pair(&strips(""), &strips("drawing_mode clear"));
    folder.exits(1, "diff a.mgs b.mgs --out difference.png");
    folder.succeeds("diff a.mgs a.mgs --out difference.png");
    assert!(!folder.path("difference.png").exists());
}

#[test]
fn pictures_are_compared_by_their_pixels() {
    let folder = Folder::new().with("colors.mgs", THREE_COLORS);
    folder.succeeds("run colors.mgs --out a");
    let red = folder.read("a/bottom_0000.png");
    let folder = folder.with("b.png", red);
    folder.retouch("b.png", 0, &[]);
    assert_eq!(folder.succeeds("diff a/bottom_0000.png b.png").out, "The pictures are the same.\n");
    folder.retouch("b.png", 2, &[(3, 4), (5, 9)]);
    assert_eq!(
        folder.exits(1, "diff a/bottom_0000.png b.png").out,
        "2 pixels changed by up to 2, within 3×6 at (3, 4)\n"
    );
    folder.succeeds("diff a/bottom_0000.png b.png --tolerance 2");
    folder.refuses("diff colors.mgs b.png", "b.png is a PNG and colors.mgs is not");
    folder.refuses("diff b.png b.png --frames 3", "these are PNGs");
    folder.refuses("diff b.png c.png", "cannot read c.png");
}

#[test]
fn a_broken_dump_is_refused_by_name() {
    let folder = pair(&THREE_COLORS.repeat(5), &format!("{THREE_COLORS}nonsense\n"));
    folder.refuses("diff a.mgs b.mgs", "b.mgs:10: ");
    folder.refuses("diff c.mgs a.mgs", "c.mgs: ");
}
