//! Magpie against what consoles and hardware documents say. `fixtures/hardware/README.md` describes the cases.

mod findings;
mod memory;
mod pixels;
mod timing;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde::Deserialize;
use serde::de::DeserializeOwned;

/// An entry of a folder's `index.json`, with the expectation that its kind of case has.
#[derive(Deserialize)]
struct Case<Expectation> {
    name: String,
    source: String,
    #[serde(flatten)]
    expected: Expectation,
    #[serde(skip)]
    folder: PathBuf,
}

impl<Expectation> Case<Expectation> {
    fn dump(&self) -> PathBuf {
        self.folder.join(format!("{}.ctf.gz", self.name))
    }
}

/// Judges every case of a folder, and then fails with all their faults and sources.
#[track_caller]
fn judge<Expectation: DeserializeOwned>(folder: &str, mut faults_of: impl FnMut(&Case<Expectation>) -> Vec<String>) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/hardware").join(folder);
    let cases: Vec<Case<Expectation>> = serde_json::from_slice(&fs::read(folder.join("index.json")).unwrap()).unwrap();
    assert!(!cases.is_empty());
    let mut report = String::new();
    for mut case in cases {
        case.folder.clone_from(&folder);
        for fault in faults_of(&case) {
            report += &format!("{}: {fault}\n    source: {}\n", case.name, case.source);
        }
    }
    assert!(report.is_empty(), "\n{report}");
}

/// Calls `magpie SUBCOMMAND DUMP OPTIONS…` in `folder`.
fn magpie(folder: &Path, subcommand: &str, dump: &Path, options: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_magpie"));
    command.current_dir(folder).arg(subcommand).arg(dump).args(options).output().unwrap()
}

/// Runs a dump, and gives the folder that holds what it wrote.
fn run(dump: &Path, options: &[&str]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let output = magpie(folder.path(), "run", dump, options);
    assert!(output.status.success(), "{}: {}", dump.display(), String::from_utf8_lossy(&output.stderr));
    folder
}

/// What `magpie SUBCOMMAND DUMP --json` prints.
fn json<Printed: DeserializeOwned>(subcommand: &str, dump: &Path) -> Printed {
    let output = magpie(Path::new("."), subcommand, dump, &["--json"]);
    serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|cause| panic!("{}: {cause}\n{}", dump.display(), String::from_utf8_lossy(&output.stderr)))
}
