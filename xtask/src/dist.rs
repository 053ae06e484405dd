//! The archive of a release, for this machine's system and CPU.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::cargo::{self, output_of};
use crate::generated::in_repository;
use crate::install;

/// Where each shell looks, under a prefix.
const COMPLETIONS: [(&str, &str); 3] = [
    ("bash", "share/bash-completion/completions/magpie"),
    ("fish", "share/fish/vendor_completions.d/magpie.fish"),
    ("zsh", "share/zsh/site-functions/_magpie"),
];

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder for the archive [default: target/dist]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The Cargo profile to build with
    #[arg(long, value_name = "NAME", default_value = "release")]
    profile: String,
}

pub fn run(Arguments { out, profile }: &Arguments) -> Result<()> {
    let out = out.clone().unwrap_or_else(|| in_repository("target/dist"));
    let staging = fs::create_dir_all(&out).and_then(|()| tempfile::tempdir_in(&out));
    let staging = staging.with_context(|| format!("cannot write in {}", out.display()))?;
    let name = format!("magpie-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    stage(&staging.path().join(&name), profile)?;
    let file = format!("{name}.tar.gz");
    output_of(Command::new("tar").current_dir(&staging).args(["-czf", &file, &name]))?;
    let archive = out.join(&file);
    fs::rename(staging.path().join(&file), &archive).with_context(|| format!("cannot write {}", archive.display()))?;
    println!("wrote {}", archive.display());
    Ok(())
}

/// Lays everything out as under `/usr/local`. Only a Unix gets the C libraries.
fn stage(prefix: &Path, profile: &str) -> Result<()> {
    if cfg!(unix) {
        install::libraries(prefix, profile, None)?;
    }
    let magpie = cargo::build_magpie(profile)?;
    install::copy(&magpie, &prefix.join(format!("bin/magpie{EXE_SUFFIX}")))?;
    for (shell, path) in COMPLETIONS {
        install::write(&prefix.join(path), &output_of(Command::new(&magpie).args(["completions", shell]))?)?;
    }
    output_of(Command::new(&magpie).arg("manual").arg(prefix.join("share/man/man1")))?;
    install::copy(&in_repository("integrations"), &prefix.join("share/magpie"))?;
    // The binary holds the system font, whose licence must go with it.
    for name in ["NOTICE", "LICENSE-APACHE"] {
        let notice = in_repository("crates/magpie-system/src/font").join(name);
        install::copy(&notice, &prefix.join("share/doc/magpie/font").join(name))?;
    }
    ["CHANGELOG.md", "LICENSE", "README.md", "docs", "fixtures"]
        .iter()
        .try_for_each(|name| install::copy(&in_repository(name), &prefix.join("share/doc/magpie").join(name)))
}
