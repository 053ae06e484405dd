//! The flags and the JSON fields that scripts rely on. A snapshot here may gain lines, and must lose no flag or field.
//!
//! Update them with `INSTA_UPDATE=always cargo test -p magpie-cli interface`.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use crate::{Folder, fixture};

/// A subcommand has several runs, to fill its arrays and its optional objects.
const JSON_RUNS: &[&str] = &[
    "bench cube.mgs --repeat 1",
    "check cube.mgs broken.mgs",
    "diff cube.mgs cube.mgs",
    "diff cube.mgs hills.mgs",
    "diff cube.mgs version1.mgd",
    "diff cube/top_0000.png hills/top_0000.png",
    "disasm cube.mgs",
    "disasm version1.mgd",
    "info cube.mgs",
    "info version1.mgd",
    "pixel cube.mgs 170 100",
    "pixel cube.mgs 0 0",
    "pixel hills.mgs 60 200",
    "profile cube.mgs",
    "profile broken.mgs",
    "test suite",
    "why cube.mgs",
    "why broken.mgs",
];

/// The subcommands that `--help` lists.
pub fn subcommands() -> Vec<String> {
    let help = Folder::new().succeeds("--help").out;
    let rows = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = rows.map_while(|row| row.split_whitespace().next());
    names.filter(|name| *name != "help").map(String::from).collect()
}

fn help(subcommand: &str) -> String {
    Folder::new().succeeds(&format!("{subcommand} --help")).out
}

#[test]
fn help_stays() {
    insta::assert_snapshot!("help", Folder::new().succeeds("--help").out);
    for name in subcommands().iter().map(String::as_str).chain(["completions", "manual"]) {
        insta::assert_snapshot!(format!("help_{name}"), help(name));
    }
}

#[test]
fn json_shapes_stay() {
    let folder = samples();
    for name in subcommands().iter().filter(|name| help(name).contains("--json")) {
        let mut shape = BTreeSet::new();
        for run in JSON_RUNS.iter().filter(|run| run.split(' ').next() == Some(name)) {
            let output = folder.command(&format!("{run} --json")).output().unwrap();
            let value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{run}: {output:?}"));
            describe("$", &value, &mut shape);
        }
        assert!(!shape.is_empty(), "JSON_RUNS has no run of {name}");
        insta::assert_snapshot!(format!("json_{name}"), Vec::from_iter(shape).join("\n"));
    }
}

/// Dumps, pictures, and a suite with a case that passes, one that fails, one that is new, one skipped and one gone.
fn samples() -> Folder {
    let folder = Folder::new();
    fs::create_dir(folder.path("suite")).unwrap();
    let folder = ["passes", "fails", "gone"]
        .iter()
        .fold(folder, |folder, name| folder.with(&format!("suite/{name}.mgs"), fixture("cube.mgs")));
    folder.succeeds("test suite --update");
    fs::rename(folder.path("suite/gone.mgs"), folder.path("suite/new.mgs")).unwrap();
    let folder = folder.with("suite/fails.mgs", fixture("broken.mgs")).with("suite/skipped.mgs", "");
    let folder = folder.with("suite/magpie.toml", "case.'skipped.mgs'.skip = true");
    let folder = ["broken.mgs", "cube.mgs", "hills.mgs", "version1.mgd"].into_iter().fold(folder, Folder::with_fixture);
    folder.succeeds("run cube.mgs --out cube");
    folder.succeeds("run hills.mgs --out hills");
    folder
}

/// Adds a line with the path and the type of `value`, and of all that it holds.
fn describe(path: &str, value: &Value, shape: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "float",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(items) => {
            items.iter().for_each(|item| describe(&format!("{path}[]"), item, shape));
            "array"
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| describe(&format!("{path}.{name}"), field, shape));
            "object"
        }
    };
    shape.insert(format!("{path} {kind}"));
}
