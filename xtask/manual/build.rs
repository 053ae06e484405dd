//! Gathers the Rust snippets of the README and the manual as the comments of empty modules, which rustdoc compiles.
//!
//! Rustdoc cannot take the pages as they are: it would read their other code blocks as Rust, skip the body of a
//! `#[test]`, and refuse a `?` outside a function.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// Whether a line begins a block of Rust. A mark such as `ignore` after the language excuses nothing.
fn opens_rust(line: &str) -> bool {
    let marks = line.trim_start().strip_prefix("```").unwrap_or_default();
    matches!(marks.trim_start().split([',', ' ']).next(), Some("rust" | "rs"))
}

/// The text of each block that is marked as Rust, with the number of its first line.
fn snippets(page: &str) -> Vec<(usize, String)> {
    let (mut lines, mut found) = (page.lines().zip(1..), Vec::new());
    while let Some((_, number)) = lines.find(|(line, _)| opens_rust(line)) {
        let code = lines.by_ref().map(|(line, _)| line).take_while(|line| line.trim() != "```");
        found.push((number, code.filter(|line| line.trim() != "#[test]").collect::<Vec<_>>().join("\n")));
    }
    found
}

fn main() -> Result<(), Box<dyn Error>> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..");
    let mut pages = vec![root.join("README.md")];
    for entry in fs::read_dir(root.join("docs"))? {
        pages.push(entry?.path());
    }
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md"));
    pages.sort();
    println!("cargo::rerun-if-changed={}", root.join("docs").display());

    let mut module = String::new();
    for page in pages {
        println!("cargo::rerun-if-changed={}", page.display());
        let name = page.file_stem().unwrap_or_default().to_string_lossy().to_lowercase().replace(['-', '.', ' '], "_");
        for (line, code) in snippets(&fs::read_to_string(&page)?) {
            // A snippet that includes a file finds it among the tutorial's.
            let code = code.replace(
                "include_str!(\"",
                &format!("include_str!(r\"{}/", root.join("crates/magpie-gpu/tests").display()),
            );
            let test =
                format!("```no_run\nfn main() -> Result<(), Box<dyn std::error::Error>> {{\n{code}\nOk(())\n}}\n```");
            writeln!(module, "#[doc = {test:?}]\nmod {name}_line_{line} {{}}")?;
        }
    }
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("snippets.rs"), module)?)
}
