//! Has Cargo build a library, and learns from it where the files are and what they link to.

use std::env::consts::DLL_EXTENSION;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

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
    let mut rustc = cargo::build("rustc", library.package, profile);
    let link = format!("-Clink-arg=-Wl,{naming}{}", library.versioned_name());
    let messages = cargo::messages_of(rustc.args(["--lib", "--", "--print=native-static-libs", &link]))?;
    let system_libraries = cargo::diagnostics(&messages).find_map(|it| it.message.strip_prefix("native-static-libs: "));
    Ok(Built {
        library,
        archive: cargo::built_file(&messages, &library.archive_name())?,
        shared: cargo::built_file(&messages, &library.link_name())?,
        system_libraries: system_libraries.context("rustc did not name the system's libraries")?.to_owned(),
    })
}
