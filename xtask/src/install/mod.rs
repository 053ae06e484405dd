//! Builds the C libraries, and installs them with their headers, pkg-config files and a CMake package.

mod build;
mod packages;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;

use self::build::Built;
use crate::generated::in_repository;

/// A crate that is installed as a static and a shared library, with whatever its `include` and `cmake` folders hold.
struct Library {
    package: &'static str,
    /// What pkg-config and CMake call it. Its files have `_` for each `-`.
    name: &'static str,
    description: &'static str,
}

const LIBRARIES: &[Library] = &[
    Library { package: "magpie-capi", name: "magpie", description: "An emulator of the Nintendo 3DS GPU" },
    Library { package: "magpie-host", name: "magpie-host", description: "Runs libctru and citro3d programs on a PC" },
];

#[derive(clap::Args)]
pub struct Arguments {
    /// Where `lib` and `include` go. The folder may be moved afterwards
    #[arg(long, value_name = "DIR")]
    prefix: PathBuf,
    /// The Cargo profile to build with: `dev` builds sooner and runs slower
    #[arg(long, value_name = "NAME", default_value = "release")]
    profile: String,
    /// Install only this library [default: all]
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(LIBRARIES.iter().map(|it| it.name)))]
    only: Option<String>,
}

pub fn run(Arguments { prefix, profile, only }: &Arguments) -> Result<()> {
    libraries(prefix, profile, only.as_deref())
}

/// Installs every library, or `only` the one of that name.
pub fn libraries(prefix: &Path, profile: &str, only: Option<&str>) -> Result<()> {
    let libraries = LIBRARIES.iter().filter(|library| only.is_none_or(|name| name == library.name));
    let all_built: Vec<_> = libraries.map(|library| build::run(library, profile)).collect::<Result<_>>()?;
    for built in &all_built {
        install(built, prefix)?;
    }
    // CMake refuses a target whose include folder is missing.
    fs::create_dir_all(prefix.join("include"))?;
    let cmake = prefix.join("lib/cmake/Magpie");
    write(&cmake.join("MagpieConfig.cmake"), packages::CMAKE_CONFIG)?;
    write(&cmake.join("MagpieConfigVersion.cmake"), &packages::cmake_version())?;
    copy(&in_repository("LICENSE"), &prefix.join("share/doc/magpie/LICENSE"))
}

fn install(built: &Built, prefix: &Path) -> Result<()> {
    let (lib, name) = (prefix.join("lib"), built.library.name);
    copy(&built.archive, &lib.join(built.library.archive_name()))?;
    copy(&built.shared, &lib.join(built.library.versioned_name()))?;
    #[cfg(unix)]
    place(&lib.join(built.library.link_name()), |draft| {
        std::os::unix::fs::symlink(built.library.versioned_name(), draft)
    })?;
    let headers = in_repository("crates").join(built.library.package).join("include");
    if headers.exists() {
        copy(&headers, &prefix.join("include"))?;
    }
    let functions = in_repository("crates").join(built.library.package).join("cmake");
    if functions.exists() {
        copy(&functions, &lib.join("cmake/Magpie"))?;
    }
    write(&lib.join(format!("pkgconfig/{name}.pc")), &packages::pkg_config(built))?;
    write(&lib.join(format!("cmake/Magpie/{name}-targets.cmake")), &packages::cmake_targets(built))
}

/// Copies a file, or a folder with all that it holds.
pub fn copy(source: &Path, target: &Path) -> Result<()> {
    if !source.is_dir() {
        return place(target, |draft| fs::copy(source, draft).map(drop));
    }
    for entry in fs::read_dir(source)? {
        let entry = entry?;
        copy(&entry.path(), &target.join(entry.file_name()))?;
    }
    Ok(())
}

pub fn write(target: &Path, text: &str) -> Result<()> {
    place(target, |draft| fs::write(draft, text))
}

/// Has `make` create a draft, which then replaces `target`. A program that has the old library loaded keeps it.
fn place(target: &Path, make: impl FnOnce(&Path) -> std::io::Result<()>) -> Result<()> {
    let draft = target.with_added_extension("draft");
    let outcome = target.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| make(&draft));
    let outcome = outcome.and_then(|()| fs::rename(&draft, target)).inspect_err(|_| _ = fs::remove_file(&draft));
    outcome.with_context(|| format!("cannot install {}", target.display()))?;
    println!("installed {}", target.display());
    Ok(())
}
