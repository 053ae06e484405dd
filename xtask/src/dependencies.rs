//! Checks that every dependency is used, and that its licence lets Magpie be shipped under MIT.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use spdx::{Expression, ParseMode};

use crate::cargo::{Metadata, Package, crate_name};

/// These ask for no more than a notice.
const PERMISSIVE: &[&str] = &[
    "0BSD",
    "Apache-2.0",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "BSL-1.0",
    "ISC",
    "MIT",
    "Unicode-3.0",
    "Unlicense",
    "Zlib",
];
/// Tools that only xtask runs. No code of theirs is shipped.
const TOOLS: &[&str] = &["cbindgen"];

pub fn run() -> Result<()> {
    let metadata = Metadata::read()?;
    let mut faults = Vec::new();
    for package in metadata.members() {
        faults.extend(unused(package)?.iter().map(|name| format!("{} does not use {name}", package.name)));
    }
    for Package { name, license, .. } in metadata.packages.iter().filter(|it| !TOOLS.contains(&it.name.as_str())) {
        let license = license.as_deref().unwrap_or("unknown");
        if !is_permissive(license) {
            faults.push(format!("the licence of {name} is {license}"));
        }
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    println!("Every dependency is used, and the licences of {} packages go with MIT", metadata.packages.len());
    Ok(())
}

fn is_permissive(license: &str) -> bool {
    Expression::parse_mode(license, ParseMode::LAX).is_ok_and(|expression| {
        expression.evaluate(|term| term.license.id().is_some_and(|id| PERMISSIVE.contains(&id.name)))
    })
}

/// The dependencies that the package's code never names. Only a development dependency counts outside `src`.
fn unused(package: &Package) -> Result<Vec<&str>> {
    let shipped = code_in(&package.manifest_path.with_file_name("src"))?;
    let all = code_in(&package.manifest_path.with_file_name(""))?;
    let unused = package.dependencies.iter().filter(|dependency| {
        !names_crate(if dependency.kind.is_some() { &all } else { &shipped }, &crate_name(&dependency.name))
    });
    Ok(unused.map(|dependency| dependency.name.as_str()).collect())
}

fn names_crate(code: &str, name: &str) -> bool {
    let is_word_start = |index: usize| !code[..index].ends_with(|last: char| last.is_alphanumeric() || last == '_');
    code.match_indices(&format!("{name}::")).any(|(index, _)| is_word_start(index))
}

/// All the Rust under `path`.
fn code_in(path: &Path) -> Result<String> {
    if path.is_dir() {
        return fs::read_dir(path)?.map(|entry| code_in(&entry?.path())).collect();
    }
    Ok(if path.extension().is_some_and(|ending| ending == "rs") { fs::read_to_string(path)? } else { String::new() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_licence_passes_if_some_choice_of_it_is_permissive() {
        for license in ["MIT/Apache-2.0", "MIT OR LGPL-2.1-or-later", "(MIT OR Apache-2.0) AND Unicode-3.0"] {
            assert!(is_permissive(license), "{license}");
        }
        for license in ["GPL-2.0-or-later", "MIT AND MPL-2.0", "unknown"] {
            assert!(!is_permissive(license), "{license}");
        }
    }

    #[test]
    fn only_a_whole_name_is_a_use() {
        assert!(names_crate("use png::Encoder;", "png"));
        assert!(!names_crate("use write_png::png;", "png"));
    }
}
