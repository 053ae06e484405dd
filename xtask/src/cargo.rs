//! Runs Cargo and other programs, and reads what Cargo knows of the workspace.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use crate::generated::in_repository;

/// Cargo, at the top of the repository.
pub fn command() -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(in_repository(""));
    cargo
}

/// What a program prints, if it succeeds. Its errors go to ours.
pub fn output_of(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot run {name}"))?;
    ensure!(output.status.success(), "{name} failed ({})", output.status);
    Ok(String::from_utf8(output.stdout)?)
}

/// Runs a `cargo build`, and gives the place of the file that it made with this name.
pub fn built_file(build: &mut Command, name: &str) -> Result<PathBuf> {
    let messages = output_of(build.arg("--message-format=json-render-diagnostics"))?;
    let messages: Vec<Value> = messages.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    let files = messages.iter().filter_map(|message| message["filenames"].as_array()).flatten();
    let file = files.filter_map(Value::as_str).map(Path::new).find(|file| file.ends_with(name));
    file.map(Path::to_owned).with_context(|| format!("cargo built no {name}"))
}

/// Builds the `magpie` binary, and gives its place.
pub fn build_magpie(profile: &str) -> Result<PathBuf> {
    let name = format!("magpie{}", std::env::consts::EXE_SUFFIX);
    built_file(command().args(["build", "--locked", "--package", "magpie-cli", "--profile", profile]), &name)
}

#[derive(Deserialize)]
pub struct Metadata {
    /// Ours, and all that they depend on.
    pub packages: Vec<Package>,
    pub target_directory: PathBuf,
}

#[derive(Deserialize)]
pub struct Package {
    pub name: String,
    pub license: Option<String>,
    pub manifest_path: PathBuf,
    pub dependencies: Vec<Dependency>,
    source: Option<String>,
    publish: Option<Vec<String>>,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
pub struct Dependency {
    pub name: String,
    /// `dev` or `build`, unless it is an ordinary one.
    pub kind: Option<String>,
}

#[derive(Deserialize)]
struct Target {
    kind: Vec<String>,
}

impl Metadata {
    pub fn read() -> Result<Self> {
        let json = output_of(command().args(["metadata", "--locked", "--all-features", "--format-version=1"]))?;
        Ok(serde_json::from_str(&json)?)
    }

    pub fn members(&self) -> impl Iterator<Item = &Package> {
        self.packages.iter().filter(|package| package.source.is_none())
    }
}

impl Package {
    /// Whether users' Rust code can depend on it.
    pub fn is_published_library(&self) -> bool {
        self.publish.is_none() && self.targets.iter().any(|target| target.kind == ["lib"])
    }
}

/// What Rust code calls a package.
pub fn crate_name(package: &str) -> String {
    package.replace('-', "_")
}
