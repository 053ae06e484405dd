//! Lists the public items of each library, so that a change to them shows in a diff.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use cargo_metadata::{Package, Target};

use crate::cargo;
use crate::generated::Mode;

/// Lines that say nothing new: marker traits that follow from the compiler's version, and derived traits' methods.
const NOISE: &[&str] = &[
    "core::marker::Freeze for ",
    "core::marker::StructuralPartialEq for ",
    "core::marker::Unpin for ",
    "core::marker::UnsafeUnpin for ",
    "UnwindSafe for ",
    "::clone(&self)",
    "::cmp(&self",
    "::eq(&self",
    "::fmt(&self",
    "::hash<__H",
    "::partial_cmp(&self",
];

pub fn run(mode: &Mode) -> Result<()> {
    let metadata = cargo::metadata()?;
    let libraries = metadata.packages.iter().filter(|package| is_published_library(package));
    let names: Vec<&str> = libraries.map(|package| package.name.as_str()).collect();
    let mut rustdoc = cargo::command();
    rustdoc.args(["doc", "--locked", "--no-deps", "--lib"]).args(names.iter().flat_map(|name| ["--package", name]));
    // Only these crates may use unstable options, so nothing else is built again.
    rustdoc.env("RUSTC_BOOTSTRAP", names.iter().map(|name| crate_name(name)).collect::<Vec<_>>().join(","));
    cargo::output_of(rustdoc.env("RUSTDOCFLAGS", "-Zunstable-options --output-format=json"))?;
    names.iter().try_for_each(|name| {
        let json = metadata.target_directory.join("doc").join(crate_name(name)).with_extension("json");
        mode.update(&format!("api/{name}.txt"), &listing(json.as_std_path())?)
    })
}

/// Whether users' Rust code can depend on it.
fn is_published_library(package: &Package) -> bool {
    package.publish.is_none() && package.targets.iter().any(Target::is_lib)
}

/// What Rust code calls a package.
fn crate_name(package: &str) -> String {
    package.replace('-', "_")
}

fn listing(json: &Path) -> Result<String> {
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build();
    let api = api.context("cannot read rustdoc's JSON: xtask's public-api may not suit this version of Rust")?;
    let mut seen = BTreeSet::new();
    let lines = api.items().map(|item| format!("{item}\n"));
    Ok(lines.filter(|line| !NOISE.iter().any(|noise| line.contains(noise)) && seen.insert(line.clone())).collect())
}
