use serde_json::{Value, json};

use super::*;

const WARNING: &str = "list {\n  FINALIZE 0x12345678\n  FRAMEBUFFER_FLUSH start\n}\n";

fn findings(folder: &Folder, status: i32, arguments: &str) -> Value {
    let printed = folder.exits(status, &format!("check --json {arguments}")).out;
    serde_json::from_str::<Value>(&printed).unwrap()["findings"].take()
}

#[test]
fn each_mistake_is_printed_with_its_line() {
    let printed = Folder::new().with_fixture("broken.mgs").exits(1, "check broken.mgs").out;
    let heads: Vec<_> = printed.lines().filter(|line| !line.is_empty() && !line.starts_with("   =")).collect();
    assert_eq!(
        heads,
        [
            "error[output-not-written]: o1.w is not written before `end`",
            "  --> broken.mgs:46, frame 0, word 72, draw 0",
            "error[missing-finalize]: this list never signals that it is done: word 76 writes 0 to FINALIZE",
            "  --> broken.mgs:48, frame 0, word 76",
            "Found 2 errors in 1 file",
        ]
    );
}

#[test]
fn json_names_the_instruction_or_the_register() {
    let found = findings(&Folder::new().with_fixture("broken.mgs"), 1, "broken.mgs");
    let fields =
        |index: usize| json!(["code", "hangs", "register", "shader", "instruction"].map(|name| &found[index][name]));
    assert_eq!(fields(0), json!(["output-not-written", true, null, "vertex", 2]));
    assert_eq!(fields(1), json!(["missing-finalize", true, "FINALIZE", null, null]));
}

#[test]
fn a_loaded_list_keeps_its_lines() {
    let script =
        "load 0x20000000 list {\n  FOG_COLOR 1\n  FOG_COLOR 0\n  FINALIZE 0x12345678\n}\nrun_list 0x20000000 24\n";
    let found = findings(&Folder::new().with("odd.mgs", script), 1, "odd.mgs");
    assert_eq!(
        json!([found[0]["code"], found[0]["line"], found[0]["list"]]),
        json!(["finalize-dropped", 4, 0x2000_0000])
    );
}

#[test]
fn allow_and_deny_decide_the_status() {
    let folder = Folder::new().with("late.mgs", WARNING).with_fixture("broken.mgs");
    assert_eq!(findings(&folder, 0, "late.mgs --deny empty-draw")[0]["severity"], "warning");
    assert_eq!(findings(&folder, 1, "late.mgs --deny commands-after-finalize")[0]["severity"], "error");
    assert_eq!(findings(&folder, 1, "late.mgs --deny warnings")[0]["severity"], "error");
    assert_eq!(findings(&folder, 0, "late.mgs --deny warnings --allow commands-after-finalize"), json!([]));
    assert_eq!(findings(&folder, 0, "broken.mgs --allow missing-finalize,output-not-written"), json!([]));
    folder.refuses("check late.mgs --allow late", "no finding is called `late`");
}

#[test]
fn an_unusable_file_hides_no_finding() {
    let folder = Folder::new().with("late.mgs", WARNING).with("cut.mgs", format!("{WARNING}nonsense\n"));
    let found = findings(&folder, 2, "missing.ctf cut.mgs late.mgs");
    assert_eq!(json!([found[0]["file"], found[1]["file"]]), json!(["cut.mgs", "late.mgs"]));
}

#[test]
fn the_sound_fixtures_raise_nothing() {
    let folder = Folder::new().with_fixture("cube.mgs").with_fixture("strip.mgs");
    assert_eq!(folder.succeeds("check cube.mgs strip.mgs").out, "Found no mistakes in 2 files\n");
}

#[test]
fn explain_gives_one_rule_or_lists_them_all() {
    let folder = Folder::new();
    let explanation = folder.succeeds("explain two-inputs").out;
    assert!(explanation.contains("    add r0, v0, v1\n") && explanation.contains("picasso issue 6"), "{explanation}");
    assert_eq!(folder.succeeds("explain").out.lines().count(), magpie_emu::Code::ALL.len());
    folder.refuses("explain three-inputs", "`magpie explain` lists the codes");
}
