//! Has Cargo build a library, and learns from it where the files are and what they link to.

use std::env::consts::DLL_EXTENSION;
use std::path::PathBuf;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::Library;
use crate::cargo;

/// The number in a shared library's name. It changes only if old programs can no longer use the library.
const ABI_VERSION: u32 = 0;
const IS_APPLE: bool = cfg!(target_vendor = "apple");

impl Library {
    /// What follows `-l`.
    pub(super) fn stem(&self) -> String {
        self.name.replace('-', "_")
    }

    pub(super) fn archive_name(&self) -> String {
        format!("lib{}.a", self.stem())
    }

    /// The name that a linker looks for.
    pub(super) fn link_name(&self) -> String {
        format!("lib{}.{DLL_EXTENSION}", self.stem())
    }

    /// The name that a program looks for when it starts.
    pub(super) fn versioned_name(&self) -> String {
        if IS_APPLE {
            format!("lib{}.{ABI_VERSION}.{DLL_EXTENSION}", self.stem())
        } else {
            format!("{}.{ABI_VERSION}", self.link_name())
        }
    }
}

pub(super) struct Built {
    pub library: &'static Library,
    pub archive: PathBuf,
    pub shared: PathBuf,
    /// The linker's flags for the system libraries that the archive needs.
    pub system_libraries: String,
}

pub(super) fn run(library: &'static Library, profile: &str) -> Result<Built> {
    ensure!(cfg!(unix), "this task needs a Unix: here, take the files of `cargo build -p {}`", library.package);
    let naming = if IS_APPLE { "-install_name,@rpath/" } else { "-soname," };
    let output = cargo::command()
        .args(["rustc", "--lib", "--message-format=json", "--package", library.package, "--profile", profile, "--"])
        .args(["--print=native-static-libs", &format!("-Clink-arg=-Wl,{naming}{}", library.versioned_name())])
        .stderr(Stdio::inherit())
        .output()
        .context("cannot run cargo")?;
    let lines: Vec<Value> =
        serde_json::Deserializer::from_slice(&output.stdout).into_iter().collect::<Result<_, _>>()?;
    let texts = |field| lines.iter().filter_map(move |line| line["message"][field].as_str());
    ensure!(output.status.success(), "cannot build {}\n{}", library.package, texts("rendered").collect::<String>());
    let file = |name: String| {
        let files = lines.iter().filter_map(|line| line["filenames"].as_array()).flatten().filter_map(Value::as_str);
        files.map(PathBuf::from).find(|file| file.ends_with(&name)).with_context(|| format!("cargo built no {name}"))
    };
    let system_libraries = texts("message").find_map(|text| text.strip_prefix("native-static-libs: "));
    Ok(Built {
        library,
        archive: file(library.archive_name())?,
        shared: file(library.link_name())?,
        system_libraries: system_libraries.context("rustc did not name the system's libraries")?.to_owned(),
    })
}
